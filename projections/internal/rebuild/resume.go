package rebuild

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/projections/internal/checkpoint"
)

// keepCopies is how long the copies of an interrupted rebuild wait for it to be resumed.
const keepCopies = 7 * 24 * time.Hour

// Copies describes what an interrupted rebuild has left.
type Copies struct {
	Position    int64 // their checkpoint
	HeadAtStart int64 // of the log of events, when they were made
}

// fingerprint tells whether copies were made for the live tables as they are now.
func (s *shadow) fingerprint() []byte {
	statements := append(s.shape.at(stageDescribed, stageTable, stageKey, stageFull), s.columns...)
	slices.Sort(statements)
	sum := sha256.Sum256([]byte(strings.Join(statements, "\n")))
	return sum[:]
}

// markResumable is called once the copies are seeded.
func (s *shadow) markResumable(ctx context.Context) error {
	_, err := s.conn.Exec(ctx, `
		INSERT INTO `+s.schema+`.resumable
		SELECT $1, coalesce(max(position), 0), now() FROM events`, s.fingerprint())
	return err
}

// markWorked keeps the copies from being dropped for their age.
func (s *shadow) markWorked(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `UPDATE resumable SET worked_at = now()`)
	return err
}

// leftCopies returns the fingerprint of the copies that an interrupted rebuild has left, or nil if there are none that
// are worth going on with.
func (set TableSet) leftCopies(ctx context.Context, db checkpoint.Querier) ([]byte, error) {
	schema := schemaOf(set.Name)
	rows, _ := db.Query(ctx, `SELECT to_regclass($1) IS NOT NULL`, schema+".resumable")
	if marked, err := pgx.CollectOneRow(rows, pgx.RowTo[bool]); !marked {
		return nil, err
	}
	var fingerprint []byte
	var left Copies
	rows, _ = db.Query(ctx, fmt.Sprintf(`
		SELECT fingerprint, position, head_at_start FROM %[1]s.resumable, %[1]s.checkpoints
		WHERE worked_at > now() - $1::interval`, schema), keepCopies)
	_, err := pgx.ForEachRow(rows, []any{&fingerprint, &left.Position, &left.HeadAtStart}, func() error { return nil })
	if err != nil {
		return nil, err
	}
	if fingerprint == nil || set.Outdated == nil {
		return fingerprint, nil
	}
	if outdated, err := set.Outdated(ctx, left); outdated || err != nil {
		return nil, err
	}
	return fingerprint, nil
}

// DropOutdated drops the copies that an interrupted rebuild has left, unless it can be resumed from them.
func (set TableSet) DropOutdated(ctx context.Context, pool *pgxpool.Pool) error {
	if fingerprint, err := set.leftCopies(ctx, pool); fingerprint != nil || err != nil {
		return err
	}
	return set.Drop(ctx, pool)
}

// Drop drops the copies that an interrupted rebuild has left. It leaves a running one alone.
func (set TableSet) Drop(ctx context.Context, pool *pgxpool.Pool) error {
	schema := schemaOf(set.Name)
	return pgx.BeginTxFunc(ctx, pool, checkpoint.Projecting(), func(tx pgx.Tx) error {
		// The lock is taken only if there are copies, since it turns away a rebuild that starts meanwhile.
		var abandoned bool
		err := tx.QueryRow(ctx, `
			SELECT CASE WHEN to_regnamespace($1) IS NULL THEN false ELSE pg_try_advisory_xact_lock(hashtext($1)) END`,
			schema).Scan(&abandoned)
		if abandoned {
			_, err = tx.Exec(ctx, `SET LOCAL lock_timeout = '2s'; DROP SCHEMA IF EXISTS `+schema+` CASCADE`)
		}
		return err
	})
}
