package partition

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// Round is one projector's work towards a goal.
type Round struct {
	Goal  follow.Goal
	Share Share
	// Holds reports whether a checkpoint belongs to the log.
	Holds func(context.Context, eventstore.Cursor) (bool, error)
	// Take commits the start of a step, or all of it.
	Take func(context.Context, Step) error
}

// Advance takes steps until the share has got as far as it can or time runs out, and stamps what has reached the goal.
// A partition that fails keeps no other from that. It returns the lowest position that is left to work on, or the goal.
func (c Checkpoints) Advance(ctx context.Context, r Round) (position int64, failure error) {
	for g := r.Goal; ; {
		began := time.Now()
		s, unread := c.ReadSplit(ctx)
		if len(s.Partitions) == 0 {
			return g.Head, cmp.Or(failure, unread)
		}
		if unread != nil { // waiting for a hung node must not use up the others' time
			g.Deadline = g.Deadline.Add(time.Since(began))
		}
		unstamped := c.stamp(ctx, s, r)
		steps := s.Steps(r.Share, g.Head)
		if err := cmp.Or(failure, unstamped); err != nil || len(steps) == 0 || g.OutOfTime() {
			if err = cmp.Or(err, unread); err != nil {
				return s.Whole.Position, err
			}
			position = g.Head
			for _, step := range steps {
				position = min(position, step.From.Position)
			}
			return position, nil
		}
		for _, step := range steps {
			failure = cmp.Or(failure, r.Take(ctx, step))
		}
	}
}

// ReadSplit is Read for a projector, which first splits the checkpoint if need be.
func (c Checkpoints) ReadSplit(ctx context.Context) (Standing, error) {
	s, err := c.Read(ctx)
	if err != nil || s.Split {
		return s, err
	}
	if err := c.Split(ctx); err != nil {
		return Standing{}, err
	}
	return c.Read(ctx)
}

// stamp proves that the share's partitions which have reached the goal are fresh, and then the whole.
func (c Checkpoints) stamp(ctx context.Context, s Standing, r Round) error {
	var level Set
	held := map[eventstore.Cursor]bool{}
	require := func(at eventstore.Cursor) (err error) {
		if !held[at] {
			held[at], err = r.Holds(ctx, at)
		}
		if err == nil && !held[at] {
			return eventstore.ErrForeignCursor
		}
		return err
	}
	for _, id := range r.Share.Partitions {
		if at, known := s.Partitions[id]; known && at.Position >= r.Goal.Head {
			if err := require(at.Cursor); err != nil {
				return err
			}
			level = append(level, id)
		}
	}
	position, stamp := s.proved(r.Goal)
	whole := r.Share.Whole && (position >= r.Goal.Head || stamp.After(s.Whole.Stamp))
	if whole {
		if err := require(s.Whole.Cursor); err != nil {
			return err
		}
	}

	err := c.sideBySide(c.hands(level, s.apart), func(hand Set) error {
		ctx := ctx
		if s.apart {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, nodeTimeout)
			defer cancel()
		}
		// A stamp from the future, which a fast clock left and no reader trusts, is replaced too.
		return c.inTransaction(ctx, s.apart, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, `
				UPDATE `+Table(c.name)+` SET stamp = $3
				WHERE `+c.inOrder()+` AND position >= $2 AND stamp NOT BETWEEN $3 AND $4`,
				hand, r.Goal.Head, r.Goal.Noted, r.Goal.Present())
			return err
		})
	})
	if err != nil || !whole {
		return err
	}
	return checkpoint.Stamp(ctx, c.pool, c.name, position, stamp)
}

// proved returns the position that all of the projection has reached, and the latest time that is known to hold for it.
// Short of the goal, that is the stamp of a partition which is no further on.
func (s Standing) proved(g follow.Goal) (position int64, stamp time.Time) {
	if position = min(s.Whole.Position, s.Lowest()); position >= g.Head {
		return position, g.Noted
	}
	for _, at := range s.Partitions {
		if at.Position <= position && at.Stamp.After(stamp) && !at.Stamp.After(g.Present()) {
			stamp = at.Stamp
		}
	}
	return position, stamp
}

// Distrust takes away every partition's stamp, so that no reader believes its rows.
func (c Checkpoints) Distrust(ctx context.Context) error {
	_, err := c.pool.Exec(ctx, `UPDATE `+Table(c.name)+` SET stamp = 'epoch'`)
	return err
}
