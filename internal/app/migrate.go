package app

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"linkdesk/internal/stores"
	"linkdesk/migrations"
)

const (
	migrateRetryPause = 500 * time.Millisecond
	// tooManyConnections passes by itself, unlike a wrong password or a failed migration.
	tooManyConnections = "53300"
)

// migrate fails if Postgres refuses, and leaves the work for later if Postgres is down.
func (s *Server) migrate(ctx context.Context) error {
	err := migrations.Apply(ctx, s.config.Postgres.Conn())
	if !worthRetrying(err) || ctx.Err() != nil {
		return err
	}
	s.logger.Warn("Postgres is down: starting without it", "cause", err)
	s.background(func(ctx context.Context) {
		for worthRetrying(err) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(migrateRetryPause):
			}
			err = migrations.Apply(ctx, s.config.Postgres.Conn())
		}
		s.fail(err)
	})
	return nil
}

func worthRetrying(err error) bool {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	return stores.IsPostgresDown(err) || answered && refusal.Code == tooManyConnections
}
