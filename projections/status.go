package projections

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/clickstats"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

// Status is how the log and its projections stand.
type Status struct {
	Head        eventstore.Cursor
	Projections []ProjectionStatus
	// Now is the time by Postgres's clock, which is the one to compare stamps with.
	Now time.Time
}

// ProjectionStatus is how one projection stands. Positions of clicks are in the click log.
type ProjectionStatus struct {
	Name Name
	Progress
	Lag int64
	// Fault is why it cannot advance, or cannot be read. It is empty if neither is so.
	Fault string
}

// Status needs Postgres. A Redis that does not answer is a fault of the resolve projection.
func (m *Maintenance) Status(ctx context.Context) (Status, error) {
	resolve, unreachable := m.table.Progress(ctx)
	if unreachable != nil {
		resolve.Stamp = checkpoint.Unstamped()
	}
	// A fault counts only if no projector has proved the projection fresh since. Times from the future prove nothing.
	rows, _ := m.pool.Query(ctx, `
		SELECT name, position, stamp, coalesce((
			SELECT reason FROM projection_faults AS f WHERE f.name = p.name AND reported_at <= clock_timestamp()
				AND stamp NOT BETWEEN reported_at AND clock_timestamp()), '')
		FROM (SELECT name, position, stamp FROM checkpoints UNION ALL SELECT $1, $2::bigint, $3::timestamptz) AS p
		ORDER BY name = $4, name DESC`, ResolveName, resolve.Position, resolve.Stamp, TreeName)
	all, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (p ProjectionStatus, err error) {
		err = row.Scan(&p.Name, &p.Position, &p.Stamp, &p.Fault)
		return p, err
	})
	if err != nil {
		return Status{}, fmt.Errorf("read the checkpoints: %w", err)
	}
	now, err := checkpoint.Now(ctx, m.pool)
	if err != nil {
		return Status{}, err
	}
	head, err := m.log.Head(ctx)
	if err != nil {
		return Status{}, err
	}
	clickHead, err := eventstore.NewClickLog(m.pool).Head(ctx)
	for i, p := range all {
		lag := head.Position - p.Position
		if p.Name == ClicksName {
			lag = clickHead - p.Position
		}
		if all[i].Lag = max(0, lag); lag < 0 {
			all[i].Fault = eventstore.ErrForeignCursor.Error()
		}
		if p.Name == ResolveName && unreachable != nil {
			all[i].Fault = unreachable.Error()
		}
	}
	return Status{Head: head, Projections: all, Now: now}, err
}

// PartitionStatus is how one partition of links or clicks stands.
type PartitionStatus struct {
	Partition int
	ProjectionStatus
	// Now is the time by Postgres's clock just after it was read, which a node that hangs makes slow.
	Now time.Time
}

// Partitions returns how each partition of links and clicks stands. One that cannot be read has that as its Fault.
func (m *Maintenance) Partitions(ctx context.Context) (all []PartitionStatus, err error) {
	linksHead, err := m.log.Head(ctx)
	if err != nil {
		return nil, err
	}
	clicksHead, err := eventstore.NewClickLog(m.pool).Head(ctx)
	if err != nil {
		return nil, err
	}
	heads := []int64{linksHead.Position, clicksHead}
	for i, of := range []partition.Checkpoints{catalog.Checkpoints(m.pool), clickstats.Checkpoints(m.pool)} {
		s, unread := of.Read(ctx)
		now, err := checkpoint.Now(ctx, m.pool)
		if err != nil {
			return nil, err
		}
		for _, id := range partition.All() {
			p := ProjectionStatus{Name: Name(of.Name()), Progress: Progress{Stamp: checkpoint.Unstamped()}}
			if at, known := s.Partitions[id]; known {
				p.Progress, p.Lag = Progress{at.Position, at.Stamp}, max(0, heads[i]-at.Position)
			} else {
				p.Fault = follow.Reason(unread)
			}
			all = append(all, PartitionStatus{int(id), p, now})
		}
	}
	return all, nil
}

// State is "halted", "ok", or "behind" if no projector has proved it fresh lately. Pass it Status.Now.
func (p ProjectionStatus) State(now time.Time) string {
	maxAge := 5 * checkpoint.StampInterval
	if p.Name == ClicksName && p.Lag > 0 {
		maxAge += 2 * clickstats.LongestRest // a rest, and the long steps before and after it
	}
	switch {
	case p.Fault != "":
		return "halted"
	case now.Sub(p.Stamp).Abs() > maxAge:
		return "behind"
	}
	return "ok"
}
