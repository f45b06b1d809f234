package projections

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

func (r rig) inBackground(work func(context.Context)) {
	var group sync.WaitGroup
	group.Go(func() { work(r.t.Context()) })
	r.t.Cleanup(group.Wait)
}

func (r rig) run() { r.inBackground(func(ctx context.Context) { assert.NoError(r.t, r.Run(ctx)) }) }

func TestTheRunnerProjectsNewEventsAndAnnouncesEveryChangedFamily(t *testing.T) {
	r := newRig(t)
	r.catchUp()
	connected, changes := make(chan struct{}, 8), make(chan Change, 64)
	r.inBackground(func(ctx context.Context) {
		WatchChanges(ctx, r.pool.Config().ConnConfig,
			func(context.Context) error { connected <- struct{}{}; return nil }, func(c Change) { changes <- c })
	})
	<-connected
	r.run()

	const links = 130 // more long codes than one notice can hold
	var events []domain.Event
	for i := range links {
		events = append(events, created(domain.Code(fmt.Sprintf("%064d", i))))
	}
	r.append(events...)

	heard := map[Name]map[domain.Fold]bool{ResolveName: {}, LinksName: {}}
	for len(heard[ResolveName]) < links || len(heard[LinksName]) < links {
		select {
		case change := <-changes:
			require.EqualValues(t, links, change.Position)
			for _, fold := range change.Folds {
				heard[change.Projection][fold] = true
			}
		case <-time.After(patience):
			require.FailNow(t, "not every family was announced")
		}
	}
	for fold := range heard[ResolveName] {
		require.Len(t, r.inBoth(fold, links), 1)
	}
}

func TestTheOutboxAloneKeepsAProjectionCurrent(t *testing.T) {
	r := newRig(t)
	r.catchUp()
	r.append(created("sale"))
	for _, p := range r.projectors() {
		feed, err := r.log.NewFeed(nil)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, feed.Close()) })
		feed.SkipTo(0)
		messages, err := feed.Subscribe(t.Context(), eventstore.Topic)
		require.NoError(t, err)
		feed.Wake()
		select {
		case msg := <-messages:
			applied, err := eventConsumer{r.log, p}.consume(t.Context(), msg)
			require.NoError(t, err)
			assert.True(t, applied)
			msg.Ack()
		case <-time.After(patience):
			require.FailNow(t, "the outbox delivered nothing")
		}
	}
	assert.Len(t, r.inBoth("sale", 1), 1)
}

func TestTheRunnerReportsAHaltAndResumesOnceTheEventCanBeRead(t *testing.T) {
	r := newRig(t)
	r.append(created("sale"), disabled("sale"))
	r.tamper(`UPDATE events SET schema_version = schema_version + 50 WHERE position = 2`)
	r.run()
	await := func(want float64) {
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			for _, p := range r.projectors() {
				assert.Equal(c, want, testutil.ToFloat64(r.metrics.halted.WithLabelValues(string(p.name()))))
				assert.Equal(c, want, testutil.ToFloat64(r.metrics.lag.WithLabelValues(string(p.name()))))
			}
		}, patience, 10*time.Millisecond)
	}
	await(1)
	r.tamper(`UPDATE events SET schema_version = schema_version - 50 WHERE position = 2`)
	await(0)
	assert.True(t, r.inBoth("sale", 2)[0].Disabled)
}
