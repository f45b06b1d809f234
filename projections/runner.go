package projections

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/clickstats"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
	"linkdesk/projections/internal/rebuild"
	"linkdesk/projections/internal/tree"
)

// Runner keeps every projection up to date.
type Runner struct {
	pool    *pgxpool.Pool
	log     *eventstore.Store
	clicks  *clickstats.Projector
	repairs *Maintenance
	logger  *slog.Logger
	metrics follow.Metrics

	retentionDays int // 0 keeps raw clicks for good
	packInterval  time.Duration
}

// NewRunner opens no connection. The Redis client needs long timeouts, as one write can hold 1,000 links.
func NewRunner(
	pool *pgxpool.Pool, client redis.UniversalClient, logger *slog.Logger, registry prometheus.Registerer,
) *Runner {
	return &Runner{
		pool: pool, log: eventstore.New(pool), logger: logger, metrics: follow.NewMetrics(registry),
		clicks: clickstats.NewProjector(pool, logger, registry), repairs: NewMaintenance(pool, client, logger),
		packInterval: clickstats.PackInterval,
	}
}

// Run projects until ctx ends. It outlasts any failure of a store.
func (r *Runner) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	group.Go(func() { r.clicks.Attend(ctx) })
	group.Go(func() { r.sealUntil(ctx) })
	group.Go(func() { r.packUntil(ctx) })
	group.Go(func() { r.backfillUntil(ctx) })
	group.Go(func() { r.dropAbandonedUntil(ctx) })
	return follow.Run(ctx, r.pool, r.logger, r.metrics, r.resolve(), follow.Projection{
		Name: checkpoint.LinksName, Topic: eventstore.Topic, Subscribe: r.log.NewFeed,
		Consumer: catalog.Consumer(r.pool, r.log), Timeout: follow.StoreTimeout,
		Rebuild: r.partitionsRebuilder(catalog.Checkpoints(r.pool)),
	}, follow.Projection{
		Name: checkpoint.ClicksName, Topic: eventstore.ClickTopic, Subscribe: eventstore.NewClickLog(r.pool).NewFeed,
		Consumer: r.clicks, Timeout: follow.LongStoreTimeout, Rebuild: r.partitionsRebuilder(clickstats.Checkpoints(r.pool)),
	}, follow.Projection{
		Name: checkpoint.TreeName, Consumer: follow.Round(tree.NewProjector(r.pool).Advance),
		Timeout: follow.StoreTimeout, Rebuild: r.rebuilder(TreeName),
	})
}

// RunResolve is Run for the resolve table alone, in the Redis of another region. It writes no table in Postgres, so it
// holds up no other projector however far away it is.
func (r *Runner) RunResolve(ctx context.Context) error {
	regional := r.resolve()
	regional.Unlisted = true
	return follow.Run(ctx, r.pool, r.logger, r.metrics, regional)
}

func (r *Runner) resolve() follow.Projection {
	return follow.Projection{
		Name: checkpoint.ResolveName, Topic: eventstore.Topic, Subscribe: r.log.NewFeed,
		Consumer: r.repairs.resolve.Consumer(), Timeout: follow.StoreTimeout,
	}
}

// rebuilder returns a function that rebuilds a projection, unless another process is doing so already.
func (r *Runner) rebuilder(name Name) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := r.repairs.Rebuild(ctx, name, func(int64, int64) {}); !errors.Is(err, rebuild.ErrRunning) {
			return err
		}
		return nil
	}
}

// partitionsRebuilder is rebuilder for a projection whose partitions have stamps of their own.
func (r *Runner) partitionsRebuilder(of partition.Checkpoints) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := of.Distrust(ctx); err != nil {
			return err
		}
		return r.rebuilder(Name(of.Name()))(ctx)
	}
}

// SealClicksAfter makes Run seal and drop raw click batches once they are that many days old. Call it before Run.
func (r *Runner) SealClicksAfter(days int) { r.retentionDays = days }

func (r *Runner) sealUntil(ctx context.Context) {
	for wait := 5 * time.Second; r.retentionDays > 0 && follow.Pause(ctx, wait) == nil; wait = clickstats.SealInterval {
		dropped, err := clickstats.SealDue(ctx, r.pool, r.retentionDays)
		if err != nil && ctx.Err() == nil {
			r.logger.Warn("old clicks were not sealed; it will be tried again", "reason", err)
		} else if dropped > 0 {
			r.logger.Info("sealed old clicks", "days", dropped)
		}
	}
}

// packUntil keeps the packs of past days current. It rests three times as long as it works, which leaves the processor
// to redirects.
func (r *Runner) packUntil(ctx context.Context) {
	const restPerWork = 3
	for wait := min(5*time.Second, r.packInterval); follow.Pause(ctx, wait) == nil; wait = r.packInterval {
		if _, err := clickstats.PackDue(ctx, r.pool, restPerWork); err != nil && ctx.Err() == nil {
			r.logger.Warn("past days were not packed for reports; it will be tried again", "reason", err)
		}
	}
}

// backfillUntil never finishes, since a projector of the first release may run at any time. It rests as long as it
// works, which leaves room for redirects and for a rebuild's switch.
func (r *Runner) backfillUntil(ctx context.Context) {
	failing := false
	for wait := time.Duration(0); follow.Pause(ctx, wait) == nil; {
		began := time.Now()
		filled, err := catalog.Backfill(ctx, r.pool)
		if err != nil && !failing && ctx.Err() == nil {
			r.logger.Warn("older links were not prepared for searching; it will be tried again", "reason", err)
		}
		if failing, wait = err != nil, time.Second; !failing && filled == catalog.BackfillBatch {
			wait = time.Since(began)
		}
	}
}
