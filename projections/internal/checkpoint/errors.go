package checkpoint

import (
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres's codes for the errors that the projections tell apart.
const (
	UndefinedTable      = "42P01"
	DuplicateIndex      = "42P07"
	DuplicateConstraint = "42710"
	DiskFull            = "53100"
	LockNotAvailable    = "55P03"
)

// HasCode reports whether Postgres gave the error, under one of the codes.
func HasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, refusal.Code)
}
