// Package rebuild builds a Postgres projection again, in copies of its tables, and switches to them.
//
// Readers never see half a result. An interrupted rebuild leaves the live tables as they were, and the next goes on
// from its copies. What an administrator added to the tables is kept, or else the rebuild refuses to start.
package rebuild

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// switchPause follows a switch that readers were in the way of.
const switchPause = 250 * time.Millisecond

// rebuildTries is how often a rebuild starts before it gives up on tables that keep changing shape.
const rebuildTries = 3

// TableSet describes a Postgres projection to a rebuild.
type TableSet struct {
	Name   checkpoint.Name
	Tables []Table
	// Partitioned adds the table of the partitions' checkpoints.
	Partitioned bool
	// Builder returns a projector's round on a pool where the tables' names lead to the copies.
	Builder func(copies *pgxpool.Pool) follow.Round

	// The rest are optional.

	// Hold takes a lock for as long as the connection lasts, which is the whole rebuild.
	Hold func(ctx context.Context, conn *pgx.Conn) error
	// Seed fills new copies with what the log no longer holds.
	Seed func(ctx context.Context, copies *pgxpool.Pool) error
	// Outdated reports whether copies can no longer be used.
	Outdated func(context.Context, Copies) (bool, error)
	// Damaged is an error which says that the copies hold something wrong, so that they are not kept.
	Damaged error
}

// Table names a table and, separated by ", ", the columns that its projector fills. Any other column would be lost.
type Table struct{ Name, Columns string }

// Run builds beside the live tables and switches when it has caught up. It starts again if they change shape,
// or if the copies that it went on with belong to another log.
func (set TableSet) Run(ctx context.Context, live *pgxpool.Pool, logger *slog.Logger, report func(int64, int64)) error {
	for try := 1; ; try++ {
		err := set.buildAndSwitch(ctx, live, logger, report)
		if !spoilsCopies(err) || try == rebuildTries {
			return err
		}
		logger.Warn("the rebuild starts again", "projection", set.Name, "reason", err)
	}
}

func spoilsCopies(err error) bool {
	return errors.Is(err, errReshaped) || errors.Is(err, eventstore.ErrForeignCursor)
}

func (set TableSet) buildAndSwitch(
	ctx context.Context, live *pgxpool.Pool, logger *slog.Logger, report func(done, total int64),
) (err error) {
	s, err := openShadow(ctx, live, set)
	if err != nil {
		return err
	}
	defer func() {
		drop := err == nil || spoilsCopies(err) || errors.Is(err, set.Damaged) ||
			checkpoint.HasCode(err, checkpoint.DiskFull)
		err = errors.Join(err, s.close(ctx, drop))
	}()

	if err := s.prepare(ctx, set); err != nil {
		return err
	}
	build := set.Builder(s.pool)
	if err := s.catchUp(ctx, build, report); err != nil {
		return err
	}
	if err := s.index(ctx); err != nil {
		return err
	}
	for try := 1; ; try++ {
		if err := s.catchUp(ctx, build, report); err != nil {
			return err
		}
		if switched, err := s.replaceLive(ctx, build); switched || err != nil {
			return err
		}
		if try == 20 {
			logger.Warn("waiting for a long query or a backup to finish with the live tables", "projection", set.Name)
		}
		if err := follow.Pause(ctx, switchPause); err != nil {
			return err
		}
	}
}

func (s *shadow) catchUp(ctx context.Context, build follow.Round, report func(done, total int64)) error {
	for {
		position, head, err := build.Once(ctx)
		if err == nil {
			err = s.markWorked(ctx)
		}
		if err != nil {
			return err
		}
		if report(min(position, head), head); position >= head {
			return nil
		}
	}
}
