package clicks

import (
	"hash/maphash"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"linkdesk/domain"
)

const (
	// maxKeys is how many different keys can wait to be cut into batches.
	maxKeys = 1 << 18
	// maxGoneKeys is the same for visits to ended links, by link and quarter.
	maxGoneKeys = 1 << 17
	// maxLinkReferrers is how many referrers one link can have in a quarter of an hour, in one process.
	maxLinkReferrers = 100
	// maxReferrers is the same for all links together.
	maxReferrers = 1 << 19
)

// counts holds the clicks that wait for the next batch, by key. It is for one goroutine at a time.
type counts struct {
	byKey     []domain.ClickCount
	index     map[domain.ClickKey]int // into byKey
	indexRoom int                     // the most keys that this index has held
	sightings sightings
	gone      map[goneKey]int64
	losses    map[domain.Quarter]int64
	referrers referrerCap
	dropped   prometheus.Counter
}

type goneKey struct {
	code    domain.Code
	quarter domain.Quarter
}

// taken is all that was counted between two flushes.
type taken struct {
	counts    []domain.ClickCount
	sightings []sighting
	gone      []domain.GoneCount
	losses    []domain.ClickLoss
}

func newCounts(dropped prometheus.Counter) *counts {
	return &counts{
		index: map[domain.ClickKey]int{}, gone: map[goneKey]int64{}, losses: map[domain.Quarter]int64{},
		dropped: dropped, referrers: referrerCap{seed: maphash.MakeSeed()},
	}
}

// add counts a click. If there is no room to note who made it, it is counted as unmeasured.
func (c *counts) add(key domain.ClickKey, who fingerprint) {
	if key.Source != domain.Unmeasured && !c.sightings.makeRoom() {
		key.Source = domain.Unmeasured
	}
	i, seen := c.index[key]
	if !seen && !c.referrers.admit(key) {
		key.Referrer = domain.OtherReferrer
		i, seen = c.index[key]
	}
	switch {
	case seen:
		c.byKey[i].Clicks++
	case len(c.byKey) == maxKeys:
		c.drop(domain.ClickLoss{Quarter: key.Quarter, Clicks: 1})
		return
	default:
		key.Code = domain.Code(strings.Clone(string(key.Code)))
		i, c.index[key] = len(c.byKey), len(c.byKey)
		c.byKey = append(c.byKey, domain.ClickCount{ClickKey: key, Clicks: 1})
	}
	if key.Source != domain.Unmeasured {
		c.sightings.seen = append(c.sightings.seen, sighting{i, who})
	}
}

func (c *counts) addGone(key goneKey) {
	if c.gone[key] == 0 && len(c.gone) == maxGoneKeys {
		c.drop(domain.ClickLoss{Quarter: key.quarter, Clicks: 1})
		return
	}
	key.code = domain.Code(strings.Clone(string(key.code))) // a map takes the key anew with each assignment
	c.gone[key]++
}

func (c *counts) drop(loss domain.ClickLoss) {
	c.losses[loss.Quarter] += loss.Clicks
	c.dropped.Add(float64(loss.Clicks))
}

// take removes and returns all. It leaves room for a few more, so memory follows the traffic down as well as up.
func (c *counts) take() taken {
	all := taken{counts: c.byKey, sightings: c.sightings.seen}
	for key, visits := range c.gone {
		all.gone = append(all.gone, domain.GoneCount{Code: key.code, Quarter: key.quarter, Visits: visits})
	}
	for quarter, clicks := range c.losses {
		all.losses = append(all.losses, domain.ClickLoss{Quarter: quarter, Clicks: clicks})
	}
	clear(c.losses)
	room := min(len(c.byKey)*5/4, maxKeys)
	if c.indexRoom = max(c.indexRoom, len(c.byKey)); room < c.indexRoom/4 {
		c.index, c.indexRoom = make(map[domain.ClickKey]int, room), room
	}
	clear(c.index)
	c.byKey, c.gone = make([]domain.ClickCount, 0, room), map[goneKey]int64{}
	c.sightings = sightings{seen: make([]sighting, 0, min(len(all.sightings)*5/4, maxSightings))}
	return all
}

// referrerCap outlives each batch, so that invented referrers cannot grow the aggregates either. It keeps hashes:
// a collision can do no more than admit or merge one referrer too many.
type referrerCap struct {
	seed     maphash.Seed
	quarter  domain.Quarter
	admitted map[uint64]struct{} // by code and referrer
	perLink  map[uint64]int      // by code
}

// admit reports whether the key may keep its referrer.
func (c *referrerCap) admit(key domain.ClickKey) bool {
	if key.Bot || key.Referrer == domain.DirectReferrer {
		return true
	}
	// Visits arrive slightly out of order, so a step back of one quarter starts nothing anew.
	if c.admitted == nil || key.Quarter > c.quarter || key.Quarter < c.quarter-1 {
		c.quarter, c.admitted, c.perLink = key.Quarter, map[uint64]struct{}{}, map[uint64]int{}
	}
	pair := maphash.Comparable(c.seed, [2]string{string(key.Code), key.Referrer})
	if _, admitted := c.admitted[pair]; admitted {
		return true
	}
	link := maphash.String(c.seed, string(key.Code))
	if c.perLink[link] == maxLinkReferrers || len(c.admitted) == maxReferrers {
		return false
	}
	c.admitted[pair] = struct{}{}
	c.perLink[link]++
	return true
}
