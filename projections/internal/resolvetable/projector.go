package resolvetable

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// Projector writes the resolve table. Redirects never do, so no stale write can undo a disable.
type Projector struct {
	table  *Table
	log    *eventstore.Store
	pool   *pgxpool.Pool
	logger *slog.Logger
}

// NewProjector returns a Projector that writes the events of log to table.
func NewProjector(table *Table, log *eventstore.Store, pool *pgxpool.Pool, logger *slog.Logger) *Projector {
	return &Projector{table: table, log: log, pool: pool, logger: logger}
}

// Consumer returns what keeps the table up to date.
func (p *Projector) Consumer() follow.EventConsumer {
	return follow.EventConsumer{Log: p.log, Pool: p.pool, Projector: p}
}

// Apply implements follow.EventProjector.
func (p *Projector) Apply(ctx context.Context, u follow.Update) (bool, error) {
	calls, err := p.calls(ctx, u)
	if err != nil {
		return false, err
	}
	position, err := p.table.run(ctx, calls)
	if err != nil {
		return false, err
	}
	return position >= u.To.Position, p.announce(ctx, u)
}

func (p *Projector) announce(ctx context.Context, u follow.Update) error {
	var statements pgx.Batch
	checkpoint.QueueChange(&statements, checkpoint.ResolveName, u.To.Position, maps.Keys(u.Families))
	return p.pool.SendBatch(ctx, &statements).Close()
}

// Advance serves the partitions nearest the head first, so one that must start again, or whose node is down, does
// not keep the others from their stamps.
func (p *Projector) Advance(ctx context.Context, g follow.Goal) (int64, error) {
	for {
		partitions, unreachable := p.table.partitions(ctx)
		partitions, restarted, err := p.restartLost(ctx, partitions)
		if err != nil || len(partitions)+restarted == 0 {
			return g.Head, cmp.Or(unreachable, err)
		}

		var level, behind []partition
		lowest := g.Head
		for _, part := range partitions {
			lowest = min(lowest, part.at.Position)
			if part.at.Position >= g.Head {
				level = append(level, part)
			} else {
				behind = append(behind, part)
			}
		}
		if err := p.stamp(ctx, level, g); err != nil {
			return lowest, err
		}
		if restarted > 0 {
			lowest = 0
		}
		if len(behind)+restarted == 0 || g.OutOfTime() {
			return lowest, unreachable
		}
		if len(behind) > 0 {
			if err := p.advanceNearest(ctx, behind, g); err != nil {
				return lowest, err
			}
		}
	}
}

// stamp proves that partitions which have reached the goal are fresh.
func (p *Projector) stamp(ctx context.Context, partitions []partition, g follow.Goal) error {
	calls, unrestored := p.restoreDirectories(ctx, partitions)
	for _, part := range partitions {
		calls = append(calls, stampCall(part, g))
	}
	_, err := p.table.run(ctx, calls)
	return cmp.Or(err, unrestored)
}

// restartLost gives a new epoch to each partition that has no meta key, or a checkpoint from another log. It returns
// the sound partitions and how many it restarted.
func (p *Projector) restartLost(ctx context.Context, partitions []partition) ([]partition, int, error) {
	var sound []partition
	var resets []scriptCall
	held := map[eventstore.Cursor]bool{}
	for _, part := range partitions {
		if _, asked := held[part.at]; !asked {
			holds, err := p.log.Holds(ctx, part.at)
			if err != nil {
				return nil, 0, err
			}
			held[part.at] = holds
		}
		if part.epoch != "" && held[part.at] {
			sound = append(sound, part)
		} else {
			resets = append(resets, resetCall(part))
		}
	}
	if _, err := p.table.run(ctx, resets); err != nil {
		return nil, 0, err
	}
	if len(resets) > 0 {
		p.logger.Info("filling the resolve table from the start of the log", "partitions", len(resets))
	}
	return sound, len(resets), nil
}

// advanceNearest moves the partitions with the highest checkpoint towards the goal, until they reach it, time runs
// out, or another projector moves them.
func (p *Projector) advanceNearest(ctx context.Context, behind []partition, g follow.Goal) error {
	at := slices.MaxFunc(behind, func(a, b partition) int { return cmp.Compare(a.at.Position, b.at.Position) }).at
	group := slices.DeleteFunc(behind, func(part partition) bool { return part.at != at })
	// No process has cached anything from a partition that was never stamped.
	served := slices.ContainsFunc(group, partition.everStamped)
	for u, err := range follow.WholeFamilies.UpdatesTowards(ctx, p.log, at, g) {
		if err != nil {
			return err
		}
		all, err := p.calls(ctx, u)
		if err != nil {
			return err
		}
		calls := make([]scriptCall, len(group))
		for i, part := range group {
			calls[i] = all[part.number]
		}
		position, err := p.table.run(ctx, calls)
		if err == nil && (served || u.To.Position >= g.Head) {
			err = p.announce(ctx, u)
		}
		if err != nil || position != u.To.Position {
			return err
		}
	}
	return nil
}
