package domain

import "time"

// Event is a fact that a command decided. Its JSON form is stored for good: a released event's fields never change,
// and a new shape takes a new schema version.
type Event interface {
	// Stream names the aggregate that the event belongs to.
	Stream() Stream
}

// Stream names one aggregate's events, such as "link/spring" or "host/partner.example".
type Stream string

// Fact is an event with what the log recorded about it.
type Fact struct {
	Event    Event
	Position int64
	Actor    Subject
	At       time.Time
}
