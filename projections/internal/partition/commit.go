package partition

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
)

// Checkpoints moves the checkpoints of one projection. Any number of processes may do so at once.
type Checkpoints struct {
	pool   *pgxpool.Pool
	name   checkpoint.Name
	silent *silence

	// Lanes is how many transactions may run at once. Without it, a step on one node is a single transaction.
	Lanes int
	// OnSplit is SQL to run, if any, when the partitions get checkpoints of their own.
	OnSplit string
}

// NewCheckpoints opens no connection.
func NewCheckpoints(pool *pgxpool.Pool, name checkpoint.Name) Checkpoints {
	return Checkpoints{pool: pool, name: name, silent: new(silence)}
}

// Name is the projection's.
func (c Checkpoints) Name() checkpoint.Name { return c.name }

// lanesApart is how many transactions run at once on several nodes, unless Lanes says more.
const lanesApart = 2

// PlanEachTime is a statement for a transaction that may reach another node. Citus chooses the node by a statement's
// values, so it cannot use a plan that was made without them.
const PlanEachTime = `SET LOCAL plan_cache_mode = force_custom_plan`

// Anywhere is checkpoint.Projecting for a transaction that may reach another node.
func Anywhere() pgx.TxOptions {
	return pgx.TxOptions{BeginQuery: checkpoint.Projecting().BeginQuery + "; " + PlanEachTime}
}

// Write makes a share's changes, in the transaction that moves its checkpoints.
type Write func(ctx context.Context, tx pgx.Tx, share Share) error

// errOvertaken undoes a transaction whose checkpoints another projector has moved.
var errOvertaken = errors.New("another projector has moved the checkpoint")

// Commit takes a step to a cursor, and returns the share that it moved. It leaves out what another projector has moved
// meanwhile, and what fails.
func (c Checkpoints) Commit(
	ctx context.Context, step Step, to eventstore.Cursor, write Write,
) (moved Share, err error) {
	var mu sync.Mutex
	move := func(share Share) error {
		err := c.inTransaction(ctx, step.apart, func(tx pgx.Tx) error {
			if err := c.move(ctx, tx, step, share, to); err != nil {
				return err
			}
			return write(ctx, tx, share)
		})
		if errors.Is(err, errOvertaken) {
			return nil
		}
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			moved = Share{append(moved.Partitions, share.Partitions...), share.Whole}
		}
		return err
	}
	hands := c.hands(step.Partitions, step.apart)
	if !step.apart && c.Lanes <= 1 {
		if err = move(step.Share); err == nil || ctx.Err() != nil {
			return moved, err
		}
		hands = step.Partitions.Deal(Count) // so that the one at fault halts alone
	}
	err = c.sideBySide(hands, func(hand Set) error { return move(Share{Partitions: hand}) })
	if slices.Sort(moved.Partitions); step.Whole && len(moved.Partitions) == len(step.Partitions) {
		err = move(Share{Whole: true})
	}
	return moved, err
}

// hands deals partitions to transactions. On several nodes their order is random, so that projectors which take the
// same step share its work.
func (c Checkpoints) hands(all Set, apart bool) []Set {
	if !apart {
		return all.Deal(max(1, c.Lanes))
	}
	hands := all.Deal(Count)
	rand.Shuffle(len(hands), func(i, j int) { hands[i], hands[j] = hands[j], hands[i] })
	return hands
}

// sideBySide works on every hand, even if some fail. Its error names their partitions, and the cause for the first.
func (c Checkpoints) sideBySide(hands []Set, work func(Set) error) error {
	failures := make([]error, len(hands))
	var group errgroup.Group
	group.SetLimit(max(c.Lanes, lanesApart))
	for i, hand := range hands {
		group.Go(func() error { failures[i] = work(hand); return nil })
	}
	_ = group.Wait() // the errors are in failures

	var failed Set
	var cause error
	for i, err := range failures {
		if err != nil {
			if failed = append(failed, hands[i]...); slices.Min(failed) == hands[i][0] {
				cause = err
			}
		}
	}
	if slices.Sort(failed); len(failed) == 0 || len(failed) == Count {
		return cause
	}
	return fmt.Errorf("partitions %v: %w", failed, cause)
}

func (c Checkpoints) inTransaction(ctx context.Context, apart bool, work func(pgx.Tx) error) error {
	if apart {
		return pgx.BeginTxFunc(ctx, c.pool, Anywhere(), work)
	}
	return pgx.BeginTxFunc(ctx, c.pool, checkpoint.Projecting(), work)
}

// inOrder selects the partitions in $1. It locks them in order, so that two projectors cannot deadlock.
func (c Checkpoints) inOrder() string {
	return `partition = ANY ($1) AND partition IN (
		SELECT partition FROM ` + Table(c.name) + ` WHERE partition = ANY ($1) ORDER BY partition FOR UPDATE)`
}

// move fails with errOvertaken unless all the share's checkpoints are where the step starts.
func (c Checkpoints) move(ctx context.Context, tx pgx.Tx, step Step, share Share, to eventstore.Cursor) error {
	update := func(want int, statement string, args ...any) error {
		args = append(args, step.From.Position, step.From.Hash[:], to.Position, to.Hash[:])
		result, err := tx.Exec(ctx, statement, args...)
		if err == nil && result.RowsAffected() != int64(want) {
			return errOvertaken
		}
		return err
	}
	if share.Whole {
		err := update(1, `
			UPDATE checkpoints SET position = $5, split_position = $5, hash = $6
			WHERE name = $1 AND apart = $2 AND split_position = $3 AND hash = $4`, c.name, step.apart)
		if err != nil || len(share.Partitions) == 0 {
			return err
		}
	}
	return update(len(share.Partitions), `
		UPDATE `+Table(c.name)+` SET position = $4, hash = $5
		WHERE `+c.inOrder()+` AND position = $2 AND hash = $3`, share.Partitions)
}

// Split gives each partition a checkpoint of its own, where the whole projection stands, unless it has one. From then
// on, a projector of the first release can no longer write.
func (c Checkpoints) Split(ctx context.Context) error {
	err := c.inTransaction(ctx, true, func(tx pgx.Tx) error {
		var at Checkpoint
		err := tx.QueryRow(ctx, `
			UPDATE checkpoints SET split_position = position WHERE name = $1 AND split_position IS NULL
			RETURNING position, hash, stamp`, c.name).Scan(&at.Position, &at.Hash, &at.Stamp)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO `+Table(c.name)+` (partition, position, hash, stamp)
			SELECT id, $2, $3, $4 FROM unnest($1::smallint[]) AS id`, All(), at.Position, at.Hash[:], at.Stamp)
		if err == nil && c.OnSplit != "" {
			_, err = tx.Exec(ctx, c.OnSplit)
		}
		return err
	})
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("give each partition a checkpoint: %w", err)
	}
	return nil
}
