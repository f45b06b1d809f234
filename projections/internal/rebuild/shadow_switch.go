package rebuild

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/citus"
	"linkdesk/projections/internal/follow"
)

// replaceLive swaps the copies in, in one transaction. It reports false if it should be tried again.
func (s *shadow) replaceLive(ctx context.Context, build follow.Round) (bool, error) {
	// Redirects wait while the switch reads the catalog. This first reading makes that one quick.
	if _, err := s.switchScript(ctx); err != nil {
		return false, err
	}
	var caughtUp bool
	err := pgx.BeginTxFunc(ctx, s.conn, checkpoint.Projecting(), func(tx pgx.Tx) error {
		// Holding the checkpoints stops the live projectors, so one more round takes the copies at least as far.
		hold := citus.OneConnection + `; SELECT FROM checkpoints WHERE name = '` + string(s.name) + `' FOR UPDATE`
		if s.partitions != "" {
			hold += `; LOCK TABLE ` + s.partitions + ` IN EXCLUSIVE MODE`
		}
		if _, err := tx.Exec(ctx, hold); err != nil {
			return err
		}
		// It must end before this transaction's idle timeout. If it fails, the next round says why.
		briefly, cancel := context.WithTimeout(ctx, 2*follow.RoundBudget)
		defer cancel()
		position, head, err := build.Once(briefly)
		if caughtUp = err == nil && position >= head; !caughtUp {
			return nil
		}
		return s.swap(ctx, tx)
	})
	if checkpoint.HasCode(err, checkpoint.LockNotAvailable) {
		return false, nil
	}
	return caughtUp && err == nil, err
}

// swap reads the catalog under its lock, so it misses nothing that was added during the rebuild. Redirects queue
// behind that lock, so it gives up quickly rather than wait for a long reader.
func (s *shadow) swap(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, fmt.Sprintf(`
		SET LOCAL lock_timeout = '25ms';
		CREATE SCHEMA %[1]s_old;
		INSERT INTO checkpoints SELECT * FROM %[1]s.checkpoints
		ON CONFLICT (name) DO UPDATE SET position = excluded.position, hash = excluded.hash, stamp = excluded.stamp,
			split_position = excluded.split_position;
		LOCK TABLE %[2]s`, s.schema, strings.Join(s.tables, ", ")))
	if err != nil {
		return err
	}
	script, err := s.switchScript(ctx)
	if err == nil {
		_, err = tx.Exec(ctx, script+`DROP SCHEMA `+s.schema+`_old;`+checkpoint.AnnounceRebuilt)
	}
	return err
}

func (s *shadow) switchScript(ctx context.Context) (string, error) {
	now, err := s.inspect(ctx)
	if err != nil {
		return "", err
	}
	if !now.same(s.shape) {
		return "", errReshaped
	}
	return s.script(ctx, switchQuery)
}
