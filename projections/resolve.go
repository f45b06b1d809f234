package projections

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
)

// resolveProjector writes the resolve table. Nothing else does, so a fill cannot race a disable.
type resolveProjector struct {
	table  *ResolveTable
	log    *eventstore.Store
	pool   *pgxpool.Pool
	logger *slog.Logger
}

func (*resolveProjector) name() Name { return ResolveName }

func (p *resolveProjector) apply(ctx context.Context, u update) (bool, error) {
	position, err := p.table.run(ctx, applyCalls(u))
	if err != nil {
		return false, err
	}
	return position >= u.to.Position, p.announce(ctx, u)
}

func (p *resolveProjector) announce(ctx context.Context, u update) error {
	var statements pgx.Batch
	queueChange(&statements, ResolveName, u)
	return p.pool.SendBatch(ctx, &statements).Close()
}

// advance serves the partitions nearest the head first, so one that must start again, or whose node is down, does
// not keep the others from their stamps.
func (p *resolveProjector) advance(ctx context.Context, g goal) (int64, error) {
	for {
		partitions, unreachable := p.table.partitions(ctx)
		partitions, restarted, err := p.restartLost(ctx, partitions)
		if err != nil || len(partitions)+restarted == 0 {
			return g.head, cmp.Or(unreachable, err)
		}

		var stamps []scriptCall
		var behind []partition
		lowest := g.head
		for _, part := range partitions {
			lowest = min(lowest, part.at.Position)
			if part.at.Position >= g.head {
				stamps = append(stamps, stampCall(part, g))
			} else {
				behind = append(behind, part)
			}
		}
		if _, err := p.table.run(ctx, stamps); err != nil {
			return lowest, err
		}
		if restarted > 0 {
			lowest = 0
		}
		if len(behind)+restarted == 0 || g.outOfTime() {
			return lowest, unreachable
		}
		if len(behind) > 0 {
			if err := p.advanceNearest(ctx, behind, g); err != nil {
				return lowest, err
			}
		}
	}
}

// restartLost gives a new epoch to each partition that has no meta key, or a checkpoint from another log. It returns
// the sound partitions and how many it restarted.
func (p *resolveProjector) restartLost(ctx context.Context, partitions []partition) ([]partition, int, error) {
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
func (p *resolveProjector) advanceNearest(ctx context.Context, behind []partition, g goal) error {
	at := slices.MaxFunc(behind, func(a, b partition) int { return cmp.Compare(a.at.Position, b.at.Position) }).at
	group := slices.DeleteFunc(behind, func(part partition) bool { return part.at != at })
	// No process has cached anything from a partition that was never stamped.
	served := slices.ContainsFunc(group, partition.everStamped)
	for u, err := range updatesTowards(ctx, p.log, at, g) {
		if err != nil {
			return err
		}
		all, calls := applyCalls(u), make([]scriptCall, len(group))
		for i, part := range group {
			calls[i] = all[part.number]
		}
		position, err := p.table.run(ctx, calls)
		if err == nil && (served || u.to.Position >= g.head) {
			err = p.announce(ctx, u)
		}
		if err != nil || position != u.to.Position {
			return err
		}
	}
	return nil
}
