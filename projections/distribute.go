package projections

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/citus"
	"linkdesk/projections/internal/clickstats"
)

// Distribute moves the partitions of links and clicks to the workers of a Citus cluster, whose coordinator holds the
// database. It reports each table before it moves it. It can be interrupted and run again.
func (m *Maintenance) Distribute(ctx context.Context, report func(table string)) error {
	conn, err := pgx.ConnectConfig(ctx, m.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }() // which also ends its locks
	if err := citus.RequireCluster(ctx, conn); err != nil {
		return err
	}
	for _, set := range m.tableSets() {
		// The copies of an interrupted rebuild are on the coordinator, and would take the moved tables' place.
		if err := cmp.Or(set.Drop(ctx, m.pool), set.HoldOff(ctx, conn)); err != nil {
			return fmt.Errorf("%s: %w", set.Name, err)
		}
	}
	if err := m.finishUpgrade(ctx); err != nil {
		return fmt.Errorf("prepare the tables: %w", err)
	}
	return citus.Distribute(ctx, conn, report)
}

// finishUpgrade does at once what a projector would, since that work cannot be done on several nodes.
func (m *Maintenance) finishUpgrade(ctx context.Context) error {
	if err := catalog.Checkpoints(m.pool).Split(ctx); err != nil {
		return err
	}
	if err := clickstats.Checkpoints(m.pool).Split(ctx); err != nil {
		return err
	}
	for {
		if filled, err := catalog.Backfill(ctx, m.pool); filled == 0 || err != nil {
			return err
		}
	}
}
