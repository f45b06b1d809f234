package resolver

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/projections"
)

func TestAHotCodeCostsOneRedisReadAndNothingMore(t *testing.T) {
	r := newRig(t)
	for range 10_000 {
		require.Equal(t, active, r.answer("sale"))
	}
	r.requireReads(1, 0)
}

func TestARedisMissIsAnsweredByPostgresAndThenCached(t *testing.T) {
	r := newRig(t)
	r.evict()
	assert.Equal(t, active, r.answer("sale"))
	assert.Equal(t, active, r.answer("sale"))
	r.requireReads(1, 1)
}

func TestARedisMissIsNeverUnknownEvenOnGrace(t *testing.T) {
	r := newRig(t)
	r.losePostgres()
	assert.Equal(t, unavailable, r.answer("other"))
	assert.Equal(t, unavailable, r.answer("SALE"), "its family is in Redis")
}

func TestPostgresAnswersWhileRedisIsDown(t *testing.T) {
	r := newRig(t)
	r.toRedis.Cut()
	assert.Equal(t, active, r.answer("sale"))
	assert.Equal(t, unknown, r.answer("other"))
	r.probeUntilState(func(h Health) bool { return h == Health{Postgres: Up, Redis: Down, Serving: true} })
}

// failBothStoresOnce makes the next lookup's first read of Redis fail, and its read of Postgres too.
func (r *rig) failBothStoresOnce() {
	r.toPostgres.Cut()
	r.toRedis.Cut()
	r.afterRedisRead = func(int64) { r.toRedis.Heal() }
}

func TestRedisGetsASecondTryWhenBothStoresFail(t *testing.T) {
	r := newRig(t)
	r.failBothStoresOnce()
	assert.Equal(t, active, r.answer("sale"))
	r.requireReads(2, 1)
}

// pauseRedis makes lookups pass Redis over, as they do just after it has failed.
func (r *rig) pauseRedis() {
	r.redisRest[projections.PartitionOf("sale")].Store(time.Now().Add(time.Hour).UnixNano())
}

func TestARedisThatFailedAMomentAgoIsStillAskedBeforeGivingUp(t *testing.T) {
	r := newRig(t)
	r.pauseRedis()
	r.toPostgres.Cut()
	assert.Equal(t, active, r.answer("sale"))
	r.requireReads(1, 1)
}

func TestTheSecondTryTrustsRedisNoMoreThanTheFirst(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*rig){
		"stale":                 func(r *rig) { r.ageRedis(window) },
		"evicted":               func(r *rig) { r.evict() },
		"behind a known change": func(r *rig) { r.hear(projections.LinksName, r.disableAndRewindRedis(), "sale") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			spoil(r)
			r.failBothStoresOnce()
			assert.Equal(t, unavailable, r.answer("sale"))
			r.requireReads(2, 1)
		})
	}
}

func TestTheSecondTryServesNeitherARedisThatIsBehindAStaleRowNorThatRow(t *testing.T) {
	r := newRig(t)
	r.disableAndRewindRedis()
	r.agePostgres(window)
	r.pauseRedis()
	assert.Equal(t, unavailable, r.answer("sale"))

	r.probed.Store(&probeResult{postgresUp: true, lastDown: time.Now()})
	assert.Equal(t, disabled, r.answer("sale"), "the grace serves the later state")
}

func TestAStaleRedisIsPassedOverWithAMarginForSkew(t *testing.T) {
	r := newRig(t)
	r.disableAndRewindRedis()
	r.ageRedis(window - 4*time.Second)
	assert.Equal(t, disabled, r.answer("sale"))
}

func TestStaleStoresSayNothingWhilePostgresIsUp(t *testing.T) {
	r := newRig(t)
	r.ageRedis(window)
	r.agePostgres(window)
	r.probeUntilState(func(h Health) bool { return h == Health{Postgres: Stale, Redis: Stale} })
	assert.Equal(t, unavailable, r.answer("sale"))
	assert.Equal(t, unavailable, r.answer("other"))
}

func TestARedisBehindAKnownChangeIsPassedOver(t *testing.T) {
	r := newRig(t)
	position := r.disableAndRewindRedis()
	require.Equal(t, active, r.answer("sale"))
	r.hear(projections.LinksName, position, "sale")
	r.hear(projections.ResolveName, position, "sale")
	assert.Equal(t, disabled, r.answer("sale"))
}

func TestAStaleRedisHitIsServedWhilePostgresIsDownAndCachedBriefly(t *testing.T) {
	r := newRig(t)
	r.ageRedis(2 * window)
	r.losePostgres()
	assert.Equal(t, Health{Postgres: Down, Redis: Stale, Serving: true}, r.Health())
	assert.Equal(t, active, r.answer("sale"))
	r.requireReads(1, 0)

	r.ageRedis(r.config.OutageGrace)
	assert.Equal(t, unavailable, r.answerIn(graceLifetime, "sale"))
}

func TestGraceEndsOnceTheOutageIsAWindowOld(t *testing.T) {
	r := newRig(t)
	r.ageRedis(2 * window)
	r.agePostgres(2 * window)
	r.probed.Store(&probeResult{postgresUp: true, lastDown: time.Now().Add(-window)})
	assert.Equal(t, unavailable, r.answer("sale"))
}

func TestAGraceOfZeroServesNothingStale(t *testing.T) {
	r := newRig(t)
	r.config.OutageGrace = 0
	r.ageRedis(window)
	r.losePostgres()
	assert.Equal(t, unavailable, r.answer("sale"))
	assert.False(t, r.Health().Serving)
}

func TestAFailedReadEarnsNoGraceAndIsNotCached(t *testing.T) {
	r := newRig(t)
	r.ageRedis(window)
	r.toPostgres.Cut()
	assert.Equal(t, unavailable, r.answer("sale"))
	assert.Equal(t, unavailable, r.answer("other"))
	r.toPostgres.Heal()
	assert.Equal(t, active, r.answer("sale"))
	assert.Equal(t, unknown, r.answer("other"))
	r.requireReads(4, 4)
}

func TestAStampFromTheFutureProvesNothing(t *testing.T) {
	r := newRig(t)
	r.ageRedis(-time.Hour)
	r.agePostgres(-time.Hour)
	assert.Equal(t, unavailable, r.answer("sale"))
}

func TestTheGraceServesThePrimarysRowIfThatIsNewerThanRediss(t *testing.T) {
	r := newRig(t)
	r.disableAndRewindRedis()
	r.ageRedis(2 * window)
	r.agePostgres(2 * window)
	r.probed.Store(&probeResult{postgresUp: true, lastDown: time.Now()})
	assert.Equal(t, disabled, r.answer("sale"))
}

func TestOpenSessionsStillAnswerWhileLoginsAreRefused(t *testing.T) {
	r := newRig(t)
	require.Equal(t, unknown, r.answer("other"))
	r.probed.Store(&probeResult{postgresDown: true, loginRefused: true})
	assert.Equal(t, unknown, r.answer("another"))
}
