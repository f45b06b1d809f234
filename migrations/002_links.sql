-- +goose Up

-- How far each Postgres projection has got. A row moves in the same transaction as the projection's data.
CREATE TABLE checkpoints (
    name     text PRIMARY KEY,
    position bigint NOT NULL DEFAULT 0,
    hash     bytea NOT NULL DEFAULT '\x0000000000000000000000000000000000000000000000000000000000000000',
    -- The projection holds every event committed before this time.
    stamp    timestamptz NOT NULL DEFAULT 'epoch'
) WITH (fillfactor = 10);
INSERT INTO checkpoints (name) VALUES ('links');

-- Why a projector last failed to advance a projection.
CREATE TABLE projection_faults (
    name        text PRIMARY KEY,
    reason      text NOT NULL,
    reported_at timestamptz NOT NULL
);

CREATE TABLE links (
    code            text COLLATE "C" NOT NULL,
    fold            text COLLATE "C" NOT NULL,
    code_kind       text NOT NULL,
    owner           text COLLATE "C" NOT NULL,
    destination     text NOT NULL,
    host            text COLLATE "C" NOT NULL,
    title           text NOT NULL,
    tags            text[] NOT NULL,
    redirect_type   smallint NOT NULL,
    starts_at       timestamptz,
    expires_at      timestamptz,
    created_at      timestamptz NOT NULL,
    position        bigint NOT NULL,
    disabled_at     timestamptz,
    takedown        boolean NOT NULL,
    imported_clicks bigint,
    version         integer NOT NULL,
    PRIMARY KEY (fold, code)
);
CREATE INDEX links_newest ON links (created_at, position);
CREATE INDEX links_by_owner ON links (owner, created_at, position);
CREATE INDEX links_by_host ON links (host, created_at, position);
CREATE INDEX links_by_tag ON links USING gin (tags);
CREATE INDEX links_timed ON links (host, expires_at, starts_at)
    WHERE disabled_at IS NULL AND (starts_at IS NOT NULL OR expires_at IS NOT NULL);

CREATE TABLE hosts (
    host           text COLLATE "C" PRIMARY KEY,
    status         text NOT NULL,
    approver       text NOT NULL,
    approved_at    timestamptz NOT NULL,
    review_due     date NOT NULL,
    note           text NOT NULL,
    allowed_params text[] NOT NULL,
    denied_paths   text[] NOT NULL,
    -- Enabled links with no start or expiry. The rest depend on the clock, and are counted from links_timed.
    timeless_links bigint NOT NULL DEFAULT 0
);

-- The open requests for hosts, one for each person who waits.
CREATE TABLE host_requests (
    host         text COLLATE "C" NOT NULL,
    requester    text COLLATE "C" NOT NULL,
    reason       text NOT NULL,
    requested_at timestamptz NOT NULL,
    position     bigint NOT NULL,
    PRIMARY KEY (host, requester)
);
CREATE INDEX host_requests_oldest ON host_requests (position);
