package projections

import (
	"context"
	"time"
)

// watchPause is how long a rebuild looks for a running projector's progress before it does the work itself.
const watchPause = 50 * time.Millisecond

// rebuildResolve gives every partition a new epoch. Redirects pass each over until it has caught up, and any
// projector carries on with that, so an interruption leaves nothing to undo.
func (m *Maintenance) rebuildResolve(ctx context.Context, report func(done, total int64)) error {
	if err := m.restartPartitions(ctx); err != nil {
		return err
	}
	fill := eventRound(m.log, &resolveProjector{table: m.table, log: m.log, pool: m.pool, logger: m.logger})
	for {
		position, head, err := fill.once(ctx)
		if err != nil {
			return err
		}
		if report(min(position, head), head); position >= head {
			_, err := m.pool.Exec(ctx, announceRebuilt)
			return err
		}
		if err := m.watchResolve(ctx, position, head, report); err != nil {
			return err
		}
	}
}

// restartPartitions repeats a reset that lost a race with a projector's write.
func (m *Maintenance) restartPartitions(ctx context.Context) error {
	before, err := m.table.partitions(ctx)
	for now := before; err == nil; now, err = m.table.partitions(ctx) {
		var resets []scriptCall
		for _, p := range now {
			if p.epoch == before[p.number].epoch {
				resets = append(resets, resetCall(p))
			}
		}
		if _, err := m.table.run(ctx, resets); err != nil || len(resets) == 0 {
			return err
		}
	}
	return err
}

// watchResolve returns once nobody else is filling the table. Two projectors would only repeat each other's work.
func (m *Maintenance) watchResolve(ctx context.Context, position, head int64, report func(done, total int64)) error {
	for {
		if err := pause(ctx, watchPause); err != nil {
			return err
		}
		now, err := m.table.Progress(ctx)
		if err != nil || now.Position == position || now.Position >= head {
			return err
		}
		position = now.Position
		report(position, head)
	}
}
