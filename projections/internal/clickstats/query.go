package clickstats

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/projections/internal/catalog"
)

// Stats answers questions from the click aggregates. It checks no permission. Every range includes its start
// and not its end.
type Stats struct {
	pool          *pgxpool.Pool
	retentionDays int
	// mostSelected is how many of a filter's links are held in memory. Past it, only those that were visited are.
	mostSelected int
}

// New returns a Stats that reads from pool.
func New(pool *pgxpool.Pool, retentionDays int) *Stats {
	return &Stats{pool: pool, retentionDays: retentionDays, mostSelected: 200_000}
}

// Totals is the clicks in a range. projections.ClickTotals describes the fields.
type Totals struct {
	Clicks, Bots, Dropped int64
	Quarters              map[domain.Quarter]int64
	AsOf                  time.Time

	Referrers, Devices, Browsers, Countries, Regions, Links []Share
}

// Share is a row of a breakdown, which lists the largest first.
type Share struct {
	Name   string
	Clicks int64
}

// WholeDaysBefore is the UTC midnight before which clicks can be told only by whole UTC days. It goes by the
// retention and not by what has been sealed so far, so that sealing changes no answer. The retention goes by
// Postgres's clock, so the caller's time is not used.
func (s *Stats) WholeDaysBefore(ctx context.Context, _ time.Time) (time.Time, error) {
	var sealed, now time.Time
	err := s.pool.QueryRow(ctx, `SELECT before, now() FROM click_seal`).Scan(&sealed, &now)
	if err == nil && sealed.After(now) {
		err = s.pool.QueryRow(ctx, `SELECT `+lastSealedEnd).Scan(&sealed)
	}
	if err != nil {
		return time.Time{}, err
	}
	if retained := retentionStart(now, s.retentionDays); retained.After(sealed) {
		return retained, nil
	}
	return sealed.UTC(), nil
}

// OfLink totals a link, given in its own spelling.
func (s *Stats) OfLink(ctx context.Context, code domain.Code, from, to domain.Quarter) (Totals, error) {
	report, err := s.Report(ctx, Query{Link: code, Range: Range{from, to}})
	return report.totals(), err
}

// Across totals the links that match the filter today.
func (s *Stats) Across(ctx context.Context, filter catalog.LinkFilter, from, to domain.Quarter) (Totals, error) {
	report, err := s.Report(ctx, Query{Filter: filter, Range: Range{from, to}})
	return report.totals(), err
}

func (r Report) totals() Totals {
	links := make([]Share, len(r.Links))
	for i, link := range r.Links {
		links[i] = Share{string(link.Code), link.Clicks}
	}
	return Totals{
		Clicks: r.Clicks, Bots: r.Bots, Dropped: r.Dropped, Quarters: r.Quarters, AsOf: r.AsOf, Links: links,
		Referrers: r.Referrers, Devices: r.Devices, Browsers: r.Browsers, Countries: r.Countries, Regions: r.Regions,
	}
}

// inSnapshot runs reads that must agree with each other.
func (s *Stats) inSnapshot(ctx context.Context, read func(pgx.Tx) error) error {
	// How many links a filter selects decides the plan, so none is reused.
	// Parallel workers would take cores from redirects.
	begin := pgx.TxOptions{BeginQuery: `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
		SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL work_mem = '32MB';
		SET LOCAL max_parallel_workers_per_gather = 0`}
	if err := pgx.BeginTxFunc(ctx, s.pool, begin, read); err != nil {
		return fmt.Errorf("count clicks: %w", err)
	}
	return nil
}

// Trends returns each link's clicks in a range by quarter. It is meant for a page of links.
func (s *Stats) Trends(
	ctx context.Context, codes []domain.Code, in Range,
) (map[domain.Code]map[domain.Quarter]int64, error) {
	trends, keys := make(map[domain.Code]map[domain.Quarter]int64, len(codes)), make([]string, 0, len(codes))
	for _, code := range codes {
		if trends[code] == nil {
			trends[code], keys = map[domain.Quarter]int64{}, append(keys, string(code))
		}
	}
	return trends, s.inSnapshot(ctx, func(tx pgx.Tx) error {
		return eachDayRow(rowsOf(ctx, tx, keys, in), func(row *dayRow) error {
			trend := trends[domain.Code(row.code)]
			var series dimension
			return readTally(row.tally, func(d dimension, _ []byte) { series = d }, func(slot int, clicks int64) {
				if q := row.start + domain.Quarter(slot); series == people && in.holds(q) {
					trend[q] += clicks
				}
			})
		})
	})
}

// Since returns each link's clicks from the start of a time's UTC day.
func (s *Stats) Since(ctx context.Context, codes []domain.Code, day time.Time) (map[domain.Code]int64, error) {
	recent := make(map[domain.Code]int64, len(codes))
	var code domain.Code
	var clicks int64
	for _, code := range codes {
		recent[code] = 0
	}
	rows, _ := s.pool.Query(ctx, `
		SELECT code, sum(clicks)::bigint FROM click_days
		WHERE code = ANY (ARRAY(SELECT unnest($1::text[]))) AND start >= $2 GROUP BY code`,
		codes, domain.QuarterOf(day).Day().Start())
	_, err := pgx.ForEachRow(rows, []any{&code, &clicks}, func() error { recent[code] = clicks; return nil })
	return recent, err
}
