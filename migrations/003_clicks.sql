-- +goose Up

-- The click log, in one partition for each UTC day of arrival. Arrival never runs backwards, so a partition holds an
-- unbroken run of positions. An index on it cannot be unique across days: the log's lock keeps positions and ids so.
CREATE TABLE click_batches (
    position       bigint NOT NULL,
    id             uuid NOT NULL,
    logged_at      timestamptz NOT NULL,
    schema_version integer NOT NULL,
    -- Kept beside the payload, so that the loss is known if the payload cannot be read.
    visits         bigint NOT NULL CHECK (visits >= 0),
    payload        bytea NOT NULL
) PARTITION BY RANGE (logged_at);
CREATE INDEX click_batches_position ON click_batches (position);
CREATE INDEX click_batches_id ON click_batches (id);

-- The last batch's place. It has its own row so that positions carry on after every partition has been dropped.
CREATE TABLE click_head (
    single    boolean PRIMARY KEY DEFAULT true CHECK (single),
    position  bigint NOT NULL DEFAULT 0,
    logged_at timestamptz NOT NULL DEFAULT 'epoch'
) WITH (fillfactor = 10);
INSERT INTO click_head DEFAULT VALUES;

-- Appends a batch unless the log holds its id. The caller holds the click log's lock.
-- +goose StatementBegin
CREATE FUNCTION append_click_batch(batch_id uuid, batch_version integer, batch_visits bigint, batch_payload bytea)
RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' SET datestyle = 'ISO' AS $$
DECLARE
    head      click_head;
    day_start timestamptz;
    day_table text;
BEGIN
    IF EXISTS (SELECT FROM click_batches WHERE id = batch_id) THEN
        RETURN;
    END IF;
    UPDATE click_head SET position = position + 1, logged_at = greatest(logged_at, clock_timestamp())
    RETURNING * INTO head;

    day_start := date_trunc('day', head.logged_at);
    day_table := 'click_batches_' || to_char(day_start, 'YYYYMMDD');
    IF to_regclass(day_table) IS NULL THEN
        -- Unlike CREATE TABLE ... PARTITION OF, attaching does not wait for readers such as pg_dump.
        EXECUTE format('CREATE TABLE %I (LIKE click_batches INCLUDING CONSTRAINTS)', day_table);
        EXECUTE format('ALTER TABLE click_batches ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
            day_table, day_start, day_start + interval '1 day');
    END IF;
    INSERT INTO click_batches (position, id, logged_at, schema_version, visits, payload)
    VALUES (head.position, batch_id, head.logged_at, batch_version, batch_visits, batch_payload);
END
$$;
-- +goose StatementEnd

-- How far each process that counts clicks has flushed them, by its connection.
CREATE TABLE click_sources (
    pid             integer PRIMARY KEY,
    flushed_through timestamptz NOT NULL,
    seen_at         timestamptz NOT NULL
) WITH (fillfactor = 10);

-- Source data: the batches up to click_seal's position, by link and UTC day. The code '*' is the whole service, and
-- '!' the visits known to be lost. projections/tally_format.go gives the layout of a tally.
CREATE TABLE sealed_click_days (
    start  timestamptz NOT NULL,
    clicks bigint NOT NULL,
    bots   bigint NOT NULL,
    code   text COLLATE "C" NOT NULL,
    tally  bytea NOT NULL,
    PRIMARY KEY (code, start)
);

-- Batches up to `position` are sealed. Before `before`, the time of day may be gone.
CREATE TABLE click_seal (
    single   boolean PRIMARY KEY DEFAULT true CHECK (single),
    position bigint NOT NULL DEFAULT 0,
    before   timestamptz NOT NULL DEFAULT 'epoch'
);
INSERT INTO click_seal DEFAULT VALUES;

-- The three tables below are the `clicks` projection.
INSERT INTO checkpoints (name) VALUES ('clicks');

-- All clicks, sealed or not. A slot of a tally is a quarter of an hour, and '*' has a row an hour.
CREATE TABLE click_days (LIKE sealed_click_days, PRIMARY KEY (code, start)) WITH (fillfactor = 85);
CREATE INDEX click_days_start ON click_days USING brin (start) WITH (autosummarize = on);

-- People's clicks by link and UTC month, to rank links. A slot is a day.
CREATE TABLE click_months (LIKE sealed_click_days, PRIMARY KEY (start, code)) WITH (fillfactor = 50);

CREATE TABLE click_batches_set_aside (
    position bigint PRIMARY KEY,
    reason   text NOT NULL
);
