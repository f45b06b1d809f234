package domain

import "time"

// Policy is what the operator allows.
type Policy struct {
	Allow301 bool
	// FixedDestinations makes a destination immutable once its link exists.
	FixedDestinations bool
}

// Draft is a link that someone asks for.
type Draft struct {
	Code     Code
	CodeKind CodeKind
	Terms
	RedirectType RedirectType
}

// Create decides on a new link in the family. host is the approval of the destination's host.
func (f Family) Create(by Actor, draft Draft, host Approval, policy Policy, now time.Time) ([]Event, error) {
	if err := by.Require(CreateLinks()); err != nil {
		return nil, err
	}
	if err := host.admit(draft.Destination, now); err != nil {
		return nil, err
	}
	if err := draft.checkTimes(now); err != nil {
		return nil, err
	}
	if err := policy.checkRedirectType(draft.RedirectType); err != nil {
		return nil, err
	}
	if f.Takes(draft.Code, draft.CodeKind) {
		return nil, Refuse(Conflict, "alias-taken", "The code %q is taken, and codes are never reused. Choose another.",
			draft.Code)
	}
	return []Event{LinkCreated{
		Code: draft.Code, CodeKind: draft.CodeKind, Owner: by.Subject, Terms: draft.Terms,
		RedirectType: draft.RedirectType,
	}}, nil
}

func (t Terms) checkTimes(now time.Time) error {
	switch {
	case t.ExpiresAt == nil:
		return nil
	case !t.ExpiresAt.After(now):
		return Refuse(Rejected, "expires-at", "expiresAt is in the past. Give a later time, or none.")
	case t.StartsAt != nil && !t.ExpiresAt.After(*t.StartsAt):
		return Refuse(Rejected, "expires-at", "expiresAt must be after startsAt, or the link would never work.")
	}
	return nil
}

func (p Policy) checkRedirectType(asked RedirectType) error {
	switch {
	case asked == Temporary, asked == Permanent && p.Allow301:
		return nil
	case asked == Permanent:
		return Refuse(Rejected, "redirect-type", "The operator does not allow 301 redirects. Use redirectType 302.")
	}
	return Refuse(Rejected, "redirect-type", "redirectType is 302, or 301 where the operator allows it.")
}
