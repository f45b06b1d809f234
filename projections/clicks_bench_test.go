package projections

import (
	"cmp"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/localstore"
	"linkdesk/internal/stores"
	"linkdesk/migrations"
	"linkdesk/projections/internal/clickstats"
)

var (
	benchClicks    = flag.Int("clicks", 50_000_000, "how many clicks BenchmarkStats logs")
	benchUnclicked = flag.Int("unclicked", 900_000, "how many links BenchmarkStats makes beside those that get clicks")
	benchClicksDir = flag.String("clicks-data", "", "a directory that keeps BenchmarkStats's database for the next run")
)

const (
	benchLinks, benchDays = 100_000, 90
	benchMinutes          = benchDays * 24 * 60
)

func benchCode(rank uint64) domain.Code { return domain.Code(strconv.FormatUint(1_000_000+rank, 10)) }

// logClicks appends a batch a minute. Links, referrers, browsers and countries each follow Zipf's law.
// A tenth of the clicks are scans, and a fifth come from someone who visits the link all day.
func logClicks(b *testing.B, pool *pgxpool.Pool, end time.Time) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(format string, n uint64, skew float64) func() string {
		names, zipf := make([]string, n), rand.NewZipf(random, skew, 1, n-1)
		for i := range names {
			names[i] = fmt.Sprintf(format, i)
		}
		return func() string { return names[zipf.Uint64()] }
	}
	link := rand.NewZipf(random, 1.01, 1, benchLinks-1)
	referrer, browser := draw("site%d.example", 2000, 1.5), draw("Browser%d", 12, 2)
	device, country := draw("device%d", 4, 1.5), draw("%02x", 150, 1.5)
	people := rand.New(rand.NewPCG(3, 4))

	log, batch := eventstore.NewClickLog(pool), domain.ClickBatch{Region: "default"}
	for minute := range benchMinutes {
		quarter := domain.QuarterOf(end.Add(time.Duration(minute-benchMinutes) * time.Minute))
		batch.ID, batch.Counts, batch.Visitors = domain.ClickBatchID(uuid.New()), batch.Counts[:0], batch.Visitors[:0]
		places := map[domain.Code]int{}
		for range *benchClicks*(minute+1)/benchMinutes - *benchClicks*minute/benchMinutes {
			code, source, visitor := benchCode(link.Uint64()), domain.FromLink, people.Uint64()
			if people.IntN(10) == 0 {
				source = domain.FromQR
			}
			if people.IntN(5) == 0 {
				visitor = 1 << 63
			}
			if _, seen := places[code]; !seen {
				places[code] = len(batch.Visitors)
				batch.Visitors = append(batch.Visitors, domain.DayVisitors{Code: code, Day: quarter.Day()})
			}
			batch.Visitors[places[code]].Sketch.Add(visitor)
			batch.Counts = append(batch.Counts, domain.ClickCount{Clicks: 1, ClickKey: domain.ClickKey{
				Code: code, ClickKind: domain.ClickKind{
					Quarter: quarter, Referrer: referrer(), Device: domain.Device(device()), Browser: browser(),
					Country: country(), Source: source,
				},
			}})
		}
		require.NoError(b, log.Append(b.Context(), batch))
	}
}

// makeLinks makes the links that get clicks, all on one host, and then those that get none.
func makeLinks(b *testing.B, pool *pgxpool.Pool) {
	var links int
	require.NoError(b, pool.QueryRow(b.Context(), `SELECT count(*) FROM links`).Scan(&links))
	if links == benchLinks+*benchUnclicked {
		return
	}
	_, err := pool.Exec(b.Context(), `TRUNCATE links`)
	require.NoError(b, err)
	_, err = pool.Exec(b.Context(), `
		INSERT INTO links (code, fold, code_kind, owner, destination, host, title, tags, redirect_type, created_at,
			position, takedown, version)
		SELECT 1000000 + n, 1000000 + n, 'imported', 'owner' || n % 500,
			'https://' || host || '/?utm_source=source' || n % 20 || '&utm_campaign=campaign' || n % 2000, host, 'Link ' || n,
			CASE WHEN n < $1 THEN ARRAY['small' || n % 100, 'large' || n % 10, 'half' || n % 2] ELSE '{}' END,
			302, now(), n, false, 1
		FROM generate_series(0, $1::int + $2::int - 1) AS n,
			LATERAL (SELECT CASE WHEN n < $1 THEN 'a.example' ELSE 'b.example' END AS host) AS hosts`,
		benchLinks, *benchUnclicked)
	require.NoError(b, err)
}

// makeClicks fills the click log and rebuilds the tallies from it, unless an earlier run did.
func makeClicks(b *testing.B, writer, reader *pgxpool.Pool) {
	ctx := b.Context()
	var logged, projected int
	require.NoError(b, reader.QueryRow(ctx, `
		SELECT h.position, c.position FROM click_head AS h, checkpoints AS c WHERE name = 'clicks'`,
	).Scan(&logged, &projected))
	if logged != benchMinutes {
		require.Zero(b, logged, "an earlier run was interrupted: delete its directory")
		logClicks(b, writer, time.Now())
	}
	began := time.Now()
	if projected != benchMinutes {
		require.NoError(b, NewMaintenance(writer, nil, slog.Default()).Rebuild(ctx, ClicksName, unreported))
		b.Logf("rebuilt and packed %.0f clicks/s", float64(*benchClicks)/time.Since(began).Seconds())
	}
	began = time.Now()
	packed, err := clickstats.PackDue(ctx, writer, 0)
	require.NoError(b, err)
	if packed > 0 {
		b.Logf("packed %d days, in %s each", packed, time.Since(began)/time.Duration(packed))
	}
	_, err = reader.Exec(ctx, `VACUUM ANALYZE links, click_days, click_packs`) // as autovacuum soon would
	require.NoError(b, err)

	var raw, tallies, packs float64
	require.NoError(b, reader.QueryRow(ctx, `
		SELECT (SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree('click_batches')) / $1,
			pg_total_relation_size('click_days') / $1,
			pg_total_relation_size('click_packs') / $1`, float64(*benchClicks)).Scan(&raw, &tallies, &packs))
	b.Logf("bytes a click: %.1f raw, %.1f in tallies, %.1f in packs", raw, tallies, packs)
}

// BenchmarkStats fills the click log, rebuilds the tallies from it, and times queries. Run it with -benchtime 1x.
//
// The ranges are the hardest case, whatever the time of the run: they start and end in the middle of UTC days, and
// their last day is a full one that has no pack, as today is just before midnight.
func BenchmarkStats(b *testing.B) {
	ctx := b.Context()
	server, err := localstore.StartPostgres(ctx, localstore.Options{
		Dir: cmp.Or(*benchClicksDir, b.TempDir()), Settings: []string{"fsync=off", "max_wal_size=4GB"},
	})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, server.Stop()) })
	postgres, err := stores.ParsePostgres(server.URL())
	require.NoError(b, err)
	require.NoError(b, migrations.Apply(ctx, postgres.Conn()))
	open := func(use stores.Use) *pgxpool.Pool {
		pool, err := postgres.Pool(use)
		require.NoError(b, err)
		b.Cleanup(pool.Close)
		return pool
	}
	writer, reader := open(stores.Use{Size: 4, ByIndex: true, PlanOnce: true}), open(stores.Use{Size: 1})
	makeLinks(b, reader)
	makeClicks(b, writer, reader)

	var lastHour time.Time
	require.NoError(b, reader.QueryRow(ctx, `SELECT max(start) FROM click_days WHERE code = '*'`).Scan(&lastHour))
	stats := NewClickStats(reader, benchDays)
	all, err := stats.Across(ctx, LinkFilter{Host: "a.example"}, 0, domain.QuarterOf(lastHour.Add(time.Hour)))
	require.NoError(b, err)
	require.EqualValues(b, *benchClicks, all.Clicks)

	to := domain.QuarterOf(lastHour).Day() - 1
	_, err = reader.Exec(ctx, `DELETE FROM click_packs WHERE start >= $1`, to.Day().Start())
	require.NoError(b, err)
	timeReports(b, stats, to)
}

func timeReports(b *testing.B, stats *ClickStats, to domain.Quarter) {
	const length = 30 * 24 * 4
	ctx, month, before := b.Context(), ClickRange{to - length, to}, ClickRange{to - 2*length, to - length}
	small := func(i int) LinkFilter { return LinkFilter{Tag: fmt.Sprint("small", i)} }
	large := func(i int) LinkFilter { return LinkFilter{Tag: fmt.Sprint("large", i%10)} }
	host := func(int) LinkFilter { return LinkFilter{Host: "a.example"} }
	service := func(int) LinkFilter { return LinkFilter{} }

	link := func(rank int) (ClickReport, error) {
		return stats.Report(ctx, ReportQuery{Link: benchCode(uint64(rank)), Range: month})
	}
	timeQuery(b, "any link", 500, func(i int) (ClickReport, error) { return link(i * 199) })
	timeQuery(b, "the busiest link", 40, func(int) (ClickReport, error) { return link(0) })

	report := func(name string, filter func(int) LinkFilter, q ReportQuery) {
		timeQuery(b, name, 20, func(i int) (ClickReport, error) {
			q.Filter, q.Range = filter(i), month
			return stats.Report(ctx, q)
		})
	}
	grouped := func(by domain.Grouping) ReportQuery {
		return ReportQuery{Previous: before, GroupBy: []domain.Grouping{by}}
	}
	report("a tag of 1,000", small, ReportQuery{})
	report("a tag of 10,000", large, ReportQuery{})
	report("a tag of 50,000", func(i int) LinkFilter { return LinkFilter{Tag: fmt.Sprint("half", i%2)} }, ReportQuery{})
	report("a host of 100,000", host, ReportQuery{})
	report("the service", service, ReportQuery{})
	report("a tag of 10,000 by UTM source, compared", large, grouped(domain.ByUTMSource))
	report("a host of 100,000 by UTM source, compared", host, grouped(domain.ByUTMSource))
	report("the service by UTM campaign, compared", service, grouped(domain.ByUTMCampaign))
	report("the service by tag, compared", service, grouped(domain.ByTag))
	report("one country of a tag of 10,000", large, ReportQuery{Only: ClickSlice{Countries, "00"}})

	ranked := func(name string, filter func(int) LinkFilter, in ClickRange) {
		timeQuery(b, name, 20, func(i int) ([]RankedLink, error) {
			return stats.Ranked(ctx, RankQuery{Filter: filter(i), Range: in, Limit: 51})
		})
	}
	days := ClickRange{to + 1 - length, to + 1}
	ranked("by clicks, all links", service, days)
	ranked("by clicks, all links, in another zone", service, month)
	ranked("by clicks, a tag of 10,000", large, days)
	ranked("by clicks, an owner of 2,000", func(i int) LinkFilter {
		return LinkFilter{Owner: domain.Subject(fmt.Sprint("owner", i))}
	}, days)
	ranked("by clicks, a host with none", func(int) LinkFilter { return LinkFilter{Host: "b.example"} }, days)

	busiest := make([]domain.Code, 50)
	for rank := range busiest {
		busiest[rank] = benchCode(uint64(rank))
	}
	timeQuery(b, "trends of the 50 busiest", 20, func(int) (map[domain.Code]map[domain.Quarter]int64, error) {
		return stats.Trends(ctx, busiest, month)
	})
}

func timeQuery[T any](b *testing.B, name string, times int, query func(i int) (T, error)) {
	b.Run(name, func(b *testing.B) {
		took := make([]time.Duration, times)
		for i := range took {
			began := time.Now()
			_, err := query(i)
			took[i] = time.Since(began)
			require.NoError(b, err)
		}
		slices.Sort(took)
		b.ReportMetric(took[(times*95+99)/100-1].Seconds()*1000, "p95-ms")
		b.ReportMetric(0, "ns/op")
	})
}
