package domain

import (
	"net/netip"
	"time"
)

// Visit is a GET that was redirected, as the request showed it. It is never stored: only what it is counted under.
type Visit struct {
	Code      Code // the link's own spelling
	At        time.Time
	Address   netip.Addr
	UserAgent string
	Referer   string
	Prefetch  bool // the request said that no person asked for it
}
