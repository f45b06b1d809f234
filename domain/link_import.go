package domain

import "time"

// Past is what a file says of a link's earlier life that only MoveIn may bring along.
type Past struct {
	Owner     Subject // empty for whoever imports it
	CreatedAt *time.Time
	Clicks    *int64
	Takedown  bool
}

// Arrival is a link that a file brings.
type Arrival struct {
	Draft
	Past
	Disabled bool
}

// ParseImportedCode checks a code that a file brings. wasAlias says that it matched in any letter case.
func ParseImportedCode(by Actor, text string, wasAlias bool) (Code, CodeKind, error) {
	if wasAlias || !by.May(MoveIn()) {
		code, err := ParseAlias(text)
		return code, Alias, err
	}
	code, ok := ParseCode(text)
	if !ok {
		return "", "", Refuse(Rejected, "alias", `An imported code is 1 to %d letters (A to Z), digits, "_", "." `+
			`and "-". It cannot end in a dot or be reserved.`, maxCodeLength)
	}
	return code, Imported, nil
}

// Import decides on an arrival as Create does, except that it may have expired or been disabled. A link that is
// already here decides nothing. To an actor who may not read that link its code is simply taken, so that no
// destination can be confirmed by guessing.
func (f Family) Import(by Actor, arrival Arrival, host Approval, policy Policy, now time.Time) ([]Event, error) {
	if err := by.Require(CreateLinks()); err != nil {
		return nil, err
	}
	if arrival.Past != (Past{}) {
		if err := by.Require(MoveIn()); err != nil {
			return nil, err
		}
	}
	if link := f.Find(arrival.Code); link.Destination == arrival.Destination && link.RequireReader(by) == nil &&
		f.Takes(arrival.Code, arrival.CodeKind) {
		return nil, nil
	}
	timeless := arrival.Draft
	timeless.ExpiresAt = nil
	if _, err := f.Create(by, timeless, host, policy, now); err != nil {
		return nil, err
	}
	if err := arrival.checkTimes(time.Time{}); err != nil {
		return nil, err
	}
	return arrival.events(by), nil
}

func (a Arrival) events(by Actor) []Event {
	if a.Owner == "" {
		a.Owner = by.Subject
	}
	events := []Event{LinkCreated{
		Code: a.Code, CodeKind: a.CodeKind, Owner: a.Owner, Terms: a.Terms, RedirectType: a.RedirectType,
		ImportedCreatedAt: a.CreatedAt, ImportedClicks: a.Clicks,
	}}
	if a.Disabled || a.Takedown {
		events = append(events, LinkDisabled{Code: a.Code, Reason: "Imported as disabled.", Takedown: a.Takedown})
	}
	return events
}

// Outlives reports whether a link that an import leaves alone keeps working when the file says that it should not.
func (l Link) Outlives(a Arrival) bool {
	endsSooner := a.ExpiresAt != nil && (l.ExpiresAt == nil || a.ExpiresAt.Before(*l.ExpiresAt))
	return l.DisabledAt == nil && (a.Disabled || a.Takedown || endsSooner)
}
