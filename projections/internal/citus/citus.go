// Package citus hands the partitioned tables to Citus, which places them on its workers and routes every query.
//
// All of them are distributed by partition and colocated, so a partition's rows and checkpoints are always on one node.
package citus

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkdesk/projections/internal/checkpoint"
)

// OneConnection is a statement that makes a transaction use one connection, and so one snapshot, for each worker.
// Postgres without Citus accepts it and does nothing.
const OneConnection = `SET LOCAL citus.multi_shard_modify_mode = sequential`

func isInstalled(ctx context.Context, db checkpoint.Querier) (bool, error) {
	rows, _ := db.Query(ctx, `SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')`)
	return pgx.CollectOneRow(rows, pgx.RowTo[bool])
}

// RequireCluster says what keeps the database from being distributed, if anything does.
func RequireCluster(ctx context.Context, conn *pgx.Conn) error {
	installed, err := isInstalled(ctx, conn)
	if err != nil {
		return err
	}
	if !installed {
		return errors.New("the database has no Citus: run CREATE EXTENSION citus in it, on the coordinator and each worker")
	}
	var isCoordinator, hasCoordinator, hasWorker bool
	var walLevel string
	err = conn.QueryRow(ctx, `
		SELECT citus_is_coordinator() OR count(*) = 0, count(*) FILTER (WHERE groupid = 0) > 0,
			count(*) FILTER (WHERE groupid <> 0 AND isactive AND shouldhaveshards) > 0, current_setting('wal_level')
		FROM pg_dist_node`).Scan(&isCoordinator, &hasCoordinator, &hasWorker, &walLevel)
	switch {
	case err != nil:
		return fmt.Errorf("read Citus's nodes: %w", err)
	case !isCoordinator:
		return errors.New("the database's URL leads to a Citus worker: give the coordinator's")
	case !hasCoordinator:
		return errors.New("the workers do not know the coordinator's address: call citus_set_coordinator_host")
	case !hasWorker:
		return errors.New("the cluster has no worker: call citus_add_node")
	case walLevel != "logical":
		return errors.New("moving tables while they are in use needs wal_level = logical on every node")
	}
	return nil
}

// PlaceCopies distributes the empty copies of tables in a schema, each beside its live table if that is distributed.
func PlaceCopies(ctx context.Context, tx pgx.Tx, tables []string, schema string) error {
	if installed, err := isInstalled(ctx, tx); !installed {
		return err
	}
	_, err := tx.Exec(ctx, `
		SELECT create_distributed_table(format('%I.%I', $2::text, name)::regclass, 'partition', colocate_with => name)
		FROM unnest($1::text[]) AS name
		WHERE name::regclass IN (SELECT logicalrelid FROM pg_dist_partition WHERE partmethod = 'h')`, tables, schema)
	return err
}
