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
	// maxLinkReferrers is how many referrers one link can have in a quarter of an hour, in one process.
	maxLinkReferrers = 100
	// maxReferrers is the same for all links together.
	maxReferrers = 1 << 19
)

// tally counts clicks by key. It is for one goroutine at a time.
type tally struct {
	counts    []domain.ClickCount
	places    map[domain.ClickKey]int // in counts
	losses    map[domain.Quarter]int64
	referrers referrerCap
	dropped   prometheus.Counter
}

func newTally(dropped prometheus.Counter) *tally {
	return &tally{
		places: map[domain.ClickKey]int{}, losses: map[domain.Quarter]int64{}, dropped: dropped,
		referrers: referrerCap{seed: maphash.MakeSeed()},
	}
}

func (t *tally) add(key domain.ClickKey) {
	place, seen := t.places[key]
	if !seen && !t.referrers.admit(key) {
		key.Referrer = domain.OtherReferrer
		place, seen = t.places[key]
	}
	switch {
	case seen:
		t.counts[place].Clicks++
	case len(t.counts) == maxKeys:
		t.drop(domain.ClickLoss{Quarter: key.Quarter, Clicks: 1})
	default:
		key.Code = domain.Code(strings.Clone(string(key.Code)))
		t.places[key] = len(t.counts)
		t.counts = append(t.counts, domain.ClickCount{ClickKey: key, Clicks: 1})
	}
}

func (t *tally) drop(loss domain.ClickLoss) {
	t.losses[loss.Quarter] += loss.Clicks
	t.dropped.Add(float64(loss.Clicks))
}

// take empties the tally. The next one is sized like this one, so memory follows the traffic down as well as up.
func (t *tally) take() (counts []domain.ClickCount, losses []domain.ClickLoss) {
	for quarter, clicks := range t.losses {
		losses = append(losses, domain.ClickLoss{Quarter: quarter, Clicks: clicks})
	}
	clear(t.losses)
	counts = t.counts
	t.counts, t.places = make([]domain.ClickCount, 0, len(counts)), make(map[domain.ClickKey]int, len(counts))
	return counts, losses
}

// referrerCap outlives each batch, so that invented referrers cannot grow the aggregates either. It keeps hashes:
// a collision can do no more than admit or fold one referrer too many.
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
