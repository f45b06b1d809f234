package resolver

import (
	"context"
	"runtime"
	"sync"

	"linkdesk/domain"
	"linkdesk/projections"
)

// maxGathered keeps one round trip short.
const maxGathered = 256

// gatherer lets lookups that are ready at the same moment share a round trip to Redis. None waits for a timer or for
// an earlier trip, so a lone lookup loses nothing, and the busier the process is, the more each trip carries.
type gatherer struct {
	table *projections.ResolveTable

	mu   sync.Mutex
	open *trip // nil if there is none to join
}

type trip struct {
	reads []*projections.ResolveRead
	done  chan struct{}
}

func (g *gatherer) lookUp(fold domain.Fold) (projections.Lookup, error) {
	read := &projections.ResolveRead{Fold: fold}
	g.mu.Lock()
	t := g.open
	leads := t == nil || len(t.reads) == maxGathered
	if leads {
		t = &trip{done: make(chan struct{})}
		g.open = t
	}
	t.reads = append(t.reads, read)
	g.mu.Unlock()

	if leads {
		g.lead(t)
	}
	<-t.done
	return read.Lookup, read.Err
}

func (g *gatherer) lead(t *trip) {
	defer close(t.done)
	runtime.Gosched() // the requests that can run now get their turn to join
	g.mu.Lock()
	if g.open == t {
		g.open = nil
	}
	g.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), redisTimeout)
	defer cancel()
	g.table.LookUp(ctx, t.reads...)
}
