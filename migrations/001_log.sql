-- +goose Up

-- +goose StatementBegin
DO $$
BEGIN
    IF current_setting('server_version_num')::int < 150000 OR current_setting('server_encoding') <> 'UTF8' THEN
        RAISE EXCEPTION 'Link Desk needs Postgres 15 or later, and a database with the UTF8 encoding';
    END IF;
END
$$;
-- +goose StatementEnd

-- The log, which is also the outbox. `data` is json, not jsonb, because the hash covers its exact bytes.
CREATE TABLE events (
    position        bigint PRIMARY KEY CHECK (position > 0),
    id              uuid NOT NULL,
    stream          text COLLATE "C" NOT NULL,
    version         integer NOT NULL CHECK (version > 0),
    type            text COLLATE "C" NOT NULL,
    schema_version  integer NOT NULL,
    occurred_at     timestamptz NOT NULL,
    actor           text COLLATE "C" NOT NULL,
    request_id      text,
    idempotency_key text COLLATE "C",
    fingerprint     bytea,
    hash_version    smallint NOT NULL,
    salt            bytea NOT NULL,
    hash            bytea NOT NULL,
    data            json NOT NULL
);

-- Streams are read in any letter case, so this one index serves reads and makes (stream, version) unique.
CREATE UNIQUE INDEX events_stream ON events (lower(stream), stream, version);
CREATE UNIQUE INDEX events_idempotency ON events (actor, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- These serve the event feed. "POSIX" sorts as "C" does, but the planner tells them apart, so a command's look-up of
-- an idempotency key can never take events_actor and read all of an actor's events under the log's lock.
CREATE INDEX events_type ON events (type, position);
CREATE INDEX events_actor ON events (actor COLLATE "POSIX", type, position);

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;

CREATE FUNCTION announce_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NOTIFY linkdesk_events;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER events_never_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER events_announced AFTER INSERT ON events
    FOR EACH STATEMENT EXECUTE FUNCTION announce_events();

-- Digests of API keys. They commit with the keys' events and stay out of the log, so that no export holds them.
CREATE TABLE api_keys (
    id         text PRIMARY KEY,
    digest     bytea NOT NULL UNIQUE,
    subject    text NOT NULL,
    roles      text[] NOT NULL,
    issued_at  timestamptz NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz
);

-- Who has signed in. Names and addresses live here and not in events, so that a row can be deleted.
CREATE TABLE people (
    subject      text PRIMARY KEY,
    name         text,
    email        text,
    signed_in_at timestamptz NOT NULL
);
