package clickstats

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/testlog"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/follow"
)

// The filters of a reportModel select so many links that each way to read a day is taken.
const reportLinks, reportDays = 3 * fewLinks, 6

// reportModel keeps every visit, and answers by going through them all.
type reportModel struct {
	testlog.Log
	t      *testing.T
	pool   *pgxpool.Pool
	stats  *Stats
	random *rand.Rand
	today  domain.Quarter

	links  []modelLink // oldest first
	counts []domain.ClickCount
	gone   []domain.GoneCount
	people map[tallyKey]map[uint64]bool
}

type modelLink struct {
	code   domain.Code
	tags   []string
	groups map[domain.Grouping][]string
}

func newReportModel(t *testing.T) *reportModel {
	t.Parallel()
	pool := testlog.Database(t)
	m := &reportModel{
		Log: testlog.On(t, pool), t: t, pool: pool, stats: New(pool, 90), random: rand.New(rand.NewPCG(3, 4)),
		today: domain.QuarterOf(time.Now()).Day(), people: map[tallyKey]map[uint64]bool{},
	}
	var events []domain.Event
	for n := range reportLinks {
		name, host := []string{"", "", "go.example"}[n%3], fmt.Sprint("h", n%4, ".example")
		link := testlog.Created(domain.Code(fmt.Sprint("Code", n)))
		link.Domain = domain.ShortDomain(name)
		code := link.Code.On(link.Domain)
		source := []string{"", "mail", "bus stop"}[n%7%3]
		link.Destination = domain.Destination("https://" + host + "/?utm_source=" + strings.ReplaceAll(source, " ", "+"))
		link.Owner, link.Title = domain.Subject(fmt.Sprint("owner", n%5)), "Title of "+string(code)
		if n%2 == 0 {
			link.Tags = append(link.Tags, "half")
		}
		if n%20 < 2 {
			link.Tags = append(link.Tags, "tenth")
		}
		if n%20 < 7 {
			link.Tags = append(link.Tags, "some")
		}
		tags := link.Tags
		if len(tags) == 0 {
			tags = []string{""}
		}
		events = append(events, link)
		m.links = append(m.links, modelLink{code, link.Tags, map[domain.Grouping][]string{
			domain.ByTag: tags, domain.ByOwner: {string(link.Owner)}, domain.ByTeam: {""}, domain.ByDomain: {name},
			domain.ByHost: {host}, domain.ByUTMSource: {source}, domain.ByUTMMedium: {""}, domain.ByUTMCampaign: {""},
		}})
	}
	log := eventstore.New(pool)
	u, err := follow.WholeFamilies.Replay(t.Context(), log, m.Append(events...))
	require.NoError(t, err)
	_, err = catalog.Consumer(pool, log).Projector.Apply(t.Context(), u)
	require.NoError(t, err)
	return m
}

// anyQuarter is before yesterday, so that its day can be packed at any time of day.
func (m *reportModel) anyQuarter() domain.Quarter {
	return m.today - quartersInDay - 1 - domain.Quarter(m.random.IntN(reportDays*int(quartersInDay)))
}

// visit logs and projects a batch of random visits.
func (m *reportModel) visit(visits int) {
	batch := domain.ClickBatch{Region: "eu"}
	for range visits {
		code, kind := m.links[m.random.IntN(1+m.random.IntN(reportLinks))].code, domain.ClickKind{Quarter: m.anyQuarter()}
		switch m.random.IntN(10) {
		case 0:
			batch.Gone = append(batch.Gone, domain.GoneCount{Code: code, Quarter: kind.Quarter, Visits: 2})
			continue
		case 1:
			kind.Bot = true
		default:
			kind.Referrer, kind.Country = fmt.Sprint(m.random.IntN(200), ".example"), fmt.Sprint("C", m.random.IntN(5))
			kind.Device, kind.Browser = domain.Mobile, fmt.Sprint("B", m.random.IntN(3))
			kind.Source = []domain.ClickSource{domain.FromLink, domain.FromLink, domain.FromQR, ""}[m.random.IntN(4)]
		}
		batch.Counts = append(batch.Counts, domain.ClickCount{
			ClickKey: domain.ClickKey{Code: code, ClickKind: kind}, Clicks: []int64{1, 1, 2, 300}[m.random.IntN(4)],
		})
	}
	m.log(batch)
}

// log gives each measured count one visitor, out of a few.
func (m *reportModel) log(batch domain.ClickBatch) {
	batch.ID = domain.ClickBatchID(uuid.New())
	for _, c := range batch.Counts {
		if c.Source == domain.Unmeasured {
			continue
		}
		key, hash := tallyKey{c.Code, c.Quarter.Day()}, (1+m.random.Uint64N(6))<<58
		seen := domain.DayVisitors{Code: key.code, Day: key.start}
		seen.Sketch.Add(hash)
		if batch.Visitors = append(batch.Visitors, seen); m.people[key] == nil {
			m.people[key] = map[uint64]bool{}
		}
		m.people[key][hash] = true
	}
	require.NoError(m.t, eventstore.NewClickLog(m.pool).Append(m.t.Context(), batch))
	m.counts, m.gone = append(m.counts, batch.Counts...), append(m.gone, batch.Gone...)
	projector := NewProjector(m.pool, quiet, nil)
	for at, head := int64(0), int64(1); at < head; {
		var err error
		at, head, err = projector.advance(m.t.Context(), func(int64) {})
		require.NoError(m.t, err)
	}
}

// visitors gives each link's visitors by quarter: the k-th of a day's v arrives with click 1 + (k-1)*clicks/v.
func (m *reportModel) visitors() map[tallyKey]int64 {
	clicks := map[tallyKey][]domain.Quarter{}
	for _, c := range m.counts {
		if key := (tallyKey{c.Code, c.Quarter.Day()}); c.Source != domain.Unmeasured {
			clicks[key] = append(clicks[key], slices.Repeat([]domain.Quarter{c.Quarter}, int(c.Clicks))...)
		}
	}
	visitors := map[tallyKey]int64{}
	for key, quarters := range clicks {
		slices.Sort(quarters)
		for k := range len(m.people[key]) {
			visitors[tallyKey{key.code, quarters[k*len(quarters)/len(m.people[key])]}]++
		}
	}
	return visitors
}

func (m *reportModel) selects(q Query) map[domain.Code]modelLink {
	selected := map[domain.Code]modelLink{}
	for _, link := range m.links {
		if (q.Link == "" || q.Link == link.code) && (q.Filter.Tag == "" || slices.Contains(link.tags, q.Filter.Tag)) {
			selected[link.code] = link
		}
	}
	return selected
}

// counted returns a range's counts, its breakdowns, and each link's clicks and visitors.
func (m *reportModel) counted(q Query, in Range) (Counts, *breakdowns, map[domain.Code][2]int64) {
	selected, names, ofLink := m.selects(q), newBreakdowns(), map[domain.Code][2]int64{}
	wanted := func(code domain.Code, at domain.Quarter) bool { return selected[code].code != "" && in.holds(at) }
	c := Counts{
		Quarters: map[domain.Quarter]int64{}, VisitorQuarters: map[domain.Quarter]int64{},
		GoneQuarters: map[domain.Quarter]int64{},
	}
	for _, click := range m.counts {
		named := map[dimension]string{
			byReferrer: click.Referrer, byDevice: string(click.Device), byBrowser: click.Browser,
			byCountry: click.Country, byRegion: "eu", bySource: string(click.Source),
		}
		if q.Breakdown != "" {
			only := map[string]dimension{"countries": byCountry, "sources": bySource}[q.Breakdown]
			if named[only] != q.Name {
				continue
			}
			named = map[dimension]string{only: q.Name}
		}
		switch {
		case !wanted(click.Code, click.Quarter):
		case click.Bot:
			*names.counter(bots, nil) += click.Clicks
		default:
			c.Clicks += click.Clicks
			c.Quarters[click.Quarter] += click.Clicks
			ofLink[click.Code] = [2]int64{ofLink[click.Code][0] + click.Clicks}
			for d, name := range named {
				if d == bySource && name == "" {
					c.Unmeasured += click.Clicks
				} else {
					*names.counter(d, []byte(name)) += click.Clicks
				}
			}
		}
	}
	if c.Sources = names[bySource].shares(); q.Breakdown != "" {
		return c, names, ofLink
	}
	for _, gone := range m.gone {
		if wanted(gone.Code, gone.Quarter) {
			c.Gone += gone.Visits
			c.GoneQuarters[gone.Quarter] += gone.Visits
		}
	}
	for key, visitors := range m.visitors() {
		if wanted(key.code, key.start) {
			c.Visitors += visitors
			c.VisitorQuarters[key.start] += visitors
			ofLink[key.code] = [2]int64{ofLink[key.code][0], ofLink[key.code][1] + visitors}
		}
	}
	return c, names, ofLink
}

func (m *reportModel) expected(q Query) Report {
	counts, names, now := m.counted(q, q.Range)
	previous, _, before := m.counted(q, q.Previous)
	r := Report{
		Counts: counts, Previous: previous, Bots: *names.counter(bots, nil), Links: []LinkShare{},
		Referrers: names[byReferrer].shares(), Devices: names[byDevice].shares(), Browsers: names[byBrowser].shares(),
		Countries: names[byCountry].shares(), Regions: names[byRegion].shares(), Groups: map[domain.Grouping][]Group{},
	}
	for _, by := range q.GroupBy {
		r.Groups[by] = []Group{}
	}
	for code, link := range m.selects(q) {
		figures := Figures{now[code][0], now[code][1], before[code][0], before[code][1]}
		if figures.Clicks > 0 {
			r.Links = append(r.Links, LinkShare{code, "Title of " + string(code), figures})
		} else if figures.PreviousClicks == 0 {
			continue
		}
		for _, by := range q.GroupBy {
			for _, name := range link.groups[by] {
				if i := slices.IndexFunc(r.Groups[by], func(g Group) bool { return g.Name == name }); i >= 0 {
					r.Groups[by][i].add(figures)
				} else {
					r.Groups[by] = append(r.Groups[by], Group{name, figures})
				}
			}
		}
	}
	for _, groups := range r.Groups {
		slices.SortFunc(groups, largestFirst)
	}
	slices.SortFunc(r.Links, func(a, b LinkShare) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.Code, b.Code))
	})
	r.ClickedLinks, r.Links = len(r.Links), r.Links[:min(len(r.Links), topLinks)]
	return r
}

// anyRanges returns a range of whole units and the one before it.
func (m *reportModel) anyRanges(unit domain.Quarter) (current, previous Range) {
	a, b := m.anyQuarter(), m.anyQuarter()
	current = Range{min(a, b) / unit * unit, max(a, b)/unit*unit + unit}
	return current, Range{2*current.From - current.To, current.From}
}

// check compares every kind of report over random ranges.
func (m *reportModel) check(when string, unit domain.Quarter, ranges int) {
	overflowing := New(m.pool, 90)
	overflowing.mostSelected = 10
	for i := range ranges {
		current, previous := m.anyRanges(unit)
		if i == 0 {
			current = Range{m.today - 5*quartersInDay, m.today}
			previous = Range{0, current.From}
		}
		half := catalog.LinkFilter{Tag: "half"}
		for name, q := range map[string]Query{
			"a link": {Link: "Code0"}, "a few links": {Filter: catalog.LinkFilter{Tag: "tenth"}},
			"no link": {Filter: catalog.LinkFilter{Tag: "unused"}}, "many links": {Filter: half}, "too many": {Filter: half},
			"the service": {}, "a country": {Breakdown: "countries", Name: "C1"},
			"some links": {Filter: catalog.LinkFilter{Tag: "some"}}, "scans": {Filter: half, Breakdown: "sources", Name: "qr"},
		} {
			q.Range, q.Previous, q.GroupBy = current, previous, domain.Groupings()
			stats := m.stats
			if name == "too many" {
				stats = overflowing
			}
			got, err := stats.Report(m.t.Context(), q)
			require.NoError(m.t, err)
			got.AsOf = time.Time{}
			require.Equal(m.t, m.expected(q), got, "%s, %s, %v", when, name, current)
		}
	}
}

func (m *reportModel) pack() int {
	packed, err := PackDue(m.t.Context(), m.pool, 0)
	require.NoError(m.t, err)
	return packed
}

func TestAReportEqualsAPlainCountWithOrWithoutPacks(t *testing.T) {
	m := newReportModel(t)
	m.visit(2400)
	m.check("with no pack", 1, 2)

	for day := range domain.Quarter(2) {
		_, err := packDay(t.Context(), m.pool, m.today-(3+2*day)*quartersInDay, 20)
		require.NoError(t, err)
	}
	m.check("with two days packed in small parts", 1, 3)
	assert.Equal(t, reportDays-2, m.pack())
	assert.Zero(t, m.pack())
	m.check("packed", 1, 3)

	late := domain.ClickKey{Code: "Code0", ClickKind: domain.ClickKind{Quarter: m.today - 2*quartersInDay, Bot: true}}
	m.log(domain.ClickBatch{
		Counts: []domain.ClickCount{{ClickKey: late, Clicks: 1}},
		Gone:   []domain.GoneCount{{Code: "Code0", Quarter: m.today - 3*quartersInDay, Visits: 1}},
	})
	m.check("after a late bot and a late visit to an ended link", 1, 1)
	assert.Equal(t, 2, m.pack(), "only their days are packed again")
	m.visit(100)
	m.check("after late clicks", 1, 1)
	m.pack()

	_, err := sealClicks(t.Context(), m.pool, m.today.Start().AddDate(0, 0, 2))
	require.NoError(t, err)
	require.NoError(t, Tables(m.pool, quiet).Run(t.Context(), m.pool, quiet, unreported))
	assert.Equal(t, reportDays, m.pack(), "a rebuild outdates every pack")
	for i, c := range m.counts {
		m.counts[i].Quarter = c.Quarter.Day()
	}
	for i, gone := range m.gone {
		m.gone[i].Quarter = gone.Quarter.Day()
	}
	m.check("sealed and rebuilt", quartersInDay, 2)
}

func TestAReportOnManyLinksReadsPacksAndNotTheirRows(t *testing.T) {
	m := newReportModel(t)
	m.visit(500)
	m.pack()
	m.Exec(`UPDATE click_days SET tally = '' WHERE ` + ofLinks)
	q := Query{Filter: catalog.LinkFilter{Tag: "half"}, Range: Range{0, m.today}}
	got, err := m.stats.Report(t.Context(), q)
	require.NoError(t, err)
	assert.Equal(t, m.expected(q).Counts, got.Counts)

	for _, column := range []string{"names", "breakdowns", "quarters", "links"} {
		m.Exec(`CREATE TABLE sound AS TABLE click_packs; UPDATE click_packs SET ` + column + ` = '\x80'`)
		_, err = m.stats.Report(t.Context(), q)
		assert.ErrorContains(t, err, "Run `linkdesk rebuild clicks`", column)
		m.Exec(`TRUNCATE click_packs; INSERT INTO click_packs TABLE sound; DROP TABLE sound`)
	}
}

func TestClicksOnALinkThatIsNotListedYetStayInTheGroups(t *testing.T) {
	m := newReportModel(t)
	early := domain.ClickKey{Code: "early", ClickKind: domain.ClickKind{Quarter: m.today}}
	m.log(domain.ClickBatch{Counts: []domain.ClickCount{{ClickKey: early, Clicks: 3}}})
	got, err := m.stats.Report(t.Context(), Query{Range: Range{m.today, m.today + 1}, GroupBy: domain.Groupings()})
	require.NoError(t, err)
	for _, by := range domain.Groupings() {
		assert.Equal(t, []Group{{"", Figures{Clicks: 3}}}, got.Groups[by], by)
	}
}

func TestATagsSpellingsMakeOneGroup(t *testing.T) {
	sums := groupSums{by: domain.ByTag, byName: map[string]*Figures{}}
	sums.addLink([]byte("spring|SPRING|sale"), Figures{Clicks: 2})
	sums.addLink([]byte("Spring"), Figures{Clicks: 3})
	sums.addLink([]byte("sale"), Figures{Clicks: 2})
	sums.addLink(nil, Figures{Clicks: 1})
	assert.Equal(t, []Group{{"Spring", Figures{Clicks: 5}}, {"sale", Figures{Clicks: 4}}, {"", Figures{Clicks: 1}}},
		sums.groups())
}

func TestADaysVisitorsNeverExceedItsMeasuredClicks(t *testing.T) {
	quarters := []slotCounts{{0, quarterCounts{clicks: 9}}, {1, quarterCounts{clicks: 1 << 40, measured: 1 << 40}}}
	spreadVisitors(1<<40+5, quarters)
	assert.Equal(t, []int64{0, 1 << 40}, []int64{quarters[0].visitors, quarters[1].visitors})
}
