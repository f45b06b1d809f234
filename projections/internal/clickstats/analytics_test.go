package clickstats

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/teststore"
	"linkdesk/projections/internal/catalog"
)

// shares sums a view's column by a name, as a report's breakdown does.
func (m *clickModel) shares(name, column, from string) []Share {
	rows, _ := m.pool.Query(m.t.Context(), fmt.Sprintf(`
		SELECT (%s)::text COLLATE "C", sum(%s)::bigint FROM %s GROUP BY 1 HAVING sum(%[2]s) > 0 ORDER BY 2 DESC, 1`,
		name, column, from))
	shares, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Share])
	require.NoError(m.t, err)
	return shares
}

func (m *clickModel) sum(column, from string) (sum int64) {
	query := `SELECT coalesce(sum(` + column + `), 0)::bigint FROM ` + from
	require.NoError(m.t, m.pool.QueryRow(m.t.Context(), query).Scan(&sum))
	return sum
}

func (m *clickModel) reportOf(q Query) Report {
	report, err := New(m.pool, 90).Report(m.t.Context(), q)
	require.NoError(m.t, err)
	return report
}

type viewedBreakdown struct {
	name, column string
	want         []Share
}

func breakdownsOf(r Report) []viewedBreakdown {
	sources := counters{"unknown": &r.Unmeasured}
	for _, share := range r.Sources {
		sources[share.Name] = &share.Clicks
	}
	return []viewedBreakdown{
		{"referrers", "referrer", r.Referrers}, {"devices", "device", r.Devices}, {"browsers", "browser", r.Browsers},
		{"countries", "country", r.Countries}, {"regions", "region", r.Regions},
		{"sources", "source", sources.shares()},
	}
}

func (m *clickModel) checkTotals(r Report, from string) {
	for column, want := range map[string]int64{
		"clicks": r.Clicks, "bots": r.Bots, "gone": r.Gone, "unmeasured": r.Unmeasured,
	} {
		require.Positive(m.t, want, "the test's data has no %s", column)
		assert.Equal(m.t, want, m.sum(column, from), "%s of %s", column, from)
	}
}

func between(in Range) string {
	return fmt.Sprintf(`start >= '%s' AND start < '%s'`,
		in.From.Start().Format(time.RFC3339), in.To.Start().Format(time.RFC3339))
}

// checkDailyViews compares the views with reports on the last two days: of a link, a tag and the service.
func (m *clickModel) checkDailyViews() {
	in := Range{m.today - 2*quartersInDay, m.today}
	days := `day >= '` + in.From.Start().Format(time.DateOnly) + `'`
	for links, q := range map[string]Query{
		`code = 'c0'`:           {Link: "c0", Range: in},
		`'ends-1' = ANY (tags)`: {Filter: catalog.LinkFilter{Tag: "ends-1"}, Range: in},
	} {
		r, where := m.reportOf(q), ` JOIN analytics.links USING (code) WHERE `+links+` AND `+days
		m.checkTotals(r, `analytics.daily_clicks`+where)
		assert.Equal(m.t, r.Visitors, m.sum("visitors", `analytics.daily_clicks`+where))
		for _, b := range breakdownsOf(r) {
			assert.Equal(m.t, b.want, m.shares(b.column, "clicks", `analytics.daily_`+b.name+where), b.name)
		}
	}

	r := m.reportOf(Query{Range: in})
	for _, view := range []string{"daily_clicks", "service_daily_clicks"} {
		m.checkTotals(r, `analytics.`+view+` WHERE `+days)
		assert.Equal(m.t, r.Visitors, m.sum("visitors", `analytics.`+view+` WHERE `+days), view)
	}
	assert.Equal(m.t, m.reportOf(Query{Range: Range{0, m.today}}).Dropped,
		m.sum("dropped", `analytics.service_daily_clicks`))
	for _, b := range breakdownsOf(r) {
		from := `analytics.service_daily_breakdowns WHERE breakdown = '` + b.name + `' AND ` + days
		assert.Equal(m.t, b.want, m.shares("name", "clicks", from), b.name)
	}
	var asOf time.Time
	require.NoError(m.t, m.pool.QueryRow(m.t.Context(), `SELECT as_of FROM analytics.freshness`).Scan(&asOf))
	assert.Equal(m.t, r.AsOf, asOf.UTC())
}

// checkQuarterViews compares the views with a link's report, whose series is taken in units of some quarters.
func (m *clickModel) checkQuarterViews(in Range, unit domain.Quarter) {
	r, where := m.reportOf(Query{Link: "c0", Range: in}), ` WHERE code = 'c0' AND `+between(in)
	m.checkTotals(r, `analytics.quarter_hour_clicks`+where)
	for column, quarters := range map[string]map[domain.Quarter]int64{"clicks": r.Quarters, "gone": r.GoneQuarters} {
		series := counters{}
		for q, n := range quarters {
			*series.of(fmt.Append(nil, q-q%unit)) += n
		}
		assert.Equal(m.t, series.shares(),
			m.shares(`extract(epoch FROM start)::bigint / 900`, column, `analytics.quarter_hour_clicks`+where), column)
	}
	for _, b := range breakdownsOf(r) {
		from := `analytics.quarter_hour_breakdowns` + where + ` AND breakdown = '` + b.name + `'`
		assert.Equal(m.t, b.want, m.shares("name", "clicks", from), b.name)
	}
}

func TestTheViewsGiveTheReportsFiguresBeforeAndAfterSealing(t *testing.T) {
	m := newClickModel(t)
	m.click(300) // unmeasured, and with counts that take more than a byte
	m.logVisits(m.someVisits(3000)...)
	m.logVisits(crowd("c0", m.today-100, 0, 17_000)...)
	m.project()
	m.checkDailyViews()
	m.checkQuarterViews(Range{m.today - 215, m.today - 23}, 1) // two days in Kathmandu
	assert.Zero(t, m.sum("sealed::int", `analytics.quarter_hour_clicks WHERE code = 'c0'`))

	require.Positive(t, m.seal(92))
	wholeDays := Range{m.today - 2*quartersInDay, m.today}
	m.checkQuarterViews(wholeDays, quartersInDay)
	m.rebuild()
	m.checkQuarterViews(wholeDays, quartersInDay)
	m.checkDailyViews()
	assert.Zero(t, m.sum("(NOT sealed)::int", `analytics.quarter_hour_clicks WHERE code = 'c0'`))
}

func TestTheViewsNameLinksAsStatsDoAndFindOneByAnIndex(t *testing.T) {
	m := newClickModel(t)
	m.logVisits(append(crowd("sale", m.today-1, 0, 2), crowd("go.brand.example:sale", m.today-1, 0, 3)...)...)
	m.project()
	m.Exec(`UPDATE links SET destination = 'https://a.example/?utm_source=news+letter&utm_medium=e%2Dmail` +
		`&utm_campaign=spring&utm_term=shoes&utm_content=top#utm_source=no' WHERE code = 'c0'`)
	assert.Equal(t, []string{"c0|news letter|e-mail|spring|shoes|top"}, m.Texts(`
		SELECT concat_ws('|', code, utm_source, utm_medium, utm_campaign, utm_term, utm_content)
		FROM analytics.links WHERE utm_source IS NOT NULL`))

	m.Exec(`ALTER DATABASE ` + m.pool.Config().ConnConfig.Database + ` SET enable_seqscan = off`)
	m.pool.Reset()
	for _, view := range []string{
		"daily_clicks", "daily_referrers", "daily_devices", "daily_browsers", "daily_countries", "daily_regions",
		"daily_sources", "quarter_hour_clicks", "quarter_hour_breakdowns",
	} {
		assert.Equal(t, []string{"go.brand.example/sale|go.brand.example|sale", "sale|sale"},
			m.Texts(`SELECT DISTINCT concat_ws('|', code, domain, bare_code) FROM analytics.`+view+` ORDER BY 1`), view)
		plan := fmt.Sprint(m.Texts(`EXPLAIN SELECT * FROM analytics.` + view + ` WHERE code = 'sale'`))
		assert.Contains(t, plan, "Index Cond: (code = 'sale'", view)
		assert.Contains(t, plan, "Index Cond: (replace(code", view)
		plan = fmt.Sprint(m.Texts(`EXPLAIN SELECT * FROM analytics.` + view + ` WHERE day > current_date - 7`))
		assert.Contains(t, plan, "click_days_day", view)
	}
}

func TestTheManualListsEveryViewAndItsExamplesRun(t *testing.T) {
	m := newClickModel(t)
	manual, err := os.ReadFile("../../../docs/sql.md")
	require.NoError(t, err)
	for _, name := range m.Texts(`SELECT DISTINCT unnest(ARRAY[table_name, column_name])::text
		FROM information_schema.columns WHERE table_schema = 'analytics'`) {
		assert.Contains(t, string(manual), "`"+name+"`")
	}

	m.logVisits(append(crowd("c0", m.today-1, 0, 2), crowd("sale", m.today-1, 0, 2)...)...)
	m.project()
	m.Exec(`UPDATE links SET destination = 'https://a.example/?utm_campaign=spring'`)
	for _, example := range teststore.SQLBlocks(t, manual, "SELECT") {
		result, err := m.pool.Exec(t.Context(), example)
		require.NoError(t, err, "%s", example)
		assert.Positive(t, result.RowsAffected(), "%s", example)
	}

	m.Exec(`UPDATE links SET tags = CASE code WHEN 'c0' THEN '{Spring,SPRING}'::text[] ELSE '{spring}' END`)
	byTag := regexp.MustCompile(`(?s)SELECT tag,[^;]*`).Find(manual)
	want := m.Texts(`SELECT 'spring ' || sum(clicks) FROM analytics.daily_clicks JOIN analytics.links USING (code)`)
	assert.Equal(t, want, m.Texts(`SELECT tag || ' ' || sum FROM (`+string(byTag)+`) AS example`), "spellings are one")
}

func TestAMaterializedViewOfTheViewsOutlivesARebuild(t *testing.T) {
	m := newClickModel(t)
	m.Exec(`CREATE MATERIALIZED VIEW kept AS SELECT * FROM analytics.daily_sources`)
	m.logVisits(crowd("c0", m.today-1, 0, 2)...)
	m.rebuild()
	m.Exec(`REFRESH MATERIALIZED VIEW kept`)
	assert.EqualValues(t, 2, m.sum("clicks", "kept"))
}
