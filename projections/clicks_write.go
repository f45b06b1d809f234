package projections

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// clickSums is what a page of batches adds to the aggregates.
type clickSums struct {
	counts   map[clickRow]int64
	losses   map[domain.Quarter]int64
	setAside map[int64]string // the reason, by position
}

type clickRow struct {
	domain.ClickKey
	region string
}

// sumClicks counts a batch that cannot be read as lost when it arrived.
func sumClicks(page []eventstore.ClickRecord) clickSums {
	s := clickSums{counts: map[clickRow]int64{}, losses: map[domain.Quarter]int64{}, setAside: map[int64]string{}}
	for _, record := range page {
		batch, err := record.Batch()
		if err != nil {
			s.setAside[record.Position] = err.Error()
			s.losses[domain.QuarterOf(record.LoggedAt)] += record.Visits
			continue
		}
		for _, count := range batch.Counts {
			s.counts[clickRow{count.ClickKey, batch.Region}] += count.Clicks
		}
		for _, loss := range batch.Dropped {
			s.losses[loss.Quarter] += loss.Clicks
		}
	}
	return s
}

func (s clickSums) writes() *pgx.Batch {
	var writes pgx.Batch
	s.queueCounts(&writes)
	for quarter, clicks := range s.losses {
		writes.Queue(`
			INSERT INTO click_losses AS l (quarter, clicks) VALUES ($1, $2)
			ON CONFLICT (quarter) DO UPDATE SET clicks = l.clicks + excluded.clicks`, quarter.Start(), clicks)
	}
	for position, reason := range s.setAside {
		writes.Queue(`INSERT INTO click_batches_set_aside (position, reason) VALUES ($1, $2)`, position, reason)
	}
	return &writes
}

func (s clickSums) queueCounts(writes *pgx.Batch) {
	var (
		code, referrer, device, browser, country, region []string
		quarter                                          []time.Time
		bot                                              []bool
		clicks                                           []int64
	)
	// In the order of the index, neighbouring rows share its pages.
	byCode := func(a, b clickRow) int { return cmp.Compare(a.Code, b.Code) }
	for _, row := range slices.SortedFunc(maps.Keys(s.counts), byCode) {
		code, quarter = append(code, string(row.Code)), append(quarter, row.Quarter.Start())
		bot, referrer = append(bot, row.Bot), append(referrer, row.Referrer)
		device, browser = append(device, string(row.Device)), append(browser, row.Browser)
		country, region = append(country, row.Country), append(region, row.region)
		clicks = append(clicks, s.counts[row])
	}
	writes.Queue(`
		INSERT INTO click_counts AS c (code, quarter, bot, referrer, device, browser, country, region, clicks)
		SELECT
			unnest($1::text[]), unnest($2::timestamptz[]), unnest($3::boolean[]), unnest($4::text[]),
			unnest($5::text[]), unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::bigint[])
		ON CONFLICT (code, quarter, bot, referrer, device, browser, country, region)
		DO UPDATE SET clicks = c.clicks + excluded.clicks`,
		code, quarter, bot, referrer, device, browser, country, region, clicks)
}
