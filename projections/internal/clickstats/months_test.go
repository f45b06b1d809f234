package clickstats

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
)

func TestTheFirstReleaseReadsEachLinksDaysFromTheMonths(t *testing.T) {
	m := newClickModel(t)
	m.click(1000)
	m.project()
	m.Exec(`INSERT INTO click_months (code, start, clicks, bots, tally) VALUES ('c0', now(), 1, 0, '')`) // is discarded
	want, got := map[tallyKey]int64{}, map[tallyKey]int64{}
	for _, c := range m.counts {
		if !c.Bot {
			want[tallyKey{c.Code, c.Quarter.Day()}] += c.Clicks
		}
	}
	var code domain.Code
	var month time.Time
	var tally []byte
	rows, _ := m.pool.Query(t.Context(), `SELECT code, start, tally FROM click_months`)
	_, err := pgx.ForEachRow(rows, []any{&code, &month, &tally}, func() error {
		return readTally(tally, func(dimension, []byte) {}, func(day int, clicks int64) {
			got[tallyKey{code, domain.QuarterOf(month.UTC().AddDate(0, 0, day))}] += clicks
		})
	})
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
