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
	// migratePatience is how long a start waits for the migration, its own or another process's.
	migratePatience   = 5 * time.Second
	migrateRetryPause = 500 * time.Millisecond
	// tooManyConnections passes by itself, unlike a wrong password or a failed migration.
	tooManyConnections = "53300"
)

// migrate fails if Postgres refuses. If Postgres is down or keeps it waiting, the work goes on behind the server.
func (s *Server) migrate(ctx context.Context) error {
	first := make(chan error, 1)
	s.background(func(ctx context.Context) {
		err := migrations.Apply(ctx, s.config.Postgres.Conn())
		first <- err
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
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(migratePatience):
		s.logger.Warn("the migration has not finished: starting without waiting for it")
	case err := <-first:
		if !worthRetrying(err) {
			return err
		}
		s.logger.Warn("Postgres is down: starting without it", "cause", err)
	}
	return nil
}

func worthRetrying(err error) bool {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	return stores.IsPostgresDown(err) || answered && refusal.Code == tooManyConnections
}
