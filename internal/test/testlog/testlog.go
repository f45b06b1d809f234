// Package testlog gives the tests of the projections a database, and ways to put events into it.
package testlog

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/teststore"
	"linkdesk/migrations"
)

// Database returns a pool on a new database that has been migrated.
func Database(t *testing.T) *pgxpool.Pool {
	pool, err := pgxpool.New(context.Background(), teststore.Database(t))
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	require.NoError(t, migrations.Apply(t.Context(), pool.Config().ConnConfig))
	return pool
}

// Log changes and reads a database for a test. Any error fails the test.
type Log struct {
	t    *testing.T
	pool *pgxpool.Pool
}

// On returns the Log of a pool's database.
func On(t *testing.T, pool *pgxpool.Pool) Log { return Log{t, pool} }

// Created is the creation of a link to a.example.
func Created(code domain.Code) domain.LinkCreated {
	return domain.LinkCreated{
		Code: code, CodeKind: domain.Imported, Owner: "owner", RedirectType: domain.Temporary,
		Terms: domain.Terms{Destination: domain.Destination("https://a.example/" + code), Tags: []string{}},
	}
}

// Append commits events and returns them as the outbox would deliver them.
func (l Log) Append(events ...domain.Event) eventstore.Page {
	before, err := eventstore.New(l.pool).Head(l.t.Context())
	require.NoError(l.t, err)
	command := eventstore.Command{Actor: "owner", Decide: func(tx *eventstore.Tx) error { return tx.Append(events...) }}
	for _, event := range events { // or each takes a round trip, and a thousand can outlast a command's time
		command.Streams = append(command.Streams, event.Stream())
	}
	_, err = eventstore.New(l.pool).Run(l.t.Context(), command)
	require.NoError(l.t, err)
	page, err := eventstore.New(l.pool).Read(l.t.Context(), before)
	require.NoError(l.t, err)
	return page
}

// Exec runs statements that must succeed.
func (l Log) Exec(statement string) {
	l.t.Helper()
	_, err := l.pool.Exec(l.t.Context(), statement)
	require.NoError(l.t, err)
}

// Texts runs a query for one column of text.
func (l Log) Texts(query string) []string {
	l.t.Helper()
	rows, _ := l.pool.Query(l.t.Context(), query)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(l.t, err)
	return texts
}

// SkewClock sets Postgres's clock apart from this process's, with functions that hide the built-in ones.
func (l Log) SkewClock(by time.Duration) {
	l.Exec(fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION public.now() RETURNS timestamptz RETURN pg_catalog.now() + interval '%[1]d seconds';
		CREATE OR REPLACE FUNCTION public.clock_timestamp() RETURNS timestamptz
			RETURN pg_catalog.clock_timestamp() + interval '%[1]d seconds';
		ALTER DATABASE %[2]s SET search_path = public, pg_catalog`,
		int64(by.Seconds()), l.pool.Config().ConnConfig.Database))
	l.pool.Reset()
}
