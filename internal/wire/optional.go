package wire

import "encoding/json"

// Optional is a field where omitted and null mean different things. Null gives the zero Value.
type Optional[T any] struct {
	Given bool
	Value T
}

// UnmarshalJSON is called only for a field that is present.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	o.Given = true
	return json.Unmarshal(data, &o.Value)
}

// MarshalJSON writes the value. Tag the field omitzero to leave out one that is not given.
func (o Optional[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o.Value) }

// Pointer is nil for an omitted field.
func (o Optional[T]) Pointer() *T {
	if !o.Given {
		return nil
	}
	return &o.Value
}
