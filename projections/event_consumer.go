package projections

import (
	"context"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkdesk/eventstore"
)

// eventProjector is a projection of the event log.
type eventProjector interface {
	name() Name
	// apply writes the update if it follows the checkpoint, and reports whether the checkpoint is now at or past it.
	apply(ctx context.Context, u update) (bool, error)
	// advance works towards the goal until its deadline, and returns the position that it has reached.
	advance(ctx context.Context, g goal) (int64, error)
}

// goal is the head of the log, with a time noted before the head was read. A projection that reaches the head may
// take that time as its stamp.
type goal struct {
	head     int64
	noted    time.Time
	deadline time.Time
}

func newGoal(ctx context.Context, log *eventstore.Store) (goal, error) {
	noted := time.Now()
	head, err := log.Head(ctx)
	return goal{head: head.Position, noted: noted, deadline: time.Now().Add(roundBudget)}, err
}

func (g goal) outOfTime() bool { return time.Now().After(g.deadline) }

// eventConsumer feeds an eventProjector from the outbox and from the log.
type eventConsumer struct {
	log       *eventstore.Store
	projector eventProjector
}

func (c eventConsumer) consume(ctx context.Context, msg *message.Message) (bool, error) {
	page, err := eventstore.ReadPage(msg)
	if err != nil {
		return false, err
	}
	u, err := replay(ctx, c.log, page)
	if err != nil {
		return false, err
	}
	applied, err := c.projector.apply(ctx, u)
	return applied && u.to == page.End(), err
}

func (c eventConsumer) catchUp(ctx context.Context, feed *eventstore.Feed) (int64, error) {
	position, head, err := c.advance(ctx, feed.SkipTo)
	return max(0, head-position), err
}

// advance is a round. It tells sawHead the head before it works towards it.
func (c eventConsumer) advance(ctx context.Context, sawHead func(int64)) (position, head int64, err error) {
	g, err := newGoal(ctx, c.log)
	if err != nil {
		return 0, 0, err
	}
	sawHead(g.head)
	position, err = c.projector.advance(ctx, g)
	return position, g.head, err
}

func eventRound(log *eventstore.Store, projector eventProjector) round {
	return withoutFeed(eventConsumer{log, projector}.advance)
}
