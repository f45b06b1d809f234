// Package domain holds Link Desk's rules: what a code, a destination, a link, a host and a key are, who may do what
// to them, and the events that record it.
//
// Nothing here does I/O or reads a clock. An aggregate's methods decide which events a command gives, and its Evolve
// folds an event into it. Commands and projections share those folds, so they cannot disagree about a state.
package domain
