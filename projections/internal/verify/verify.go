// Package verify compares the tables of links, hosts, domains, teams and API keys with a replay of the log.
//
// It compares each partition at its own checkpoint, and writes nothing. An error names a row and a field, and never a
// value.
package verify

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/citus"
	"linkdesk/projections/internal/partition"
)

// beginVerifying locks before its first query takes the snapshot, so that a rebuild cannot switch the tables between
// the two. The lock holds up no reader and no projector.
const beginVerifying = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
	SET LOCAL statement_timeout = 0; ` + partition.PlanEachTime + `; ` + citus.OneConnection + `;
	LOCK TABLE link_partitions, links, hosts IN ACCESS SHARE MODE`

// Comparison counts what agreed with a replay of the log.
type Comparison struct {
	Position     int64 // the checkpoint of hosts, which every partition of links has reached too
	Links, Hosts int64
	Keys         int64
	AbsentKeys   int64 // issued in the log and without a row, as after a restore; they cannot sign in
	Entries      int64 // of the resolve table
	Leaves       int64 // of the tree
}

// comparing is a comparison under way.
type comparing struct {
	Comparison
	redactedLater redacted
	// timeless is counted from the rows of links. It is nil unless those are from the same position as the hosts.
	timeless catalog.TimelessLinks
}

// Tables compares the tables at their checkpoints. It counts everything but Entries and Leaves.
//
// The partitions are read in a transaction of their own. On several nodes they have several snapshots, and the log's
// must come after them all.
func Tables(ctx context.Context, pool *pgxpool.Pool, log *eventstore.Store) (_ Comparison, err error) {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return Comparison{}, err
	}
	conn := pooled.Hijack() // so that a pool of two is still enough
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	var c comparing
	err = pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{BeginQuery: beginVerifying}, func(partitions pgx.Tx) error {
		s, err := partition.Read(ctx, partitions, checkpoint.LinksName)
		if err != nil {
			return fmt.Errorf("read the checkpoints of links: %w", err)
		}
		return c.compare(ctx, pool, log, partitions, s)
	})
	return c.Comparison, err
}

func (c *comparing) compare(
	ctx context.Context, pool *pgxpool.Pool, log *eventstore.Store, partitions pgx.Tx, s partition.Standing,
) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{BeginQuery: beginVerifying}, func(tx pgx.Tx) error {
		later, err := partition.Read(ctx, tx, checkpoint.LinksName)
		if err != nil {
			return fmt.Errorf("read the checkpoints of links: %w", err)
		}
		at, level := later.Whole.Cursor, true
		if err := checkpoint.RequireInLog(ctx, log, checkpoint.LinksName, at); err != nil {
			return err
		}
		for id, part := range s.Partitions {
			if err := checkpoint.RequireInLog(ctx, log, checkpoint.LinksName, part.Cursor); err != nil {
				return fmt.Errorf("partition %d: %w", id, err)
			}
			level = level && part.Cursor == at && later.Partitions[id].Cursor == at
		}
		c.Position = at.Position
		if c.redactedLater, err = redactedAfter(ctx, log, min(at.Position, s.Lowest())); err != nil {
			return err
		}
		if err := c.compareLinks(ctx, tx, partitions, s); err != nil {
			return fmt.Errorf("links at position %d: %w", s.Lowest(), err)
		}
		if !level {
			c.timeless = nil
		}
		if err := c.compareHosts(ctx, tx); err != nil {
			return fmt.Errorf("hosts at position %d: %w", at.Position, err)
		}
		if err := c.compareAnswers(ctx, tx); err != nil {
			return fmt.Errorf("hosts' answers and versions at position %d: %w", at.Position, err)
		}
		if err := c.compareDomains(ctx, tx); err != nil {
			return fmt.Errorf("domains at position %d: %w", at.Position, err)
		}
		if err := c.compareTeams(ctx, tx); err != nil {
			return fmt.Errorf("teams at position %d: %w", at.Position, err)
		}
		if err := c.compareKeys(ctx, tx); err != nil {
			return fmt.Errorf("api_keys: %w", err)
		}
		return nil
	})
}

// differingField names the first field in which two structs differ, apart from some, or returns "". It goes by
// reflection so that a field added to a state is compared without anyone remembering to.
func differingField[T any](a, b T, except ...string) string {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	for _, field := range reflect.VisibleFields(x.Type()) {
		if field.Anonymous || slices.Contains(except, field.Name) {
			continue
		}
		if !sameValue(x.FieldByIndex(field.Index), y.FieldByIndex(field.Index)) {
			return field.Name
		}
	}
	return ""
}

// sameValue ignores what a store does not keep: a time's zone, and whether an empty list is nil.
func sameValue(x, y reflect.Value) bool {
	switch {
	case x.Kind() == reflect.Pointer && !x.IsNil() && !y.IsNil():
		return sameValue(x.Elem(), y.Elem())
	case x.Kind() == reflect.Slice && x.Len()+y.Len() == 0:
		return true
	}
	if t, ok := reflect.TypeAssert[time.Time](x); ok {
		other, _ := reflect.TypeAssert[time.Time](y)
		return t.UnixMicro() == other.UnixMicro()
	}
	return reflect.DeepEqual(x.Interface(), y.Interface())
}
