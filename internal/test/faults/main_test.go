// Package faults breaks the stores and processes of a real Link Desk, one row of docs/failures.md a test.
//
// A wrong answer fails a test at once. A 503 is never wrong, and a busy machine can cause one, so the right answer
// only has to come eventually.
package faults

import (
	"flag"
	"log"
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/teststore"
	"linkdesk/internal/wire"
)

func TestMain(m *testing.M) {
	testapp.ServeIfSpawned()
	// The tests mostly wait for stamps and timeouts to run out. The command line is parsed later, and so still wins.
	if err := flag.Set("test.parallel", "8"); err != nil {
		log.Fatal(err)
	}
	teststore.Main(m)
}

const (
	window = 5 * time.Second

	unknown domain.Code = "unknown"
)

// rig is a stack with an active link and a disabled one, neither of which any process has cached.
type rig struct {
	*testapp.Stack
	t          *testing.T
	live, gone domain.Code
}

// site is a server or a child process.
type site interface {
	Visit(code domain.Code, headers ...testapp.Header) testapp.Reply
}

func start(t *testing.T, options ...testapp.Option) *rig {
	t.Helper()
	options = append([]testapp.Option{testapp.Set("LINKDESK_DISABLE_WINDOW", window.String())}, options...)
	r := &rig{Stack: testapp.Start(t, options...), t: t}
	r.live, r.gone = r.link(), r.link()
	r.disable(r.gone)
	return r
}

func noGrace() testapp.Option { return testapp.Set("LINKDESK_OUTAGE_GRACE", "0") }

// creating returns a function that sends the same create, under the same idempotency key, each time.
func creating(by *testapp.Client, key string) func() testapp.Reply {
	return func() testapp.Reply { return by.Create(wire.CreateLink{}, testapp.With("Idempotency-Key", key)) }
}

func (r *rig) disabling(code domain.Code) func() testapp.Reply {
	return func() testapp.Reply { return r.Growth.Disable(code) }
}

// retry repeats a request for as long as it gets 503, and requires success.
func (r *rig) retry(request func() testapp.Reply) testapp.Reply {
	r.t.Helper()
	reply := testapp.Answered(r.t, request)
	require.Equal(r.t, 2, reply.Status/100, reply.Body)
	return reply
}

func (r *rig) settle(command func() testapp.Reply) testapp.Reply {
	r.t.Helper()
	return r.Growth.Settle(func() testapp.Reply { return r.retry(command) })
}

func codeOf(reply testapp.Reply) domain.Code { return testapp.Decode[wire.Link](reply).Code }

func (r *rig) link() domain.Code {
	r.t.Helper()
	return codeOf(r.settle(creating(r.Growth, uuid.NewString())))
}

func (r *rig) disable(code domain.Code) {
	r.t.Helper()
	r.settle(r.disabling(code))
}

// disableUnseen commits a disable that no projection shows, and returns a time after the commit.
func (r *rig) disableUnseen(code domain.Code) time.Time {
	r.t.Helper()
	require.Equal(r.t, "false", r.retry(r.disabling(code)).Header.Get(wire.VisibleHeader))
	return time.Now()
}

// answers waits for a status, and allows only 503 before it.
func (r *rig) answers(at site, code domain.Code, want int) {
	r.t.Helper()
	r.turns(at, code, want, want, time.Time{})
}

// turns waits for a status after a change. It allows 503, and the old status until the disable window has passed.
func (r *rig) turns(at site, code domain.Code, old, want int, changed time.Time) {
	r.t.Helper()
	testapp.Eventually(r.t, string(code)+" answers "+strconv.Itoa(want), func() bool {
		allowed := []int{want, http.StatusServiceUnavailable}
		if time.Since(changed) < window {
			allowed = append(allowed, old)
		}
		status := at.Visit(code).Status
		require.Contains(r.t, allowed, status, code)
		return status == want
	})
}

// neverRevives visits a disabled link until a second past its window.
func (r *rig) neverRevives(at site, code domain.Code, disabled time.Time) {
	r.t.Helper()
	testapp.Eventually(r.t, "the window passes", func() bool {
		age := time.Since(disabled)
		if status := at.Visit(code).Status; age >= window {
			require.Contains(r.t, []int{410, 503}, status)
		}
		return age > window+time.Second
	})
}

func (r *rig) servesVisitors(at site) {
	r.t.Helper()
	r.answers(at, r.live, 302)
	r.answers(at, r.gone, 410)
	r.answers(at, unknown, 404)
}

// servesEveryone checks the visitors' answers and a link's whole life.
func (r *rig) servesEveryone() {
	r.t.Helper()
	r.servesEveryoneAt(r)
}

func (r *rig) servesEveryoneAt(at site) {
	r.t.Helper()
	r.servesVisitors(at)
	code := r.link()
	r.answers(at, code, 302)
	r.disable(code)
	r.answers(at, code, 410)
}

func (r *rig) health() wire.Health {
	r.t.Helper()
	return testapp.Decode[wire.Health](r.Browse(http.MethodGet, "/health"))
}

func (r *rig) awaitHealth(status, postgres, redis string) {
	r.t.Helper()
	testapp.Eventually(r.t, "health is "+status+", with Postgres "+postgres+" and Redis "+redis, func() bool {
		return r.health() == wire.Health{Status: status, Postgres: postgres, Redis: redis}
	})
}

func (r *rig) recovers() {
	r.t.Helper()
	r.awaitHealth("ok", "ok", "ok")
	r.servesEveryone()
}

// metric is 0 for a series that is absent.
func (r *rig) metric(of *testapp.Server, series string) float64 {
	r.t.Helper()
	line := regexp.MustCompile(`(?m)^linkdesk_` + regexp.QuoteMeta(series) + ` (.+)$`).FindStringSubmatch(of.Metrics())
	if line == nil {
		return 0
	}
	value, err := strconv.ParseFloat(line[1], 64)
	require.NoError(r.t, err)
	return value
}

// answersFrom visits a link until the wanted status has come from the given tier.
func (r *rig) answersFrom(tier string, code domain.Code, want int) {
	r.t.Helper()
	series := `lookups_total{tier="` + tier + `"}`
	before := r.metric(r.Server, series)
	testapp.Eventually(r.t, "the answer comes from "+tier, func() bool {
		r.answers(r, code, want)
		return r.metric(r.Server, series) > before
	})
}

// lock holds a table in a mode until the returned function is called.
func (r *rig) lock(table, mode string) (unlock func()) {
	r.t.Helper()
	s := r.SQL()
	s.Run(`BEGIN; LOCK TABLE ` + table + ` IN ` + mode + ` MODE`)
	return func() { s.Run(`ROLLBACK`) }
}

func (r *rig) awaitBlockedOn(table string) {
	r.t.Helper()
	s := r.SQL()
	testapp.Eventually(r.t, "a transaction waits for "+table, func() bool {
		return s.Count(`pg_locks JOIN pg_database AS d ON d.oid = database
			WHERE datname = current_database() AND NOT granted AND relation = '`+table+`'::regclass`) > 0
	})
}

// dropProjector restarts the first server without that role.
func (r *rig) dropProjector() {
	r.t.Helper()
	r.Stop()
	r.Start(testapp.Roles("redirect,api"))
}
