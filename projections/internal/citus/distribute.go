package citus

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

// table is a partitioned table. Its key is given if the first release made that without the partition.
type table struct{ name, key string }

// tables has the checkpoints last. While only the rows have moved, a lookup reads its stamp no later than its row.
func tables() []table {
	return []table{
		{"links", "fold, code"}, {"link_counts", ""},
		{"click_days", "code, start"}, {"sealed_click_days", "code, start"}, {"click_visitors", ""},
		{"click_partitions", ""}, {"link_partitions", ""},
	}
}

// Distribute moves each table that is still on the coordinator, while it is read and written.
func Distribute(ctx context.Context, conn *pgx.Conn, report func(table string)) error {
	_, err := conn.Exec(ctx, `
		SET statement_timeout = 0; RESET plan_cache_mode; RESET enable_seqscan;
		UPDATE checkpoints SET apart = true WHERE split_position IS NOT NULL AND NOT apart;
		DROP VIEW IF EXISTS click_months`)
	if err != nil {
		return err
	}
	for _, t := range tables() {
		var done bool
		err := conn.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = $1::text::regclass AND partmethod = 'h')`,
			t.name).Scan(&done)
		if err == nil && !done {
			report(t.name)
			err = t.distribute(ctx, conn)
		}
		if err != nil {
			return fmt.Errorf("move %s to the workers: %w", t.name, err)
		}
	}
	// The views call these on the workers.
	_, err = conn.Exec(ctx, `
		SELECT create_distributed_function(name::regproc::regprocedure)
		FROM unnest('{link_utm, read_tally, read_breakdown, read_counts}'::text[]) AS name`)
	return err
}

func (t table) distribute(ctx context.Context, conn *pgx.Conn) (err error) {
	if t.key != "" {
		if err := t.extendKey(ctx, conn); err != nil {
			return err
		}
	}
	if first := tables()[0].name; t.name == first {
		_, err = conn.Exec(ctx, `
			SELECT create_distributed_table_concurrently($1::text::regclass, 'partition', colocate_with => 'none',
				shard_count => $2)`, t.name, partition.Count)
	} else {
		_, err = conn.Exec(ctx, `
			SELECT create_distributed_table_concurrently($1::text::regclass, 'partition', colocate_with => $2)`, t.name, first)
	}
	return err
}

// extendKey adds the partition to the key, as Citus requires, and drops the trigger that fills it in. Both served the
// first release's projector.
func (t table) extendKey(ctx context.Context, conn *pgx.Conn) error {
	var extended bool
	err := conn.QueryRow(ctx, `
		SELECT strpos(pg_get_constraintdef(oid), 'partition') > 0 FROM pg_constraint
		WHERE conrelid = $1::text::regclass AND contype = 'p'`, t.name).Scan(&extended)
	if err != nil || extended {
		return err
	}
	for _, statement := range []string{
		`DROP INDEX CONCURRENTLY IF EXISTS ` + t.name + `_next_key`,
		`CREATE UNIQUE INDEX CONCURRENTLY ` + t.name + `_next_key ON ` + t.name + ` (` + t.key + `, partition)`,
	} {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return alterBriefly(ctx, conn, fmt.Sprintf(`
		DROP TRIGGER IF EXISTS fill_partition ON %[1]s;
		ALTER TABLE %[1]s DROP CONSTRAINT %[1]s_pkey, ADD CONSTRAINT %[1]s_pkey PRIMARY KEY USING INDEX %[1]s_next_key`,
		t.name))
}

// alterBriefly asks for its lock again and again, since redirects queue behind a request for it.
func alterBriefly(ctx context.Context, conn *pgx.Conn, statements string) error {
	for {
		_, err := conn.Exec(ctx, `SET LOCAL lock_timeout = '25ms';`+statements)
		if !checkpoint.HasCode(err, checkpoint.LockNotAvailable) {
			return err
		}
		if err := follow.Pause(ctx, 250*time.Millisecond); err != nil {
			return err
		}
	}
}
