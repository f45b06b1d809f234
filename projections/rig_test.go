package projections

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/testlog"
	"linkdesk/internal/test/teststore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/follow"
)

func TestMain(m *testing.M) { teststore.Main(m) }

var created = testlog.Created

const testTimeout = 20 * time.Second

// rig is a log with both stores, and projectors that move only when the test says so.
type rig struct {
	*Runner
	testlog.Log
	t       *testing.T
	redis   *redis.Client
	catalog *Catalog
}

func newRig(t *testing.T) rig {
	t.Parallel()
	options, err := redis.ParseURL(teststore.Redis(t).URL())
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return rigOn(t, testlog.Database(t), client)
}

func rigOn(t *testing.T, pool *pgxpool.Pool, client *redis.Client) rig {
	runner := NewRunner(pool, client, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	return rig{runner, testlog.On(t, pool), t, client, NewCatalog(pool)}
}

func disabled(code domain.Code) domain.Event { return domain.LinkDisabled{Code: code} }

func (r rig) projectors() []follow.EventProjector {
	return []follow.EventProjector{r.repairs.resolve, r.links().Projector}
}

func (r rig) links() follow.EventConsumer { return catalog.Consumer(r.pool, r.log) }

// deliver gives a page to both projectors, and checks whether they then hold it.
func (r rig) deliver(page eventstore.Page, wantHeld bool) {
	r.t.Helper()
	u, err := follow.WholeFamilies.Replay(r.t.Context(), r.log, page)
	require.NoError(r.t, err)
	for _, p := range r.projectors() {
		held, err := p.Apply(r.t.Context(), u)
		require.NoError(r.t, err)
		require.Equal(r.t, wantHeld, held, "%T", p)
	}
}

func (r rig) goal() follow.Goal {
	g, err := r.links().NewGoal(r.t.Context())
	require.NoError(r.t, err)
	g.Deadline = time.Now().Add(testTimeout)
	return g
}

func (r rig) catchUp() {
	r.t.Helper()
	g := r.goal()
	for _, p := range r.projectors() {
		position, err := p.Advance(r.t.Context(), g)
		require.NoError(r.t, err)
		require.Equal(r.t, g.Head, position, "%T", p)
	}
}

func (r rig) inRedis(fold domain.Fold) Lookup {
	read := ResolveRead{Fold: fold}
	r.repairs.table.LookUp(r.t.Context(), &read)
	require.NoError(r.t, read.Err)
	return read.Lookup
}

// inBoth returns a family, which must be the same in both stores, at the given position.
func (r rig) inBoth(fold domain.Fold, position int64) domain.Routes {
	r.t.Helper()
	row, err := LookUpLinks(r.t.Context(), r.pool, fold)
	require.NoError(r.t, err)
	entry := r.inRedis(fold)
	require.ElementsMatch(r.t, row.Routes, entry.Routes)
	require.Equal(r.t, position, row.Position, "in Postgres")
	require.Equal(r.t, position, entry.Position, "in Redis")
	return entry.Routes
}

func (r rig) requireStamps(want time.Time) {
	r.t.Helper()
	links, err := LinksProgress(r.t.Context(), r.pool)
	require.NoError(r.t, err)
	require.Equal(r.t, want.UnixMicro(), links.Stamp.UnixMicro(), "in Postgres")
	for number := range Partitions {
		fold := domain.Fold("a")
		for PartitionOf(fold) != number {
			fold += "a"
		}
		require.Equal(r.t, want.UnixMicro(), r.inRedis(fold).Stamp.UnixMicro(), "in partition %d", number)
	}
}

// evict removes the key with a name from the partition that holds a family.
func (r rig) evict(fold domain.Fold, name string) {
	keys := r.redis.Keys(r.t.Context(), "*}:"+string(fold)).Val()
	require.Len(r.t, keys, 1)
	require.EqualValues(r.t, 1, r.redis.Del(r.t.Context(), strings.TrimSuffix(keys[0], string(fold))+name).Val())
}

// tamper changes the log behind its guard.
func (r rig) tamper(statement string) {
	_, err := r.pool.Exec(r.t.Context(), `SET LOCAL session_replication_role = replica; `+statement)
	require.NoError(r.t, err)
}
