package wire

// Stats is a link's clicks in a range.
type Stats struct {
	Clicks int64 `json:"clicks"`
}
