package eventstore

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// The clock in these tests is synctest's, which moves only while every goroutine waits.
func TestTheWriterWaitsOnlyForAsManyCommandsAsWereUnderWay(t *testing.T) {
	for name, c := range map[string]struct {
		committed, arriving int
		idle, waited        time.Duration
	}{
		"a lone caller":           {committed: 1, arriving: 1},
		"callers that all return": {committed: 3, arriving: 3, waited: 2 * time.Millisecond},
		"callers that have left":  {committed: 3, arriving: 2, waited: maxLinger},
		"a caller after a lull":   {committed: 3, arriving: 1, idle: maxLinger},
	} {
		synctest.Test(t, func(t *testing.T) {
			var q queue
			q.expectMore(c.committed)
			time.Sleep(c.idle)
			assert.True(t, q.add(&job{}), name)
			for i := 1; i < c.arriving; i++ {
				time.AfterFunc(time.Duration(i)*time.Millisecond, func() { assert.False(t, q.add(&job{}), name) })
			}
			began := time.Now()
			assert.Len(t, q.take(), c.arriving, name)
			assert.Equal(t, c.waited, time.Since(began), name)
			assert.Empty(t, q.take(), name)
			assert.True(t, q.add(&job{}), "the writer's turn has ended")
		})
	}
}
