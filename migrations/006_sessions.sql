-- +goose Up

-- Who is signed in to the console, by the SHA-256 of their cookie. Emptying the table signs everyone out.
CREATE TABLE sessions (
    digest     bytea PRIMARY KEY,
    subject    text NOT NULL,
    roles      text[] NOT NULL,
    key_digest bytea, -- the API key that the session ends with; NULL after single sign-on
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- Links that sign in once as an API key, by the SHA-256 of their token.
CREATE TABLE sign_in_links (
    digest     bytea PRIMARY KEY,
    key_digest bytea NOT NULL,
    expires_at timestamptz NOT NULL
);
