package domain

// Host is a DNS name in lower-case ASCII.
type Host string

// Stream is the host's stream.
func (h Host) Stream() Stream { return Stream("host/" + h) }
