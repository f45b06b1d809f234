package wire

import (
	"encoding/json"
	"time"

	"linkdesk/domain"
)

// Event is an entry of the log. Data is the stored payload, in the shape that SchemaVersion names.
type Event struct {
	Position      int64           `json:"position"`
	ID            string          `json:"id"`
	Stream        domain.Stream   `json:"stream"`
	Version       int             `json:"version"`
	Type          string          `json:"type"`
	SchemaVersion int             `json:"schemaVersion"`
	OccurredAt    time.Time       `json:"occurredAt"`
	Actor         domain.Subject  `json:"actor"`
	RequestID     *string         `json:"requestId"`
	Data          json.RawMessage `json:"data"`
	Hash          string          `json:"hash"`
}
