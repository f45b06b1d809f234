package modeltest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/testapp"
	"linkdesk/internal/wire"
)

// command sends one random request, checks the reply against the model, and updates the model.
type command struct {
	weight int
	run    func(*world)
}

func commands() []command {
	return []command{
		{3, func(w *world) { w.create(w.someHost(), nil) }},
		{3, func(w *world) { w.create(w.someHost(), w.someAlias()) }},
		{2, func(w *world) { w.repeatCreate(w.someLink()) }},
		{3, func(w *world) { w.disable(w.someLink()) }},
		{2, func(w *world) { w.approve(pick(w, otherHosts())) }},
		{1, func(w *world) { w.revoke(pick(w, otherHosts())) }},
	}
}

// work runs n random commands, each followed by visits.
func (w *world) work(n int) {
	var deck []command
	for _, c := range commands() {
		for range c.weight {
			deck = append(deck, c)
		}
	}
	for range n {
		pick(w, deck).run(w)
		w.visitEverywhere(w.someLink())
	}
}

func (w *world) someHost() domain.Host { return pick(w, append(otherHosts(), testapp.Host)) }

// someLink favours new links, which caches and snapshots are the most likely to have wrong.
func (w *world) someLink() *link { return pick(w, w.newest(pick(w, []int{3, 10, len(w.links)}))) }

// someAlias often repeats a recent one, in either letter case.
func (w *world) someAlias() *string {
	alias := fmt.Sprint("offer-", w.serial/8, "-", w.random.IntN(3))
	return new(pick(w, []string{alias, strings.ToUpper(alias)}))
}

func (w *world) newLink() *link { return w.create(testapp.Host, nil) }

// create returns nil if the model, and so the product, refuses.
func (w *world) create(host domain.Host, alias *string) *link {
	w.serial++
	l := &link{key: fmt.Sprint("key-", w.serial), host: host}
	l.request = wire.CreateLink{Destination: new(fmt.Sprintf("https://%s/%d", host, w.serial)), Alias: alias, Title: l.key}
	w.note("create %s on %s", l.key, host)
	reply, ack := w.sendCreate(l)
	if status, reason := w.refusal(l); status != 0 {
		reply.Refused(status, reason)
		return nil
	}
	// 200 settles an attempt that committed without its answer.
	require.Contains(w.t, []int{http.StatusCreated, http.StatusOK}, reply.Status, reply.Body)
	l.first = testapp.Decode[wire.Link](reply)
	if alias != nil {
		require.EqualValues(w.t, *alias, l.first.Code)
	}
	w.add(l, ack)
	w.visitEverywhere(l)
	return l
}

func (w *world) sendCreate(l *link) (testapp.Reply, acknowledgement) {
	return w.send(w.stack.Mia.Token, func(c *testapp.Client) testapp.Reply {
		return c.Create(l.request, testapp.With("Idempotency-Key", l.key))
	})
}

func (w *world) repeatCreate(l *link) {
	w.note("repeat %s", l.key)
	reply, _ := w.sendCreate(l)
	require.Equal(w.t, l.first, testapp.Decode[wire.Link](reply.Expect(http.StatusOK)), "one link an idempotency key")
}

func (w *world) disable(l *link) {
	w.note("disable %s", l.key)
	reply, ack := w.send(w.stack.Mia.Token, func(c *testapp.Client) testapp.Reply { return c.Disable(l.first.Code) })
	reply.Expect(http.StatusNoContent)
	l.change(ack, func(s *state) { s.disabled = true })
	w.visitEverywhere(l)
}

func (w *world) approve(host domain.Host) {
	w.note("approve %s", host)
	reply, _ := w.send(w.stack.Admin.Token, func(c *testapp.Client) testapp.Reply { return c.Approve(string(host)) })
	reply.Expect(http.StatusOK)
	w.approved[host] = true
}

func (w *world) revoke(host domain.Host) {
	w.note("revoke %s", host)
	reply, _ := w.send(w.stack.Admin.Token, func(c *testapp.Client) testapp.Reply {
		return c.Do(http.MethodDelete, "/v1/allowlist/"+string(host), "")
	})
	reply.Expect(http.StatusNoContent)
	w.approved[host] = false
}
