package projections

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// lockNotAvailable is Postgres's code for a lock that was not granted in time.
const lockNotAvailable = "55P03"

// replaceLive swaps the copies in, in one transaction. It reports false if it should be tried again.
func (s *shadow) replaceLive(ctx context.Context, build round) (bool, error) {
	swap, err := s.swapScript(ctx)
	if err != nil {
		return false, err
	}
	var caughtUp bool
	err = pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: beginProjecting}, func(tx pgx.Tx) error {
		// Holding the checkpoint stops the live projectors, so one more round takes the copies at least as far.
		if _, err := tx.Exec(ctx, `SELECT FROM checkpoints WHERE name = $1 FOR UPDATE`, s.name); err != nil {
			return err
		}
		// It must end before this transaction's idle timeout. If it fails, the next round says why.
		briefly, cancel := context.WithTimeout(ctx, 2*roundBudget)
		defer cancel()
		position, head, err := build(briefly)
		if caughtUp = err == nil && position >= head; !caughtUp {
			return nil
		}
		_, err = tx.Exec(ctx, swap)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		return false, nil
	}
	return caughtUp && err == nil, err
}

// swapScript keeps the views on the tables and the grants on them. Redirects queue behind its lock, so it gives up
// quickly rather than wait for a long reader.
func (s *shadow) swapScript(ctx context.Context) (string, error) {
	moves, err := s.script(ctx, `
		SELECT format('ALTER TABLE %1$s.%2$I SET SCHEMA %4$I; ALTER TABLE %3$I.%2$I SET SCHEMA %1$s',
			home, relname, shadow, shadow || '_old')
		FROM live`)
	if err != nil {
		return "", err
	}
	dependents, err := s.script(ctx, `
		SELECT DISTINCT format('CREATE OR REPLACE VIEW %s %s AS %s', v.oid::regclass,
			'WITH (' || array_to_string(v.reloptions, ', ') || ')', pg_get_viewdef(v.oid))
		FROM live
		JOIN pg_depend AS d ON d.refobjid = live.oid AND d.classid = 'pg_rewrite'::regclass
		JOIN pg_rewrite AS r ON r.oid = d.objid
		JOIN pg_class AS v ON v.oid = r.ev_class AND v.relkind = 'v'
		UNION ALL
		SELECT format('GRANT %s ON %I TO %s', privilege_type, relname,
			CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
		FROM live, aclexplode(relacl)
		UNION ALL
		SELECT format('ALTER TABLE %I OWNER TO %s', live.relname, relowner::regrole)
		FROM live JOIN pg_class USING (oid) WHERE relowner <> current_user::regrole`)
	if err != nil {
		return "", err
	}
	// DROP without CASCADE fails, and undoes the switch, if anything else of the operator's hangs on the old tables.
	return fmt.Sprintf(`
		SET LOCAL lock_timeout = '25ms';
		CREATE SCHEMA %[1]s_old;
		INSERT INTO checkpoints SELECT * FROM %[1]s.checkpoints
		ON CONFLICT (name) DO UPDATE SET position = excluded.position, hash = excluded.hash, stamp = excluded.stamp;
		LOCK TABLE %[2]s;
		%[3]s
		DROP TABLE %[1]s_old.%[4]s;
		DROP SCHEMA %[1]s_old;
		%[5]s`,
		s.schema, strings.Join(s.tables, ", "), moves+dependents, strings.Join(s.tables, ", "+s.schema+"_old."),
		announceRebuilt), nil
}
