package verify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// tableCheck compares a table's rows with replayed ones. Both must come in the byte order of their keys.
type tableCheck[T any] struct {
	rows *eventstore.Walk[T]
	key  func(T) []string // its last part names the row
	read func(T)          // if set, is shown each row
	next *T               // read and not yet matched
}

// match reports whether the table has the row. It fails if the row differs in a field that is not excepted, or the
// table has a stray one before it.
func (t *tableCheck[T]) match(ctx context.Context, want T, except ...string) (bool, error) {
	if err := t.peek(ctx); err != nil || t.next == nil {
		return false, err
	}
	switch order := slices.Compare(t.key(*t.next), t.key(want)); {
	case order < 0:
		return false, t.finish(ctx)
	case order > 0:
		return false, nil
	}
	if field := differingField(*t.next, want, except...); field != "" {
		return false, fmt.Errorf("the row of %q differs from its events in %s", t.name(want), field)
	}
	t.next = nil
	return true, nil
}

func (t *tableCheck[T]) require(ctx context.Context, want T, except ...string) error {
	found, err := t.match(ctx, want, except...)
	if err == nil && !found {
		err = fmt.Errorf("the row of %q is missing", t.name(want))
	}
	return err
}

// finish fails if a row is left over.
func (t *tableCheck[T]) finish(ctx context.Context) error {
	if err := t.peek(ctx); err != nil || t.next == nil {
		return err
	}
	return fmt.Errorf("the row of %q has no events", t.name(*t.next))
}

func (t *tableCheck[T]) peek(ctx context.Context) (err error) {
	if t.next != nil {
		return nil
	}
	if t.next, err = t.rows.Next(ctx); t.next != nil && t.read != nil {
		t.read(*t.next)
	}
	return err
}

func (t *tableCheck[T]) name(row T) string {
	key := t.key(row)
	return key[len(key)-1]
}

// compareKeys needs no checkpoint: a key's row commits with its event.
func (c *comparing) compareKeys(ctx context.Context, tx pgx.Tx) error {
	rows, err := eventstore.WalkKeys(ctx, tx)
	if err != nil {
		return err
	}
	table := tableCheck[domain.Key]{rows: rows, key: func(k domain.Key) []string { return []string{string(k.ID)} }}
	err = eventstore.ReplayEach(ctx, tx, domain.KeyID("").Stream(), math.MaxInt64, func(key domain.Key) error {
		if err := table.peek(ctx); err != nil {
			return err
		}
		// A row has the clock's time, which is before its event's if the clock has stepped back.
		if row := table.next; row != nil && row.RevokedAt != nil && key.RevokedAt != nil {
			key.RevokedAt = row.RevokedAt
		}
		found, err := table.match(ctx, key)
		if found {
			c.Keys++
		} else {
			c.AbsentKeys++
		}
		return err
	})
	if err != nil {
		return err
	}
	return table.finish(ctx)
}
