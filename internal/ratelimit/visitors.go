package ratelimit

import (
	"net/netip"
	"time"

	"linkdesk/domain"
)

// Table sizes, in sets of 120 bytes.
const (
	visitorSets = 1 << 14 // 114,688 addresses
	callerSets  = 1 << 11 // 14,336 callers with a token, or their addresses
)

// Visitors holds this process's budgets for the redirect routes. Its methods do not allocate.
type Visitors struct {
	addresses, subjects, misses *buckets
}

// NewVisitors takes positive rates per second: of all requests, and of those answered 404.
func NewVisitors(resolveRate, missRate float64) *Visitors {
	return &Visitors{
		addresses: newBuckets(resolveRate, visitorSets),
		subjects:  newBuckets(resolveRate, callerSets),
		misses:    newBuckets(missRate, visitorSets),
	}
}

// Allow charges a request to the address's general budget, and reports whether there was room.
func (v *Visitors) Allow(addr netip.Addr, now time.Time) bool {
	return v.addresses.take(v.addresses.addressKey(addr), now) == 0
}

// AllowSubject is Allow for the subject of a verified token.
func (v *Visitors) AllowSubject(subject domain.Subject, now time.Time) bool {
	return v.subjects.take(v.subjects.subjectKey(subject), now) == 0
}

// MissBudgetSpent reports whether the address has no 404 left. It charges nothing.
func (v *Visitors) MissBudgetSpent(addr netip.Addr, now time.Time) bool {
	return v.misses.empty(v.misses.addressKey(addr), now)
}

// ChargeMiss charges a 404 to the address. A spent budget runs up no debt.
func (v *Visitors) ChargeMiss(addr netip.Addr, now time.Time) {
	v.misses.take(v.misses.addressKey(addr), now)
}
