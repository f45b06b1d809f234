package clickstats

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheClickProjectorRestsAfterWorkButNotAfterWaiting(t *testing.T) {
	for name, c := range map[string]struct {
		took time.Duration
		rows int
		rest time.Duration
	}{
		"a busy second":    {200 * time.Millisecond, 10_000, 1200 * time.Millisecond},
		"a wait on a lock": {10 * time.Second, 10, 2 * time.Millisecond},
		"two full steps":   {10 * time.Second, 2 * stepRows, LongestRest},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := Projector{written: c.rows}
			p.restAfter(time.Now().Add(-c.took))
			assert.Equal(t, c.rest, time.Until(p.rested), name)
			p.restAfter(time.Now().Add(-c.took))
			assert.Zero(t, time.Until(p.rested), "rows earn one rest")
		})
	}
}

func TestARestLastsOnlyWhileTrafficIsHeavy(t *testing.T) {
	m := newClickModel(t)
	// The next batches are dated ahead, so they are recent however slowly the test runs.
	m.Exec(`UPDATE click_head SET logged_at = now() + interval '1 hour'`)
	restFor := func(length time.Duration) (cutShort bool) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		end := time.Now().Add(length)
		m.clicks.rested = end
		require.NoError(t, m.clicks.rest(ctx))
		return !m.clicks.rested.Equal(end)
	}

	m.click(10)
	assert.True(t, restFor(time.Hour), "a few clicks")
	m.click(3000)
	assert.False(t, restFor(3*heavyPoll), "many clicks")
}

func TestARestEndsOnceHeavyTrafficHasPassed(t *testing.T) {
	m := newClickModel(t)
	m.click(3000)
	m.clicks.rested = time.Now().Add(time.Hour)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	lag, err := m.clicks.CatchUp(ctx, func(int64) {})
	require.NoError(t, err)
	assert.Zero(t, lag)
}
