package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
	"linkdesk/projections/internal/rebuild"
)

// projector writes the projection's tables.
type projector struct {
	pool        *pgxpool.Pool
	log         *eventstore.Store
	checkpoints partition.Checkpoints
	unseen      bool // it writes a rebuild's copies, of which no process needs to hear
}

// Checkpoints returns those of the projection.
func Checkpoints(pool *pgxpool.Pool) partition.Checkpoints {
	c := partition.NewCheckpoints(pool, checkpoint.LinksName)
	c.OnSplit = splitCounts
	return c
}

// Consumer returns what keeps the live tables up to date.
func Consumer(pool *pgxpool.Pool, log *eventstore.Store) follow.EventConsumer {
	p := &projector{pool: pool, log: log, checkpoints: Checkpoints(pool)}
	return follow.EventConsumer{Log: log, Pool: pool, Projector: p, Scope: follow.LinksApart}
}

// Tables describes the projection to a rebuild.
func Tables(log *eventstore.Store) rebuild.TableSet {
	return rebuild.TableSet{
		Name: checkpoint.LinksName, Partitioned: true,
		Tables: []rebuild.Table{
			{Name: "links", Columns: names(rowColumns)},
			{Name: "link_counts", Columns: countColumns},
			{Name: "hosts", Columns: hostColumns + ", timeless_links"},
			{Name: "host_requests", Columns: requestColumns},
			{Name: "host_answers", Columns: answerColumns},
			{Name: "host_versions", Columns: versionColumns},
			{Name: "domains", Columns: domainColumns},
			{Name: "teams", Columns: teamColumns},
		},
		Builder: func(copies *pgxpool.Pool) follow.Round {
			p := &projector{copies, log, Checkpoints(copies), true}
			p.checkpoints.Lanes = rebuild.Lanes
			return follow.EventConsumer{Log: log, Pool: copies, Projector: p}.Advance
		},
		// Nothing keeps the copies of an interrupted rebuild up to date, so no later redaction reaches them.
		Outdated: func(ctx context.Context, left rebuild.Copies) (bool, error) {
			redacted, err := log.RedactedStreams(ctx, max(left.Position, left.HeadAtStart), math.MaxInt64)
			return len(redacted) > 0, err
		},
	}
}

// Apply implements follow.EventProjector. It first tries the usual case, which needs no look at the checkpoints.
func (p *projector) Apply(ctx context.Context, u follow.Update) (bool, error) {
	for step := partition.Entirely(u.From, u.To.Position); ; {
		if moved, err := p.write(ctx, step, u); moved.Whole || err != nil {
			return moved.Whole, err
		}
		s, err := p.checkpoints.ReadSplit(ctx)
		steps := s.Steps(partition.Everything(), u.To.Position)
		next := slices.IndexFunc(steps, func(s partition.Step) bool { return s.From == u.From && s.Limit == u.To.Position })
		if next < 0 {
			return s.Whole.Position >= u.To.Position, err
		}
		step = steps[next]
	}
}

// Advance implements follow.EventProjector.
func (p *projector) Advance(ctx context.Context, g follow.Goal) (int64, error) {
	position, err := p.checkpoints.Advance(ctx, partition.Round{
		Goal: g, Share: partition.Everything(), Holds: p.log.Holds,
		Take: func(ctx context.Context, step partition.Step) error { return p.take(ctx, step, g) },
	})
	if err == nil && position >= g.Head {
		err = p.backfillAnswers(ctx, position, g) // after the stamps, which redirects wait for
	}
	return position, err
}

// take goes on with a step until it ends, time runs out, or another projector moves a part of it.
func (p *projector) take(ctx context.Context, step partition.Step, g follow.Goal) error {
	g.Head = step.Limit
	for u, err := range follow.LinksApart.UpdatesTowards(ctx, p.log, step.From, g) {
		if err != nil {
			return err
		}
		moved, err := p.write(ctx, step, u)
		if err != nil || moved.Whole != step.Whole || len(moved.Partitions) < len(step.Partitions) {
			return err
		}
		step.From = u.To
	}
	return nil
}

// write applies an update to a step's share, and returns the part of that which it moved.
func (p *projector) write(ctx context.Context, step partition.Step, u follow.Update) (partition.Share, error) {
	var rest pgx.Batch
	if step.Whole {
		if err := p.queueWhole(ctx, &rest, step, u); err != nil {
			return partition.Share{}, err
		}
	}
	families := map[partition.ID][]domain.Family{}
	for fold, family := range u.Families {
		id := partition.Of(fold)
		families[id] = append(families[id], family)
	}
	moved, err := p.checkpoints.Commit(ctx, step, u.To, func(ctx context.Context, tx pgx.Tx, share partition.Share) error {
		var writes pgx.Batch
		queueLinks(&writes, share.Partitions, families, u.From.Position)
		if share.Whole {
			for _, statement := range rest.QueuedQueries { // as copies, since a second try may use another connection
				writes.Queue(statement.SQL, statement.Arguments...)
			}
		}
		if writes.Len() == 0 {
			return nil
		}
		return tx.SendBatch(ctx, &writes).Close()
	})
	if !p.unseen && !moved.Whole && len(moved.Partitions) > 0 {
		// The whole may be waiting for a node that is down, and caches must not wait with it.
		var notices pgx.Batch
		checkpoint.QueueChange(&notices, checkpoint.PartitionsName, u.To.Position, maps.Keys(u.Families))
		err = cmp.Or(err, p.pool.SendBatch(ctx, &notices).Close())
	}
	if err != nil {
		return moved, fmt.Errorf("apply events %d to %d: %w", u.From.Position+1, u.To.Position, err)
	}
	return moved, nil
}

// queueWhole queues what goes with the checkpoint of the whole projection.
func (p *projector) queueWhole(ctx context.Context, writes *pgx.Batch, step partition.Step, u follow.Update) error {
	queueHosts(writes, u)
	queueHostCounts(writes, u, step.Entire)
	queueDomains(writes, u)
	queueTeams(writes, u)
	if err := p.queueAnswers(ctx, writes, u); err != nil {
		return fmt.Errorf("work out what became of requests for hosts: %w", err)
	}
	if err := p.queueRedactedAnswers(ctx, writes, u); err != nil {
		return fmt.Errorf("redact the answered requests for hosts: %w", err)
	}
	if !p.unseen {
		checkpoint.QueueChange(writes, checkpoint.LinksName, u.To.Position, maps.Keys(u.Families))
	}
	return nil
}

// queueLinks writes the whole rows of some partitions' families. It inserts the links that were created after a
// position without ON CONFLICT, which saves looking for their rows.
func queueLinks(writes *pgx.Batch, in partition.Set, families map[partition.ID][]domain.Family, after int64) {
	var created, changed []Row
	for _, id := range in {
		for _, family := range families[id] {
			for _, link := range family {
				if link.Position > after {
					created = append(created, RowOf(link))
				} else {
					changed = append(changed, RowOf(link))
				}
			}
		}
	}
	queueUncount(writes, in, changed)
	queueRows(writes, insertRows, created)
	queueRows(writes, upsertRows, changed)
	queueCount(writes, created, changed)
}
