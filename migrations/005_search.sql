-- +goose Up

-- A trusted extension, which the database's owner may create.
CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- The code, title and destination as the projector spells them for searching, which no locale affects.
ALTER TABLE links ADD COLUMN search text COLLATE "C" NOT NULL DEFAULT '';

-- A pending list keeps a write cheap. A short one is quick for each search to read and for a write to merge.
CREATE INDEX links_by_text ON links USING gin (search gin_trgm_ops) WITH (gin_pending_list_limit = 256);
ALTER INDEX links_by_tag SET (gin_pending_list_limit = 256);

CREATE INDEX links_disabled ON links (created_at, position) WHERE disabled_at IS NOT NULL;
CREATE INDEX links_by_expiry ON links (expires_at) WHERE disabled_at IS NULL;
CREATE INDEX links_by_start ON links (starts_at) WHERE disabled_at IS NULL AND starts_at IS NOT NULL;
