package clicks

import (
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestAnOutageThatOutlastsTheBufferAccountsForEveryVisit(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b, attempts, stop := running(t, 2)
		b.Record(visit("first"))
		<-attempts
		for i := range maxKeys + 7 {
			b.Record(visit(strconv.Itoa(i)))
			if i%inboxMark == 0 {
				synctest.Wait()
			}
		}
		<-attempts
		stop()
		close(attempts)
		var visits, dropped int64
		for batch := range attempts {
			visits += batch.Visits()
			for _, loss := range batch.Dropped {
				dropped += loss.Clicks
			}
		}
		assert.EqualValues(t, 1+maxKeys+7, visits)
		assert.EqualValues(t, 7, dropped)
	})
}
