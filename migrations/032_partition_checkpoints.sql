-- +goose Up

-- A rebuild that is under way would switch without the new tables.
SELECT pg_advisory_xact_lock(hashtext('linkdesk_rebuild_links')),
    pg_advisory_xact_lock(hashtext('linkdesk_rebuild_clicks'));

-- How far each partition has got. A row moves in the same transaction as that partition's data. Both tables are empty
-- until a projector splits its projection's checkpoint.
CREATE TABLE link_partitions (
    partition smallint PRIMARY KEY,
    position  bigint NOT NULL,
    hash      bytea NOT NULL,
    stamp     timestamptz NOT NULL
) WITH (fillfactor = 10);
CREATE TABLE click_partitions (LIKE link_partitions INCLUDING ALL) WITH (fillfactor = 10);

-- What each partition adds to hosts.timeless_links. The count from before the split is all in partition 0, so only a
-- host's sum means anything.
CREATE TABLE link_counts (
    host           text COLLATE "C" NOT NULL,
    partition      smallint NOT NULL,
    timeless_links bigint NOT NULL,
    PRIMARY KEY (host, partition)
) WITH (fillfactor = 50);

-- The sum of the visitors of a partition's links, for the UTC day that begins at `start`.
CREATE TABLE click_visitors (
    start     timestamptz NOT NULL,
    partition smallint NOT NULL,
    visitors  bigint NOT NULL,
    PRIMARY KEY (start, partition)
) WITH (fillfactor = 50);
INSERT INTO click_visitors
SELECT start, partition, sum(visitors) FROM click_days WHERE code <> '*' AND visitors > 0 GROUP BY 1, 2;

CREATE OR REPLACE VIEW analytics.service_daily_clicks AS
SELECT day, clicks, bots, coalesce(visitors, 0) AS visitors, gone, unmeasured, dropped
FROM (
    SELECT (start AT TIME ZONE 'UTC')::date AS day,
        coalesce(sum(clicks) FILTER (WHERE code = '*'), 0)::bigint AS clicks,
        sum(bots)::bigint AS bots, sum(gone)::bigint AS gone,
        coalesce(sum(clicks - measured) FILTER (WHERE code = '*'), 0)::bigint AS unmeasured,
        coalesce(sum(clicks) FILTER (WHERE code = '!'), 0)::bigint AS dropped
    FROM click_days WHERE code IN ('*', '!') GROUP BY 1
) AS days LEFT JOIN (
    SELECT (start AT TIME ZONE 'UTC')::date AS day, sum(visitors)::bigint AS visitors FROM click_visitors GROUP BY 1
) AS visited USING (day);

-- Citus leaves a union to the workers only if each half names the partition.
CREATE OR REPLACE VIEW labelled_click_days AS
SELECT label AS code, (start AT TIME ZONE 'UTC')::date AS day, start,
    clicks, bots, measured, gone, visitors, tally, extra,
    nullif(split_part(code, ':', 1), code) AS domain, substr(code, strpos(code, ':') + 1) AS bare_code
FROM (
    SELECT partition, false AS added, code AS label, code, start, clicks, bots, measured, gone, visitors, tally, extra
    FROM click_days
    UNION ALL
    SELECT partition, true, replace(code, ':', '/'), code, start, clicks, bots, measured, gone, visitors, tally, extra
    FROM click_days
) AS days
WHERE added = (strpos(code, ':') > 0) AND code NOT IN ('*', '!');

-- The projectors that share the partitions of clicks. Each notes every second that it is there.
CREATE TABLE click_projectors (
    id      uuid PRIMARY KEY,
    seen_at timestamptz NOT NULL
) WITH (fillfactor = 10);

-- Only the first release reads click_months, and keeping it up doubled the cost of counting clicks. A view takes its
-- place. A table that something of an administrator's depends on is kept under another name.
-- +goose StatementBegin
DO $$
BEGIN
    DROP TABLE click_months;
EXCEPTION WHEN dependent_objects_still_exist THEN
    ALTER TABLE click_months RENAME TO click_months_before_upgrade;
END
$$;
-- +goose StatementEnd

-- A tally has one cell for each day: the day of the month from 0, and the clicks as a varint of seven bytes.
-- The first release's projector finds no row under a null `ctid`, and the rule discards what it then inserts.
CREATE VIEW click_months AS
SELECT date_trunc('month', start, 'UTC') AS start, sum(clicks)::bigint AS clicks, 0::bigint AS bots, code,
    '\x010000'::bytea || set_byte('\x00', 0, count(*)::integer) || string_agg(int8send(
        (extract(day FROM start AT TIME ZONE 'UTC')::bigint - 1 << 56) | x'80808080808000'::bigint
        | ((clicks & 127) << 48) | ((clicks >> 7 & 127) << 40) | ((clicks >> 14 & 127) << 32)
        | ((clicks >> 21 & 127) << 24) | ((clicks >> 28 & 127) << 16) | ((clicks >> 35 & 127) << 8) | (clicks >> 42)
    ), '' ORDER BY start) AS tally,
    NULL::tid AS ctid
FROM click_days WHERE code NOT IN ('*', '!') AND clicks > 0 GROUP BY 1, code;
CREATE RULE discard AS ON INSERT TO click_months DO INSTEAD NOTHING;
