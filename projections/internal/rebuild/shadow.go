package rebuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/citus"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

// Lanes is how many transactions a rebuild runs side by side, each for some of the partitions.
const Lanes = 4

// indexesAtOnce is fewer, since each takes much memory.
const indexesAtOnce = 2

// ErrRunning says that the projection is being rebuilt already.
var ErrRunning = errors.New("another rebuild of it is running")

// shadow is a copy of a projection's tables and checkpoint, in a schema of its own. The copies take their shape from
// the live tables, so migrations stay the only description of the schema.
type shadow struct {
	name       checkpoint.Name
	partitions string // the table of the partitions' checkpoints, if it has one
	tables     []string
	columns    []string // those that the projector fills, each as table.column
	schema     string
	shape      shape // of the live tables, when the copies were made
	// conn sees the live tables, and holds the lock that allows one rebuild of a projection at a time.
	conn *pgx.Conn
	// pool sees the copies first, so the projector's own statements write to them.
	pool *pgxpool.Pool
}

// schemaOf names the schema of a projection's copies, and the advisory lock that its rebuild holds.
func schemaOf(name checkpoint.Name) string { return "linkdesk_rebuild_" + string(name) }

// HoldOff keeps other connections from rebuilding the projection for as long as this one lasts.
func (set TableSet) HoldOff(ctx context.Context, conn *pgx.Conn) error {
	var locked bool
	err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(hashtext($1))`, schemaOf(set.Name)).Scan(&locked)
	if err == nil && !locked {
		return ErrRunning
	}
	return err
}

func openShadow(ctx context.Context, live *pgxpool.Pool, set TableSet) (*shadow, error) {
	conn, err := pgx.ConnectConfig(ctx, live.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	s := &shadow{name: set.Name, schema: schemaOf(set.Name), conn: conn}
	if set.Partitioned { // first, which is the order in which a redirect locks the tables
		s.partitions = partition.Table(set.Name)
		set.Tables = append([]Table{{s.partitions, "partition, position, hash, stamp"}}, set.Tables...)
	}
	for _, table := range set.Tables {
		s.tables = append(s.tables, table.Name)
		for column := range strings.SplitSeq(table.Columns, ", ") {
			s.columns = append(s.columns, table.Name+"."+column)
		}
	}
	if err := set.HoldOff(ctx, conn); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}

	if s.pool, err = pgxpool.NewWithConfig(ctx, shadowConfig(live, s.schema)); err != nil {
		return nil, errors.Join(err, s.close(ctx, false))
	}
	return s, nil
}

// shadowConfig makes its settings after connecting, because PgBouncer refuses them as start-up parameters.
func shadowConfig(live *pgxpool.Pool, schema string) *pgxpool.Config {
	config := live.Config()
	config.MaxConns, config.MinConns = Lanes+1, 0
	inherited := config.AfterConnect
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if inherited != nil {
			if err := inherited(ctx, conn); err != nil {
				return err
			}
		}
		// On one node, a crash takes a checkpoint back with its rows, and the switch's own commit flushes all that came
		// before it. On several, a worker would keep rows whose checkpoint the coordinator had lost.
		_, err := conn.Exec(ctx, `
			SELECT set_config('synchronous_commit', 'off', false) WHERE NOT EXISTS (SELECT FROM checkpoints WHERE apart)`)
		if err == nil {
			_, err = conn.Exec(ctx, `SELECT set_config('search_path', $1 || ',' || current_setting('search_path'), false)`,
				schema)
		}
		return err
	}
	return config
}

// prepare makes the copies, unless an interrupted rebuild has left some to go on with.
func (s *shadow) prepare(ctx context.Context, set TableSet) (err error) {
	if s.shape, err = s.inspect(ctx); err != nil {
		return err
	}
	if set.Hold != nil {
		if err := set.Hold(ctx, s.conn); err != nil {
			return err
		}
	}
	if left, err := set.leftCopies(ctx, s.conn); err != nil || bytes.Equal(left, s.fingerprint()) {
		return err
	}
	if err = s.create(ctx); err == nil && set.Seed != nil {
		err = set.Seed(ctx, s.pool)
	}
	if err != nil {
		return err
	}
	return s.markResumable(ctx)
}

// create also clears away any earlier copies. Only keys are indexed, until the copies are full.
func (s *shadow) create(ctx context.Context) error {
	if _, err := s.conn.Exec(ctx, `DROP SCHEMA IF EXISTS `+s.schema+` CASCADE`); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, fmt.Sprintf(`
			CREATE SCHEMA %[1]s;
			CREATE TABLE %[1]s.resumable (fingerprint bytea PRIMARY KEY, head_at_start bigint, worked_at timestamptz);
			CREATE TABLE %[1]s.checkpoints (LIKE checkpoints INCLUDING ALL);
			INSERT INTO %[1]s.checkpoints (name, apart) SELECT name, apart FROM checkpoints WHERE name = '%[2]s';
			%[3]s`, s.schema, s.name, inBlock(s.shape.at(stageTable, stageKey)...)))
		if err != nil {
			return err
		}
		// Default privileges may have given others rights on the copies that they lack on the live tables.
		revokes, err := s.script(ctx, `
			SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', oid::regclass,
				CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
			FROM pg_class, aclexplode(relacl) WHERE relnamespace = to_regnamespace($2) AND grantee <> relowner`)
		if err == nil {
			_, err = tx.Exec(ctx, revokes)
		}
		if err != nil {
			return err
		}
		return citus.PlaceCopies(ctx, tx, s.tables, s.schema)
	})
}

// index adds the indexes and the remaining constraints, but for those that an interrupted rebuild has added.
func (s *shadow) index(ctx context.Context) error {
	builds, building := errgroup.WithContext(ctx)
	builds.SetLimit(indexesAtOnce)
	for _, index := range s.shape.at(stageFull) {
		builds.Go(func() error {
			_, err := s.pool.Exec(building, inBlock(`SET LOCAL maintenance_work_mem = '256MB'`, index))
			if checkpoint.HasCode(err, checkpoint.DuplicateIndex, checkpoint.DuplicateConstraint) {
				return nil
			}
			return err
		})
	}
	if err := builds.Wait(); err != nil {
		return err
	}
	_, err := s.pool.Exec(ctx, `ANALYZE `+strings.Join(s.tables, ", "))
	return err
}

// close works also after ctx has ended. Unless it drops the schema, the next rebuild finds the copies there.
func (s *shadow) close(ctx context.Context, drop bool) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), follow.StoreTimeout)
	defer cancel()
	if s.pool != nil {
		s.pool.Close()
	}
	if s.conn.IsClosed() {
		return nil // the lock went with it
	}
	statements := `SELECT pg_advisory_unlock_all()`
	if drop {
		statements = `DROP SCHEMA IF EXISTS ` + s.schema + ` CASCADE; ` + statements
	}
	_, err := s.conn.Exec(ctx, statements)
	return errors.Join(err, s.conn.Close(ctx))
}
