package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"linkdesk/domain"
)

// settleTarget is how long after a round's last visit all of its clicks may take to reach the stats.
const settleTarget = 10 * time.Second

// nginxRun is one comparison with nginx.
type nginxRun struct {
	what   string
	load   func(codes []domain.Code) load
	rounds int
	round  time.Duration // Link Desk's; nginx's is always a short one
	// The targets of a process that only redirects, and of one with every role.
	redirectOnly, everyRole float64
}

func (b *bench) hotCode(ctx context.Context) error {
	hot := func(codes []domain.Code) load { return visits(codes[:1]) }
	return b.besideNginx(ctx, nginxRun{"redirects on one hot code", hot, b.rounds, b.round, 0.80, 0.60})
}

func (b *bench) spreadCodes(ctx context.Context) error {
	return b.spread(ctx, "redirects", visits)
}

func (b *bench) crowd(ctx context.Context) error {
	return b.spread(ctx, "redirects of a crowd", crowdVisits)
}

// spread has rounds that are long enough to pay for the projection of their own clicks.
func (b *bench) spread(ctx context.Context, what string, of func([]domain.Code) load) error {
	long := 5 * b.round
	what = fmt.Sprintf("%s over %d codes for %s", what, b.small, long)
	return b.besideNginx(ctx, nginxRun{what, of, min(b.rounds, 3), long, 0.55, 0.40})
}

// besideNginx compares nginx with a process that only redirects, and then with one that has every role.
func (b *bench) besideNginx(ctx context.Context, h nginxRun) error {
	if err := b.raceAs(ctx, h, redirectRole, h.redirectOnly); err != nil {
		return err
	}
	return b.raceAs(ctx, h, allRoles, h.everyRole)
}

func (b *bench) raceAs(ctx context.Context, h nginxRun, roles string, target float64) error {
	return b.with(ctx, b.small, b.cores.pinned(), func(s *stack) error {
		r, err := s.newRace(ctx, roles, h.load(s.codes))
		if err != nil {
			return err
		}
		length := b.round // for the warm-up
		c, err := compare(h.rounds, func() (float64, error) {
			defer func() { length = h.round }()
			return r.ours(ctx, length)
		}, func() (float64, error) { return r.theirs(ctx) })
		if err != nil {
			return err
		}
		sent, err := r.requireEveryClick(ctx)
		if err != nil {
			return err
		}
		besideLogging := make([]float64, len(c.ours))
		for i, rate := range c.ours {
			besideLogging[i] = rate / r.logged[i+1]
		}
		what, slowest := h.what+", roles "+roles, slices.Max(r.settling[1:])
		c.report(&b.report, what, "nginx", target, fmt.Sprintf(
			"; nginx's core %.0f%% busy; %.2f of nginx with its access log", 100*median(r.nginxBusy), median(besideLogging)))
		b.report.add(what+", until they are in the stats", settleTarget.String(), slowest <= settleTarget.Seconds(),
			"at most %.1f s, median %.1f s; all %d counted", slowest, median(r.settling[1:]), sent)
		return nil
	})
}

// race is Link Desk and nginx on one core. A process that only redirects has one with every role beside it.
type race struct {
	*stack
	load          load
	bare, logging string // the addresses of nginx without and with its access log
	site, stats   *server

	clicksBefore, answered int64
	settling               []float64 // seconds
	nginxBusy, logged      []float64 // logged holds the rates of the nginx that logs
}

func (s *stack) newRace(ctx context.Context, roles string, l load) (r *race, err error) {
	r = &race{stack: s, load: l}
	if r.bare, err = s.nginx(ctx, "off"); err != nil {
		return nil, err
	}
	if r.logging, err = s.nginx(ctx, accessLog); err != nil {
		return nil, err
	}
	return r, r.start(ctx, roles)
}

// start starts Link Desk's side of the race.
func (r *race) start(ctx context.Context, roles string) (err error) {
	if r.stats, err = r.serve(ctx, allRoles); err != nil {
		return err
	}
	if r.site = r.stats; roles != allRoles {
		if r.site, err = r.serve(ctx, roles); err != nil {
			return err
		}
	}
	r.clicksBefore, err = r.stats.settledClicks(ctx)
	return err
}

// theirs runs a round of each nginx, and returns the bare one's rate.
func (r *race) theirs(ctx context.Context) (float64, error) {
	result, err := r.wrk(ctx, r.logging, r.load, r.round)
	if err = errors.Join(err, os.Truncate(filepath.Join(r.dir, accessLog), 0)); err != nil {
		return 0, err
	}
	r.logged = append(r.logged, result.rate())
	result, err = r.wrk(ctx, r.bare, r.load, r.round)
	r.nginxBusy = append(r.nginxBusy, result.serverBusy)
	return result.rate(), err
}

// ours runs Link Desk's round. It waits for the stats to catch up, so that no projector takes time from nginx's round.
func (r *race) ours(ctx context.Context, length time.Duration) (float64, error) {
	result, err := r.wrk(ctx, r.site.address, r.load, length)
	if err != nil {
		return 0, r.site.explain(ctx, err)
	}
	ended := time.Now()
	err = r.stats.settle(ctx)
	r.answered, r.settling = r.answered+result.Answers, append(r.settling, time.Since(ended).Seconds())
	return result.rate(), err
}

// requireEveryClick goes by the server's count, since wrk leaves out the answers under way when its time ends.
func (r *race) requireEveryClick(ctx context.Context) (sent int64, err error) {
	clicks, err := r.stats.settledClicks(ctx)
	if err != nil {
		return 0, err
	}
	if sent, err = r.site.redirects(ctx); err == nil && (clicks-r.clicksBefore != sent || sent < r.answered) {
		err = fmt.Errorf("wrk got %d redirects and the server sent %d, but the stats gained %d",
			r.answered, sent, clicks-r.clicksBefore)
	}
	return sent, err
}
