package follow

import (
	"context"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
)

// EventProjector is a projection of the event log.
type EventProjector interface {
	// Apply writes the update if it follows the checkpoint, and reports whether the checkpoint is now at or past it.
	Apply(ctx context.Context, u Update) (bool, error)
	// Advance works towards the goal until its deadline, and returns the position that it has reached.
	Advance(ctx context.Context, g Goal) (int64, error)
}

// Goal is the head of the log, with a time noted before the head was read. A projection that reaches the head may
// take that time as its stamp.
type Goal struct {
	Head int64
	// These two are by Postgres's clock. Noted is the time that was read, unless the projector has put it back.
	Noted, read time.Time
	// These two are by this process's clock, and only measure how much time has passed.
	began, Deadline time.Time
}

// StartGoal notes the time for a round that starts now. The caller reads the head afterwards.
func StartGoal(ctx context.Context, pool *pgxpool.Pool) (Goal, error) {
	began := time.Now()
	noted, err := checkpoint.Now(ctx, pool)
	return Goal{Noted: noted, read: noted, began: began, Deadline: time.Now().Add(RoundBudget)}, err
}

// NewGoal returns the goal for a round that starts now.
func (c EventConsumer) NewGoal(ctx context.Context) (Goal, error) {
	g, err := StartGoal(ctx, c.Pool)
	if err != nil {
		return Goal{}, err
	}
	head, err := c.Log.Head(ctx)
	g.Head, g.Deadline = head.Position, time.Now().Add(RoundBudget)
	return g, err
}

// Present is the latest that Postgres's clock can show now.
func (g Goal) Present() time.Time { return g.read.Add(time.Since(g.began)) }

// OutOfTime reports whether the round should end.
func (g Goal) OutOfTime() bool { return time.Now().After(g.Deadline) }

// EventConsumer is the Consumer that gives an EventProjector its events.
type EventConsumer struct {
	Log       *eventstore.Store
	Pool      *pgxpool.Pool // for the time
	Projector EventProjector
	Scope     Scope
}

// Consume implements Consumer.
func (c EventConsumer) Consume(ctx context.Context, msg *message.Message) (bool, error) {
	page, err := eventstore.ReadPage(msg)
	if err != nil {
		return false, err
	}
	u, err := c.Scope.Replay(ctx, c.Log, page)
	if err != nil {
		return false, err
	}
	applied, err := c.Projector.Apply(ctx, u)
	return applied && u.To == page.End(), err
}

// CatchUp implements Consumer.
func (c EventConsumer) CatchUp(ctx context.Context, sawHead func(int64)) (int64, error) {
	position, head, err := c.Advance(ctx, sawHead)
	return max(0, head-position), err
}

// Advance is the projection's Round.
func (c EventConsumer) Advance(ctx context.Context, sawHead func(int64)) (position, head int64, err error) {
	g, err := c.NewGoal(ctx)
	if err != nil {
		return 0, 0, err
	}
	sawHead(g.Head)
	position, err = c.Projector.Advance(ctx, g)
	return position, g.Head, err
}
