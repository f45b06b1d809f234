package projections

import (
	"context"
	"iter"
	"sync"

	"linkdesk/eventstore"
)

// pagesAhead is how many pages are replayed while an earlier one is applied.
const pagesAhead = 2

type replayed struct {
	update
	err error
}

// updatesTowards yields the updates after a cursor that is behind the goal, until they reach it or its time runs out.
// After one that stops short of its page, the next does not follow it, and so cannot be applied.
func updatesTowards(ctx context.Context, log *eventstore.Store, at eventstore.Cursor, g goal) iter.Seq2[update, error] {
	return func(yield func(update, error) bool) {
		var replays sync.WaitGroup
		defer replays.Wait()
		var waiting []chan replayed
		for more := true; more || len(waiting) > 0; {
			for more && len(waiting) <= pagesAhead {
				result := make(chan replayed, 1)
				waiting = append(waiting, result)
				page, err := log.Read(ctx, at)
				at = page.End()
				more = err == nil && len(page.Records) > 0 && at.Position < g.head && !g.outOfTime()
				replays.Go(func() {
					r := replayed{err: err}
					if err == nil {
						r.update, r.err = replay(ctx, log, page)
					}
					result <- r
				})
			}
			next := <-waiting[0]
			if waiting = waiting[1:]; !yield(next.update, next.err) {
				return
			}
		}
	}
}
