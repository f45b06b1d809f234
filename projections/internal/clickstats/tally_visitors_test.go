package clickstats

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// visit is one person, known by a number, coming to a link.
type visit struct {
	domain.ClickKey
	person uint64
	gone   bool
}

func (v visit) measured() bool { return !v.gone && !v.Bot && v.Source != domain.Unmeasured }

func batchOf(visits []visit) domain.ClickBatch {
	batch := domain.ClickBatch{ID: domain.ClickBatchID(uuid.New()), Region: "eu"}
	counts, days := map[domain.ClickKey]int{}, map[tallyKey]int{}
	for _, v := range visits {
		if v.gone {
			batch.Gone = append(batch.Gone, domain.GoneCount{Code: v.Code, Quarter: v.Quarter, Visits: 1})
			continue
		}
		if _, known := counts[v.ClickKey]; !known {
			counts[v.ClickKey] = len(batch.Counts)
			batch.Counts = append(batch.Counts, domain.ClickCount{ClickKey: v.ClickKey})
		}
		if batch.Counts[counts[v.ClickKey]].Clicks++; !v.measured() {
			continue
		}
		day := tallyKey{v.Code, v.Quarter.Day()}
		if _, known := days[day]; !known {
			days[day] = len(batch.Visitors)
			batch.Visitors = append(batch.Visitors, domain.DayVisitors{Code: day.code, Day: day.start})
		}
		batch.Visitors[days[day]].Sketch.Add(rand.NewPCG(v.person, uint64(day.start)).Uint64())
	}
	return batch
}

func (m *clickModel) logVisits(visits ...visit) []visit {
	require.NoError(m.t, eventstore.NewClickLog(m.pool).Append(m.t.Context(), batchOf(visits)))
	return visits
}

// someVisits are of every kind, by a few people who keep coming back to a few links over the last three days.
func (m *clickModel) someVisits(n int) []visit {
	visits := make([]visit, n)
	for i := range visits {
		v, pick := &visits[i], m.random.IntN
		v.Code, v.Quarter = domain.Code(fmt.Sprint("c", pick(1+pick(8)))), m.today-1-domain.Quarter(pick(3*96))
		v.person, v.gone, v.Bot = m.random.Uint64N(40), pick(8) == 0, pick(9) == 0
		if !v.Bot {
			v.Source = []domain.ClickSource{domain.FromLink, domain.FromLink, domain.FromQR, domain.Unmeasured}[pick(4)]
			v.Referrer, v.Country = fmt.Sprint(pick(1+pick(200)), ".example"), fmt.Sprint("C", pick(5))
			v.Device, v.Browser = []domain.Device{domain.Mobile, domain.Tablet}[pick(2)], fmt.Sprint("Bröwser ", pick(3))
		}
	}
	return visits
}

// crowd is a click by each of the people from first up to end.
func crowd(code domain.Code, q domain.Quarter, first, end uint64) (visits []visit) {
	key := domain.ClickKey{Code: code, ClickKind: domain.ClickKind{Quarter: q, Source: domain.FromLink}}
	for person := first; person < end; person++ {
		visits = append(visits, visit{ClickKey: key, person: person})
	}
	return visits
}

type dayFigures struct{ Clicks, Measured, Gone, Visitors int64 }

// figuresOf counts each link's days and the whole service's the plain way.
func figuresOf(visits []visit) map[tallyKey]dayFigures {
	days, seen := map[tallyKey]dayFigures{}, map[string]bool{}
	for _, v := range visits {
		who := fmt.Sprint(v.Code, " ", v.Quarter.Day(), " ", v.person)
		for _, key := range []tallyKey{{v.Code, v.Quarter.Day()}, {everyLink, v.Quarter.Day()}} {
			day := days[key]
			if v.gone {
				day.Gone++
			} else if !v.Bot {
				day.Clicks++
			}
			if v.measured() {
				if day.Measured++; !seen[who] {
					day.Visitors++
				}
			}
			days[key] = day
		}
		seen[who] = cmp.Or(seen[who], v.measured())
	}
	return days
}

func (m *clickModel) storedFigures() map[tallyKey]dayFigures {
	days := map[tallyKey]dayFigures{}
	var key tallyKey
	var f dayFigures
	rows, _ := m.pool.Query(m.t.Context(), `
		SELECT code, extract(epoch FROM start)::bigint / 86400 * 96,
			sum(clicks)::bigint, sum(measured)::bigint, sum(gone)::bigint, sum(visitors)::bigint
		FROM (
			SELECT code, start, clicks, measured, gone, visitors FROM click_days
			UNION ALL SELECT '*', start, 0, 0, 0, visitors FROM click_visitors
		) AS days GROUP BY 1, 2`)
	_, err := pgx.ForEachRow(rows, []any{&key.code, &key.start, &f.Clicks, &f.Measured, &f.Gone, &f.Visitors},
		func() error { days[key] = f; return nil })
	require.NoError(m.t, err)
	return days
}

func TestVisitorsSourcesAndGoneSurviveRebuildsSealingAndLateBatches(t *testing.T) {
	m := newClickModel(t)
	visits := m.logVisits(visit{gone: true, ClickKey: domain.ClickKey{
		Code: "never-clicked", ClickKind: domain.ClickKind{Quarter: m.today - 500},
	}})
	arrive := func() {
		visits = append(visits, m.logVisits(m.someVisits(200)...)...)
		visits = append(visits, m.logVisits(m.someVisits(200)...)...)
		m.project()
	}
	seal := func() {
		require.Positive(t, m.seal(92))
		m.rebuild()
	}
	for i, step := range []func(){arrive, arrive, m.rebuild, seal, arrive, m.rebuild, seal} {
		step()
		require.Equal(t, figuresOf(visits), m.storedFigures(), "step %d", i)
	}
}

func TestACrowdIsCountedOnceAndAlikeByEveryPath(t *testing.T) {
	m := newClickModel(t)
	yesterday := m.today - quartersInDay
	for first := uint64(0); first < 30_000; first += 6000 { // through every form and size of a sketch
		m.logVisits(crowd("c0", yesterday+9, first, first+8000)...)
		m.project()
	}
	// More sketches than one statement carries, all at once.
	many := batchOf(crowd("c0", yesterday+9, 0, 20_000))
	count, visitors := many.Counts[0], many.Visitors[0]
	for n := range unsentSketches/len(visitors.Sketch.Bytes()) + 3 {
		count.Code, visitors.Code = domain.Code(fmt.Sprint("m", n)), domain.Code(fmt.Sprint("m", n))
		many.Counts, many.Visitors = append(many.Counts, count), append(many.Visitors, visitors)
	}
	require.NoError(t, eventstore.NewClickLog(m.pool).Append(t.Context(), many))
	m.project()

	live := m.storedFigures()
	assert.InEpsilon(t, 32_000, live[tallyKey{"c0", yesterday}].Visitors, 0.02)
	var sum int64
	for key, day := range live {
		if key.code != everyLink {
			sum += day.Visitors
			assert.LessOrEqual(t, day.Visitors, day.Clicks, key.code)
			assert.GreaterOrEqual(t, day.Visitors, int64(19_600), key.code)
		}
	}
	assert.Len(t, live, len(many.Visitors)+1)
	assert.Equal(t, sum, live[tallyKey{everyLink, yesterday}].Visitors)

	m.rebuild()
	assert.Equal(t, live, m.storedFigures(), "rebuilt")
	require.Positive(t, m.seal(92))
	m.rebuild()
	assert.Equal(t, live, m.storedFigures(), "sealed and rebuilt")

	m.logVisits(crowd("c0", yesterday, 0, 100)...)
	m.project()
	m.logVisits(crowd("c0", yesterday, 0, 100)...)
	m.project()
	assert.Equal(t, live[tallyKey{"c0", yesterday}].Visitors, m.storedFigures()[tallyKey{"c0", yesterday}].Visitors,
		"people who come again")
}

func TestADayHasNoMoreVisitorsThanMeasuredClicks(t *testing.T) {
	sketch := batchOf(crowd("c0", 0, 0, 10)).Visitors[0].Sketch
	visitors, stored, err := countVisitors(nil, &sketch, 9)
	require.NoError(t, err)
	assert.EqualValues(t, 9, visitors)

	visitors, changed, err := countVisitors(stored, &sketch, 20)
	require.NoError(t, err)
	assert.EqualValues(t, 10, visitors)
	assert.Nil(t, changed)
}

func TestTheFirstReleaseCanReadWhatIsStoredAndADamagedSketchIsNamed(t *testing.T) {
	m := newClickModel(t)
	visits := m.logVisits(m.someVisits(300)...)
	m.project()
	rows, _ := m.pool.Query(t.Context(), `SELECT tally FROM click_days UNION ALL SELECT tally FROM click_months`)
	tallies, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
	require.NoError(t, err)
	var last dimension
	for _, tally := range tallies {
		require.NoError(t, readTally(tally, func(d dimension, _ []byte) { last = max(last, d) }, func(int, int64) {}))
	}
	assert.EqualValues(t, 6, last, "the last dimension that the first release knows")

	m.Exec(`UPDATE click_days SET sketch = '\x01ff' WHERE code = 'c0'`)
	visits = append(visits, m.logVisits(crowd("c0", m.today-1, 0, 50)...)...)
	_, _, err = m.clicks.advance(t.Context(), func(int64) {})
	assert.ErrorIs(t, err, errDamagedTally)
	assert.ErrorContains(t, err, "code 'c0'")
	m.rebuild()
	assert.Equal(t, figuresOf(visits), m.storedFigures())
}
