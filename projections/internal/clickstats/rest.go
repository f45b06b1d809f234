package clickstats

import (
	"context"
	"time"

	"linkdesk/projections/internal/follow"
)

// Once it has caught up, the projector rests six times as long as it worked. A row costs the same to rewrite however
// many clicks it gains, so under heavy traffic that saves work, and leaves the processor to redirects. When the traffic
// eases there is nothing more to save, and the rest ends.
const (
	restPerWork = 6
	restPerRow  = 200 * time.Microsecond // at most, so that waiting for a lock or a hung store earns no rest
	// LongestRest is the most that resting delays a click.
	LongestRest = 20 * time.Second

	// Traffic is heavy while the log gains heavyBytes within heavySpan.
	heavyBytes = thousandCounts
	heavySpan  = 2 * time.Second // each process logs a batch a second
	heavyPoll  = heavySpan / 4
)

// restAfter sets the rest that the work since began has earned.
func (p *Projector) restAfter(began time.Time) {
	rest := min(restPerWork*time.Since(began), time.Duration(p.written)*restPerRow, LongestRest)
	p.written, p.rested = 0, time.Now().Add(rest)
}

// rest waits until the rest is over, or traffic is no longer heavy.
func (p *Projector) rest(ctx context.Context) error {
	for time.Until(p.rested) > heavyPoll {
		if err := follow.Pause(ctx, heavyPoll); err != nil {
			return err
		}
		var lately int64
		err := p.pool.QueryRow(ctx, `
			SELECT coalesce(sum(length(payload)), 0) FROM click_batches
			WHERE position > (SELECT position FROM click_head) - 1000 AND logged_at > now() - $1::interval`,
			heavySpan).Scan(&lately)
		if err != nil || lately < heavyBytes {
			p.rested = time.Now()
			return err
		}
	}
	return follow.Pause(ctx, time.Until(p.rested))
}
