package eventstore

import (
	"time"

	"linkdesk/domain"
)

// Tx is a command's hold on the log. What it reads cannot change before what it appends is committed.
// It is valid only inside Decide.
type Tx struct {
	batch     *batch
	actor     domain.Subject
	requestID string
}

// Idempotency ties a request to the event that it caused. Keys are scoped to the actor.
type Idempotency struct {
	Key         string
	Fingerprint Hash // of what was asked, to tell a repeat from another request under the same key
}

// Now is the time to decide by.
func (tx *Tx) Now() time.Time { return tx.batch.now }

// OccurredAt is the time that appended events carry. It is later than Now only after the clock has stepped back.
func (tx *Tx) OccurredAt() time.Time { return tx.batch.at }

// Family replays the links whose codes equal code in any letter case.
func (tx *Tx) Family(code domain.Code) (domain.Family, error) {
	return replayStream[domain.Family](tx, code.Stream())
}

// Approval replays a host.
func (tx *Tx) Approval(host domain.Host) (domain.Approval, error) {
	return replayStream[domain.Approval](tx, host.Stream())
}

// Key replays an API key.
func (tx *Tx) Key(id domain.KeyID) (domain.Key, error) {
	return replayStream[domain.Key](tx, id.Stream())
}

func replayStream[A domain.Aggregate[A]](tx *Tx, stream domain.Stream) (state A, err error) {
	records, err := tx.batch.stream(stream)
	if err != nil {
		return state, err
	}
	return foldRecords[A](records)
}

func foldRecords[A domain.Aggregate[A]](records []Record) (state A, err error) {
	for _, record := range records {
		fact, err := record.Fact()
		if err != nil {
			return state, err
		}
		state = state.Evolve(fact)
	}
	return state, nil
}

// Recall returns the record that the actor appended under an idempotency key, or nil.
func (tx *Tx) Recall(key string) (*Record, error) { return tx.batch.keyed(scopedKey{tx.actor, key}) }

// Append adds events to the log.
func (tx *Tx) Append(events ...domain.Event) error { return tx.AppendOnce(Idempotency{}, events...) }

// AppendOnce adds events to the log, the first of them under an idempotency key that Recall did not find.
func (tx *Tx) AppendOnce(once Idempotency, events ...domain.Event) error {
	for i, event := range events {
		record, err := encode(event)
		if err != nil {
			return err
		}
		record.Actor, record.RequestID = tx.actor, nilIfEmpty(tx.requestID)
		if i == 0 && once.Key != "" {
			record.IdempotencyKey, record.Fingerprint = &once.Key, &once.Fingerprint
		}
		if err := tx.batch.append(record); err != nil {
			return err
		}
	}
	return nil
}
