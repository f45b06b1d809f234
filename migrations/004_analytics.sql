-- +goose Up

-- The views that analysts query. Their names and columns are public: a release may add a column, and no more.
CREATE SCHEMA analytics;

CREATE VIEW analytics.links AS
SELECT code, destination, host, owner, nullif(title, '') AS title, tags,
    CASE
        WHEN disabled_at IS NOT NULL THEN 'disabled'
        WHEN expires_at <= now() THEN 'expired'
        WHEN starts_at > now() THEN 'scheduled'
        ELSE 'active'
    END AS status,
    created_at, starts_at, expires_at, disabled_at, imported_clicks
FROM links;

CREATE VIEW analytics.daily_clicks AS
SELECT code, (start AT TIME ZONE 'UTC')::date AS day, clicks, bots FROM click_days WHERE code NOT IN ('*', '!');
