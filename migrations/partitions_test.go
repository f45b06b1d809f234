package migrations

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/internal/test/teststore"
)

// firstRelease is that release's last migration.
const firstRelease = 6

func TestEveryOldRowGetsItsPartitionAndNoneMovesUnderAProjector(t *testing.T) {
	t.Parallel()
	conn := connect(t)
	db := stdlib.OpenDB(*conn.Config())
	defer func() { assert.NoError(t, db.Close()) }()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName("schema_migrations"))
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), firstRelease)
	require.NoError(t, err)
	projector := teststore.Connect(t, conn.Config().ConnString())
	projector.Run(`
		INSERT INTO links (code, fold, code_kind, owner, destination, host, title, tags, redirect_type, created_at, position,
			takedown, version)
		SELECT 'C' || n, 'c' || n, 'imported', '', '', '', '', '{}', 302, now(), n, false, 1
		FROM generate_series(1, 5000) AS n;
		INSERT INTO click_days SELECT now(), 1, 0, code, '' FROM links;
		INSERT INTO sealed_click_days TABLE click_days;
		CREATE VIEW theirs AS TABLE click_months`)
	_, err = provider.UpTo(t.Context(), 30)
	require.NoError(t, err)

	projector.Run(`BEGIN; SELECT FROM checkpoints WHERE name = 'clicks' FOR UPDATE`)
	migrated := make(chan error, 1)
	config := conn.Config()
	go func() { migrated <- Apply(t.Context(), config) }()
	require.Eventually(t, func() bool {
		return count(t, conn, `pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`) > 0
	}, time.Minute, 10*time.Millisecond, "the migration waits for the projector")
	assert.Equal(t, 5000, count(t, conn, `click_days WHERE partition IS NULL`))
	projector.Run(`
		INSERT INTO click_days VALUES (now(), 1, 0, 'meanwhile', '');
		UPDATE click_days SET clicks = 2 WHERE code = 'C1'; COMMIT`)
	require.NoError(t, <-migrated)

	assert.Equal(t, 5000, count(t, conn, `links WHERE partition = partition_of(fold)`))
	assert.Equal(t, 5001, count(t, conn, `click_days WHERE partition = partition_of(code)`))
	assert.Equal(t, 5000, count(t, conn, `sealed_click_days WHERE partition = partition_of(code)`))
	assert.Zero(t, count(t, conn, `theirs`), "an administrator's view of the old table is kept")
}
