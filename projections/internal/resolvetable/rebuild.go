package resolvetable

import (
	"context"
	"time"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// watchPause is how long a rebuild looks for a running projector's progress before it does the work itself.
const watchPause = 50 * time.Millisecond

// watchPatience is how long it waits for more, once it has seen some.
const watchPatience = time.Second

// Rebuild gives every partition a new epoch. Redirects skip a partition until it has caught up, and any
// projector carries on filling it, so an interruption leaves nothing to undo.
func (p *Projector) Rebuild(ctx context.Context, report func(done, total int64)) error {
	if err := p.restartPartitions(ctx); err != nil {
		return err
	}
	fill := follow.Round(p.Consumer().Advance)
	for {
		position, head, err := fill.Once(ctx)
		if err != nil {
			return err
		}
		if report(min(position, head), head); position >= head {
			_, err := p.pool.Exec(ctx, checkpoint.AnnounceRebuilt)
			return err
		}
		if err := p.watchOthers(ctx, position, head, report); err != nil {
			return err
		}
	}
}

// restartPartitions repeats a reset that lost a race with a projector's write.
func (p *Projector) restartPartitions(ctx context.Context) error {
	before, err := p.table.partitions(ctx)
	for now := before; err == nil; now, err = p.table.partitions(ctx) {
		var resets []scriptCall
		for _, part := range now {
			if part.epoch == before[part.number].epoch {
				resets = append(resets, resetCall(part))
			}
		}
		if _, err := p.table.run(ctx, resets); err != nil || len(resets) == 0 {
			return err
		}
	}
	return err
}

// watchOthers returns once nobody else is filling the table. Two projectors would only repeat each other's work.
func (p *Projector) watchOthers(ctx context.Context, position, head int64, report func(done, total int64)) error {
	for patientUntil := (time.Time{}); ; {
		if err := follow.Pause(ctx, watchPause); err != nil {
			return err
		}
		now, err := p.table.Progress(ctx)
		switch {
		case err != nil || now.Position >= head:
			return err
		case now.Position != position:
			position, patientUntil = now.Position, time.Now().Add(watchPatience)
			report(position, head)
		case time.Now().After(patientUntil):
			return nil
		}
	}
}
