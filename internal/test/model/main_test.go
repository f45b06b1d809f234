// Package model runs seeded random commands against five real servers and a plain model, while faults fire.
//
// The seed fixes the commands and faults, though not how the servers' goroutines interleave. A run goes once through
// every fault, in random order. MODEL_SEED gives another seed, and MODEL_DURATION repeats the faults for that long.
package model

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/teststore"
	"linkdesk/internal/wire"
)

func TestMain(m *testing.M) { teststore.Main(m) }

func TestTheServiceFollowsItsModelThroughFaults(t *testing.T) {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("MODEL_SEED"), "1"), 10, 64)
	require.NoError(t, err, "the seed must be a whole number")
	duration, err := time.ParseDuration(cmp.Or(os.Getenv("MODEL_DURATION"), "0"))
	require.NoError(t, err, "the duration must read like 10m")
	t.Logf("seed %d", seed)

	w := newWorld(t, seed)
	for more := true; more; more = time.Since(w.began) < duration {
		deck := faults()
		w.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		for _, f := range deck {
			w.takeSnapshot()
			w.work(4)
			w.note("FAULT %s", f.name)
			f.run(w)
			w.totals.Faults++
			w.work(4)
			w.audit()
		}
		t.Logf("%s: %d links, %+v", time.Since(w.began).Round(time.Second), len(w.links), w.totals)
	}
	w.finish()
}

// world is the real stack beside its model. Only the test's goroutine uses it.
type world struct {
	t *testing.T
	model
	// random makes the script. It is never drawn from in a loop whose length depends on timing.
	random *rand.Rand
	serial int

	stack      *testapp.Stack
	tokens     map[domain.Subject]string // of the owners
	fronts     []*process                // all redirect, and all but the last also serve the API
	projectors []*testapp.Server
	receiver   *testapp.Receiver // of a webhook for all events
	// The fronts have their own proxy to Postgres, so that a lost commit is usually a command's.
	frontPostgres, projectorPostgres, redisProxy *teststore.FaultProxy
	redis                                        *redis.Client // direct
	snapshots                                    []snapshot

	began  time.Time
	trail  []string
	totals totals
}

// process is a server between its start and its stop: a restart makes a new process.
type process struct {
	*testapp.Server
	name string
}

// totals counts what a run has exercised.
type totals struct{ Faults, Commands, Unknown, Unseen, Visits, Unavailable, PastWindow int }

func newWorld(t *testing.T, seed uint64) *world {
	database, store := newDatabase(t), teststore.Redis(t).URL()
	w := &world{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), began: time.Now(),
		model:         model{aliases: map[alias]bool{}, approved: map[domain.Host]bool{testapp.Host: true}},
		frontPostgres: teststore.Proxy(t, database), projectorPostgres: teststore.Proxy(t, database),
		redisProxy: teststore.Proxy(t, store), redis: teststore.RedisClient(t, store),
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d; the last steps:\n%s", seed, strings.Join(w.trail[max(0, len(w.trail)-40):], "\n"))
		}
	})

	// With no outage grace the window is absolute. The stack's commands reach the stores directly.
	w.stack = testapp.Start(t, testapp.Database(database), testapp.Redis(store),
		testapp.Set("LINKDESK_DISABLE_WINDOW", window.String()), testapp.Set("LINKDESK_OUTAGE_GRACE", "0"),
		testapp.Set("LINKDESK_LOG_LEVEL", "warn"), testapp.LoopbackWebhooks())
	w.tokens = map[domain.Subject]string{creator: w.stack.Growth.Token, colleague: w.stack.Key(colleague, "marketer")}
	w.receiver = testapp.Receive(t)
	w.stack.Admin.AddWebhook(w.receiver)
	w.setUpCompany()
	w.stack.Stop()
	serve := func(roles string, postgres *teststore.FaultProxy) *testapp.Server {
		return w.stack.Serve(testapp.Roles(roles),
			testapp.Database(postgres.URL()), testapp.Redis(w.redisProxy.URL()))
	}
	for range 2 {
		w.projectors = append(w.projectors, serve("projector", w.projectorPostgres))
	}
	for i, roles := range []string{"redirect,api", "redirect,api", "redirect"} {
		w.fronts = append(w.fronts, &process{serve(roles, w.frontPostgres).AwaitReady(), fmt.Sprint("front ", i)})
	}
	for _, host := range otherHosts() {
		w.approve(host)
	}
	w.newLink()
	w.takeSnapshot()
	return w
}

// The creator makes every link, and transfers move links between the two.
const (
	creator   = "growth"
	colleague = "sales"
)

func marketers() []domain.Subject { return []domain.Subject{creator, colleague} }

// otherHosts come and go, while testapp.Host stays approved.
func otherHosts() []domain.Host { return []domain.Host{"one.example", "two.example"} }

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) note(format string, args ...any) {
	w.trail = append(w.trail, fmt.Sprintf("%8.3fs ", time.Since(w.began).Seconds())+fmt.Sprintf(format, args...))
}

// send settles a command. A 503 leaves its outcome unknown, so it is sent again, to the other API process.
func (w *world) send(token string, command func(*testapp.Client) testapp.Reply) (testapp.Reply, acknowledgement) {
	w.t.Helper()
	var reply testapp.Reply
	var ack acknowledgement
	apis := w.fronts[:len(w.fronts)-1]
	turn := w.random.IntN(len(apis))
	testapp.Eventually(w.t, "a command is settled", func() bool {
		turn++
		p := apis[turn%len(apis)]
		reply = command(p.Client(token))
		ack = acknowledgement{at: time.Now(), repeated: ack.repeated}
		switch visible := reply.Header.Get(wire.VisibleHeader); {
		case reply.Status == http.StatusServiceUnavailable:
			w.totals.Unknown++
			ack.repeated = true
		case visible == "true":
			ack.visibleOn = p
		case visible == "false":
			w.totals.Unseen++
		}
		w.trail[len(w.trail)-1] += fmt.Sprintf(" [%s: %d %s]", p.name, reply.Status, reply.Header.Get(wire.VisibleHeader))
		return reply.Status != http.StatusServiceUnavailable
	})
	w.totals.Commands++
	return reply, ack
}

// read gets JSON as the admin, and outlasts a 503 from a connection that a fault has dropped.
func read[T any](w *world, path string) T {
	w.t.Helper()
	reply := testapp.Answered(w.t, func() testapp.Reply { return w.admin().Get(path) })
	return testapp.Decode[T](reply.Expect(http.StatusOK))
}

func (w *world) admin() *testapp.Client { return w.fronts[0].Client(w.stack.Admin.Token) }

// cli may be called from any goroutine.
func (w *world) cli(ctx context.Context, args ...string) testapp.Result {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return testapp.Run(ctx, args, w.stack.Setting)
}

func (w *world) succeed(args ...string) {
	w.t.Helper()
	w.note("linkdesk %s", strings.Join(args, " "))
	result := w.cli(w.t.Context(), args...)
	require.Zero(w.t, result.Code, "linkdesk %v: %s%s", args, result.Out, result.Err)
}
