package clickstats

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

// Projectors deal the partitions among those that are present. That only spares them from repeating each other's work:
// the checkpoints keep any two from counting a batch twice, whatever each believes its share to be.
const (
	// absentAfter is how long a projector may be silent before the others take over its partitions.
	absentAfter = 3 * checkpoint.StampInterval
	// sharedFrom is the size in bytes of a backlog that is worth sharing. Any projector applies a smaller one to all
	// partitions at once.
	sharedFrom = thousandCounts
)

// Attend claims a share of the partitions until ctx ends, and then leaves it to the other projectors.
func (p *Projector) Attend(ctx context.Context) {
	for p.attend(ctx); follow.Pause(ctx, checkpoint.StampInterval) == nil; {
		p.attend(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkpoint.StampInterval/4)
	defer cancel()
	_, _ = p.pool.Exec(ctx, `DELETE FROM click_projectors WHERE id = $1`, p.id) // or it is soon found absent
}

// attend says that this projector is present, unless it is failing, and works out its share. One that is not counted
// in tries everything.
func (p *Projector) attend(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, absentAfter)
	defer cancel()
	var present []uuid.UUID
	var statements pgx.Batch
	if !p.failing.Load() {
		statements.Queue(`
			INSERT INTO click_projectors (id, seen_at) VALUES ($1, clock_timestamp())
			ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`, p.id)
	}
	statements.Queue(`
		DELETE FROM click_projectors WHERE id IN (
			SELECT id FROM click_projectors
			WHERE seen_at NOT BETWEEN clock_timestamp() - $1::interval AND clock_timestamp() FOR UPDATE SKIP LOCKED)`,
		absentAfter)
	statements.Queue(`SELECT id FROM click_projectors ORDER BY id`).Query(func(rows pgx.Rows) (err error) {
		present, err = pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
		return err
	})
	err := p.pool.SendBatch(ctx, &statements).Close()

	share := partition.Everything()
	if place := slices.Index(present, p.id); err == nil && place >= 0 {
		hands := share.Partitions.Deal(len(present))
		if share = (partition.Share{Whole: place == 0}); place < len(hands) {
			share.Partitions = hands[place]
		}
	}
	p.share.Store(&share)
}

// shareNow returns what this projector should work on.
func (p *Projector) shareNow(ctx context.Context) (partition.Share, error) {
	share := p.share.Load()
	if share == nil || len(share.Partitions) == partition.Count {
		return partition.Everything(), nil
	}
	var backlog int64
	err := p.pool.QueryRow(ctx, `
		SELECT coalesce(sum(length(payload)), 0) FROM (
			SELECT payload FROM click_batches WHERE position > (SELECT position FROM checkpoints WHERE name = $1)
			ORDER BY position LIMIT 1000
		) AS backlog`, checkpoint.ClicksName).Scan(&backlog)
	if backlog < sharedFrom {
		return partition.Everything(), err
	}
	return *share, err
}
