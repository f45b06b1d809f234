package resolver

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/teststore"
	"linkdesk/migrations"
	"linkdesk/projections"
)

func TestMain(m *testing.M) { teststore.Main(m) }

const (
	window      = 10 * time.Minute
	testTimeout = 20 * time.Second
	poll        = 5 * time.Millisecond
)

// spy counts the lookups that reach each store. It lifts their deadlines, so a busy machine cannot change which
// tier answers.
type spy struct {
	redisReads, postgresReads atomic.Int64
	afterRedisRead            func(nth int64)
}

func (*spy) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*spy) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (s *spy) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(context.WithoutCancel(ctx), cmds)
		if cmds[0].Name() == "mget" {
			s.afterRedisRead(s.redisReads.Add(1))
		}
		return err
	}
}

func (s *spy) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	s.postgresReads.Add(1)
	return context.WithoutCancel(ctx)
}

func (*spy) TraceAcquireEnd(context.Context, *pgxpool.Pool, pgxpool.TraceAcquireEndData) {}

func (*spy) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return context.WithoutCancel(ctx)
}

func (*spy) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// rig is a resolver over stores that hold the link "sale". It reaches them through proxies; the test does not.
type rig struct {
	*Resolver
	spy
	t                   *testing.T
	pool                *pgxpool.Pool
	redis               *redis.Client
	toPostgres, toRedis *teststore.FaultProxy
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	database, server := teststore.Database(t), teststore.Redis(t).URL()
	r := &rig{t: t, toPostgres: teststore.Proxy(t, database), toRedis: teststore.Proxy(t, server)}
	r.pool, r.redis, r.afterRedisRead = r.openPool(database, nil), r.openRedis(server), func(int64) {}
	require.NoError(t, migrations.Apply(t.Context(), r.pool.Config().ConnConfig))
	watched := r.openRedis(r.toRedis.URL())
	watched.AddHook(&r.spy)
	r.Resolver = New(Config{
		Table: projections.NewResolveTable(watched),
		Links: r.openPool(r.toPostgres.URL(), &r.spy), Probe: r.openPool(r.toPostgres.URL(), nil),
		DisableWindow: window, OutageGrace: time.Hour,
		Logger: slog.New(slog.DiscardHandler), Registry: prometheus.NewRegistry(),
	})
	r.project(created("sale"))
	return r
}

func (r *rig) openPool(url string, tracer pgx.QueryTracer) *pgxpool.Pool {
	config, err := pgxpool.ParseConfig(url)
	require.NoError(r.t, err)
	config.ConnConfig.Tracer = tracer
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	require.NoError(r.t, err)
	r.t.Cleanup(pool.Close)
	return pool
}

func (r *rig) openRedis(url string) *redis.Client {
	options, err := redis.ParseURL(url)
	require.NoError(r.t, err)
	options.MaxRetries = -1
	client := redis.NewClient(options)
	r.t.Cleanup(func() { assert.NoError(r.t, client.Close()) })
	return client
}

func created(code domain.Code) domain.Event {
	return domain.LinkCreated{
		Code: code, CodeKind: domain.Imported, Owner: "owner", RedirectType: domain.Temporary,
		Terms: domain.Terms{Destination: "https://a.example/", Tags: []string{}},
	}
}

// project commits an event, and runs the projectors only until both stores are stamped with it.
func (r *rig) project(event domain.Event) int64 {
	ctx, stop := context.WithCancel(r.t.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	position, err := eventstore.New(r.pool).Run(ctx, eventstore.Command{
		Actor: "owner", Decide: func(tx *eventstore.Tx) error { return tx.Append(event) },
	})
	require.NoError(r.t, err)
	committed := time.Now()
	runner := projections.NewRunner(r.pool, r.redis, r.config.Logger, prometheus.NewRegistry())
	group.Go(func() { assert.NoError(r.t, runner.Run(ctx)) })
	require.Eventually(r.t, func() bool {
		links, _ := projections.LinksProgress(ctx, r.pool)
		resolve, _ := projections.NewResolveTable(r.redis).Progress(ctx)
		return links.Stamp.After(committed) && resolve.Stamp.After(committed)
	}, testTimeout, poll)
	return position
}

func (r *rig) disable() int64 { return r.project(domain.LinkDisabled{Code: "sale"}) }

func (r *rig) hear(name projections.Name, position int64, folds ...domain.Fold) {
	r.changed(projections.Change{Projection: name, Position: position, Folds: folds})
}

func (r *rig) redisValues(pattern string) map[string]string {
	values := map[string]string{}
	for _, key := range r.redis.Keys(r.t.Context(), pattern).Val() {
		values[key] = r.redis.Get(r.t.Context(), key).Val()
	}
	require.NotEmpty(r.t, values)
	return values
}

func (r *rig) ageRedis(age time.Duration) {
	stamp := strconv.FormatInt(time.Now().Add(-age).UnixMicro(), 10)
	for key, meta := range r.redisValues("*~meta") {
		require.NoError(r.t, r.redis.Set(r.t.Context(), key, meta[:strings.LastIndex(meta, " ")+1]+stamp, 0).Err())
	}
}

func (r *rig) agePostgres(age time.Duration) {
	_, err := r.pool.Exec(r.t.Context(), `
		WITH whole AS (UPDATE checkpoints SET stamp = $1) UPDATE link_partitions SET stamp = $1`, time.Now().Add(-age))
	require.NoError(r.t, err)
}

// disableAndRewindRedis leaves Redis freshly stamped, but without the disable.
func (r *rig) disableAndRewindRedis() int64 {
	before := r.redisValues("ld:*")
	position := r.disable()
	require.NoError(r.t, r.redis.MSet(r.t.Context(), before).Err())
	return position
}

func (r *rig) evict() {
	for key := range r.redisValues("*:sale") {
		require.NoError(r.t, r.redis.Del(r.t.Context(), key).Err())
	}
}

func (r *rig) losePostgres() {
	r.toPostgres.Cut()
	r.probeUntilState(func(h Health) bool { return h.Postgres == Down && h.Redis != Down })
}

func (r *rig) probeUntilState(reached func(Health) bool) {
	require.Eventually(r.t, func() bool { _ = r.probe(r.t.Context()); return reached(r.Health()) }, testTimeout, poll)
}

const (
	active      = string(domain.Active)
	disabled    = string(domain.Disabled)
	unknown     = "unknown"
	unavailable = "unavailable"
)

func (r *rig) answer(code domain.Code) string { return r.answerIn(0, code) }

func (r *rig) answerIn(delay time.Duration, code domain.Code) string {
	route, err := r.Resolve(code, time.Now().Add(delay))
	switch {
	case err != nil:
		assert.ErrorIs(r.t, err, errUnavailable)
		return unavailable
	case route == nil:
		return unknown
	}
	return string(route.StatusAt(time.Now()))
}

func (r *rig) requireReads(redis, postgres int64) {
	r.t.Helper()
	require.Equal(r.t, redis, r.redisReads.Load(), "reads of Redis")
	require.Equal(r.t, postgres, r.postgresReads.Load(), "reads of Postgres")
}
