package projections

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/rebuild"
)

func unreported(int64, int64) {}

func (r rig) inLinks(fold domain.Fold) domain.Routes {
	r.t.Helper()
	found, err := LookUpLinks(r.t.Context(), r.pool, fold)
	require.NoError(r.t, err)
	return found.Routes
}

const describeSchema = `
	SELECT indexdef FROM pg_indexes WHERE schemaname NOT LIKE 'pg_%'
	UNION ALL SELECT concat_ws(' ', oid::regclass, reloptions, relacl) FROM pg_class WHERE relnamespace = 2200
	UNION ALL SELECT nspname FROM pg_namespace WHERE nspname NOT LIKE 'pg_%'
	ORDER BY 1`

func TestARebuildMendsBothStoresAndKeepsIndexesViewsAndGrants(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"), created("gone"), disabled("gone"))
	r.catchUp()
	sale, gone := r.inBoth("sale", 3), r.inBoth("gone", 3)
	r.Exec(`CREATE VIEW codes WITH (security_barrier) AS SELECT code FROM links; GRANT SELECT ON links TO PUBLIC`)
	schema := r.Texts(describeSchema)

	r.Exec(`DELETE FROM links WHERE code = 'sale'; UPDATE links SET disabled_at = NULL`)
	r.evict("sale", "sale")
	for _, name := range Names() {
		require.NoError(t, r.repairs.Rebuild(t.Context(), name, unreported))
	}

	assert.Equal(t, sale, r.inBoth("sale", 3))
	assert.Equal(t, gone, r.inBoth("gone", 3))
	assert.Equal(t, schema, r.Texts(describeSchema))
	assert.Equal(t, []string{"gone", "sale"}, r.Texts(`SELECT code FROM codes ORDER BY 1`))
}

func TestARebuildShowsNothingUntilItSwitchesAndMissesNoLaterEvent(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"))
	r.catchUp()
	r.Exec(`DELETE FROM links`)
	reports := 0
	require.NoError(t, r.repairs.Rebuild(t.Context(), LinksName, func(int64, int64) {
		assert.Empty(t, r.inLinks("sale"))
		assert.ErrorIs(t, r.repairs.Rebuild(t.Context(), LinksName, unreported), rebuild.ErrRunning)
		if reports++; reports == 2 { // the last report before the switch
			r.Append(created("late"))
			r.catchUp()
		}
	}))
	assert.Len(t, r.inLinks("sale"), 1)
	assert.Len(t, r.inBoth("late", 2), 1)
}

func TestAnInterruptedRebuildLeavesTheLiveTablesAndCanBeRepeated(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"))
	r.catchUp()
	schema := r.Texts(describeSchema)
	ctx, interrupt := context.WithCancel(t.Context())
	require.Error(t, r.repairs.Rebuild(ctx, LinksName, func(int64, int64) { interrupt() }))
	assert.Len(t, r.inBoth("sale", 1), 1)

	r.Exec(`CREATE SCHEMA IF NOT EXISTS linkdesk_rebuild_links; CREATE TABLE linkdesk_rebuild_links.left_by_a_crash ()`)
	require.NoError(t, r.repairs.Rebuild(t.Context(), LinksName, unreported))
	assert.Equal(t, schema, r.Texts(describeSchema))
}

func TestARebuildWaitsForALongReaderWithoutHoldingUpRedirects(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"))
	r.catchUp()
	reader, err := r.pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = reader.Exec(t.Context(), `SELECT FROM links`)
	require.NoError(t, err)
	reports := 0
	require.NoError(t, r.repairs.Rebuild(t.Context(), LinksName, func(int64, int64) {
		assert.Len(t, r.inLinks("sale"), 1)
		if reports++; reports == 4 { // two switches have given way
			assert.NoError(t, reader.Rollback(t.Context()))
		}
	}))
	assert.GreaterOrEqual(t, reports, 4)
}

func (r rig) awaitStatus(what string, holds func(ProjectionStatus) bool) {
	r.t.Helper()
	require.Eventually(r.t, func() bool {
		status, err := r.repairs.Status(r.t.Context())
		return err == nil && holds(status.Projections[0]) && holds(status.Projections[1])
	}, time.Minute, 20*time.Millisecond, what)
}

func TestALinksProjectionFromAnotherLogIsRebuiltUnasked(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"))
	r.catchUp()
	r.Exec(`UPDATE links SET code = 'lost', fold = 'lost', partition = partition_of('lost');
		UPDATE link_partitions SET position = 9;
		UPDATE checkpoints SET position = 9, split_position = 9 WHERE name = 'links'`)
	r.run()
	r.awaitStatus("it is rebuilt", func(p ProjectionStatus) bool { return p.Position == 1 && p.State(time.Now()) == "ok" })
	assert.Empty(t, r.inLinks("lost"))
	assert.Len(t, r.inLinks("sale"), 1)
}

func TestStatusSaysWhereAndWhyAProjectionHaltedUntilItResumes(t *testing.T) {
	r := newRig(t)
	r.Append(created("sale"), created("next"), created("last"))
	r.tamper(`UPDATE events SET schema_version = 99 WHERE position = 2`)
	r.run()
	r.awaitStatus("both halt", func(p ProjectionStatus) bool {
		return p.Position == 1 && p.Lag == 2 && p.State(time.Now()) == "halted" &&
			p.Fault == `event 2 cannot be decoded: this release does not know "LinkCreated" version 99`
	})
	r.tamper(`UPDATE events SET schema_version = 1 WHERE position = 2`)
	r.awaitStatus("both resume", func(p ProjectionStatus) bool { return p.Lag == 0 && p.State(time.Now()) == "ok" })
}

func TestARebuildAddsNoStartUpParameterAndKeepsThePoolsOwnSettings(t *testing.T) {
	r := newRig(t)
	config := r.pool.Config()
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET work_mem = '5MB'`)
		return err
	}
	live, err := pgxpool.NewWithConfig(t.Context(), config)
	require.NoError(t, err)
	defer live.Close()

	set, settings := catalog.Tables(r.log), ""
	builder := set.Builder
	set.Builder = func(copies *pgxpool.Pool) follow.Round {
		assert.Equal(t, config.ConnConfig.RuntimeParams, copies.Config().ConnConfig.RuntimeParams)
		require.NoError(t, copies.QueryRow(t.Context(), `
			SELECT concat_ws(' ', current_schema, current_setting('synchronous_commit'), current_setting('work_mem'))`).
			Scan(&settings))
		return builder(copies)
	}
	require.NoError(t, set.Run(t.Context(), live, r.logger, unreported))
	assert.Equal(t, "linkdesk_rebuild_links off 5MB", settings)

	r.Exec(`UPDATE checkpoints SET apart = true`)
	require.NoError(t, set.Run(t.Context(), live, r.logger, unreported))
	assert.Equal(t, "linkdesk_rebuild_links on 5MB", settings, "a commit across nodes must be flushed")
}
