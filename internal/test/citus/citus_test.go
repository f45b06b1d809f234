//go:build citus

// Package citus runs Link Desk on a Citus coordinator and its workers, and changes the cluster under traffic.
package citus

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/localstore"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/teststore"
	"linkdesk/internal/wire"
)

func TestMain(m *testing.M) { teststore.Main(m) }

const window = 5 * time.Second

// rig is a cluster with two processes that project, and a third that has no Redis and so asks the workers.
type rig struct {
	*testapp.Stack
	*traffic
	t       *testing.T
	cluster *teststore.Cluster
	noRedis *testapp.Server
}

func TestNoRedirectIsWrongAndNoClickCountsTwiceWhateverHappensToTheCluster(t *testing.T) {
	r := &rig{t: t, cluster: teststore.Citus(t)}
	r.Stack = testapp.Start(t, testapp.Database(r.cluster.URL()), testapp.Set("LINKDESK_LOG_LEVEL", "warn"),
		testapp.Set("LINKDESK_DISABLE_WINDOW", window.String()), testapp.Set("LINKDESK_OUTAGE_GRACE", "0"))
	r.Serve(testapp.Roles("projector"))
	cutOff := teststore.Proxy(t, r.Setting("LINKDESK_REDIS_URL"))
	r.noRedis = r.Serve(testapp.Roles("redirect"), testapp.Redis(cutOff.URL())).AwaitReady()
	cutOff.Cut()
	r.traffic = &traffic{t: t, api: r.Growth, sites: []*testapp.Server{r.Server, r.noRedis}}
	for n := range 64 {
		r.create(domain.Code(fmt.Sprint("first-", n)))
	}

	first, second := r.cluster.Workers[0], r.cluster.Workers[1]
	for round, change := range []struct {
		name string
		make func()
	}{
		{"the move to Citus", r.distribute},
		{"a worker is killed", func() { r.lose(first, first.Kill, func() error { return first.Start(t.Context()) }) }},
		{"a worker freezes", func() { r.lose(second, second.Freeze, second.Thaw) }},
		{"a worker is added", r.addWorker},
		{"a rebuild", r.rebuild},
	} {
		t.Log(change.name)
		r.start(round)
		r.goesOn()
		change.make()
		r.goesOn()
		r.stop()
		r.requireEveryClickOnce(r.Admin)
		r.Succeed("verify")
	}
	r.requireReads()
	r.requireDumpOpensWithoutCitus()
}

func (r *rig) distribute() {
	r.Succeed("distribute")
	r.Succeed("distribute") // finds nothing left to do
	assert.Equal(r.t, 16, r.SQL().Count(`(
		SELECT DISTINCT get_shard_id_for_distribution_column('links', partition) FROM unnest(all_partitions()) AS partition
	) AS shards`), "each partition has a shard of its own")
	r.requireShardsOnEveryWorker()
}

func (r *rig) requireShardsOnEveryWorker() {
	for _, worker := range r.cluster.Workers {
		assert.Equal(r.t, 7, r.cluster.Admin().Count(`(
			SELECT DISTINCT table_name FROM citus_shards WHERE nodeport = `+teststore.Port(worker)+`) AS tables`))
	}
}

// codeOn returns an unused code whose partition is on a worker, or else on any other.
func (r *rig) codeOn(worker *localstore.Postgres, on bool) domain.Code {
	var code domain.Code
	require.NoError(r.t, r.SQL().QueryRow(r.t.Context(), `
		SELECT code FROM generate_series(1, 100) AS n, concat('on-', $1::text, '-', $2::boolean, '-', n) AS code
		JOIN pg_dist_shard_placement ON shardid = get_shard_id_for_distribution_column('links', partition_of(code))
		WHERE (nodeport::text = $1) = $2 LIMIT 1`, teststore.Port(worker), on).Scan(&code))
	return code
}

func (r *rig) answers(site *testapp.Server, l *link, want int) {
	r.t.Helper()
	testapp.Eventually(r.t, fmt.Sprint(l.code, " answers ", want), func() bool { return r.visit(site, l) == want })
}

// lose takes a worker away for longer than the window. The other worker's partitions must go on by themselves.
func (r *rig) lose(worker *localstore.Postgres, strike, mend func() error) {
	lost, kept := r.create(r.codeOn(worker, true)), r.codeOn(worker, false)
	r.answers(r.noRedis, lost, http.StatusFound)
	require.NoError(r.t, strike())
	r.disable(lost)
	r.answers(r.Server, lost, http.StatusGone)
	testapp.Eventually(r.t, "the window passes", func() bool {
		return r.visit(r.noRedis, lost) == http.StatusServiceUnavailable && time.Since(lost.disabled) > window
	})

	made := r.create(kept)
	r.answers(r.noRedis, made, http.StatusFound)
	r.disable(made)
	r.answers(r.noRedis, made, http.StatusGone)
	testapp.Eventually(r.t, "the status names the partitions", func() bool {
		return regexp.MustCompile(`links .* halted: .*partitions \[`).MatchString(r.Succeed("status"))
	})

	require.NoError(r.t, mend())
	r.answers(r.noRedis, lost, http.StatusGone)
}

func (r *rig) addWorker() {
	r.cluster.AddWorker()
	r.cluster.Admin().Run(`SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count')`)
	r.requireShardsOnEveryWorker()
}

func (r *rig) rebuild() {
	analyst := r.addAnalyst()
	r.Succeed("rebuild", "all")
	r.requireShardsOnEveryWorker()
	r.requireViews(analyst)
}

// requireReads asks for what crosses partitions.
func (r *rig) requireReads() {
	active := 0
	for _, l := range r.links {
		if !l.disabling {
			active++
		}
	}
	assert.Len(r.t, testapp.All[wire.Link](r.Growth, "/v1/links?limit=50"), len(r.links))
	assert.Len(r.t, testapp.All[wire.Link](r.Growth, "/v1/links?limit=1000&status=active&sort=clicks"), active)
	assert.Len(r.t, testapp.All[wire.Link](r.Growth, "/v1/links?q=first"), 64)
	assert.EqualValues(r.t, active, *testapp.All[wire.Host](r.Admin, "/v1/allowlist")[0].ActiveLinks)
}

// statements returns the blocks of SQL in a page of the manual that start with a word.
func (r *rig) statements(page, word string) []string {
	manual, err := os.ReadFile("../../../docs/" + page)
	require.NoError(r.t, err)
	return teststore.SQLBlocks(r.t, manual, word)
}

// addAnalyst follows the manual.
func (r *rig) addAnalyst() teststore.Session {
	analyst := r.cluster.AddUser("reporting")
	r.SQL().Run(r.statements("sql.md", "GRANT")[0])
	r.SQL().Run(r.statements("scale.md", "GRANT")[0])
	return analyst
}

func (r *rig) requireViews(analyst teststore.Session) {
	rows, _ := analyst.Query(r.t.Context(), `SELECT viewname::text FROM pg_views WHERE schemaname = 'analytics'`)
	views, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(r.t, err)
	require.NotEmpty(r.t, views)
	for _, view := range views {
		result, err := analyst.Exec(r.t.Context(), `TABLE analytics.`+view)
		assert.NoError(r.t, err, view)
		assert.Positive(r.t, result.RowsAffected(), view)
	}
	for _, example := range r.statements("sql.md", "SELECT") {
		analyst.Run(example)
	}
	_, err = analyst.Exec(r.t.Context(), `SELECT sketch FROM click_days`)
	assert.ErrorContains(r.t, err, "permission denied")
}

func (r *rig) requireDumpOpensWithoutCitus() {
	database := teststore.Database(r.t)
	teststore.Load(r.t, database, r.cluster.Dump())
	restored := testapp.Open(r.t, testapp.Database(database))
	restored.Succeed("rebuild", "all")
	restored.Succeed("verify")
	r.requireEveryClickOnce(restored.Client(r.Admin.Token))
}
