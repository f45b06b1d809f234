package projections

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/clickstats"
	"linkdesk/projections/internal/rebuild"
	"linkdesk/projections/internal/resolvetable"
	"linkdesk/projections/internal/tree"
	"linkdesk/projections/internal/verify"
)

// Names lists the projections in the order to rebuild them: links is whole again before redirects rely on it.
func Names() []Name { return []Name{LinksName, ClicksName, ResolveName, TreeName} }

// Maintenance is an operator's work on the projections. All of it is safe while the service runs, or with no
// projector running at all.
type Maintenance struct {
	pool    *pgxpool.Pool
	log     *eventstore.Store
	table   *ResolveTable
	resolve *resolvetable.Projector
	logger  *slog.Logger
}

// NewMaintenance opens no connection. The Redis client needs long timeouts, as one write can hold 1,000 links.
func NewMaintenance(pool *pgxpool.Pool, client redis.UniversalClient, logger *slog.Logger) *Maintenance {
	log, table := eventstore.New(pool), NewResolveTable(client)
	return &Maintenance{pool, log, table, resolvetable.NewProjector(&table.tableQueries, log, pool, logger), logger}
}

// Rebuild builds a projection again from the start of its log, with the code that keeps it current, and returns
// when the result serves. It may be interrupted at any point, and then goes on from there the next time.
// It reports its position and the log's head as it goes.
func (m *Maintenance) Rebuild(ctx context.Context, name Name, report func(done, total int64)) error {
	var err error
	if name == ResolveName || name == LinksName {
		// A wrong snapshot would be built into the result.
		if err := m.log.Reindex(ctx); err != nil {
			return fmt.Errorf("rebuild %s: %w", name, err)
		}
	}
	switch name {
	case ResolveName:
		err = m.resolve.Rebuild(ctx, report)
	case LinksName:
		err = catalog.Tables(m.log).Run(ctx, m.pool, m.logger, report)
	case ClicksName:
		if err = clickstats.Tables(m.pool, m.logger).Run(ctx, m.pool, m.logger, report); err == nil {
			m.pack(ctx)
		}
	case TreeName:
		err = tree.Tables().Run(ctx, m.pool, m.logger, report)
	default:
		return fmt.Errorf("there is no projection %q: the names are resolve, links, clicks, tree and all", name)
	}
	if err != nil {
		return fmt.Errorf("rebuild %s: %w", name, err)
	}
	return nil
}

// tableSets describes the projections that are rebuilt in copies of their tables.
func (m *Maintenance) tableSets() []rebuild.TableSet {
	return []rebuild.TableSet{catalog.Tables(m.log), clickstats.Tables(m.pool, m.logger), tree.Tables()}
}

// pack replaces the packs that a rebuild outdated. Reports are right without them, and a projector packs what is left.
func (m *Maintenance) pack(ctx context.Context) {
	if _, err := clickstats.PackDue(ctx, m.pool, 0); err != nil {
		m.logger.Warn("the clicks are rebuilt, but reports are slower until a projector has packed them", "reason", err)
	}
}

// Comparison counts what agreed with a replay of the log.
type Comparison verify.Comparison

// Verify compares links, hosts, API keys, the resolve table and the tree with a replay of the log, each at its own
// checkpoint, so neither lag nor live writes are faults. It writes nothing. Its error names the first difference, and
// never a value that differs.
func (m *Maintenance) Verify(ctx context.Context) (Comparison, error) {
	c, err := verify.Tables(ctx, m.pool, m.log)
	if err == nil {
		c.Entries, err = m.resolve.Verify(ctx)
	}
	if err == nil {
		c.Leaves, err = tree.Verify(ctx, m.pool)
	}
	return Comparison(c), err
}

// RedisServesAnotherLog reports whether a running projector of another database is stamping the resolve table.
func (m *Maintenance) RedisServesAnotherLog(ctx context.Context) (bool, error) {
	return m.resolve.ServesAnotherLog(ctx)
}
