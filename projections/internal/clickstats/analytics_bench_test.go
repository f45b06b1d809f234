package clickstats

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/teststore"
	"linkdesk/migrations"
)

// zipfVisits draws clicks by Zipf's law, over 10,000 links. Each is by another person.
func zipfVisits() func(q domain.Quarter, n int) []visit {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(format string, n uint64, skew float64) func() string {
		zipf := rand.NewZipf(random, skew, 1, n-1)
		return func() string { return fmt.Sprintf(format, zipf.Uint64()) }
	}
	link, referrer := draw("c%d", 10_000, 1.01), draw("site%d.example", 2000, 1.5)
	browser, device, country := draw("Browser%d", 12, 2), draw("device%d", 4, 1.5), draw("%02x", 150, 1.5)
	return func(q domain.Quarter, n int) []visit {
		visits := make([]visit, n)
		for i := range visits {
			visits[i] = visit{person: random.Uint64(), ClickKey: domain.ClickKey{
				Code: domain.Code(link()), ClickKind: domain.ClickKind{
					Quarter: q, Referrer: referrer(), Device: domain.Device(device()), Browser: browser(),
					Country: country(), Source: domain.FromLink,
				},
			}}
		}
		return visits
	}
}

// BenchmarkViews times queries of the analytics views, over a million clicks in 30 days, on one core.
func BenchmarkViews(b *testing.B) {
	const quarters, clicks = 30 * quartersInDay, 1_000_000
	ctx := b.Context()
	pool, err := pgxpool.New(ctx, teststore.Postgres(b, "max_parallel_workers_per_gather=0").URL())
	require.NoError(b, err)
	b.Cleanup(pool.Close)
	require.NoError(b, migrations.Apply(ctx, pool.Config().ConnConfig))
	draw, first := zipfVisits(), domain.QuarterOf(time.Now()).Day()-quarters
	for q := range quarters {
		require.NoError(b, eventstore.NewClickLog(pool).Append(ctx, batchOf(draw(first+q, clicks/int(quarters)))))
	}
	require.NoError(b, Tables(pool, quiet).Run(ctx, pool, quiet, unreported))

	for _, c := range []struct{ name, query string }{
		{"every link's totals", `code, sum(visitors) FROM analytics.daily_clicks`},
		{"every link's countries", `country, sum(clicks) FROM analytics.daily_countries`},
		{"every link's hours", `date_trunc('hour', start), sum(clicks) FROM analytics.quarter_hour_clicks`},
		{"the busiest link's countries", `country, sum(clicks) FROM analytics.daily_countries WHERE code = 'c0'`},
		{"the service's countries", `name, sum(clicks) FROM analytics.service_daily_breakdowns
			WHERE breakdown = 'countries'`},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := pool.Exec(ctx, `SELECT `+c.query+` GROUP BY 1`)
				require.NoError(b, err)
			}
		})
	}
}
