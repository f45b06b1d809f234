package resolver

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/projections"
)

const (
	redisTimeout = 50 * time.Millisecond
	// redisPause is how long a partition is not asked after it failed.
	redisPause = 250 * time.Millisecond
	// postgresTimeout applies to the wait for a connection, and again to the statement. The primary gets two round
	// trips more for each, as a connection may be pinged first, and a statement prepared.
	postgresTimeout = 100 * time.Millisecond
	// absenceLifetime is how long an unknown code is remembered.
	absenceLifetime = 10 * time.Second
	// graceLifetime is how long an answer given on grace is cached.
	graceLifetime = time.Second
)

// read asks the stores. It has no caller's context, because other requests may be waiting for it too.
func (r *Resolver) read(code domain.Code, fold domain.Fold, generation uint64) (*domain.Route, error) {
	probed := r.probed.Load()
	hit, isHit, heard := r.readRedis(code, fold, probed.postgresDown)
	if until := r.freshUntil(hit.Stamp); isHit && time.Now().Before(until) {
		if row, ok := r.readDisableKind(code, fold, hit, probed); ok {
			r.metrics.fromPostgres.Inc()
			return r.cache.keep(code, generation, row.Routes, r.freshUntil(row.Stamp)), nil
		}
		r.metrics.fromRedis.Inc()
		return r.cache.keep(code, generation, hit.Routes, until), nil
	}
	if !isHit && r.cache.knownAbsent(code, generation) {
		r.metrics.fromCache.Inc()
		return nil, nil
	}

	copied, ok := r.readReplica(fold)
	if ok && (!isHit || copied.Position >= hit.Position) {
		r.metrics.fromReplica.Inc()
		return r.cache.keep(code, generation, copied.Routes, r.freshUntil(copied.Stamp)), nil
	}
	hit = withLaterState(hit, copied)
	// A server that refuses new sessions still answers on those that are open.
	if !probed.postgresDown || probed.loginRefused && r.config.Links.Stat().IdleConns() > 0 {
		row, err := r.readPrimary(fold)
		if until := r.freshUntil(row.Stamp); err == nil && time.Now().Before(until) {
			r.metrics.fromPostgres.Inc()
			return r.cache.keep(code, generation, row.Routes, until), nil
		}
		if err == nil {
			hit = withLaterState(hit, row)
		}
	}

	// A process that is kept from running for a moment times out on stores that are well, so Redis gets another try.
	if !heard {
		var again projections.Lookup
		again, isHit, _ = r.readRedis(code, fold, true)
		if until := r.freshUntil(again.Stamp); isHit && again.Position >= hit.Position && time.Now().Before(until) {
			r.metrics.fromRedis.Inc()
			return r.cache.keep(code, generation, again.Routes, until), nil
		}
		hit = withLaterState(again, hit)
	}

	now := time.Now()
	if until := r.graceUntil(hit.Stamp); isHit && now.Before(until) {
		r.metrics.onGrace.Inc()
		return r.cache.keep(code, generation, hit.Routes, earliest(until, now.Add(graceLifetime))), nil
	}
	r.metrics.unanswered.Inc()
	return nil, errUnavailable
}

// withLaterState keeps the grace from serving a state that is known to be the older one. The stamp stays Redis's.
func withLaterState(hit, row projections.Lookup) projections.Lookup {
	if row.Position > hit.Position {
		hit.Routes, hit.Position = row.Routes, row.Position
	}
	return hit
}

// readRedis reports a hit only if it is no older than the last change that this process knows of, fresh or not.
// heard is false if Redis failed, or was not asked because it failed a moment ago.
func (r *Resolver) readRedis(
	code domain.Code, fold domain.Fold, lastResort bool,
) (found projections.Lookup, isHit, heard bool) {
	rest := &r.redisRest[projections.PartitionOf(fold)]
	if !lastResort && time.Now().UnixNano() < rest.Load() {
		return projections.Lookup{}, false, false
	}
	found, err := r.gathered.lookUp(fold)
	if err != nil {
		rest.Store(time.Now().Add(redisPause).UnixNano())
		return projections.Lookup{}, false, false
	}
	return found, found.Routes.Match(code) >= 0 && found.Position >= r.cache.minPosition(fold), true
}

// readDisableKind asks Postgres about a disabled link whose entry the first release wrote, since that entry does not
// say whether the link was taken down.
func (r *Resolver) readDisableKind(
	code domain.Code, fold domain.Fold, hit projections.Lookup, probed *probeResult,
) (projections.Lookup, bool) {
	if route := hit.Routes[hit.Routes.Match(code)]; !route.Disabled || route.DisableKind != "" || !probed.postgresUp {
		return projections.Lookup{}, false
	}
	row, err := r.readPrimary(fold)
	return row, err == nil && row.Position >= hit.Position && time.Now().Before(r.freshUntil(row.Stamp))
}

// readReplica reports a row, or its absence, only under a fresh stamp, and only if the replica has replayed the
// family's last change and all that the primary showed at the last probe. The probe makes up for a lost notice.
// It returns any row that it could read, also with false.
func (r *Resolver) readReplica(fold domain.Fold) (projections.Lookup, bool) {
	if !r.config.Replica.InUse() {
		return projections.Lookup{}, false
	}
	var row projections.Lookup
	err := briefly(r.config.ReplicaLinks, postgresTimeout, func(ctx context.Context, conn *pgxpool.Conn) (err error) {
		row, err = projections.LookUpLinks(ctx, conn, fold)
		return err
	})
	if err != nil {
		return projections.Lookup{}, false
	}
	minPosition := max(r.cache.minPosition(fold), r.probed.Load().links.Position)
	return row, row.Position >= minPosition && time.Now().Before(r.freshUntil(row.Stamp))
}

// readPrimary reads Postgres's clock again if the row's stamp looks stale, since that clock may just have been set.
func (r *Resolver) readPrimary(fold domain.Fold) (row projections.Lookup, err error) {
	timeout := r.clock.distance.allow(postgresTimeout, 2)
	err = briefly(r.config.Links, timeout, func(ctx context.Context, conn *pgxpool.Conn) (err error) {
		row, err = projections.LookUpLinks(ctx, conn, fold)
		if err == nil && !time.Now().Before(r.freshUntil(row.Stamp)) {
			_ = r.clock.measure(ctx, conn) // if that fails, the stamp stays stale
		}
		return err
	})
	return row, err
}

func briefly(pool *pgxpool.Pool, timeout time.Duration, read func(context.Context, *pgxpool.Conn) error) error {
	waiting, stopWaiting := context.WithTimeout(context.Background(), timeout)
	defer stopWaiting()
	conn, err := pool.Acquire(waiting)
	if err != nil {
		return err
	}
	defer conn.Release()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return read(ctx, conn)
}

// freshUntil is how long a stamp counts.
func (r *Resolver) freshUntil(stamp time.Time) time.Time { return r.clock.after(stamp, r.freshness) }

// graceUntil is how long a Redis stamp is honoured because of an outage. A probe that finds Postgres down or read-only
// proves, as a stamp does, that no disable was being accepted, so it counts for as long. That also bridges the moment
// after Postgres returns. A full disk proves nothing, as a disable can still fit into a page that has room.
func (r *Resolver) graceUntil(stamp time.Time) time.Time {
	return earliest(r.clock.after(stamp, r.config.OutageGrace), r.probed.Load().lastDown.Add(r.freshness))
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
