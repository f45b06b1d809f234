package clickstats

import (
	"fmt"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
)

// logClicks logs a batch with a click from each referrer.
func (m *clickModel) logClicks(q domain.Quarter, code domain.Code, referrers ...string) {
	batch := domain.ClickBatch{ID: domain.ClickBatchID(uuid.New()), Region: "eu"}
	for _, referrer := range referrers {
		batch.Counts = append(batch.Counts, domain.ClickCount{Clicks: 1, ClickKey: domain.ClickKey{
			Code: code, ClickKind: domain.ClickKind{Quarter: q, Referrer: referrer},
		}})
	}
	require.NoError(m.t, eventstore.NewClickLog(m.pool).Append(m.t.Context(), batch))
}

func (m *clickModel) inventedReferrers(n int) []string {
	referrers := []string{domain.DirectReferrer}
	for range n {
		referrers = append(referrers, fmt.Sprint(m.random.IntN(5000), ".example"))
	}
	return referrers
}

// referrers returns the breakdowns of the link c0 and of the service, and checks that each sums to the clicks.
func (m *clickModel) referrers() (both [2][]Share) {
	stats := New(m.pool, 90)
	link, err := stats.OfLink(m.t.Context(), "c0", 0, m.today)
	require.NoError(m.t, err)
	service, err := stats.Across(m.t.Context(), catalog.LinkFilter{}, 0, m.today)
	require.NoError(m.t, err)
	for i, totals := range []Totals{link, service} {
		var sum int64
		for _, share := range totals.Referrers {
			sum += share.Clicks
		}
		require.Equal(m.t, totals.Clicks, sum)
		both[i] = totals.Referrers
	}
	return both
}

func (m *clickModel) requireSameReferrersAfterRebuildsAndSealing() {
	live := m.referrers()
	m.rebuild()
	require.Equal(m.t, live, m.referrers(), "rebuilt")
	require.Positive(m.t, m.seal(92))
	m.rebuild()
	require.Equal(m.t, live, m.referrers(), "sealed and rebuilt")
}

func TestAStoredTallyStopsTakingReferrersAndEveryPathKeepsTheSameOnes(t *testing.T) {
	m := newClickModel(t)
	yesterday := m.today - quartersInDay
	for i := range domain.Quarter(16) {
		m.logClicks(yesterday+i%quartersInHour, domain.Code(fmt.Sprint("c", i%2)), m.inventedReferrers(200)...)
		if i%3 == 0 {
			m.project()
		}
	}
	m.project()
	full := m.referrers()
	assert.Len(t, full[0], maxLinkReferrers+2, "with direct and other")
	assert.Len(t, full[1], maxServiceReferrers+2)
	assert.Contains(t, full[0], Share{domain.DirectReferrer, 8})

	m.logClicks(yesterday+50, "c0", m.inventedReferrers(300)...)
	m.project()
	assert.Len(t, m.referrers()[0], maxLinkReferrers+2, "a later quarter starts nothing anew")
	m.requireSameReferrersAfterRebuildsAndSealing()

	m.logClicks(yesterday+1, "c0", m.inventedReferrers(300)...)
	m.project()
	m.requireSameReferrersAfterRebuildsAndSealing()
}

func TestReferrersThatWereCountedBeforeTheCapStayWhole(t *testing.T) {
	m := newClickModel(t)
	var old []string
	for n := range maxServiceReferrers + 50 {
		old = append(old, fmt.Sprint(n, ".old.example"))
	}
	m.logClicks(m.today-1, "c0", old...)
	m.Exec(`UPDATE click_seal SET uncapped_through = 1`)
	m.project()
	last := old[len(old)-1]
	m.logClicks(m.today-1, "c0", "new.example", last)
	m.project()
	for _, shares := range m.referrers() {
		assert.Len(t, shares, len(old)+1)
		assert.Subset(t, shares, []Share{{last, 2}, {domain.OtherReferrer, 1}})
	}
	m.requireSameReferrersAfterRebuildsAndSealing()
}

func TestADamagedTallyIsAnInternalFaultThatNamesItsRowUntilARebuild(t *testing.T) {
	m := newClickModel(t)
	yesterday := m.today - quartersInDay
	m.logClicks(yesterday, "c0", "a.example")
	m.project()
	m.Exec(`UPDATE click_days SET tally = '\x01ff' WHERE code = 'c0'`)
	m.logClicks(yesterday, "c0", "a.example")

	_, reading := New(m.pool, 90).OfLink(t.Context(), "c0", 0, m.today)
	_, _, projecting := m.clicks.advance(t.Context(), func(int64) {})
	for _, err := range []error{reading, projecting} {
		assert.ErrorIs(t, err, domain.ErrInternal)
		assert.ErrorContains(t, err, "code 'c0', start '"+yesterday.Start().Format("2006-01-02")+"T00:00:00Z' in click_days")
	}
	require.NoError(t, Tables(m.pool, quiet).Run(t.Context(), m.pool, quiet, unreported))
	assert.Equal(t, []Share{{"a.example", 2}}, m.referrers()[0])
}
