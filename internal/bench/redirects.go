package main

import (
	"context"
	"fmt"
	"time"
)

func (b *bench) hotCode(ctx context.Context) error {
	return b.besideNginx(ctx, "redirects on one hot code", 1, 0.45)
}

func (b *bench) spreadCodes(ctx context.Context) error {
	return b.besideNginx(ctx, fmt.Sprintf("redirects spread over %d codes", b.small), b.small, 0.30)
}

// besideNginx measures one process with every role. After each of its rounds it waits until the stats have caught
// up, so that no projector takes time from nginx's round.
func (b *bench) besideNginx(ctx context.Context, what string, codes int, target float64) error {
	return b.with(ctx, b.small, b.cores.pinned(), func(s *stack) error {
		nginx, err := s.nginx(ctx)
		if err != nil {
			return err
		}
		linkdesk, err := s.serve(ctx, allRoles)
		if err != nil {
			return err
		}
		before, err := linkdesk.settledClicks(ctx)
		if err != nil {
			return err
		}
		var answered, clicks int64
		var settling []float64
		l := visits(s.codes[:codes])
		c, err := b.compare(func() (float64, error) {
			result, err := s.wrk(ctx, linkdesk.address, l, b.round)
			if err != nil {
				return 0, err
			}
			ended := time.Now()
			clicks, err = linkdesk.settledClicks(ctx)
			answered, settling = answered+result.Answers, append(settling, time.Since(ended).Seconds())
			return result.rate(), err
		}, func() (float64, error) {
			result, err := s.wrk(ctx, nginx, l, b.round)
			return result.rate(), err
		})
		if err != nil {
			return err
		}
		// wrk does not count the answers that were under way when its time ended.
		sent, err := linkdesk.redirects(ctx)
		if err != nil {
			return err
		}
		if clicks -= before; clicks != sent || sent < answered {
			return fmt.Errorf("wrk got %d redirects and the server sent %d, but the stats hold %d", answered, sent, clicks)
		}
		c.report(&b.report, what, "nginx", target,
			fmt.Sprintf("; all %d in the stats, %.1f s after a round", sent, median(settling)))
		return nil
	})
}
