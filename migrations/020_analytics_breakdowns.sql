-- +goose Up

-- Reads one dimension of a tally, whose layout is in projections/internal/clickstats/tally_format.go. Unless by_slot is
-- set, it sums each name's slots into slot 0.
-- +goose StatementBegin
CREATE FUNCTION read_tally(stored bytea, dimension integer, by_slot boolean)
RETURNS TABLE (name text, slot integer, clicks bigint)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE ROWS 5 COST 2000 AS $$
DECLARE
    tally   bytea := stored || ''::bytea; -- in memory, or each get_byte would fetch and unpack a large one again
    size    integer := length(tally);
    at      integer := 1;
    heading integer;
    cells   integer;
    byte    bigint;
    shift   integer;
BEGIN
    IF get_byte(tally, 0) <> 1 THEN
        RAISE 'a stored click tally is damaged' USING ERRCODE = 'data_corrupted';
    END IF;
    WHILE at < size LOOP
        heading := at;
        at := at + 3 + get_byte(tally, at + 1);
        cells := get_byte(tally, at - 1);
        IF get_byte(tally, heading) <> dimension THEN
            FOR cell IN 1..cells LOOP
                at := at + 2;
                WHILE get_byte(tally, at - 1) > 127 LOOP
                    at := at + 1;
                END LOOP;
            END LOOP;
            CONTINUE;
        END IF;

        name := convert_from(substr(tally, heading + 3, at - heading - 3), 'UTF8');
        slot := 0;
        clicks := 0;
        FOR cell IN 1..cells LOOP
            IF by_slot THEN
                slot := get_byte(tally, at);
                clicks := 0;
            END IF;
            shift := 0;
            LOOP
                at := at + 1;
                byte := get_byte(tally, at);
                clicks := clicks + ((byte & 127) << shift);
                EXIT WHEN byte < 128;
                shift := shift + 7;
            END LOOP;
            at := at + 1;
            IF by_slot OR cell = cells THEN
                RETURN NEXT;
            END IF;
        END LOOP;
    END LOOP;
END
$$;
-- +goose StatementEnd

-- Reads one breakdown of a row of click_days. As in the stats, the unmeasured clicks have the source 'unknown'.
-- +goose StatementBegin
CREATE FUNCTION read_breakdown(tally bytea, extra bytea, unmeasured bigint, dimension integer, by_slot boolean)
RETURNS TABLE (name text, slot integer, clicks bigint) LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT name, slot, clicks FROM read_tally(CASE dimension WHEN 7 THEN extra ELSE tally END, dimension, by_slot)
    UNION ALL
    SELECT 'unknown', slot, sum(clicks)::bigint
    FROM (
        SELECT slot, clicks FROM read_tally(tally, 0, by_slot)
        UNION ALL SELECT slot, -clicks FROM read_tally(extra, 7, by_slot)
    ) AS cells
    WHERE dimension = 7 AND unmeasured > 0 GROUP BY slot HAVING sum(clicks) > 0;
END;
-- +goose StatementEnd

-- Reads the counts of a row of click_days. Citus can run a union of functions only inside a function.
-- +goose StatementBegin
CREATE FUNCTION read_counts(tally bytea, extra bytea, has_bots boolean, has_gone boolean, by_slot boolean)
RETURNS TABLE (slot integer, clicks bigint, bots bigint, measured bigint, gone bigint)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT slot, sum(clicks)::bigint, sum(bots)::bigint, sum(measured)::bigint, sum(gone)::bigint
    FROM (
        SELECT slot, clicks, 0, 0, 0 FROM read_tally(tally, 0, by_slot)
        UNION ALL SELECT slot, 0, clicks, 0, 0 FROM read_tally(CASE WHEN has_bots THEN tally END, 1, by_slot)
        UNION ALL SELECT slot, 0, 0, clicks, 0 FROM read_tally(extra, 7, by_slot)
        UNION ALL SELECT slot, 0, 0, 0, clicks FROM read_tally(CASE WHEN has_gone THEN extra END, 8, by_slot)
    ) AS cells (slot, clicks, bots, measured, gone)
    GROUP BY slot;
END;
-- +goose StatementEnd

-- A view's functions run with the reader's rights. These read nothing but their arguments.
GRANT EXECUTE ON FUNCTION read_tally, read_breakdown, read_counts TO PUBLIC;

-- The views below stand on these three, which are not for analysts.

-- One half of the union has the default domain's links and the other the rest, so that an index serves each by `code`.
-- The condition stands outside them, since Postgres cannot look up a join's rows in a half that has its own.
CREATE VIEW labelled_click_days AS
SELECT label AS code, (start AT TIME ZONE 'UTC')::date AS day, start,
    clicks, bots, measured, gone, visitors, tally, extra,
    nullif(split_part(code, ':', 1), code) AS domain, substr(code, strpos(code, ':') + 1) AS bare_code
FROM (
    SELECT false AS added, code AS label, code, start, clicks, bots, measured, gone, visitors, tally, extra
    FROM click_days
    UNION ALL
    SELECT true, replace(code, ':', '/'), code, start, clicks, bots, measured, gone, visitors, tally, extra
    FROM click_days
) AS days
WHERE added = (strpos(code, ':') > 0) AND code NOT IN ('*', '!');

CREATE VIEW click_breakdowns (breakdown, dimension) AS
VALUES ('referrers', 2), ('devices', 3), ('browsers', 4), ('countries', 5), ('regions', 6), ('sources', 7);

-- Days before this have lost their time of day, or lose it at the next rebuild.
CREATE VIEW click_sealed_before AS SELECT least(before, date_trunc('day', now(), 'UTC')) AS before FROM click_seal;

CREATE OR REPLACE VIEW analytics.daily_clicks AS
SELECT code, day, clicks, bots, domain, bare_code, visitors, gone, clicks - measured AS unmeasured
FROM labelled_click_days;

CREATE VIEW analytics.daily_referrers AS
SELECT code, day, t.name AS referrer, t.clicks, domain, bare_code
FROM labelled_click_days, read_tally(tally, 2, false) AS t;

CREATE VIEW analytics.daily_devices AS
SELECT code, day, t.name AS device, t.clicks, domain, bare_code
FROM labelled_click_days, read_tally(tally, 3, false) AS t;

CREATE VIEW analytics.daily_browsers AS
SELECT code, day, t.name AS browser, t.clicks, domain, bare_code
FROM labelled_click_days, read_tally(tally, 4, false) AS t;

CREATE VIEW analytics.daily_countries AS
SELECT code, day, t.name AS country, t.clicks, domain, bare_code
FROM labelled_click_days, read_tally(tally, 5, false) AS t;

CREATE VIEW analytics.daily_regions AS
SELECT code, day, t.name AS region, t.clicks, domain, bare_code
FROM labelled_click_days, read_tally(tally, 6, false) AS t;

CREATE VIEW analytics.daily_sources AS
SELECT code, day, t.name AS source, t.clicks, domain, bare_code
FROM labelled_click_days AS d, read_breakdown(tally, extra, d.clicks - measured, 7, false) AS t;

CREATE VIEW analytics.quarter_hour_clicks AS
SELECT code, day, start + t.slot * interval '15 minutes' AS start, sealed,
    t.clicks, t.bots, t.gone, t.clicks - t.measured AS unmeasured, domain, bare_code
FROM (SELECT *, start < (SELECT before FROM click_sealed_before) AS sealed FROM labelled_click_days) AS d,
    read_counts(tally, extra, d.bots > 0, d.gone > 0, NOT sealed) AS t;

CREATE VIEW analytics.quarter_hour_breakdowns AS
SELECT code, day, start + t.slot * interval '15 minutes' AS start, sealed,
    breakdown, t.name, t.clicks, domain, bare_code
FROM (SELECT *, start < (SELECT before FROM click_sealed_before) AS sealed FROM labelled_click_days) AS d,
    click_breakdowns, read_breakdown(tally, extra, d.clicks - measured, dimension, NOT sealed) AS t;

-- The whole service has rows of its own, one an hour, so these two read no link's.
CREATE VIEW analytics.service_daily_clicks AS
SELECT (start AT TIME ZONE 'UTC')::date AS day,
    coalesce(sum(clicks) FILTER (WHERE code = '*'), 0)::bigint AS clicks,
    sum(bots)::bigint AS bots, sum(visitors)::bigint AS visitors, sum(gone)::bigint AS gone,
    coalesce(sum(clicks - measured) FILTER (WHERE code = '*'), 0)::bigint AS unmeasured,
    coalesce(sum(clicks) FILTER (WHERE code = '!'), 0)::bigint AS dropped
FROM click_days WHERE code IN ('*', '!') GROUP BY 1;

CREATE VIEW analytics.service_daily_breakdowns AS
SELECT (start AT TIME ZONE 'UTC')::date AS day, breakdown, t.name, sum(t.clicks)::bigint AS clicks
FROM click_days AS d, click_breakdowns, read_breakdown(tally, extra, d.clicks - measured, dimension, false) AS t
WHERE code = '*' GROUP BY 1, 2, 3;

CREATE VIEW analytics.freshness AS
SELECT stamp AS as_of, (SELECT before FROM click_sealed_before) AS sealed_before FROM checkpoints WHERE name = 'clicks';

-- Whoever could read both of the first release's views, which were all that the schema held, can read these too.
-- +goose StatementBegin
DO $$
DECLARE
    reader text;
BEGIN
    FOR reader IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl)
        WHERE oid IN ('analytics.links'::regclass, 'analytics.daily_clicks'::regclass)
            AND privilege_type = 'SELECT' AND grantee <> relowner
        GROUP BY grantee HAVING count(DISTINCT oid) = 2
    LOOP
        EXECUTE 'GRANT SELECT ON analytics.daily_referrers, analytics.daily_devices, analytics.daily_browsers,
            analytics.daily_countries, analytics.daily_regions, analytics.daily_sources, analytics.quarter_hour_clicks,
            analytics.quarter_hour_breakdowns, analytics.service_daily_clicks, analytics.service_daily_breakdowns,
            analytics.freshness TO ' || reader;
    END LOOP;
END
$$;
-- +goose StatementEnd
