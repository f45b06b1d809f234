package domain

import (
	"crypto/sha256"
	"encoding/json"
	"time"
)

// ImportRow is one link of a file, as it was written.
type ImportRow struct {
	// Line counts physical lines from the top. In a workbook it is the row of the sheet.
	Line                           int
	Code                           string // empty if one is to be generated
	IsAlias                        bool   // our own export says that the code was chosen by hand
	Destination, Title, Owner      string
	Tags                           []string
	CreatedAt, StartsAt, ExpiresAt *time.Time
	RedirectType                   int // 0 for the default
	Clicks                         *int64
	Disabled, Takedown             bool
	// Fault is why the row could not be read.
	Fault *Refusal
	// Occurrence tells apart rows with no code: it counts the earlier ones in the file with the same Fingerprint.
	Occurrence int
}

// Fingerprint identifies a row that has no code. It is stored for good, so what it covers must not change. It leaves
// out the status and the past, which a later export of the same link may give differently.
func (r ImportRow) Fingerprint() [sha256.Size]byte {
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
