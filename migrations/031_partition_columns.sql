-- +goose NO TRANSACTION
-- +goose Up

-- Gives each row of links, click_days and sealed_click_days its partition. Redirects read `links` all along, and the
-- first release's projector may be writing all three, so nothing here holds a lock for long. Each statement can run
-- again after an interruption.

-- A rebuild that is under way would switch to copies of the tables without the new column.
SELECT pg_advisory_lock(hashtext('linkdesk_rebuild_links')), pg_advisory_lock(hashtext('linkdesk_rebuild_clicks'));

-- The sixteen partitions. Their numbers are the lowest that Citus hashes to sixteen different shards.
CREATE OR REPLACE FUNCTION all_partitions() RETURNS smallint[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '{0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 13, 16, 24, 28, 41, 52}'::smallint[];

-- The partition of a link's fold or a tally's code, as projections/internal/partition works it out.
CREATE OR REPLACE FUNCTION partition_of(key text) RETURNS smallint LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (all_partitions())[1 + get_byte(sha256(convert_to(key, 'UTF8')), 0) % 16];

-- The first release writes rows without a partition.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION fill_partition() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_ARGV[0] = 'fold' THEN
        NEW.partition := partition_of(NEW.fold);
    ELSE
        NEW.partition := partition_of(NEW.code);
    END IF;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

-- Runs statements that need a table to themselves. Readers queue behind a request for such a lock, so it asks briefly,
-- again and again.
-- +goose StatementBegin
CREATE OR REPLACE PROCEDURE alter_briefly(statements text) LANGUAGE plpgsql SET lock_timeout = '25ms' AS $$
BEGIN
    LOOP
        BEGIN
            EXECUTE statements;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.25);
        END;
    END LOOP;
END
$$;
-- +goose StatementEnd

-- `guard` selects the row that the table's writer locks. Each batch takes turns with that writer, which expects rows to
-- stay where it read them.
-- +goose StatementBegin
CREATE OR REPLACE PROCEDURE add_partition_column(target regclass, key text, guard text) LANGUAGE plpgsql AS $$
DECLARE
    fill  constant text := 'CREATE OR REPLACE TRIGGER fill_partition BEFORE %s ON %s FOR EACH ROW
        WHEN (NEW.partition IS NULL) EXECUTE FUNCTION fill_partition(%L)';
    batch constant integer := 20; -- pages
    pages bigint;
BEGIN
    CALL alter_briefly(format('ALTER TABLE %s ADD COLUMN IF NOT EXISTS partition smallint; ', target)
        || format(fill, 'INSERT OR UPDATE', target, key));
    COMMIT;

    pages := pg_relation_size(target) / current_setting('block_size')::integer;
    FOR page IN 0..pages - 1 BY batch LOOP
        SET LOCAL synchronous_commit = off;
        SET LOCAL enable_seqscan = off;
        EXECUTE guard || ' FOR UPDATE';
        EXECUTE format('UPDATE %s SET partition = partition_of(%I) WHERE ctid >= $1 AND ctid < $2 AND partition IS NULL',
            target, key) USING format('(%s,0)', page)::tid, format('(%s,0)', page + batch)::tid;
        COMMIT;
    END LOOP;

    -- A check that has been validated spares SET NOT NULL from reading the table under its lock.
    CALL alter_briefly(format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS has_partition,
        ADD CONSTRAINT has_partition CHECK (partition IS NOT NULL) NOT VALID', target));
    COMMIT;
    EXECUTE format('ALTER TABLE %s VALIDATE CONSTRAINT has_partition', target);
    COMMIT;
    CALL alter_briefly(format('ALTER TABLE %1$s ALTER partition SET NOT NULL;
        ALTER TABLE %1$s DROP CONSTRAINT has_partition; ', target) || format(fill, 'INSERT', target, key));
    COMMIT;
    IF pages > batch THEN -- a small table is left alone, or it would be taken for small until the next time
        EXECUTE format('ANALYZE %s (partition)', target);
    END IF;
END
$$;
-- +goose StatementEnd

CALL add_partition_column('links', 'fold', $$SELECT FROM checkpoints WHERE name = 'links'$$);
CALL add_partition_column('click_days', 'code', $$SELECT FROM checkpoints WHERE name = 'clicks'$$);
CALL add_partition_column('sealed_click_days', 'code', 'SELECT FROM click_seal');

-- The rows 'links' and 'clicks' become the checkpoints of the whole projections, which never pass a partition's.
--
--   split_position  null until a projector has given each partition a checkpoint of its own. From then on it repeats
--                   `position`, which shuts out the first release's projector: that would write over the partitions.
--   apart           says that the partitions are on several nodes, so that each needs a transaction of its own
CALL alter_briefly('
    ALTER TABLE checkpoints
        ADD COLUMN IF NOT EXISTS split_position bigint
            CONSTRAINT this_projector_must_be_upgraded CHECK (split_position = position),
        ADD COLUMN IF NOT EXISTS apart boolean NOT NULL DEFAULT false');

DROP PROCEDURE add_partition_column, alter_briefly;

SELECT pg_advisory_unlock(hashtext('linkdesk_rebuild_links')), pg_advisory_unlock(hashtext('linkdesk_rebuild_clicks'));
