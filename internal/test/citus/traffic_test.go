//go:build citus

package citus

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/wire"
)

// link is what the test knows of one.
type link struct {
	code    domain.Code
	created time.Time // when that was acknowledged
	// disabling is set before the command is sent, and disabled once it is acknowledged.
	disabling bool
	disabled  time.Time
	redirects int64
}

func (l *link) destination() string { return testapp.Destination + "/" + string(l.code) }

// allowed lists the answers that a visit may get if it is sent at a time. A 503 is never wrong.
func (l *link) allowed(sent time.Time) []int {
	statuses := []int{http.StatusServiceUnavailable}
	if sent.Sub(l.created) < window {
		statuses = append(statuses, http.StatusNotFound)
	}
	if l.disabling {
		statuses = append(statuses, http.StatusGone)
	}
	if l.disabled.IsZero() || sent.Sub(l.disabled) < window {
		statuses = append(statuses, http.StatusFound)
	}
	return statuses
}

// traffic creates, disables and visits links, and checks every answer.
type traffic struct {
	t     *testing.T
	api   *testapp.Client
	sites []*testapp.Server

	mu                  sync.Mutex
	links               []*link
	visits, unavailable int
	stops               []func()
}

func (f *traffic) start(round int) {
	random := rand.New(rand.NewPCG(1, uint64(round)))
	f.stops = []func(){testapp.Repeat(f.t, 600, func(n int) {
		if f.create(domain.Code(fmt.Sprint("later-", round, "-", n))); n%3 == 0 {
			if l := f.pick(random); strings.HasPrefix(string(l.code), "later-") {
				f.disable(l)
			}
		}
	})}
	for i, site := range f.sites {
		random := rand.New(rand.NewPCG(3, uint64(i)))
		f.stops = append(f.stops, testapp.Repeat(f.t, 100_000, func(int) { f.visit(site, f.pick(random)) }))
	}
}

func (f *traffic) stop() {
	for _, stop := range f.stops {
		stop()
	}
}

func (f *traffic) pick(random *rand.Rand) *link {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.links[random.IntN(len(f.links))]
}

func (f *traffic) create(code domain.Code) *link {
	l := &link{code: code}
	reply := testapp.Answered(f.t, func() testapp.Reply {
		return f.api.Create(wire.CreateLink{Alias: new(string(code)), Destination: new(l.destination())},
			testapp.With("Idempotency-Key", string(code)))
	})
	assert.Equal(f.t, 2, reply.Status/100, reply.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	l.created, f.links = time.Now(), append(f.links, l)
	return l
}

func (f *traffic) disable(l *link) {
	f.mu.Lock()
	already := l.disabling
	l.disabling = true
	f.mu.Unlock()
	if already {
		return
	}
	reply := testapp.Answered(f.t, func() testapp.Reply { return f.api.Disable(l.code) })
	assert.Equal(f.t, http.StatusNoContent, reply.Status, reply.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	l.disabled = time.Now()
}

func (f *traffic) visit(site *testapp.Server, l *link) int {
	sent := time.Now()
	reply := site.Visit(l.code)
	f.mu.Lock()
	defer f.mu.Unlock()
	assert.Contains(f.t, l.allowed(sent), reply.Status, l.code)
	switch f.visits++; reply.Status {
	case http.StatusFound:
		l.redirects++
		assert.Equal(f.t, l.destination(), reply.Header.Get("Location"))
	case http.StatusServiceUnavailable:
		f.unavailable++
	}
	return reply.Status
}

// goesOn waits for more of each kind of traffic.
func (f *traffic) goesOn() {
	counts := func() (visits, links int) {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.visits, len(f.links)
	}
	visitsBefore, linksBefore := counts()
	testapp.Eventually(f.t, "the traffic goes on", func() bool {
		visits, links := counts()
		return visits > visitsBefore+200 && links > linksBefore+3
	})
}

// requireEveryClickOnce compares the stats of each link, and of the whole service, with the redirects that were seen.
func (f *traffic) requireEveryClickOnce(admin *testapp.Client) {
	now := time.Now()
	var all wire.Stats
	testapp.Eventually(f.t, "the stats catch up", func() bool {
		all = read[wire.Stats](f.t, admin, "/v1/stats")
		return all.AsOf.After(now)
	})
	var want, byBrowser int64
	for _, l := range f.links {
		want += l.redirects
		require.Equal(f.t, l.redirects, read[wire.Stats](f.t, admin, "/v1/links/"+string(l.code)+"/stats").Clicks, l.code)
	}
	for _, share := range all.Browsers {
		byBrowser += share.Clicks
	}
	require.Equal(f.t, []int64{want, want}, []int64{all.Clicks, byBrowser})
	f.t.Logf("%d links, %d visits, %d clicks, %d answers of 503", len(f.links), f.visits, want, f.unavailable)
}

func read[T any](t *testing.T, by *testapp.Client, path string) T {
	t.Helper()
	return testapp.Decode[T](testapp.Answered(t, func() testapp.Reply { return by.Get(path) }).Expect(http.StatusOK))
}
