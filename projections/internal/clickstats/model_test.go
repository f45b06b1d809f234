package clickstats

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/testlog"
	"linkdesk/internal/test/teststore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/rebuild"
)

// clickModel keeps every count and answers by going through them all.
type clickModel struct {
	testlog.Log
	t      *testing.T
	pool   *pgxpool.Pool
	clicks *Projector
	random *rand.Rand
	today  domain.Quarter
	counts []domain.ClickCount
	lost   []domain.ClickLoss
}

func TestMain(m *testing.M) { teststore.Main(m) }

var quiet = slog.New(slog.DiscardHandler)

func unreported(int64, int64) {}

const modelLinks, modelDays = 3 * topLinks, 45

func newClickModel(t *testing.T) *clickModel {
	t.Parallel()
	pool := testlog.Database(t)
	m := &clickModel{
		Log: testlog.On(t, pool), t: t, pool: pool, clicks: NewProjector(pool, quiet, nil),
		random: rand.New(rand.NewPCG(1, 2)), today: domain.QuarterOf(time.Now()).Day(),
	}
	var links []domain.Event
	for n := range modelLinks {
		link := testlog.Created(domain.Code(fmt.Sprint("c", n)))
		link.Tags = []string{fmt.Sprint("ends-", n%10)}
		links = append(links, link)
	}
	log := eventstore.New(pool)
	u, err := follow.WholeFamilies.Replay(t.Context(), log, m.Append(links...))
	require.NoError(t, err)
	_, err = catalog.Consumer(pool, log).Projector.Apply(t.Context(), u)
	require.NoError(t, err)
	return m
}

func (m *clickModel) anyQuarter() domain.Quarter {
	return m.today - 1 - domain.Quarter(m.random.IntN(modelDays*int(quartersInDay)))
}

// click logs a batch that is spread over the past weeks, so most of its clicks arrive late.
func (m *clickModel) click(counts int) {
	batch := domain.ClickBatch{ID: domain.ClickBatchID(uuid.New()), Region: "eu"}
	for range counts {
		kind := domain.ClickKind{Quarter: m.anyQuarter(), Bot: m.random.IntN(9) == 0}
		if !kind.Bot {
			kind.Referrer, kind.Country = fmt.Sprint(m.random.IntN(20), ".example"), fmt.Sprint("C", m.random.IntN(5))
			kind.Device, kind.Browser = domain.Mobile, fmt.Sprint("B", m.random.IntN(3))
		}
		code := domain.Code(fmt.Sprint("c", m.random.IntN(1+m.random.IntN(modelLinks))))
		batch.Counts = append(batch.Counts, domain.ClickCount{
			ClickKey: domain.ClickKey{Code: code, ClickKind: kind}, Clicks: 1 + m.random.Int64N(200),
		})
	}
	batch.Dropped = []domain.ClickLoss{{Quarter: m.anyQuarter(), Clicks: 7}}
	require.NoError(m.t, eventstore.NewClickLog(m.pool).Append(m.t.Context(), batch))
	m.counts, m.lost = append(m.counts, batch.Counts...), append(m.lost, batch.Dropped...)
}

func (m *clickModel) project() {
	for at, head := int64(0), int64(1); at < head; {
		var err error
		at, head, err = m.clicks.advance(m.t.Context(), func(int64) {})
		require.NoError(m.t, err)
	}
}

func (m *clickModel) expected(selects func(domain.Code) bool, from, to, unit domain.Quarter) Totals {
	r := newRangeSum(from, to)
	for _, c := range m.counts {
		if !selects(c.Code) || c.Quarter < from || c.Quarter >= to {
			continue
		}
		if c.Bot {
			*r.names[bots].of(nil) += c.Clicks
			continue
		}
		r.clicks += c.Clicks
		r.quarters[c.Quarter-c.Quarter%unit] += c.Clicks
		*r.links.of([]byte(c.Code)) += c.Clicks
		for d, name := range map[dimension]string{
			byReferrer: c.Referrer, byDevice: string(c.Device), byBrowser: c.Browser, byCountry: c.Country, byRegion: "eu",
		} {
			*r.names[d].of([]byte(name)) += c.Clicks
		}
	}
	totals := r.totals()
	for _, loss := range m.lost {
		if loss.Quarter >= from && loss.Quarter < to {
			totals.Dropped += loss.Clicks
		}
	}
	return totals
}

// check compares a link, a tag and the service over random ranges that are made of whole units.
func (m *clickModel) check(when string, unit domain.Quarter, ranges int) {
	stats := New(m.pool, 90)
	for i := range ranges {
		from, to := m.anyQuarter(), m.anyQuarter()
		if i%4 == 1 {
			to = from + domain.Quarter(m.random.IntN(2*int(quartersInDay)))
		}
		if from, to = min(from, to)/unit*unit, max(from, to)/unit*unit; i == 0 {
			from, to = 0, m.today
		}
		compare := func(selects func(domain.Code) bool) func(Totals, error) {
			return func(got Totals, err error) {
				require.NoError(m.t, err)
				series := map[domain.Quarter]int64{}
				for q, clicks := range got.Quarters {
					series[q-q%unit] += clicks
				}
				got.Quarters, got.AsOf = series, time.Time{}
				require.Equal(m.t, m.expected(selects, from, to, unit), got, "%s, quarters %d to %d", when, from, to)
			}
		}
		ctx := m.t.Context()
		compare(func(c domain.Code) bool { return c == "c0" })(stats.OfLink(ctx, "c0", from, to))
		tagged := func(c domain.Code) bool { return c[len(c)-1] == '3' }
		compare(tagged)(stats.Across(ctx, catalog.LinkFilter{Tag: "ends-3"}, from, to))
		compare(func(domain.Code) bool { return true })(stats.Across(ctx, catalog.LinkFilter{}, from, to))
	}
}

func (m *clickModel) seal(daysAhead int) int {
	dropped, err := sealClicks(m.t.Context(), m.pool, retentionStart(time.Now().AddDate(0, 0, daysAhead), 90))
	require.NoError(m.t, err)
	return dropped
}

func (m *clickModel) rebuild() {
	m.Exec(`TRUNCATE click_days, click_visitors`)
	require.NoError(m.t, Tables(m.pool, quiet).Run(m.t.Context(), m.pool, quiet, unreported))
}

func TestAnyRangeOfQuartersEqualsAPlainCount(t *testing.T) {
	m := newClickModel(t)
	for range 3 {
		m.click(1000)
		m.project()
	}
	m.check("live", 1, 24)
}

func TestSealingALateBatchAndARebuildChangeNoTotalOrBreakdown(t *testing.T) {
	m := newClickModel(t)
	m.click(1000)
	assert.Zero(t, m.seal(92), "batches that the projection has not read are kept")
	m.project()
	assert.Zero(t, m.seal(89), "batches inside the retention are kept")
	m.check("before sealing", quartersInDay, 4)

	m.Exec(`UPDATE click_days SET clicks = 0, tally = '\x01' WHERE code = 'c0'`) // sealing must not copy this
	assert.Positive(t, m.seal(92))
	assert.Empty(t, m.Texts(`SELECT position::text FROM click_batches`))
	m.rebuild()
	m.check("rebuilt from sealed days", quartersInDay, 4)

	m.click(300)
	m.project()
	m.check("with a late batch", quartersInDay, 4)
	m.rebuild()
	m.check("rebuilt from sealed days and a batch", quartersInDay, 4)
	assert.Positive(t, m.seal(92))
	m.check("sealed again", quartersInDay, 4)
	m.rebuild()
	m.check("sealed again and rebuilt", quartersInDay, 4)

	before, err := New(m.pool, 5000).WholeDaysBefore(t.Context(), time.Now())
	require.NoError(t, err)
	assert.Equal(t, m.today.Start(), before, "a longer retention does not bring hours back")
}

func TestSealingWaitsForARebuild(t *testing.T) {
	m := newClickModel(t)
	m.click(100)
	m.project()
	sealsNothing := func(int64, int64) { assert.Zero(t, m.seal(92)) }
	require.NoError(t, Tables(m.pool, quiet).Run(t.Context(), m.pool, quiet, sealsNothing))
	m.check("rebuilt", 1, 2)
}

func TestAReadOnlyRoleKeepsItsViewsThroughARebuild(t *testing.T) {
	m := newClickModel(t)
	m.click(100)
	m.project()
	role := pgx.Identifier{uuid.NewString()}.Sanitize()
	m.Exec(`CREATE ROLE ` + role + `; GRANT USAGE ON SCHEMA analytics TO ` + role +
		`; GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO ` + role)
	for _, set := range []rebuild.TableSet{catalog.Tables(eventstore.New(m.pool)), Tables(m.pool, quiet)} {
		require.NoError(t, set.Run(t.Context(), m.pool, quiet, unreported))
	}

	conn, err := pgx.ConnectConfig(t.Context(), m.pool.Config().ConnConfig)
	require.NoError(t, err)
	defer func() { assert.NoError(t, conn.Close(t.Context())) }()
	_, err = conn.Exec(t.Context(), `SET ROLE `+role)
	require.NoError(t, err)
	var clicks, bots int64
	require.NoError(t, conn.QueryRow(t.Context(), `
		SELECT sum(clicks), sum(bots) FROM analytics.daily_clicks LEFT JOIN analytics.links USING (code)`).
		Scan(&clicks, &bots))
	want := m.expected(func(domain.Code) bool { return true }, 0, m.today, 1)
	assert.Equal(t, []int64{want.Clicks, want.Bots}, []int64{clicks, bots})
	_, err = conn.Exec(t.Context(), `SELECT FROM api_keys`)
	assert.ErrorContains(t, err, "permission denied")
}

func TestTheStampWaitsForAProcessThatStillHoldsClicks(t *testing.T) {
	m := newClickModel(t)
	log, stuck := eventstore.NewClickLog(m.pool), time.Now().Add(-time.Hour).Truncate(time.Second)
	began := time.Now()
	require.NoError(t, log.ReportFlushed(t.Context(), stuck))
	took := time.Since(began) + time.Microsecond
	m.project()
	totals, err := New(m.pool, 90).OfLink(t.Context(), "c0", 0, 1)
	require.NoError(t, err)
	assert.WithinRange(t, totals.AsOf, stuck.Add(-took), stuck, "early by no more than the report took")

	m.pool.Reset() // as when that process dies
	require.Eventually(t, func() bool {
		through, err := log.FlushedThrough(t.Context(), time.Now())
		return err == nil && through.After(stuck)
	}, 20*time.Second, 20*time.Millisecond)
}
