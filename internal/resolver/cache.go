package resolver

import (
	"hash/maphash"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"linkdesk/domain"
)

const (
	foundBytes  = 48 << 20
	absentBytes = 8 << 20
	// The bytes that an entry and a route cost, apart from their text. An entry has room for one route, used or not.
	entryOverhead = 216
	routeOverhead = 96

	stripeCount = 1 << 16
	// lately is how long a link stays open to an address that has spent its 404 budget.
	lately = 15 * time.Minute
)

// cache holds families by fold. Unknown codes have a cache of their own, so a scanner cannot evict links.
//
// No entry is removed on a change. The family's stripe takes a new generation, and an entry counts only under the
// generation that was current before its read began. That one rule also discards a fill that raced the change.
type cache struct {
	found, absent *otter.Cache[familyKey, *entry]
	seed          maphash.Seed
	stripes       [stripeCount]stripe
}

// familyKey is a fold, with its domain kept apart.
type familyKey struct {
	on   domain.ShortDomain
	bare domain.Fold
}

func keyOf(fold domain.Fold) familyKey {
	code := domain.Code(fold)
	return familyKey{code.Domain(), domain.Fold(code.Bare())}
}

type stripe struct {
	generation atomic.Uint64
	// minPosition is that of the stripe's last change. A store that is behind it may hold the old state.
	minPosition atomic.Int64
}

type entry struct {
	routes     domain.Routes
	generation uint64
	until      time.Time
	// only is where routes points if the family has one link, which saves an object and a cache miss.
	only [1]domain.Route
}

func newEntry(routes domain.Routes, generation uint64, until time.Time) *entry {
	e := &entry{routes: routes, generation: generation, until: until}
	if len(routes) == 1 {
		e.only[0], e.routes = routes[0], e.only[:]
	}
	return e
}

func newCache() *cache {
	bounded := func(bytes uint64) *otter.Cache[familyKey, *entry] {
		return otter.Must(&otter.Options[familyKey, *entry]{MaximumWeight: bytes, Weigher: weigh})
	}
	return &cache{found: bounded(foundBytes), absent: bounded(absentBytes), seed: maphash.MakeSeed()}
}

func weigh(family familyKey, e *entry) uint32 {
	bytes := entryOverhead + len(family.on) + len(family.bare)
	if len(e.routes) != 1 {
		bytes += routeOverhead
	}
	for _, route := range e.routes {
		bytes += routeOverhead + len(route.Code) + len(route.Destination)
	}
	return uint32(bytes)
}

// stripe is the same for a code on every domain.
func (c *cache) stripe(family familyKey) *stripe {
	return &c.stripes[maphash.String(c.seed, string(family.bare))%stripeCount]
}

func (c *cache) generation(family familyKey) uint64 { return c.stripe(family).generation.Load() }

func (c *cache) minPosition(fold domain.Fold) int64 { return c.stripe(keyOf(fold)).minPosition.Load() }

func (e *entry) countsAt(generation uint64, now time.Time) bool {
	return e.generation == generation && now.Before(e.until)
}

func (e *entry) route(code domain.Code) *domain.Route {
	if i := e.routes.Match(code); i >= 0 {
		return &e.routes[i]
	}
	return nil
}

func (c *cache) route(code domain.Code, family familyKey, generation uint64, now time.Time) *domain.Route {
	if e, ok := c.found.GetIfPresent(family); ok && e.countsAt(generation, now) {
		return e.route(code)
	}
	return nil
}

func (c *cache) knownAbsent(code domain.Code, generation uint64) bool {
	e, ok := c.absent.GetIfPresent(keyOf(code.Fold()))
	return ok && e.countsAt(generation, time.Now()) && e.route(code) == nil
}

// servedLately also looks at entries that no longer count: they are evidence enough that the code exists.
func (c *cache) servedLately(code domain.Code, now time.Time) bool {
	e, ok := c.found.GetIfPresent(keyOf(code.Fold()))
	return ok && e.route(code) != nil && now.Before(e.until.Add(lately))
}

// keep remembers a family that was read for code, and returns the code's route or nil.
func (c *cache) keep(code domain.Code, generation uint64, routes domain.Routes, until time.Time) *domain.Route {
	// The copy keeps the cache from holding on to the request that the code is a slice of.
	family := keyOf(domain.Fold(strings.Clone(string(code.Fold()))))
	e, now := newEntry(routes, generation, until), time.Now()
	route := e.route(code)
	if route == nil {
		e.until = earliest(until, now.Add(absenceLifetime))
		c.absent.Set(family, e)
		return nil
	}
	// Entries read under one stamp would otherwise all expire at once.
	e.until = until.Add(-rand.N(max(until.Sub(now)/5, 1)))
	c.found.Set(family, e)
	return route
}

// invalidate ends a family's entries, and makes reads skip Redis and the replica while they are before a position.
func (c *cache) invalidate(fold domain.Fold, position int64) {
	family := keyOf(fold)
	s := c.stripe(family)
	for old := s.minPosition.Load(); old < position && !s.minPosition.CompareAndSwap(old, position); {
		old = s.minPosition.Load()
	}
	s.generation.Add(1)
	c.found.ComputeIfPresent(family, func(e *entry) (*entry, otter.ComputeOp) { return e.emptied(), otter.WriteOp })
}

// emptied is what servedLately needs of an entry, under a generation that is never current. It has no destination,
// since an entry can stay for good and the change may be a redaction.
func (e *entry) emptied() *entry {
	routes := make(domain.Routes, len(e.routes))
	for i, route := range e.routes {
		// The copy lets go of the stored text that the code and the destination may both be slices of.
		routes[i] = domain.Route{Code: domain.Code(strings.Clone(string(route.Code))), AnyCase: route.AnyCase}
	}
	return newEntry(routes, math.MaxUint64, e.until)
}

// reset ends every entry and sets every stripe's minPosition, lowering it if need be.
func (c *cache) reset(position int64) {
	for i := range c.stripes {
		c.stripes[i].minPosition.Store(position)
		c.stripes[i].generation.Add(1)
	}
}
