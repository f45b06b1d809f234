package clickstats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

const (
	// SealInterval is how often to call SealDue, which also watches the clock.
	SealInterval = 10 * time.Minute
	// sealLock keeps sealing and a rebuild apart: a rebuild needs the sealed days and the batches after them to stay put.
	sealLock = `hashtext('linkdesk'), 3`
)

var errSealLocked = errors.New("a rebuild is running, or another process is sealing")

var errUnsteadyClock = errors.New("in the last hour the database's clock jumped, or no projector was running")

// retentionStart is the first UTC midnight whose raw batches are still kept.
func retentionStart(now time.Time, days int) time.Time {
	return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -days)
}

// SealDue seals what is past the retention. It allows for a jump of the clock that is too small to be noticed.
func SealDue(ctx context.Context, pool *pgxpool.Pool, retentionDays int) (dropped int, err error) {
	now, steady, err := steadyTime(ctx, pool)
	if err != nil {
		return 0, err
	}
	if !steady {
		return 0, errUnsteadyClock
	}
	return sealClicks(ctx, pool, retentionStart(now.Add(-longestClockStep), retentionDays))
}

// sealClicks adds the batches that arrived before a midnight to the sealed days, and drops them. It sums the batches
// themselves, so a fault in the projection is never made permanent. A late batch is sealed by the day that it
// arrived, and added to the days of its clicks.
func sealClicks(ctx context.Context, pool *pgxpool.Pool, before time.Time) (dropped int, err error) {
	log := eventstore.NewClickLog(pool)
	for {
		through, more, err := sealStep(ctx, pool, log, before)
		if errors.Is(err, errSealLocked) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
		if !more {
			ctx, cancel := context.WithTimeout(ctx, follow.StoreTimeout)
			defer cancel()
			return log.DropSealed(ctx, before, through)
		}
	}
}

func sealStep(
	ctx context.Context, pool *pgxpool.Pool, log *eventstore.ClickLog, before time.Time,
) (through int64, more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, follow.LongStoreTimeout)
	defer cancel()
	// A batch that a fast clock dated in the future is due as soon as a later one is.
	var last int64
	err = pool.QueryRow(ctx, `
		SELECT s.position, least(c.position, (SELECT coalesce(max(position), 0) FROM click_batches WHERE logged_at < $2))
		FROM click_seal AS s, checkpoints AS c WHERE c.name = $1`, checkpoint.ClicksName, before).Scan(&through, &last)
	if err != nil {
		return 0, false, err
	}
	sums := newSealedSums(through, before)
	var unreadable error
	err = sums.readFrom(ctx, log, func(r eventstore.ClickRecord) bool {
		due := r.Position <= last
		if due && r.FromNewerRelease() {
			unreadable = fmt.Errorf("click batch %d is from a newer release: upgrade this projector", r.Position)
		}
		return due && unreadable == nil
	})
	if err != nil || sums.to == through {
		return through, false, cmp.Or(err, unreadable)
	}
	if err := sums.spareUncapped(ctx, pool); err != nil {
		return through, false, err
	}
	return 0, true, pgx.BeginTxFunc(ctx, pool, partition.Anywhere(), func(tx pgx.Tx) error {
		var free bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(`+sealLock+`)`).Scan(&free); err != nil {
			return err
		} else if !free {
			return errSealLocked
		}
		moved, err := tx.Exec(ctx, `UPDATE click_seal SET position = $2, before = greatest(before, $3) WHERE position = $1`,
			sums.from, sums.to, before)
		if moved.RowsAffected() == 0 {
			return err
		}
		return sums.days.writer(tx).writeAnywhere(ctx, slices.Collect(maps.Keys(sums.days.rows)))
	})
}

// holdOffSealing lasts as long as the connection.
func holdOffSealing(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock(`+sealLock+`)`)
	return err
}

// seedFromSealed starts a rebuild's copies from the sealed days.
func seedFromSealed(ctx context.Context, copies *pgxpool.Pool) error {
	_, err := copies.Exec(ctx, `
		SET LOCAL enable_seqscan = on;
		INSERT INTO click_days (`+dayColumns+`) SELECT `+dayColumns+` FROM sealed_click_days;
		INSERT INTO click_visitors (`+visitorColumns+`)
		SELECT start, partition, sum(visitors) FROM sealed_click_days WHERE `+ofLinks+` AND visitors > 0 GROUP BY 1, 2;
		UPDATE checkpoints SET position = (SELECT position FROM click_seal)`)
	return err
}
