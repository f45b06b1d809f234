package projections

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheClickProjectorRestsAfterWorkButNotAfterWaiting(t *testing.T) {
	for name, c := range map[string]struct {
		took time.Duration
		rows int
		rest time.Duration
	}{
		"a busy second":    {200 * time.Millisecond, 10_000, 600 * time.Millisecond},
		"a wait on a lock": {10 * time.Second, 10, time.Millisecond},
		"a full step":      {10 * time.Second, stepRows, longestRest},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := clicksProjector{written: c.rows}
			p.restAfter(time.Now().Add(-c.took))
			assert.Equal(t, c.rest, time.Until(p.rested), name)
			p.restAfter(time.Now().Add(-c.took))
			assert.Zero(t, time.Until(p.rested), "rows earn one rest")
		})
	}
}
