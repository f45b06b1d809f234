package clickstats

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/partition"
)

// Two keys of tallies that no link can have.
const (
	everyLink  domain.Code = "*" // the whole service, a row an hour, so that its stats read no link's rows
	lostClicks domain.Code = "!" // visits known to be uncounted, as people
)

const (
	quartersInHour domain.Quarter = 4
	quartersInDay  domain.Quarter = 96

	// thousandCounts is about how many bytes of the click log hold that many counts.
	thousandCounts = 16 << 10

	// One step reads until it has this much to write. Longer steps rewrite each row less often, but hold more
	// memory: `make bench ARGS='-only memory'` shows how much.
	stepRows  = 105_000
	stepCells = 2_000_000
	stepTime  = 3 * time.Second
)

// clickSums is what a run of batches adds to a share of the aggregates, or to the sealed days.
type clickSums struct {
	from, to int64 // positions in the click log
	share    partition.Share
	labels   *labels
	days     *additions
	setAside map[int64]string // the reason, by position
	// arrivals is how many counts had been added to days at the end of each batch.
	arrivals []uint32
	// wholeDaysBefore is where the time within a row stops being kept.
	wholeDaysBefore domain.Quarter

	// groupKeys lists the rows of links by partition, and the others apart.
	keys        map[partition.ID][]tallyKey
	serviceKeys []tallyKey
}

func newClickSums(from int64, share partition.Share) *clickSums {
	l := newLabels()
	return &clickSums{
		from: from, to: from, share: share, labels: l, setAside: map[int64]string{}, days: newAdditions("click_days", l),
	}
}

func newSealedSums(from int64, before time.Time) *clickSums {
	s := newClickSums(from, partition.Everything())
	s.days.table, s.wholeDaysBefore = "sealed_click_days", domain.QuarterOf(before)
	return s
}

// readFrom adds a step's worth of the log, up to the first batch that is not wanted.
func (s *clickSums) readFrom(
	ctx context.Context, log *eventstore.ClickLog, wanted func(eventstore.ClickRecord) bool,
) error {
	for deadline := time.Now().Add(stepTime); ; {
		page, err := log.Read(ctx, s.to)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, record := range page {
			if !wanted(record) {
				return nil
			}
			if !s.addBatch(record) {
				return fmt.Errorf("the click log lacks batch %d", s.to+1)
			}
		}
		if s.full() || time.Now().After(deadline) {
			return nil
		}
	}
}

func (s *clickSums) full() bool { return len(s.days.rows) >= stepRows || s.days.cells >= stepCells }

// has reports whether a link is in the share.
func (s *clickSums) has(code domain.Code) bool {
	return len(s.share.Partitions) == partition.Count || s.share.Partitions.Has(partition.Of(code))
}

// addBatch reports false for a batch that is not the next. One that cannot be read counts as lost when it arrived.
func (s *clickSums) addBatch(record eventstore.ClickRecord) bool {
	if record.Position != s.to+1 {
		return false
	}
	s.to++
	batch, err := record.Batch()
	if err != nil {
		s.setAside[record.Position] = err.Error()
		batch = domain.ClickBatch{Dropped: []domain.ClickLoss{
			{Quarter: domain.QuarterOf(record.LoggedAt), Clicks: record.Visits},
		}}
	}
	region := s.labels.of(byRegion, batch.Region)
	for _, c := range batch.Counts {
		if !s.share.Whole && !s.has(c.Code) {
			continue
		}
		if c.Bot {
			s.addClicks(c.Code, c.Quarter, c.Clicks, label(bots))
			continue
		}
		under := append(make([]label, 0, dimensions), label(people), region,
			s.labels.of(byReferrer, c.Referrer), s.labels.of(byDevice, string(c.Device)),
			s.labels.of(byBrowser, c.Browser), s.labels.of(byCountry, c.Country))
		if c.Source != domain.Unmeasured {
			under = append(under, s.labels.of(bySource, string(c.Source)))
		}
		s.addClicks(c.Code, c.Quarter, c.Clicks, under...)
	}
	for _, gone := range batch.Gone {
		s.addClicks(gone.Code, gone.Quarter, gone.Visits, s.labels.of(goneVisits, ""))
	}
	for _, visitors := range batch.Visitors {
		if s.has(visitors.Code) {
			s.days.addVisitors(visitors)
		}
	}
	for _, loss := range batch.Dropped {
		if s.share.Whole {
			s.addToRow(lostClicks, quartersInDay, loss.Quarter, loss.Clicks, label(people))
		}
	}
	s.arrivals = append(s.arrivals, s.days.arrivals)
	return true
}

func (s *clickSums) addClicks(code domain.Code, q domain.Quarter, clicks int64, labels ...label) {
	if s.has(code) {
		s.addToRow(code, quartersInDay, q, clicks, labels...)
	}
	if s.share.Whole {
		s.addToRow(everyLink, quartersInHour, q, clicks, labels...)
	}
}

// addToRow uses the same rows when sealing, so that the cap on referrers keeps the same ones.
func (s *clickSums) addToRow(code domain.Code, span, q domain.Quarter, clicks int64, labels ...label) {
	slot := q % span
	key := tallyKey{code, q - slot}
	if q < s.wholeDaysBefore {
		slot = 0
	}
	s.days.add(key, int(slot), clicks, labels...)
}

// spareUncapped notes which of the counts are from before the cap on referrers.
func (s *clickSums) spareUncapped(ctx context.Context, pool *pgxpool.Pool) error {
	var uncappedThrough int64
	if err := pool.QueryRow(ctx, `SELECT uncapped_through FROM click_seal`).Scan(&uncappedThrough); err != nil {
		return err
	}
	if batches := min(uncappedThrough, s.to) - s.from; batches > 0 {
		s.days.uncapped = s.arrivals[batches-1]
	}
	return nil
}

// groupKeys gets the sums ready for write, which may then run for several shares at once.
func (s *clickSums) groupKeys() {
	s.keys = map[partition.ID][]tallyKey{}
	for key := range s.days.rows {
		if key.code == everyLink || key.code == lostClicks {
			s.serviceKeys = append(s.serviceKeys, key)
		} else {
			id := partition.Of(key.code)
			s.keys[id] = append(s.keys[id], key)
		}
	}
}

// write is the projection's partition.Write.
func (s *clickSums) write(ctx context.Context, tx pgx.Tx, share partition.Share) error {
	var keys []tallyKey
	for _, id := range share.Partitions {
		keys = append(keys, s.keys[id]...)
	}
	w := s.days.writer(tx)
	if err := w.write(ctx, share.Partitions, keys); err != nil {
		return err
	}
	if err := addDayVisitors(ctx, tx, w.gained); err != nil || !share.Whole {
		return err
	}
	for position, reason := range s.setAside {
		_, err := tx.Exec(ctx, `INSERT INTO click_batches_set_aside (position, reason) VALUES ($1, $2)`, position, reason)
		if err != nil {
			return err
		}
	}
	return w.writeAnywhere(ctx, s.serviceKeys)
}
