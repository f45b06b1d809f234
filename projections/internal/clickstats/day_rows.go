package clickstats

import (
	"context"
	"math/bits"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"linkdesk/domain"
	"linkdesk/projections/internal/partition"
)

const (
	dayRowColumns = `code, start, visitors, tally, extra`
	// ofLinks leaves out the rows of click_days that are no link's.
	ofLinks = `code NOT IN ('` + string(everyLink) + `', '` + string(lostClicks) + `')`
	// linksOfDay selects the links' rows of the day that begins at $1, by the index click_days_day.
	linksOfDay = `(start AT TIME ZONE 'UTC')::date = ($1::timestamptz AT TIME ZONE 'UTC')::date AND ` + ofLinks
)

// dayRow is a row of click_days, without its sketch. Its bytes last only until the next row is read.
type dayRow struct {
	code, tally, extra pgtype.DriverBytes
	start              domain.Quarter
	visitors           int64
}

// rowsOf looks up the rows of some keys that can hold clicks of a range.
func rowsOf(ctx context.Context, tx pgx.Tx, codes []string, in Range) pgx.Rows {
	var among partition.Set
	for i := 0; i < len(codes) && len(among) < partition.Count; i++ {
		if id := partition.Of(codes[i]); !among.Has(id) {
			among = append(among, id)
		}
	}
	// The subquery hides how many codes there are, which keeps the lookup by key. The caller has weighed that against
	// reading whole days.
	rows, _ := tx.Query(ctx, `
		SELECT `+dayRowColumns+` FROM click_days
		WHERE partition = ANY ($4) AND code = ANY (ARRAY(SELECT unnest($1::text[]))) AND start >= $2 AND start < $3`,
		codes, in.firstDay().Start(), in.To.Start(), among)
	return rows
}

// eachDayRow passes on the rows of a query for dayRowColumns.
func eachDayRow(rows pgx.Rows, use func(*dayRow) error) error {
	var row dayRow
	var start time.Time
	_, err := pgx.ForEachRow(rows, []any{&row.code, &start, &row.visitors, &row.tally, &row.extra}, func() error {
		row.start = domain.QuarterOf(start)
		if err := use(&row); err != nil {
			return tallyKey{domain.Code(row.code), row.start}.blame("click_days", err)
		}
		return nil
	})
	return err
}

// quarterCounts is what a report tells by time.
type quarterCounts struct {
	clicks, visitors int64
	measured, scans  int64 // the clicks that have a source, and those of them that came from a QR code
	gone             int64
}

func (c *quarterCounts) add(more quarterCounts) {
	c.clicks += more.clicks
	c.visitors += more.visitors
	c.measured += more.measured
	c.scans += more.scans
	c.gone += more.gone
}

// slotCounts is the counts of one quarter of a day.
type slotCounts struct {
	slot int
	quarterCounts
}

// seriesName names one series of a tally. The zero seriesName is all people's clicks.
type seriesName struct {
	dimension dimension
	name      string
}

// dayReader decodes the rows of links. It reuses its memory from row to row.
type dayReader struct {
	// only is the series that is counted as the clicks. If it is not all of them, nothing else is counted.
	only seriesName

	bySlot   [quartersInDay]quarterCounts
	used     [2]uint64 // a bit for each slot that has counts
	quarters []slotCounts
}

// read returns the quarters that have counts, in order. If counter is given, the row's bots and breakdowns within a
// range are added to the counters that it hands out.
func (r *dayReader) read(row *dayRow, within Range, counter func(dimension, []byte) *int64) ([]slotCounts, error) {
	var each quarterCounts // what one visit in the present series counts as
	var timed bool
	var count *int64
	series := func(d dimension, name []byte) {
		count = nil
		if each, timed = r.unit(d, name); !timed && counter != nil {
			count = counter(d, name)
		}
	}
	cell := func(slot int, n int64) {
		if timed {
			r.used[slot/64] |= 1 << (slot % 64)
			r.bySlot[slot].add(quarterCounts{
				clicks: n * each.clicks, measured: n * each.measured, scans: n * each.scans, gone: n * each.gone,
			})
		} else if count != nil && within.holds(row.start+domain.Quarter(slot)) {
			*count += n
		}
	}
	err := readTally(row.tally, series, cell)
	if err == nil {
		err = readTally(row.extra, series, cell)
	}

	r.quarters = r.quarters[:0]
	for half := range r.used {
		for ; r.used[half] != 0; r.used[half] &= r.used[half] - 1 {
			slot := 64*half + bits.TrailingZeros64(r.used[half])
			r.quarters, r.bySlot[slot] = append(r.quarters, slotCounts{slot, r.bySlot[slot]}), quarterCounts{}
		}
	}
	spreadVisitors(row.visitors, r.quarters)
	return r.quarters, err
}

// unit says what one visit in a series adds to its quarter, if the series is one that is told by time.
func (r *dayReader) unit(d dimension, name []byte) (each quarterCounts, timed bool) {
	switch {
	case d == r.only.dimension && string(name) == r.only.name:
		each.clicks = 1
	case r.only.dimension != people:
		return each, false
	case d == bySource:
		if each.measured = 1; string(name) == string(domain.FromQR) {
			each.scans = 1
		}
	case d == goneVisits:
		each.gone = 1
	default:
		return each, false
	}
	return each, true
}

// spreadVisitors shares out a link's visitors of one UTC day among its quarters, in proportion to their measured
// clicks. The running total is rounded up, so the shares are whole, sum to the day's count, and never exceed a
// quarter's clicks.
func spreadVisitors(visitors int64, quarters []slotCounts) {
	var measured, soFar, given uint64
	for _, q := range quarters {
		measured += uint64(q.measured)
	}
	all := min(uint64(max(0, visitors)), measured) // an estimate can be a little too high
	if all == 0 {
		return
	}
	for i := range quarters {
		soFar += uint64(quarters[i].measured)
		high, low := bits.Mul64(all, soFar)
		due, rest := bits.Div64(high, low, measured)
		due += min(rest, 1)
		quarters[i].visitors, given = int64(due-given), due
	}
}
