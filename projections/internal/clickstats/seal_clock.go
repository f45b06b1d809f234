package clickstats

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/projections/internal/follow"
)

const (
	// longestClockStep is the most that the clock may move between two looks at it. More is a jump, or a time without
	// projectors, which looks the same.
	longestClockStep = 3 * SealInterval
	// steadyClockTime is how long the clock must run without a jump before anything is sealed by it.
	steadyClockTime = time.Hour
)

// lastSealedEnd is the end of the last day that was sealed. A seal from the future gives way to it.
const lastSealedEnd = `(
	SELECT coalesce(date_trunc('day', max(start), 'UTC') + interval '24 hours', 'epoch') FROM sealed_click_days
	WHERE code = '` + string(everyLink) + `' AND start <= now())`

// steadyTime looks at Postgres's clock and reports whether it can be trusted. If so, it also takes back what a fast
// clock left in the click log's head and in the seal, which otherwise only ever move forward.
func steadyTime(ctx context.Context, pool *pgxpool.Pool) (now time.Time, steady bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, follow.StoreTimeout)
	defer cancel()
	var lastEnd time.Time
	if err := pool.QueryRow(ctx, `SELECT `+lastSealedEnd).Scan(&lastEnd); err != nil {
		return now, false, err
	}
	// A step is allowed in either direction, since another projector's look may commit first with a later time.
	const small = `clock_seen_at BETWEEN now() - $1::interval AND now() + $1::interval`
	const trusted = small + ` AND clock_steady_since <= now() - $2::interval`
	err = pool.QueryRow(ctx, `
		WITH seal AS (
			UPDATE click_seal SET clock_seen_at = now(),
				clock_steady_since = CASE WHEN `+small+` THEN clock_steady_since ELSE now() END,
				before = CASE WHEN `+trusted+` AND before > now() THEN $3 ELSE before END
			RETURNING `+trusted+` AS steady
		), head AS (
			UPDATE click_head SET logged_at = now() FROM seal WHERE steady AND logged_at > now() + $1::interval
		)
		SELECT now(), steady FROM seal`, longestClockStep, steadyClockTime, lastEnd).Scan(&now, &steady)
	return now, steady, err
}
