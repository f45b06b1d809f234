package clickstats

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

const (
	// PackInterval is how often to call PackDue.
	PackInterval = time.Minute
	// packDelay lets a day's last batches arrive before it is packed.
	packDelay = 2 * time.Minute
	// linksInPart bounds the memory that writing or reading a pack takes.
	linksInPart = 8192
	// packTimeout is for one day, however many links it has.
	packTimeout = 10 * time.Minute
	packLock    = `hashtext('linkdesk_click_packs')`
)

// storedDay is a UTC day that has rows in click_days.
type storedDay struct {
	// Range ends with the day, or with the last hour that can have had a visit.
	Range
	// mark changes whenever one of the day's rows has. Every visit to a link then adds to a row of the whole service,
	// whichever release counts it, and a rebuild makes another table. So nothing has to tell a pack that it is outdated.
	mark string
	// packed says that the day has a pack which was made under that mark.
	packed bool
	// links is how many links its pack has, outdated or not.
	links int
}

// storedDays lists the days that touch a range, oldest first.
func storedDays(ctx context.Context, db checkpoint.Querier, in Range) ([]storedDay, error) {
	rows, _ := db.Query(ctx, `
		SELECT day, last_hour, mark, coalesce(pack_mark = mark, false), coalesce(links, 0)
		FROM (
			SELECT day, greatest(last_hour, least(date_bin('1 hour', now(), 'epoch'), day + interval '23 hours')) AS last_hour,
				concat_ws(' ', $3::text, 'click_days'::regclass::oid, clicks, bots, gone, visitors) AS mark, pack_mark, links
			FROM (
				SELECT date_bin('24 hours', start, 'epoch') AS day, max(start) AS last_hour,
					sum(clicks) AS clicks, sum(bots) AS bots, sum(gone) AS gone
				FROM click_days WHERE code = '`+string(everyLink)+`' AND start >= $1 AND start < $2 GROUP BY 1
			) AS service
			LEFT JOIN (
				SELECT start AS day, sum(visitors) AS visitors FROM click_visitors WHERE start >= $1 AND start < $2 GROUP BY 1
			) AS visited USING (day)
			LEFT JOIN (
				SELECT start AS day, min(mark) AS pack_mark, sum(link_count) AS links FROM click_packs
				WHERE start >= $1 AND start < $2 GROUP BY 1
			) AS packs USING (day)
		) AS days
		ORDER BY day`, in.firstDay().Start(), (in.To + quartersInDay - 1).Day().Start(), packVersion)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (day storedDay, err error) {
		var start, lastHour time.Time
		err = row.Scan(&start, &lastHour, &day.mark, &day.packed, &day.links)
		day.Range = Range{domain.QuarterOf(start), domain.QuarterOf(lastHour) + quartersInHour}
		return day, err
	})
}

// PackDue packs each past day that has no pack or an outdated one, newest first, and returns how many it packed.
// After each it rests for restPerWork times as long as that took. It stops if another process is packing.
// A day that fails keeps no other from being packed.
func PackDue(ctx context.Context, pool *pgxpool.Pool, restPerWork int) (packed int, err error) {
	days, err := pastDays(ctx, pool)
	for _, day := range slices.Backward(days) {
		if day.packed {
			continue
		}
		began := time.Now()
		free, failure := packDay(ctx, pool, day.From, linksInPart)
		switch {
		case failure != nil:
			err = fmt.Errorf("pack the clicks of %s: %w", day.From.Start().Format(time.DateOnly), failure)
		case !free:
			return packed, err
		default:
			packed++
		}
		if ended := follow.Pause(ctx, time.Duration(restPerWork)*time.Since(began)); ended != nil {
			return packed, ended
		}
	}
	return packed, err
}

func pastDays(ctx context.Context, pool *pgxpool.Pool) (days []storedDay, err error) {
	ctx, cancel := context.WithTimeout(ctx, follow.LongStoreTimeout)
	defer cancel()
	now, err := checkpoint.Now(ctx, pool)
	if err != nil {
		return nil, err
	}
	err = pgx.BeginTxFunc(ctx, pool, partition.Anywhere(), func(tx pgx.Tx) error {
		days, err = storedDays(ctx, tx, Range{0, domain.QuarterOf(now.Add(-packDelay)).Day()})
		return err
	})
	return days, err
}

// packDay replaces a day's pack, and reports false if another process is packing. The mark is read no later than the
// rows, so a batch that is added meanwhile only outdates the pack.
func packDay(ctx context.Context, pool *pgxpool.Pool, start domain.Quarter, partSize int) (free bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, packTimeout)
	defer cancel()
	// Left to itself, a cursor would walk the whole primary key for its order, and not sort the one day.
	begin := pgx.TxOptions{BeginQuery: `BEGIN ISOLATION LEVEL REPEATABLE READ;
		SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL plan_cache_mode = force_custom_plan;
		SET LOCAL work_mem = '32MB'; SET LOCAL cursor_tuple_fraction = 1`}
	err = pgx.BeginTxFunc(ctx, pool, begin, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(`+packLock+`)`).Scan(&free); err != nil || !free {
			return err
		}
		days, err := storedDays(ctx, tx, Range{start, start + quartersInDay})
		if err != nil || len(days) == 0 || days[0].packed {
			return err
		}
		return writePack(ctx, tx, days[0], partSize)
	})
	return free, err
}

func writePack(ctx context.Context, tx pgx.Tx, day storedDay, partSize int) error {
	start := day.From.Start()
	if _, err := tx.Exec(ctx, `DELETE FROM click_packs WHERE start = $1`, start); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		DECLARE day_rows CURSOR FOR SELECT * FROM (
			SELECT `+dayRowColumns+` FROM click_days WHERE `+linksOfDay+` OFFSET 0
		) AS day ORDER BY code`, start)
	for number, full := 0, true; full && err == nil; number++ {
		var w partWriter
		rows, _ := tx.Query(ctx, `FETCH `+strconv.Itoa(partSize)+` FROM day_rows`)
		if err := eachDayRow(rows, w.add); err != nil {
			return err
		}
		part := w.finish()
		full = len(w.links) == partSize
		_, err = tx.Exec(ctx, `
			INSERT INTO click_packs (start, part, mark, link_count, links, quarters, breakdowns, names)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			start, number, day.mark, len(w.links), part.links, part.quarters, part.breakdowns, part.names)
	}
	return err
}
