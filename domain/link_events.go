package domain

import "time"

// Terms are the parts of a link that can be edited.
type Terms struct {
	Destination Destination `json:"destination"`
	Title       string      `json:"title"`
	Tags        []string    `json:"tags"`
	StartsAt    *time.Time  `json:"startsAt"`
	ExpiresAt   *time.Time  `json:"expiresAt"`
}

// LinkCreated records a new link.
type LinkCreated struct {
	Code     Code     `json:"code"`
	CodeKind CodeKind `json:"codeKind"`
	Owner    Subject  `json:"owner"`
	Terms
	RedirectType RedirectType `json:"redirectType"`
}

// LinkDisabled records that a link stopped redirecting. A takedown is a disable that the owner cannot undo.
type LinkDisabled struct {
	Code     Code   `json:"code"`
	Reason   string `json:"reason"`
	Takedown bool   `json:"takedown"`
}

// Stream implements Event.
func (e LinkCreated) Stream() Stream { return e.Code.Stream() }

// Stream implements Event.
func (e LinkDisabled) Stream() Stream { return e.Code.Stream() }
