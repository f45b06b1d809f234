package clickstats

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARebuildOfClicksResumesUnlessWhatItLacksWasSealed(t *testing.T) {
	m := newClickModel(t)
	for _, sealed := range []bool{false, true} {
		m.click(300)
		m.project()
		ctx, interrupt := context.WithCancel(t.Context())
		require.Error(t, Tables(m.pool, quiet).Run(ctx, m.pool, quiet, func(int64, int64) { interrupt() }))
		m.Exec(`INSERT INTO linkdesk_rebuild_clicks.click_batches_set_aside VALUES (0, 'from the copies')`)
		m.click(300)
		if m.project(); sealed {
			require.Positive(t, m.seal(92))
		}
		m.rebuild()
		m.check(fmt.Sprint("sealed: ", sealed), quartersInDay, 2)
		assert.Equal(t, sealed, len(m.Texts(`SELECT reason FROM click_batches_set_aside`)) == 0)
	}
}

func TestARebuildThatMetADamagedSealedDayStartsAgainOnceThatIsMended(t *testing.T) {
	m := newClickModel(t)
	m.logVisits(crowd("c0", m.today-1, 0, 5)...)
	m.project()
	require.Positive(t, m.seal(92))
	late := m.logVisits(crowd("c0", m.today-1, 5, 7)...)
	m.Exec(`UPDATE sealed_click_days SET tally = '\x01ff' WHERE code = 'c0'`)
	require.ErrorIs(t, Tables(m.pool, quiet).Run(t.Context(), m.pool, quiet, unreported), errDamagedTally)

	m.Exec(`DELETE FROM sealed_click_days`)
	m.rebuild()
	assert.Equal(t, figuresOf(late), m.storedFigures())
}
