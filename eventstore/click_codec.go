package eventstore

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"

	"linkdesk/domain"
)

// clickSchemaVersion names the shape of storedClicks. A released shape stays readable.
const clickSchemaVersion = 1

// ClickRecord is a batch as it is stored.
type ClickRecord struct {
	Position      int64     `json:"position"`
	ID            uuid.UUID `json:"id"`
	LoggedAt      time.Time `json:"loggedAt"`
	SchemaVersion int       `json:"schemaVersion"`
	Visits        int64     `json:"visits"`
	Payload       []byte    `json:"payload"`
}

// storedClicks is a batch's payload. Codes are grouped by kind, since many share each.
type storedClicks struct {
	Region  string        `json:"region"`
	Groups  []storedGroup `json:"groups,omitempty"`
	Dropped []storedLoss  `json:"dropped,omitempty"`
}

type storedGroup struct {
	storedKind
	Codes  []domain.Code `json:"codes"`
	Clicks []int64       `json:"clicks"` // one for each code
}

type storedKind struct {
	Quarter  domain.Quarter `json:"quarter"`
	Referrer string         `json:"referrer,omitempty"`
	Device   domain.Device  `json:"device,omitempty"`
	Browser  string         `json:"browser,omitempty"`
	Country  string         `json:"country,omitempty"`
	Bot      bool           `json:"bot,omitempty"`
}

type storedLoss struct {
	Quarter domain.Quarter `json:"quarter"`
	Clicks  int64          `json:"clicks"`
}

func encodeClicks(batch domain.ClickBatch) ([]byte, error) {
	stored := storedClicks{Region: batch.Region}
	places := map[domain.ClickKind]int{}
	for _, count := range batch.Counts {
		place, seen := places[count.ClickKind]
		if !seen {
			place = len(stored.Groups)
			places[count.ClickKind] = place
			stored.Groups = append(stored.Groups, storedGroup{storedKind: storedKind(count.ClickKind)})
		}
		group := &stored.Groups[place]
		group.Codes, group.Clicks = append(group.Codes, count.Code), append(group.Clicks, count.Clicks)
	}
	for _, loss := range batch.Dropped {
		stored.Dropped = append(stored.Dropped, storedLoss(loss))
	}
	return marshal(stored)
}

// Batch decodes and checks the record. An error is permanent for this release.
func (r ClickRecord) Batch() (domain.ClickBatch, error) {
	if r.SchemaVersion != clickSchemaVersion {
		return domain.ClickBatch{}, fmt.Errorf("schema version %d is unknown", r.SchemaVersion)
	}
	var stored storedClicks
	if err := json.Unmarshal(r.Payload, &stored); err != nil {
		return domain.ClickBatch{}, fmt.Errorf("the payload cannot be decoded: %w", err)
	}
	batch := domain.ClickBatch{ID: domain.ClickBatchID(r.ID), Region: stored.Region}
	for _, group := range stored.Groups {
		if len(group.Codes) != len(group.Clicks) {
			return domain.ClickBatch{}, fmt.Errorf("%d codes have %d counts", len(group.Codes), len(group.Clicks))
		}
		for i, code := range group.Codes {
			key := domain.ClickKey{Code: code, ClickKind: domain.ClickKind(group.storedKind)}
			batch.Counts = append(batch.Counts, domain.ClickCount{ClickKey: key, Clicks: group.Clicks[i]})
		}
	}
	for _, loss := range stored.Dropped {
		batch.Dropped = append(batch.Dropped, domain.ClickLoss(loss))
	}
	if visits := batch.Visits(); visits != r.Visits {
		return domain.ClickBatch{}, fmt.Errorf("the payload holds %d visits, not %d", visits, r.Visits)
	}
	return batch, batch.Check()
}
