package resolver

import (
	"context"
	"errors"
	"sync"
	"time"

	"linkdesk/internal/stores"
	"linkdesk/projections"
)

const (
	probeTimeout = time.Second
	// The stores are probed every second, and more often while one is unwell.
	probeInterval       = time.Second
	unwellProbeInterval = 100 * time.Millisecond
)

// State is how a store stands for redirects.
type State string

// The states of a store.
const (
	Up    State = "ok"
	Stale State = "stale" // it answers, but its projection has no fresh stamp
	Down  State = "down"
)

// Health is how the stores stood at the last probe.
type Health struct {
	Postgres, Redis State
	// Serving is true while the primary, the replica or any part of Redis can serve redirects.
	Serving bool
}

// Well reports whether both stores are up and fresh.
func (h Health) Well() bool { return h.Postgres == Up && h.Redis == Up }

type probeResult struct {
	postgresUp, postgresDown bool // both are false before the first probe, and while it refuses this process
	redisUp                  bool
	lastDown                 time.Time // when the last probe that found Postgres down began
	links, resolve           projections.Progress
	reachable                time.Time // the oldest stamp among the partitions that answered, which may be only some
}

// Health does no I/O.
func (r *Resolver) Health() Health {
	probed, now := r.probed.Load(), time.Now()
	state := func(up bool, stamp time.Time) State {
		switch {
		case !up:
			return Down
		case !now.Before(r.freshUntil(stamp)):
			return Stale
		}
		return Up
	}
	h := Health{Postgres: state(probed.postgresUp, probed.links.Stamp), Redis: state(probed.redisUp, probed.resolve.Stamp)}
	h.Serving = h.Postgres == Up || now.Before(r.freshUntil(r.config.Replica.Stamp())) ||
		now.Before(r.freshUntil(probed.reachable)) || now.Before(r.graceUntil(probed.reachable))
	return h
}

func (r *Resolver) probeUntil(ctx context.Context) {
	var before Health
	for {
		cause := r.probe(ctx)
		if ctx.Err() != nil {
			return
		}
		health, pause := r.Health(), probeInterval
		if !health.Well() {
			pause = unwellProbeInterval
		}
		if health != before {
			r.logHealth(health, cause)
		}
		before = health
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (r *Resolver) logHealth(health Health, cause error) {
	logger := r.config.Logger.With("postgres", health.Postgres, "redis", health.Redis, "serving", health.Serving)
	if health.Postgres == Down || health.Redis == Down {
		logger.Warn("a store is down", "cause", cause)
	} else {
		logger.Info("the stores answer")
	}
}

// probe reads both checkpoints. Besides health, that makes up for a lost notice of a change.
func (r *Resolver) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	began := time.Now()
	heard, _ := r.progress.watch()
	result := *r.probed.Load()

	var links, resolve projections.Progress
	var resolveErr error
	var group sync.WaitGroup
	group.Go(func() { resolve, resolveErr = r.config.Table.Progress(ctx) })
	linksErr := r.config.Probe.Ping(ctx)
	result.postgresDown = stores.IsPostgresDown(linksErr)
	result.postgresUp = linksErr == nil
	if result.postgresUp {
		links, linksErr = projections.LinksProgress(ctx, r.config.Probe)
	}
	group.Wait()

	result.redisUp, result.reachable = resolveErr == nil, resolve.Stamp
	if result.postgresDown {
		result.lastDown = began
	}
	if resolveErr == nil {
		result.resolve = resolve
	}
	if linksErr == nil {
		result.links = links
		if links.Position < heard.links {
			r.restartAt(links.Position) // the database was restored in place
		}
	}
	r.probed.Store(&result)
	r.progress.update(func(at *positions) {
		at.links, at.resolve = max(at.links, links.Position), max(at.resolve, resolve.Position)
	})
	return errors.Join(linksErr, resolveErr)
}

// AwaitHealthy waits until both stores are up and fresh.
func (r *Resolver) AwaitHealthy(ctx context.Context) error {
	for {
		_, moved := r.progress.watch()
		if r.Health().Well() {
			return nil
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
