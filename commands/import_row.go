package commands

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// ImportRow is one link of a file, as it was written.
type ImportRow struct {
	Line                           int
	Code                           string // empty if one is to be generated
	IsAlias                        bool
	Destination, Title, Owner      string
	Tags                           []string
	CreatedAt, StartsAt, ExpiresAt *time.Time
	RedirectType                   int // 0 for the default
	Clicks                         *int64
	Disabled, Takedown             bool
	// Fault is why the row could not be read.
	Fault *domain.Refusal
	// Occurrence tells apart rows with no code: it counts the earlier ones in the file with the same Fingerprint.
	Occurrence int
}

// Fingerprint identifies a row that has no code. It is stored for good, so what it covers must not change. It leaves
// out the status and the past, which a later export of the same link may give differently.
func (r ImportRow) Fingerprint() eventstore.Hash {
	moment := func(t *time.Time) string {
		if t == nil {
			return ""
		}
		return t.UTC().Format(time.RFC3339Nano)
	}
	texts := []string{r.Destination, r.Title, r.Owner, moment(r.StartsAt), moment(r.ExpiresAt)}
	canonical, _ := json.Marshal(append(texts, r.Tags...)) // strings always encode
	return sha256.Sum256(canonical)
}

// idempotency is zero for a row that its code identifies. The key is not ASCII, so no Idempotency-Key can equal it.
func (r ImportRow) idempotency() eventstore.Idempotency {
	if r.Code != "" {
		return eventstore.Idempotency{}
	}
	fingerprint := r.Fingerprint()
	key := fmt.Sprintf("import·%x·%d", fingerprint[:16], r.Occurrence)
	return eventstore.Idempotency{Key: key, Fingerprint: fingerprint}
}

// losesPast reports whether the row says something that the actor may not bring along.
func (r ImportRow) losesPast(by domain.Actor) bool {
	return !by.May(domain.MoveIn()) &&
		(r.CreatedAt != nil || r.Clicks != nil || r.Takedown || r.Owner != "" && r.Owner != string(by.Subject))
}

func (s *Service) arrival(by domain.Actor, row ImportRow) (arrival domain.Arrival, err error) {
	if row.Fault != nil {
		return arrival, row.Fault
	}
	request := NewLink{
		Destination: row.Destination, Title: row.Title, Tags: row.Tags,
		RedirectType: cmp.Or(domain.RedirectType(row.RedirectType), domain.Temporary),
	}
	if request.StartsAt, err = storableTime("startsAt", row.StartsAt); err != nil {
		return arrival, err
	}
	if request.ExpiresAt, err = storableTime("expiresAt", row.ExpiresAt); err != nil {
		return arrival, err
	}
	if arrival.Draft, err = s.draft(request); err != nil {
		return arrival, err
	}
	if row.Code != "" {
		if arrival.Code, arrival.CodeKind, err = domain.ParseImportedCode(by, row.Code, row.IsAlias); err != nil {
			return arrival, err
		}
	}
	arrival.Disabled = row.Disabled || row.Takedown
	if by.May(domain.MoveIn()) {
		arrival.Past, err = row.past()
	}
	return arrival, err
}

func (r ImportRow) past() (past domain.Past, err error) {
	past.Clicks, past.Takedown = r.Clicks, r.Takedown
	if r.Clicks != nil && *r.Clicks < 0 {
		return past, domain.Refuse(domain.Malformed, "clicks", "A click total cannot be negative.")
	}
	if past.CreatedAt, err = storableTime("createdAt", r.CreatedAt); err != nil || r.Owner == "" {
		return past, err
	}
	past.Owner, err = domain.ParseSubject(r.Owner)
	return past, err
}

func storableTime(field string, given *time.Time) (*time.Time, error) {
	if given == nil {
		return nil, nil
	}
	t, err := domain.ParseTime(field, given.UTC().Format(time.RFC3339Nano))
	return &t, err
}
