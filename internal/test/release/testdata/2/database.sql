--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: analytics; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA analytics;


--
-- Name: pg_trgm; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;


--
-- Name: EXTENSION pg_trgm; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pg_trgm IS 'text similarity measurement and index searching based on trigrams';


--
-- Name: all_partitions(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.all_partitions() RETURNS smallint[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN '{0,1,2,3,4,5,6,9,10,11,13,16,24,28,41,52}'::smallint[];


--
-- Name: announce_events(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.announce_events() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NOTIFY linkdesk_events;
    RETURN NULL;
END
$$;


--
-- Name: append_click_batch(uuid, integer, bigint, bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.append_click_batch(batch_id uuid, batch_version integer, batch_visits bigint, batch_payload bytea) RETURNS void
    LANGUAGE plpgsql
    SET "TimeZone" TO 'UTC'
    SET "DateStyle" TO 'ISO'
    AS $$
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


--
-- Name: append_click_batch(uuid, integer, bigint, bytea, bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.append_click_batch(batch_id uuid, batch_version integer, batch_visits bigint, batch_payload bytea, batch_detail bytea) RETURNS void
    LANGUAGE plpgsql
    SET "TimeZone" TO 'UTC'
    SET "DateStyle" TO 'ISO'
    AS $$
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
    INSERT INTO click_batches (position, id, logged_at, schema_version, visits, payload, detail)
    VALUES (head.position, batch_id, head.logged_at, batch_version, batch_visits, batch_payload, batch_detail);
END
$$;


--
-- Name: fill_partition(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.fill_partition() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    IF TG_ARGV[0] = 'fold' THEN
        NEW.partition := partition_of(NEW.fold);
    ELSE
        NEW.partition := partition_of(NEW.code);
    END IF;
    RETURN NEW;
END
$$;


--
-- Name: link_utm(text, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.link_utm(destination text, field text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE STRICT COST 20 PARALLEL SAFE
    AS $_$
DECLARE
    written text;
    spaced  text;
    pieces  text[];
    piece   text;
    bytes   bytea;
BEGIN
    IF strpos(destination, field) = 0 THEN
        RETURN NULL;
    END IF;
    written := split_part(destination, '#', 1);
    written := split_part(split_part(
        '&' || substr(written, nullif(strpos(written, '?'), 0) + 1), '&' || field || '=', 2), '&', 1);
    spaced := replace(replace(written, '+', ' '), '%20', ' ');
    IF spaced IS NULL OR strpos(spaced, '%') = 0 THEN
        RETURN nullif(btrim(spaced), '');
    END IF;

    pieces := string_to_array(spaced, '%');
    bytes := convert_to(pieces[1], 'UTF8');
    FOREACH piece IN ARRAY pieces[2:] LOOP
        bytes := bytes || CASE WHEN piece COLLATE "C" ~ '^[0-9A-Fa-f]{2}'
            THEN decode(left(piece, 2), 'hex') || convert_to(substr(piece, 3), 'UTF8')
            ELSE convert_to('%' || piece, 'UTF8') END;
    END LOOP;
    -- UTF-8 as RFC 3629 defines it, less the control characters.
    IF encode(bytes, 'hex') COLLATE "C" !~ '(?x) ^(?:
        [2-6]. | 7[^f] | c2[ab]. | (?:c[3-9a-f] | d.) [89ab].
        | (?:e0[ab]. | ed[89]. | e[^0d][89ab].) [89ab].
        | (?:f0[9ab]. | f[1-3][89ab]. | f48.) [89ab]. [89ab]. )*$' THEN
        RETURN written;
    END IF;
    RETURN nullif(btrim(convert_from(bytes, 'UTF8')), '');
END
$_$;


--
-- Name: partition_of(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.partition_of(key text) RETURNS smallint
    LANGUAGE sql STABLE STRICT PARALLEL SAFE
    RETURN (public.all_partitions())[(1 + (get_byte(sha256(convert_to(key, 'UTF8'::name)), 0) % 16))];


--
-- Name: read_tally(bytea, integer, boolean); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_tally(stored bytea, dimension integer, by_slot boolean) RETURNS TABLE(name text, slot integer, clicks bigint)
    LANGUAGE plpgsql IMMUTABLE STRICT COST 2000 ROWS 5 PARALLEL SAFE
    AS $$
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


--
-- Name: read_breakdown(bytea, bytea, bigint, integer, boolean); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_breakdown(tally bytea, extra bytea, unmeasured bigint, dimension integer, by_slot boolean) RETURNS TABLE(name text, slot integer, clicks bigint)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT read_tally.name,
     read_tally.slot,
     read_tally.clicks
    FROM public.read_tally(
         CASE read_breakdown.dimension
             WHEN 7 THEN read_breakdown.extra
             ELSE read_breakdown.tally
         END, read_breakdown.dimension, read_breakdown.by_slot) read_tally(name, slot, clicks)
 UNION ALL
  SELECT 'unknown'::text,
     cells.slot,
     (sum(cells.clicks))::bigint AS sum
    FROM ( SELECT read_tally.slot,
             read_tally.clicks
            FROM public.read_tally(read_breakdown.tally, 0, read_breakdown.by_slot) read_tally(name, slot, clicks)
         UNION ALL
          SELECT read_tally.slot,
             (- read_tally.clicks)
            FROM public.read_tally(read_breakdown.extra, 7, read_breakdown.by_slot) read_tally(name, slot, clicks)) cells
   WHERE ((read_breakdown.dimension = 7) AND (read_breakdown.unmeasured > 0))
   GROUP BY cells.slot
  HAVING (sum(cells.clicks) > (0)::numeric);
END;


--
-- Name: read_counts(bytea, bytea, boolean, boolean, boolean); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_counts(tally bytea, extra bytea, has_bots boolean, has_gone boolean, by_slot boolean) RETURNS TABLE(slot integer, clicks bigint, bots bigint, measured bigint, gone bigint)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT cells.slot,
     (sum(cells.clicks))::bigint AS sum,
     (sum(cells.bots))::bigint AS sum,
     (sum(cells.measured))::bigint AS sum,
     (sum(cells.gone))::bigint AS sum
    FROM ( SELECT read_tally.slot,
             read_tally.clicks,
             0 AS "?column?",
             0 AS "?column?",
             0 AS "?column?"
            FROM public.read_tally(read_counts.tally, 0, read_counts.by_slot) read_tally(name, slot, clicks)
         UNION ALL
          SELECT read_tally.slot,
             0,
             read_tally.clicks,
             0,
             0
            FROM public.read_tally(
                 CASE
                     WHEN read_counts.has_bots THEN read_counts.tally
                     ELSE NULL::bytea
                 END, 1, read_counts.by_slot) read_tally(name, slot, clicks)
         UNION ALL
          SELECT read_tally.slot,
             0,
             0,
             read_tally.clicks,
             0
            FROM public.read_tally(read_counts.extra, 7, read_counts.by_slot) read_tally(name, slot, clicks)
         UNION ALL
          SELECT read_tally.slot,
             0,
             0,
             0,
             read_tally.clicks
            FROM public.read_tally(
                 CASE
                     WHEN read_counts.has_gone THEN read_counts.extra
                     ELSE NULL::bytea
                 END, 8, read_counts.by_slot) read_tally(name, slot, clicks)) cells(slot, clicks, bots, measured, gone)
   GROUP BY cells.slot;
END;


--
-- Name: refuse_all_but_redaction(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_all_but_redaction() RETURNS trigger
    LANGUAGE plpgsql
    SET jit TO 'off'
    AS $_$
DECLARE
    refused bigint;
BEGIN
    EXECUTE format($check$
        SELECT min(position) FROM (
            SELECT position, new_rows.redacted_by, encode(new_rows.redacted_digest, 'hex'),
                encode(sha256(new_rows.salt || convert_to(new_rows.data::text, 'UTF8')), 'hex'),
                octet_length(new_rows.salt) = 16
                    AND new_rows.redacted_by > coalesce(old_rows.redacted_by, position)
                    AND new_rows.redacted_digest = coalesce(
                        old_rows.redacted_digest, sha256(old_rows.salt || convert_to(old_rows.data::text, 'UTF8')))
            FROM new_rows LEFT JOIN old_rows USING (position)
            EXCEPT
            SELECT named.position, redaction.position, named.digest, named."standIn", true
            FROM (SELECT DISTINCT redacted_by FROM new_rows) AS claimed,
                LATERAL (SELECT * FROM %s WHERE position = claimed.redacted_by OFFSET 0) AS redaction,
                json_to_recordset(redaction.data -> 'events') AS named (position bigint, digest text, "standIn" text)
            WHERE redaction.type = 'EventsRedacted' AND redaction.stream = 'log/redactions'
        ) AS unnamed$check$, TG_RELID::regclass) INTO refused;
    IF refused IS NOT NULL THEN
        RAISE EXCEPTION '% is append-only: UPDATE is refused, as no redaction names this change to event %',
            TG_TABLE_NAME, refused;
    END IF;
    RETURN NULL;
END
$_$;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: click_days; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_days (
    start timestamp with time zone NOT NULL,
    clicks bigint NOT NULL,
    bots bigint NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    tally bytea NOT NULL,
    measured bigint DEFAULT 0 NOT NULL,
    gone bigint DEFAULT 0 NOT NULL,
    visitors bigint DEFAULT 0 NOT NULL,
    extra bytea DEFAULT '\x01'::bytea NOT NULL,
    sketch bytea,
    partition smallint NOT NULL
)
WITH (fillfactor='85');
ALTER TABLE ONLY public.click_days ALTER COLUMN sketch SET STORAGE EXTERNAL;


--
-- Name: labelled_click_days; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.labelled_click_days AS
 SELECT days.label AS code,
    ((days.start AT TIME ZONE 'UTC'::text))::date AS day,
    days.start,
    days.clicks,
    days.bots,
    days.measured,
    days.gone,
    days.visitors,
    days.tally,
    days.extra,
    NULLIF(split_part(days.code, ':'::text, 1), days.code) AS domain,
    substr(days.code, (strpos(days.code, ':'::text) + 1)) AS bare_code
   FROM ( SELECT click_days.partition,
            false AS added,
            click_days.code AS label,
            click_days.code,
            click_days.start,
            click_days.clicks,
            click_days.bots,
            click_days.measured,
            click_days.gone,
            click_days.visitors,
            click_days.tally,
            click_days.extra
           FROM public.click_days
        UNION ALL
         SELECT click_days.partition,
            true,
            replace(click_days.code, ':'::text, '/'::text) AS replace,
            click_days.code,
            click_days.start,
            click_days.clicks,
            click_days.bots,
            click_days.measured,
            click_days.gone,
            click_days.visitors,
            click_days.tally,
            click_days.extra
           FROM public.click_days) days
  WHERE ((days.added = (strpos(days.code, ':'::text) > 0)) AND (days.code <> ALL (ARRAY['*'::text, '!'::text])));


--
-- Name: daily_browsers; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_browsers AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    t.name AS browser,
    t.clicks,
    labelled_click_days.domain,
    labelled_click_days.bare_code
   FROM public.labelled_click_days,
    LATERAL public.read_tally(labelled_click_days.tally, 4, false) t(name, slot, clicks);


--
-- Name: daily_clicks; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_clicks AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    labelled_click_days.clicks,
    labelled_click_days.bots,
    labelled_click_days.domain,
    labelled_click_days.bare_code,
    labelled_click_days.visitors,
    labelled_click_days.gone,
    (labelled_click_days.clicks - labelled_click_days.measured) AS unmeasured
   FROM public.labelled_click_days;


--
-- Name: daily_countries; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_countries AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    t.name AS country,
    t.clicks,
    labelled_click_days.domain,
    labelled_click_days.bare_code
   FROM public.labelled_click_days,
    LATERAL public.read_tally(labelled_click_days.tally, 5, false) t(name, slot, clicks);


--
-- Name: daily_devices; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_devices AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    t.name AS device,
    t.clicks,
    labelled_click_days.domain,
    labelled_click_days.bare_code
   FROM public.labelled_click_days,
    LATERAL public.read_tally(labelled_click_days.tally, 3, false) t(name, slot, clicks);


--
-- Name: daily_referrers; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_referrers AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    t.name AS referrer,
    t.clicks,
    labelled_click_days.domain,
    labelled_click_days.bare_code
   FROM public.labelled_click_days,
    LATERAL public.read_tally(labelled_click_days.tally, 2, false) t(name, slot, clicks);


--
-- Name: daily_regions; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_regions AS
 SELECT labelled_click_days.code,
    labelled_click_days.day,
    t.name AS region,
    t.clicks,
    labelled_click_days.domain,
    labelled_click_days.bare_code
   FROM public.labelled_click_days,
    LATERAL public.read_tally(labelled_click_days.tally, 6, false) t(name, slot, clicks);


--
-- Name: daily_sources; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_sources AS
 SELECT d.code,
    d.day,
    t.name AS source,
    t.clicks,
    d.domain,
    d.bare_code
   FROM public.labelled_click_days d,
    LATERAL public.read_breakdown(d.tally, d.extra, (d.clicks - d.measured), 7, false) t(name, slot, clicks);


--
-- Name: checkpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.checkpoints (
    name text NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT '\x0000000000000000000000000000000000000000000000000000000000000000'::bytea NOT NULL,
    stamp timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    split_position bigint,
    apart boolean DEFAULT false NOT NULL,
    CONSTRAINT this_projector_must_be_upgraded CHECK ((split_position = "position"))
)
WITH (fillfactor='10');


--
-- Name: click_seal; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_seal (
    single boolean DEFAULT true NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    before timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    clock_seen_at timestamp with time zone DEFAULT now() NOT NULL,
    clock_steady_since timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    uncapped_through bigint DEFAULT 0 NOT NULL,
    CONSTRAINT click_seal_single_check CHECK (single)
);


--
-- Name: click_sealed_before; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.click_sealed_before AS
 SELECT LEAST(click_seal.before, date_trunc('day'::text, now(), 'UTC'::text)) AS before
   FROM public.click_seal;


--
-- Name: freshness; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.freshness AS
 SELECT checkpoints.stamp AS as_of,
    ( SELECT click_sealed_before.before
           FROM public.click_sealed_before) AS sealed_before
   FROM public.checkpoints
  WHERE (checkpoints.name = 'clicks'::text);


--
-- Name: links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.links (
    code text NOT NULL COLLATE pg_catalog."C",
    fold text NOT NULL COLLATE pg_catalog."C",
    code_kind text NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    tags text[] NOT NULL,
    redirect_type smallint NOT NULL,
    starts_at timestamp with time zone,
    expires_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    "position" bigint NOT NULL,
    disabled_at timestamp with time zone,
    takedown boolean NOT NULL,
    imported_clicks bigint,
    version integer NOT NULL,
    search text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    plain_search text COLLATE pg_catalog."C",
    plain_tags text[],
    plain_version integer DEFAULT 0 NOT NULL,
    team text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    partition smallint NOT NULL
);


--
-- Name: links; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.links AS
 SELECT replace(links.code, ':'::text, '/'::text) AS code,
    links.destination,
    links.host,
    links.owner,
    NULLIF(links.title, ''::text) AS title,
    links.tags,
        CASE
            WHEN (links.disabled_at IS NOT NULL) THEN 'disabled'::text
            WHEN (links.expires_at <= now()) THEN 'expired'::text
            WHEN (links.starts_at > now()) THEN 'scheduled'::text
            ELSE 'active'::text
        END AS status,
    links.created_at,
    links.starts_at,
    links.expires_at,
    links.disabled_at,
    links.imported_clicks,
    NULLIF(split_part(links.code, ':'::text, 1), links.code) AS domain,
    substr(links.code, (strpos(links.code, ':'::text) + 1)) AS bare_code,
    NULLIF(links.team, ''::text) AS team,
    public.link_utm(links.destination, 'utm_source'::text) AS utm_source,
    public.link_utm(links.destination, 'utm_medium'::text) AS utm_medium,
    public.link_utm(links.destination, 'utm_campaign'::text) AS utm_campaign,
    public.link_utm(links.destination, 'utm_term'::text) AS utm_term,
    public.link_utm(links.destination, 'utm_content'::text) AS utm_content
   FROM public.links;


--
-- Name: click_breakdowns; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.click_breakdowns AS
 SELECT "*VALUES*".column1 AS breakdown,
    "*VALUES*".column2 AS dimension
   FROM (VALUES ('referrers'::text,2), ('devices'::text,3), ('browsers'::text,4), ('countries'::text,5), ('regions'::text,6), ('sources'::text,7)) "*VALUES*";


--
-- Name: quarter_hour_breakdowns; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.quarter_hour_breakdowns AS
 SELECT d.code,
    d.day,
    (d.start + ((t.slot)::double precision * '00:15:00'::interval)) AS start,
    d.sealed,
    click_breakdowns.breakdown,
    t.name,
    t.clicks,
    d.domain,
    d.bare_code
   FROM ( SELECT labelled_click_days.code,
            labelled_click_days.day,
            labelled_click_days.start,
            labelled_click_days.clicks,
            labelled_click_days.bots,
            labelled_click_days.measured,
            labelled_click_days.gone,
            labelled_click_days.visitors,
            labelled_click_days.tally,
            labelled_click_days.extra,
            labelled_click_days.domain,
            labelled_click_days.bare_code,
            (labelled_click_days.start < ( SELECT click_sealed_before.before
                   FROM public.click_sealed_before)) AS sealed
           FROM public.labelled_click_days) d,
    public.click_breakdowns,
    LATERAL public.read_breakdown(d.tally, d.extra, (d.clicks - d.measured), click_breakdowns.dimension, (NOT d.sealed)) t(name, slot, clicks);


--
-- Name: quarter_hour_clicks; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.quarter_hour_clicks AS
 SELECT d.code,
    d.day,
    (d.start + ((t.slot)::double precision * '00:15:00'::interval)) AS start,
    d.sealed,
    t.clicks,
    t.bots,
    t.gone,
    (t.clicks - t.measured) AS unmeasured,
    d.domain,
    d.bare_code
   FROM ( SELECT labelled_click_days.code,
            labelled_click_days.day,
            labelled_click_days.start,
            labelled_click_days.clicks,
            labelled_click_days.bots,
            labelled_click_days.measured,
            labelled_click_days.gone,
            labelled_click_days.visitors,
            labelled_click_days.tally,
            labelled_click_days.extra,
            labelled_click_days.domain,
            labelled_click_days.bare_code,
            (labelled_click_days.start < ( SELECT click_sealed_before.before
                   FROM public.click_sealed_before)) AS sealed
           FROM public.labelled_click_days) d,
    LATERAL public.read_counts(d.tally, d.extra, (d.bots > 0), (d.gone > 0), (NOT d.sealed)) t(slot, clicks, bots, measured, gone);


--
-- Name: service_daily_breakdowns; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.service_daily_breakdowns AS
 SELECT ((d.start AT TIME ZONE 'UTC'::text))::date AS day,
    click_breakdowns.breakdown,
    t.name,
    (sum(t.clicks))::bigint AS clicks
   FROM public.click_days d,
    public.click_breakdowns,
    LATERAL public.read_breakdown(d.tally, d.extra, (d.clicks - d.measured), click_breakdowns.dimension, false) t(name, slot, clicks)
  WHERE (d.code = '*'::text)
  GROUP BY (((d.start AT TIME ZONE 'UTC'::text))::date), click_breakdowns.breakdown, t.name;


--
-- Name: click_visitors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_visitors (
    start timestamp with time zone NOT NULL,
    partition smallint NOT NULL,
    visitors bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Name: service_daily_clicks; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.service_daily_clicks AS
 SELECT days.day,
    days.clicks,
    days.bots,
    COALESCE(visited.visitors, (0)::bigint) AS visitors,
    days.gone,
    days.unmeasured,
    days.dropped
   FROM (( SELECT ((click_days.start AT TIME ZONE 'UTC'::text))::date AS day,
            (COALESCE(sum(click_days.clicks) FILTER (WHERE (click_days.code = '*'::text)), (0)::numeric))::bigint AS clicks,
            (sum(click_days.bots))::bigint AS bots,
            (sum(click_days.gone))::bigint AS gone,
            (COALESCE(sum((click_days.clicks - click_days.measured)) FILTER (WHERE (click_days.code = '*'::text)), (0)::numeric))::bigint AS unmeasured,
            (COALESCE(sum(click_days.clicks) FILTER (WHERE (click_days.code = '!'::text)), (0)::numeric))::bigint AS dropped
           FROM public.click_days
          WHERE (click_days.code = ANY (ARRAY['*'::text, '!'::text]))
          GROUP BY (((click_days.start AT TIME ZONE 'UTC'::text))::date)) days
     LEFT JOIN ( SELECT ((click_visitors.start AT TIME ZONE 'UTC'::text))::date AS day,
            (sum(click_visitors.visitors))::bigint AS visitors
           FROM public.click_visitors
          GROUP BY (((click_visitors.start AT TIME ZONE 'UTC'::text))::date)) visited USING (day));


--
-- Name: api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.api_keys (
    id text NOT NULL,
    digest bytea NOT NULL,
    subject text NOT NULL,
    roles text[] NOT NULL,
    issued_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone
);


--
-- Name: click_batches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_batches (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    logged_at timestamp with time zone NOT NULL,
    schema_version integer NOT NULL,
    visits bigint NOT NULL,
    payload bytea NOT NULL,
    detail bytea,
    CONSTRAINT click_batches_visits_check CHECK ((visits >= 0))
)
PARTITION BY RANGE (logged_at);


--
-- Name: click_batches_20261231; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_batches_20261231 (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    logged_at timestamp with time zone NOT NULL,
    schema_version integer NOT NULL,
    visits bigint NOT NULL,
    payload bytea NOT NULL,
    detail bytea,
    CONSTRAINT click_batches_visits_check CHECK ((visits >= 0))
);


--
-- Name: click_batches_set_aside; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_batches_set_aside (
    "position" bigint NOT NULL,
    reason text NOT NULL
);


--
-- Name: click_head; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_head (
    single boolean DEFAULT true NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    logged_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    CONSTRAINT click_head_single_check CHECK (single)
)
WITH (fillfactor='10');


--
-- Name: click_months; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.click_months AS
 SELECT date_trunc('month'::text, click_days.start, 'UTC'::text) AS start,
    (sum(click_days.clicks))::bigint AS clicks,
    (0)::bigint AS bots,
    click_days.code,
    (('\x010000'::bytea || set_byte('\x00'::bytea, 0, (count(*))::integer)) || string_agg(int8send((((((((((((EXTRACT(day FROM (click_days.start AT TIME ZONE 'UTC'::text)))::bigint - 1) << 56) | ('10000000100000001000000010000000100000001000000000000000'::"bit")::bigint) | ((click_days.clicks & (127)::bigint) << 48)) | (((click_days.clicks >> 7) & (127)::bigint) << 40)) | (((click_days.clicks >> 14) & (127)::bigint) << 32)) | (((click_days.clicks >> 21) & (127)::bigint) << 24)) | (((click_days.clicks >> 28) & (127)::bigint) << 16)) | (((click_days.clicks >> 35) & (127)::bigint) << 8)) | (click_days.clicks >> 42))), '\x'::bytea ORDER BY click_days.start)) AS tally,
    NULL::tid AS ctid
   FROM public.click_days
  WHERE ((click_days.code <> ALL (ARRAY['*'::text, '!'::text])) AND (click_days.clicks > 0))
  GROUP BY (date_trunc('month'::text, click_days.start, 'UTC'::text)), click_days.code;


--
-- Name: click_packs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_packs (
    start timestamp with time zone NOT NULL,
    part integer NOT NULL,
    link_count integer NOT NULL,
    mark text NOT NULL,
    links bytea,
    quarters bytea,
    breakdowns bytea,
    names bytea
);
ALTER TABLE ONLY public.click_packs ALTER COLUMN links SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.click_packs ALTER COLUMN quarters SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.click_packs ALTER COLUMN breakdowns SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.click_packs ALTER COLUMN names SET STORAGE EXTERNAL;


--
-- Name: click_partitions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_partitions (
    partition smallint NOT NULL,
    "position" bigint NOT NULL,
    hash bytea NOT NULL,
    stamp timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


--
-- Name: click_projectors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_projectors (
    id uuid NOT NULL,
    seen_at timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


--
-- Name: click_sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_sources (
    pid integer NOT NULL,
    flushed_through timestamp with time zone NOT NULL,
    seen_at timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


--
-- Name: console_drafts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.console_drafts (
    id uuid NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    page text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    fields bytea NOT NULL
);


--
-- Name: domains; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.domains (
    name text NOT NULL COLLATE pg_catalog."C",
    hosts text[],
    home_url text NOT NULL,
    not_found_url text NOT NULL,
    gone_url text NOT NULL,
    version integer NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    schema_version integer NOT NULL,
    occurred_at timestamp with time zone NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    request_id text,
    idempotency_key text COLLATE pg_catalog."C",
    fingerprint bytea,
    hash_version smallint NOT NULL,
    salt bytea NOT NULL,
    hash bytea NOT NULL,
    data json NOT NULL,
    redacted_by bigint,
    redacted_digest bytea,
    CONSTRAINT events_position_check CHECK (("position" > 0)),
    CONSTRAINT events_version_check CHECK ((version > 0))
);


--
-- Name: host_answers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.host_answers (
    host text NOT NULL COLLATE pg_catalog."C",
    requester text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    "position" bigint NOT NULL,
    param text NOT NULL,
    status text NOT NULL,
    answer text NOT NULL,
    answered_at timestamp with time zone NOT NULL
);


--
-- Name: host_requests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.host_requests (
    host text NOT NULL COLLATE pg_catalog."C",
    requester text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    "position" bigint NOT NULL,
    param text DEFAULT ''::text NOT NULL
);


--
-- Name: host_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.host_versions (
    host text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: hosts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.hosts (
    host text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    approver text NOT NULL,
    approved_at timestamp with time zone NOT NULL,
    review_due date NOT NULL,
    note text NOT NULL,
    allowed_params text[] NOT NULL,
    denied_paths text[] NOT NULL,
    timeless_links bigint DEFAULT 0 NOT NULL
);


--
-- Name: import_previews; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.import_previews (
    id uuid NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    preview bytea NOT NULL,
    file bytea NOT NULL
);


--
-- Name: imported_rows; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_rows (
    digest bytea NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id uuid NOT NULL,
    kind text NOT NULL,
    title text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    roles text[] NOT NULL,
    teams text[] NOT NULL,
    request_id text NOT NULL,
    once bytea,
    status text DEFAULT 'waiting'::text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    finished_at timestamp with time zone,
    holder uuid,
    held_until timestamp with time zone NOT NULL,
    run integer DEFAULT 0 NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    done bigint DEFAULT 0 NOT NULL,
    total bigint DEFAULT 0 NOT NULL,
    input bytea,
    file bytea,
    state bytea,
    summary text DEFAULT ''::text NOT NULL,
    visible boolean DEFAULT false NOT NULL,
    report bytea,
    attachment bytea,
    failure json,
    spans_redaction boolean DEFAULT false NOT NULL,
    credential_kind text DEFAULT ''::text NOT NULL,
    credential_key text DEFAULT ''::text NOT NULL
);


--
-- Name: link_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.link_counts (
    host text NOT NULL COLLATE pg_catalog."C",
    partition smallint NOT NULL,
    timeless_links bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Name: link_partitions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.link_partitions (
    partition smallint NOT NULL,
    "position" bigint NOT NULL,
    hash bytea NOT NULL,
    stamp timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


--
-- Name: people; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.people (
    subject text NOT NULL,
    name text,
    email text,
    signed_in_at timestamp with time zone NOT NULL,
    address text COLLATE pg_catalog."C",
    address_verified boolean DEFAULT false NOT NULL,
    address_since timestamp with time zone,
    roles text[]
);


--
-- Name: projection_faults; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.projection_faults (
    name text NOT NULL,
    reason text NOT NULL,
    reported_at timestamp with time zone NOT NULL
);


--
-- Name: schema_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.schema_migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


--
-- Name: schema_migrations_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.schema_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.schema_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: sealed_click_days; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sealed_click_days (
    start timestamp with time zone NOT NULL,
    clicks bigint NOT NULL,
    bots bigint NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    tally bytea NOT NULL,
    measured bigint DEFAULT 0 NOT NULL,
    gone bigint DEFAULT 0 NOT NULL,
    visitors bigint DEFAULT 0 NOT NULL,
    extra bytea DEFAULT '\x01'::bytea NOT NULL,
    sketch bytea,
    partition smallint NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    digest bytea NOT NULL,
    subject text NOT NULL,
    roles text[] NOT NULL,
    key_digest bytea,
    expires_at timestamp with time zone NOT NULL,
    groups text[] DEFAULT '{}'::text[] NOT NULL
);


--
-- Name: sign_in_links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sign_in_links (
    digest bytea NOT NULL,
    key_digest bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: snapshots; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.snapshots (
    stream text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    hash bytea NOT NULL,
    format integer NOT NULL,
    state json NOT NULL
);


--
-- Name: stream_spellings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stream_spellings (
    folded text NOT NULL COLLATE pg_catalog."C",
    lowered text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: teams; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.teams (
    name text NOT NULL COLLATE pg_catalog."C",
    members text[] NOT NULL,
    groups text[] NOT NULL,
    version integer NOT NULL
);


--
-- Name: tree_root; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree_root (
    only_row boolean NOT NULL,
    root bytea NOT NULL,
    CONSTRAINT tree_root_only_row_check CHECK (only_row)
)
WITH (fillfactor='10');


--
-- Name: tree_tiles; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree_tiles (
    level smallint NOT NULL,
    number bigint NOT NULL,
    hashes bytea NOT NULL
);


--
-- Name: visitor_secrets; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.visitor_secrets (
    day timestamp with time zone NOT NULL,
    secret bytea NOT NULL,
    CONSTRAINT visitor_secrets_secret_check CHECK ((length(secret) = 32))
);
ALTER TABLE ONLY public.visitor_secrets ALTER COLUMN secret SET STATISTICS 0;


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    id text NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    types text[] NOT NULL,
    format text NOT NULL,
    "position" bigint NOT NULL,
    last_success_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text,
    last_error_at timestamp with time zone,
    lease uuid,
    held_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
)
WITH (fillfactor='20');


--
-- Name: click_batches_20261231; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_batches ATTACH PARTITION public.click_batches_20261231 FOR VALUES FROM ('2026-12-31 00:00:00+00') TO ('2027-01-01 00:00:00+00');


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (id, digest, subject, roles, issued_at, expires_at, revoked_at) FROM stdin;
uzyyz7qulx4y	\\x9eabeb9995baa5e2a534bc27eb59d31d1d4814fd6efe20c13818be8446445051	root	{admin}	2026-12-31 07:42:46.216267+00	\N	\N
wnlexsv4gifz	\\x28b11bde678dda6373b896d3bbbf912c353917ab4b220c1a5e5708ee51aa0739	growth	{marketer}	2026-12-31 07:42:46.264685+00	\N	\N
nossl7q3ljuz	\\x70c6d82a64710a31d1d5c5b9a74178a99b782cd0aa3b90cb6a1c7dc4ba8dac8f	leaver	{analyst}	2026-12-31 07:42:46.762819+00	\N	2026-12-31 07:42:46.826552+00
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.checkpoints (name, "position", hash, stamp, split_position, apart) FROM stdin;
links	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00	32	f
tree	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.03509+00	\N	f
clicks	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00	2	f
\.


--
-- Data for Name: click_batches_20261231; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_batches_20261231 ("position", id, logged_at, schema_version, visits, payload, detail) FROM stdin;
2	3a7e3867-c73c-433c-bdd1-cd65b2a40b0b	2026-12-31 07:42:46.9977+00	1	308	\\x00056e6f72746802fefc79ac0200000453616c65000c6e6577732e6578616d706c6500066d6f62696c65000746697265666f7800025345fefc79070102000007070701fefc7901	\\x020001fefc79020201e0fc79021701809290788095ac72c2b39a5dbfeaf7bc098082ddf503
\.


--
-- Data for Name: click_batches_set_aside; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_batches_set_aside ("position", reason) FROM stdin;
\.


--
-- Data for Name: click_days; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_days (start, clicks, bots, code, tally, measured, gone, visitors, extra, sketch, partition) FROM stdin;
2020-01-01 00:00:00+00	300	7	Sale	\\x0100000130ac02010001300706056e6f7274680130ac02020c6e6577732e6578616d706c650130ac0203066d6f62696c650130ac02040746697265666f780130ac02050253450130ac02	300	2	5	\\x01070271720130ac020800013002	\\x01809290788095ac72c2b39a5dbfeaf7bc098082ddf503	52
2026-12-30 00:00:00+00	300	7	Sale	\\x010000011eac020100011e0706056e6f727468011eac02020c6e6577732e6578616d706c65011eac0203066d6f62696c65011eac02040746697265666f78011eac0205025345011eac02	300	2	5	\\x0107027172011eac020800011e02	\\x01809290788095ac72c2b39a5dbfeaf7bc098082ddf503	52
2020-01-01 12:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02	300	2	0	\\x01070271720100ac020800010002	\N	10
2026-12-30 07:00:00+00	300	7	*	\\x0100000102ac02010001020706056e6f7274680102ac02020c6e6577732e6578616d706c650102ac0203066d6f62696c650102ac02040746697265666f780102ac02050253450102ac02	300	2	0	\\x01070271720102ac020800010202	\N	10
2020-01-01 00:00:00+00	1	0	!	\\x010000013001	0	0	0	\\x01	\N	16
2026-12-30 00:00:00+00	1	0	!	\\x010000011e01	0	0	0	\\x01	\N	16
\.


--
-- Data for Name: click_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_head (single, "position", logged_at) FROM stdin;
t	2	2026-12-31 07:42:46.9977+00
\.


--
-- Data for Name: click_packs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_packs (start, part, link_count, mark, links, quarters, breakdowns, names) FROM stdin;
2026-12-30 00:00:00+00	0	1	4 16507 300 7 2 5	\\x091eb20905ac02ac02020004ac0205020753616c65	\\x01091eb20905ac02ac02020100	\\x060200070301ac020302ac020303ac020304ac020305ac0206000102030405	\\x01000706056e6f727468ac02020c6e6577732e6578616d706c65ac0203066d6f62696c65ac02040746697265666f78ac0205025345ac02
2020-01-01 00:00:00+00	0	1	4 16507 300 7 2 5	\\x0930b20905ac02ac02020004ac0205020753616c65	\\x010930b20905ac02ac02020100	\\x060200070301ac020302ac020303ac020304ac020305ac0206000102030405	\\x01000706056e6f727468ac02020c6e6577732e6578616d706c65ac0203066d6f62696c65ac02040746697265666f78ac0205025345ac02
\.


--
-- Data for Name: click_partitions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_partitions (partition, "position", hash, stamp) FROM stdin;
0	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
1	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
2	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
3	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
4	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
5	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
6	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
9	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
10	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
11	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
13	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
16	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
24	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
28	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
41	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
52	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:42:51.037646+00
\.


--
-- Data for Name: click_projectors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_projectors (id, seen_at) FROM stdin;
\.


--
-- Data for Name: click_seal; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_seal (single, "position", before, clock_seen_at, clock_steady_since, uncapped_through) FROM stdin;
t	1	2026-10-02 00:00:00+00	2026-12-31 07:42:52.034369+00	1970-01-01 00:00:00+00	0
\.


--
-- Data for Name: click_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_sources (pid, flushed_through, seen_at) FROM stdin;
10249	2026-12-31 07:42:46.037503+00	2026-12-31 07:42:46.086026+00
10291	2026-12-31 07:42:52.037604+00	2026-12-31 07:42:52.039482+00
\.


--
-- Data for Name: click_visitors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_visitors (start, partition, visitors) FROM stdin;
2020-01-01 00:00:00+00	52	5
2026-12-30 00:00:00+00	52	5
\.


--
-- Data for Name: console_drafts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.console_drafts (id, subject, page, created_at, fields) FROM stdin;
\.


--
-- Data for Name: domains; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.domains (name, hosts, home_url, not_found_url, gone_url, version) FROM stdin;
go.brand.example	{partner.example}			https://partner.example/over	1
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events ("position", id, stream, version, type, schema_version, occurred_at, actor, request_id, idempotency_key, fingerprint, hash_version, salt, hash, data, redacted_by, redacted_digest) FROM stdin;
1	2389a733-72cd-4441-9a4c-df50f26790d2	key/uzyyz7qulx4y	1	KeyIssued	1	2026-12-31 07:42:46.216267+00	operator:root	\N	\N	\N	1	\\x078d0952b0bd9de8de1ca87b8628cd30	\\xca57cbb3f202ed69c35c7e99ba0050951cc156b66377aee7f1c0c006752ff642	{"keyId":"uzyyz7qulx4y","subject":"root","roles":["admin"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
2	cf879f39-5fe1-4776-ad86-f1057742fadc	key/wnlexsv4gifz	1	KeyIssued	1	2026-12-31 07:42:46.264685+00	operator:root	\N	\N	\N	1	\\x474149ec1511f9be10df7a792079bcdb	\\x0c704366a0f9f4a06c5fbd48650f23430e96bfacb49c19819fe701240df72020	{"keyId":"wnlexsv4gifz","subject":"growth","roles":["marketer"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
3	6a972856-c844-4f4b-aca8-b9c1fce9650b	host/partner.example	1	HostApproved	1	2026-12-31 07:42:46.29286+00	root	f9b97d57-6492-4e63-bf37-45e9728226e4	\N	\N	1	\\xde71a013aaa0663581d7b3d116ae480b	\\xd9424d03b13a3f5e59d5fe0cd34099087c1ff37990bc07f4bba38b2ba56f44f7	{"host":"partner.example","reviewDue":"2099-01-01","note":"","allowedParams":[],"deniedPaths":[],"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
4	a4f34ba7-52ee-4ee5-a044-391f7fb1f072	host/declined.example	1	HostRequested	1	2026-12-31 07:42:46.456345+00	growth	9424d6eb-36b3-473d-927a-4ced9a5b6314	\N	\N	1	\\xfd1269dc8e7981fb254844f92094e6d7	\\x2534b268ed88acb9baaae2b9faa818e69ec8f311ea7bd5c90d6aec866f81dc00	{"host":"declined.example","reason":"A campaign","credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	\N	\N
5	ffc93993-2801-4dad-b570-b287390dc05d	host/wanted.example	1	HostRequested	1	2026-12-31 07:42:46.465198+00	growth	ecfd0792-a954-42c6-a94a-09168d305cd4	\N	\N	1	\\x02989767d8a3ac9db54a57f5a23a9783	\\xd26f74f9115d795aebd38cc2b496e26c4f805d551bb78312a250c28f8daf6995	{"host":"wanted.example","reason":"A campaign","credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	\N	\N
6	809c8dc1-5a2a-42c8-b6c5-36678404af90	host/declined.example	2	HostRequestDeclined	2	2026-12-31 07:42:46.471628+00	root	29219969-1a8d-40ec-bdce-56868957e399	\N	\N	1	\\x54a88db9c6aa2997398d1b014b96af87	\\x54653a57d6ca08ce6452502410094f0221f7e75a0989cc705f5058cd860fe117	{"host":"declined.example","reason":"Use partner.example","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
7	027c80c4-52bf-4e25-81a1-961f313ac443	host/partner.example	2	HostApproved	1	2026-12-31 07:42:46.481166+00	root	b259f75d-5ec4-49ce-a647-2be452fa997c	\N	\N	1	\\xeae02e07134aa0ea871d6dae1d0a0120	\\x43eacf7dc7bc47f580d0b061a9791adfac76f892b3495e97daad943f6ea71729	{"host":"partner.example","reviewDue":"2999-01-01","note":"Ours","allowedParams":["code"],"deniedPaths":["/out"],"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
8	0c7c876a-920f-44a7-9b53-be760f29450a	host/former.example	1	HostApproved	1	2026-12-31 07:42:46.490412+00	root	db6cd1e0-3fe4-43b7-a9a3-7234413f3bff	\N	\N	1	\\xfdc1c6fd9ca5a3b4a755854d3990240c	\\x746fb9a159987ffc6d8ea57c58466f6ddb12cf316a994879d6b529d64e8cc9a3	{"host":"former.example","reviewDue":"2999-01-01","note":"","allowedParams":[],"deniedPaths":[],"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
9	f3c1990f-39f1-4b93-8f94-e34236b2ff04	link/8Zni5RI	1	LinkCreated	1	2026-12-31 07:42:46.501044+00	growth	ce758e92-8270-42d4-b55c-e0ff802334a4	f2b29192-78c9-4132-8300-fef05ad2d490	\\xf8e22f4be9179e8df199a3b0b442ab00130eab75a7ae9cb20448368ef92d6fa9	1	\\xd833680d801e19c340993df90f5e1626	\\x1ed4d633d7026933d6e1fe966d8adc4cd1b2f5988542229203547f36521e9f84	{"code":"8Zni5RI","codeKind":"generated","owner":"growth","destination":"https://former.example/","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	\N	\N
10	201d67c8-a358-45d4-acc1-a7606ecf97da	host/former.example	2	HostRevoked	1	2026-12-31 07:42:46.51743+00	root	8a98fcff-e634-490a-9749-9526c49ebb1e	\N	\N	1	\\x30ea7cb47e9437b8328abafd38a771db	\\xbf3005dbf36781e437727fdfad770da78b62de14f0c922c57ba9b85dfb3415e0	{"host":"former.example","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
11	a3cc23aa-d227-4a2b-9c32-3554c533ecff	link/8Zni5RI	2	LinkDisabled	1	2026-12-31 07:42:46.524773+00	root	d8ac40b8-a262-4d61-8e70-00b2b7a5bb04	\N	\N	1	\\x4ae6844a14f2b6d88537dfba238af3d8	\\x0514c6f24e1aa3ba8d986a07ad845259248318fb84d5b03db9be50f339f2d551	{"code":"8Zni5RI","reason":"The contract ended","takedown":true,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
12	51b23ec8-d231-402b-a37d-e6c3dbcf3806	link/Sale	1	LinkCreated	1	2026-12-31 07:42:46.535044+00	root	0767c244-59ba-4c74-bfa7-e7e76c8e24e4	sale	\\xe696b51de745d21808926aee4db5c916955dc2fdf61315db82af82af0d062759	1	\\x5e6171cdca9000dee69a154964cdffd3	\\x8940b3302f79aa024ffd8eecb2e7b5ce2f5a36f1eba2e53761dab2c7f7994f54	{"code":"Sale","codeKind":"alias","owner":"root","destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z","redirectType":302,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
13	f9a3a63f-f8ab-4406-acb7-980f5349f09c	link/Sale	2	LinkEdited	1	2026-12-31 07:42:46.549608+00	root	746a867d-e777-426c-84ba-45f57e338abd	\N	\N	1	\\x191f5de2aacda2e5e44dbb2dfdf73db2	\\xa3e367edf3a9594b7eebec863a7d0fb91e93d1c290e5fef1cebf2def32688d19	{"code":"Sale","before":{"destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"},"after":{"destination":"https://partner.example/summer","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"},"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
14	47483293-909b-40e8-9935-d8ebe5abb498	link/Sale	3	LinkDisabled	1	2026-12-31 07:42:46.55689+00	root	f1a907fa-02b9-4d22-a47a-98de1192a08d	\N	\N	1	\\xc450c691a4ae78a32e7fbcbe803d3256	\\x1686428856facd7ad1dca752d67592847a38f15d9b0429f44ccb56d7a82c45a0	{"code":"Sale","reason":"","takedown":false,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
15	e2c258ce-89cb-4979-81fe-d389d511d017	link/Sale	4	LinkEnabled	1	2026-12-31 07:42:46.566454+00	root	df1250b2-d905-4d75-b44e-ff22649882c8	\N	\N	1	\\xd3eed35187b94186145ab0686604d186	\\x2454c6fe33b78adaaed990747f9566d0f8939881c52bb99b58340f102f9b66fc	{"code":"Sale","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
16	6bbe2f48-e33f-44af-9b54-2359c2f48e60	link/Sale	5	LinkTransferred	1	2026-12-31 07:42:46.577699+00	root	5734d537-848c-4c08-a2fa-9920477dc8bf	\N	\N	1	\\x340b772573a875dd57522c017e76bf98	\\x6bd3ea76210155a63e041172a475e8e3219ab64ce47dec77f48d4f829b5f9624	{"code":"Sale","from":"root","to":"growth","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
17	72b0fd5f-e7b9-4d03-8c63-2eeeb0f835bd	link/old_1	1	LinkCreated	1	2026-12-31 07:42:46.596117+00	root	5defe99e-58e1-4608-ae03-8fbecc41ec82	\N	\N	1	\\xd374a0989752259cc49cd73589e1acbc	\\x315c3a24c9bb64b6358d7a695938759b1a4b8efaaf1e39b0c03932d6d5bb040a	{"code":"old_1","codeKind":"imported","owner":"root","destination":"https://partner.example/old","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"importedCreatedAt":"2019-03-01T09:00:00Z","importedClicks":1234,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
18	f9c5c0f2-5bf5-476f-9ce1-1248dc5b5353	link/OLD_1	1	LinkCreated	1	2026-12-31 07:42:46.596117+00	root	5defe99e-58e1-4608-ae03-8fbecc41ec82	\N	\N	1	\\xe7645405352c1d577a5d1702d09046f8	\\x8244554c1487699c373cb986c897f4a09dc4303c873cdb8aa8d5e26c88c6d425	{"code":"OLD_1","codeKind":"imported","owner":"root","destination":"https://partner.example/over","title":"","tags":[],"startsAt":null,"expiresAt":"2020-01-01T00:00:00Z","redirectType":302,"importedCreatedAt":"2019-03-02T09:00:00Z","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
19	1874f2c8-79bc-4e62-9af0-c7f96213261e	link/VAgWtfc	1	LinkCreated	1	2026-12-31 07:42:46.596117+00	root	5defe99e-58e1-4608-ae03-8fbecc41ec82	row·0·00000000 VAgWtfc	\\x23cfc3ccba9961785996d6c7e88693d413136ae090a392c3c5fdfb1cb7615098	1	\\x32e2f1db681ea7c23d7040d9ac6b77b9	\\x47b04955e8557169b24a1343d50c319b473759ed3fb672e8ea67b8d96b51f751	{"code":"VAgWtfc","codeKind":"generated","owner":"root","destination":"https://partner.example/no-code","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
20	9e443ce2-1ada-4740-8e3c-d04302e9b379	domain/go.brand.example	1	DomainConfigured	1	2026-12-31 07:42:46.628885+00	root	709d8e5f-ff06-4c75-8372-dabbf57d1834	\N	\N	1	\\xe8ae6a608a04b4d8f5402c31fa61d244	\\x5cdcce44d0d5deae9f33fd1afb7756b639792cf6d9ed3e7e77745730a784f55e	{"domain":"go.brand.example","hosts":["partner.example"],"homeUrl":"","notFoundUrl":"","goneUrl":"https://partner.example/over","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
21	94c879cf-c5cb-4f43-a747-cb8a8dddac02	team/brand	1	TeamConfigured	1	2026-12-31 07:42:46.658903+00	root	3459074d-a2a7-4562-9c25-bcc58b37bcc8	\N	\N	1	\\xffef1a79a3447081b52cd022a42dc3c8	\\x08a64dcca71ebca6c07146ffd87fbb600eb195722a9083d551ccba83cad7f8dc	{"team":"brand","members":["growth"],"groups":["Brand Marketing"],"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
22	213d1c3a-be3a-42ca-9f3b-f2d2e99e5aac	link/go.brand.example:sale	1	LinkCreated	2	2026-12-31 07:42:46.683861+00	root	213b65a9-441d-48c5-8449-dcc26685514d	ea677a16-2611-47d1-81bd-54da29964d77	\\x1179650b112038f978d296533ad7f7cc2c6df820029890d6b320129a75f982d9	1	\\x71058e4424beda4e5dfa41a237ce693f	\\xe3c5ccf0bde032257112121dab3b60c164dcfcf73c8854b591a3b5ce4b09ae86	{"code":"sale","domain":"go.brand.example","codeKind":"alias","owner":"root","team":"brand","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
23	fc97c35c-1e6b-4de2-9ab8-511c49e5941e	link/go.brand.example:sale	2	LinkTransferred	2	2026-12-31 07:42:46.692764+00	root	639b90db-1bd9-47db-9f38-442e1aecfe60	\N	\N	1	\\x13951b6e8c9ffb4d808ab4ac24e13885	\\xd6cea868c417ac803600b03191364c1695cdc9e0eff1074e329195554f656cb4	{"code":"sale","domain":"go.brand.example","from":"root","to":"growth","fromTeam":"brand","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
25	bcef97d6-75bc-446d-ac58-859ff7fd1945	log/redactions	1	EventsRedacted	1	2026-12-31 07:42:46.709724+00	root	0101646b-bda3-45b3-8f67-5abd67a43596	\N	\N	1	\\xb167b0f198b619bd838ab76944979462	\\x89119041d10165184d589d8df500acd9cf90f7accff46a5e78c536295841d83f	{"reason":"Request 17","events":[{"position":24,"digest":"f4b84cfbdddd7a2a82609fca1396b2a59a5a99fb9848300a109f677fac25e496","standIn":"abf61d8d6fbce7c8c1effb8772b6e7430d936b3c097a5705694f6bed356ad1ec"}],"credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
24	fa26eebe-d992-43b3-ae73-8811a1297d7a	link/3FcXahE	1	LinkCreated	1	2026-12-31 07:42:46.701266+00	growth	88fd8056-d2d9-4427-80c1-3272cb7ecbb7	fcd0d0f6-ff55-47f5-b252-fe4fa08344b3	\\x0dd67049e575301587dd3bb57f06ea69c67d96b95a68336b8f4069e45110eb5b	1	\\x44d94337f5272472deeb02850f8f6d96	\\x4b72bc33ebb4b57a187f6dc0ab7289e7ccb55cbead92338cce5c4f274450d467	{"code":"3FcXahE","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"For [redacted]","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	25	\\xf4b84cfbdddd7a2a82609fca1396b2a59a5a99fb9848300a109f677fac25e496
26	7e9a5a5f-9c37-46f5-9ba8-017738eaf817	key/nossl7q3ljuz	1	KeyIssued	1	2026-12-31 07:42:46.762819+00	operator:root	\N	\N	\N	1	\\xf51a5c02c64cb8e6c11e76dd4a7e140a	\\xf0b7c500faf72770a491d66ec7efceb02a63933e149a4e774ee4ac0814296ac8	{"keyId":"nossl7q3ljuz","subject":"leaver","roles":["analyst"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
27	4d5c5d61-3c86-4fb6-bed6-5dba35f595ab	key/nossl7q3ljuz	2	KeyRevoked	1	2026-12-31 07:42:46.826552+00	operator:root	\N	\N	\N	1	\\xf15c01da88ca4779f930f18b79ac2b7f	\\x16bd3c0c8bf3ae35cb51fec0cefddca7411d62711ca36b9f32a3f9a144d9fd3a	{"keyId":"nossl7q3ljuz","credential":{"kind":"operator"}}	\N	\N
28	e467ae7f-8b98-4667-bd63-49b833d5adae	link/CAE1biO	1	LinkCreated	1	2026-12-31 07:42:46.838705+00	growth	a13f901f-6d12-4a2c-9965-fbec9dc882e3	d6585e0c-6657-4ec9-b989-a521e90905fe	\\x6010803b2a3aec9bba83bd9b6cbe36f1dc735dc73e240c58f57011ef33e03984	1	\\xef3dda490a6ef0018a9c67ee41341558	\\x7f8dc252ff639c0c0528d140c202ce66a79400cc9479dcfbdb2849ae44fac307	{"code":"CAE1biO","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":"2998-01-01T00:00:00Z","expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	\N	\N
29	291cdd62-4d0e-4707-9f3d-d9abf7947bf9	link/VhqmuG7	1	LinkCreated	1	2026-12-31 07:42:46.845991+00	growth	564c2b2c-f340-4c0b-b887-7615be67a5fe	7579bcf4-99a9-4b33-882e-d9d6a9ca88ef	\\x854ad288756df9d8f28cd8dd1964741bf96e48049e915623f405ce0e57116a6b	1	\\xf8d28c945691e03e73ecb8b1d80faff3	\\x67d39d35b70e9342c2b4957ce417f9cbf7e6ed789652e02a7bf2d991a1831092	{"code":"VhqmuG7","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":301,"credential":{"kind":"apiKey","keyId":"wnlexsv4gifz"}}	\N	\N
30	18394fd0-8131-4d13-8786-3d3308baf4a3	people/forgotten	1	PersonForgotten	1	2026-12-31 07:42:46.864414+00	root	41742b87-93d5-4bf8-8073-1d7a5b9375da	\N	\N	1	\\x696e727801d70829425497db2ff674ec	\\x6df6fe86232d8159de05740e66dbe5e4d8120291ed465fec74f7b3a20c389236	{"subject":"left","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
31	9b5a1f5c-a249-42da-a4c3-484d9e7e67ac	webhook/bzchyxkcotxn	1	WebhookAdded	1	2026-12-31 07:42:46.871451+00	root	45a5ab0c-ab87-44f1-9eed-ce8b16b37433	\N	\N	1	\\x58fb6732725b6dfaef0d9655a8601d61	\\xc260bd0acc83f5d5350fb923fc2cec001fba03d3b66154853138a835a36b6b47	{"webhookId":"bzchyxkcotxn","origin":"http://127.0.0.1:39653","types":["HostRequested"],"format":"events","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
32	16b734ab-aec1-4aed-a039-af03d80716b7	webhook/bzchyxkcotxn	2	WebhookRemoved	1	2026-12-31 07:42:46.876717+00	root	5b948a95-89ae-48ed-9154-6f426ab738b4	\N	\N	1	\\x3acde6248fc70239b40e8729114ec16d	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	{"webhookId":"bzchyxkcotxn","origin":"http://127.0.0.1:39653","credential":{"kind":"apiKey","keyId":"uzyyz7qulx4y"}}	\N	\N
\.


--
-- Data for Name: host_answers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_answers (host, requester, reason, requested_at, "position", param, status, answer, answered_at) FROM stdin;
declined.example	growth	A campaign	2026-12-31 07:42:46.456345+00	4		declined	Use partner.example	2026-12-31 07:42:46.471628+00
\.


--
-- Data for Name: host_requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_requests (host, requester, reason, requested_at, "position", param) FROM stdin;
wanted.example	growth	A campaign	2026-12-31 07:42:46.465198+00	5	
\.


--
-- Data for Name: host_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_versions (host, version, "position") FROM stdin;
wanted.example	0	5
declined.example	1	6
partner.example	2	7
former.example	2	10
\.


--
-- Data for Name: hosts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.hosts (host, status, approver, approved_at, review_due, note, allowed_params, denied_paths, timeless_links) FROM stdin;
former.example	revoked	root	2026-12-31 07:42:46.490412+00	2999-01-01		{}	{}	0
partner.example	approved	root	2026-12-31 07:42:46.481166+00	2999-01-01	Ours	{code}	{/out}	5
\.


--
-- Data for Name: import_previews; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.import_previews (id, subject, created_at, preview, file) FROM stdin;
\.


--
-- Data for Name: imported_rows; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_rows (digest, "position") FROM stdin;
\\x2e99383796e81ccd501d8189ae9641fed8761b93707b24ac99d71b79cbaf6457	19
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, kind, title, subject, roles, teams, request_id, once, status, created_at, finished_at, holder, held_until, run, crashes, done, total, input, file, state, summary, visible, report, attachment, failure, spans_redaction, credential_kind, credential_key) FROM stdin;
4ff98383-ac9d-4954-9c76-fa9ef2f61dfb	import	Import a file through the API	root	{admin}	{}	5defe99e-58e1-4608-ae03-8fbecc41ec82	\N	done	2026-12-31 07:42:46.588774+00	2026-12-31 07:42:46.606649+00	e2a45595-5976-4538-be5d-4102bcc62931	2026-12-31 07:42:56.599062+00	1	0	3	3	\N	\N	\N	3 created, 0 unchanged, 0 rejected.	t	\\x1f8b08000000000004ffbc91bf6a73310cc5f7ef29846613922f99bc153274286428b443b914d5566fdc38f2c5b2939690772fcebfde27c8e6231d9f83fd3ba0cb4c853ddab9c12a6e4dd237353598f98bdd69d544da2bdab703c6208cf6bf41973ca3c514fdfb0c0d6aa152152d5e035b006912b4526334e8b950883795b614463b2d41a8843ffb36a806e91f9396f39da3b996cf6fe5aba7e5bdcb17b7f29787feb57cbabbbcbd33e30f69243a837bca12a46f0a57028d0ccc0d9435037f0f21ff405008721a0ca46502cfd5ad819a7303613ba45c1448cf6ef606483c90e89eb3c262369d606730ed38fbca0d446bea1ad75ddab01f4d2eb09627a81797a3aa7c39d7a1cfe4e92332dae9f1df6f000000ffff7f4fb28276020000	\N	\N	f	apiKey	uzyyz7qulx4y
\.


--
-- Data for Name: link_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.link_counts (host, partition, timeless_links) FROM stdin;
former.example	6	0
partner.example	52	0
partner.example	4	1
partner.example	9	1
partner.example	0	1
partner.example	41	1
partner.example	2	1
\.


--
-- Data for Name: link_partitions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.link_partitions (partition, "position", hash, stamp) FROM stdin;
0	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
1	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
2	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
3	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
4	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
5	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
6	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
9	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
10	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
11	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
13	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
16	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
24	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
28	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
41	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
52	32	\\xc163e63dce274c4badf3844a431af00d44d9cd0f4c25e37678efe78605055741	2026-12-31 07:42:52.036346+00
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.links (code, fold, code_kind, owner, destination, host, title, tags, redirect_type, starts_at, expires_at, created_at, "position", disabled_at, takedown, imported_clicks, version, search, plain_search, plain_tags, plain_version, team, partition) FROM stdin;
8Zni5RI	8zni5ri	generated	growth	https://former.example/	former.example		{}	302	\N	\N	2026-12-31 07:42:46.501044+00	9	2026-12-31 07:42:46.524773+00	t	\N	2	8zni5ri\n\nhttps://former.example/	\N	\N	2		6
Sale	sale	alias	growth	https://partner.example/summer	partner.example	Frühling 春	{print,2030}	302	\N	2999-01-01 00:00:00+00	2026-12-31 07:42:46.535044+00	12	\N	f	\N	5	sale\nfrZMKYhling ZNJVBY\nhttps://partner.example/summer	fruhling ZNJVBY\nprint\n2030	\N	5		52
old_1	old_1	imported	root	https://partner.example/old	partner.example		{}	302	\N	\N	2019-03-01 09:00:00+00	17	\N	f	1234	1	old_1\n\nhttps://partner.example/old	\N	\N	1		4
OLD_1	old_1	imported	root	https://partner.example/over	partner.example		{}	302	\N	2020-01-01 00:00:00+00	2019-03-02 09:00:00+00	18	\N	f	\N	1	old_1\n\nhttps://partner.example/over	\N	\N	1		4
VAgWtfc	vagwtfc	generated	root	https://partner.example/no-code	partner.example		{}	302	\N	\N	2026-12-31 07:42:46.596117+00	19	\N	f	\N	1	vagwtfc\n\nhttps://partner.example/no-code	\N	\N	1		9
go.brand.example:sale	go.brand.example:sale	alias	growth	https://partner.example/spring	partner.example		{}	302	\N	\N	2026-12-31 07:42:46.683861+00	22	\N	f	\N	2	sale\n\nhttps://partner.example/spring	\N	\N	2		0
3FcXahE	3fcxahe	generated	growth	https://partner.example/spring	partner.example	For [redacted]	{}	302	\N	\N	2026-12-31 07:42:46.701266+00	24	\N	f	\N	1	3fcxahe\nfor [redacted]\nhttps://partner.example/spring	\N	\N	1		41
CAE1biO	cae1bio	generated	growth	https://partner.example/spring	partner.example		{}	302	2998-01-01 00:00:00+00	\N	2026-12-31 07:42:46.838705+00	28	\N	f	\N	1	cae1bio\n\nhttps://partner.example/spring	\N	\N	1		6
VhqmuG7	vhqmug7	generated	growth	https://partner.example/spring	partner.example		{}	301	\N	\N	2026-12-31 07:42:46.845991+00	29	\N	f	\N	1	vhqmug7\n\nhttps://partner.example/spring	\N	\N	1		2
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people (subject, name, email, signed_in_at, address, address_verified, address_since, roles) FROM stdin;
stays	Test stays	stays@company.example	2026-12-31 07:42:46.855063+00	stays@company.example	t	2026-12-31 07:42:46.855063+00	{marketer}
\.


--
-- Data for Name: projection_faults; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.projection_faults (name, reason, reported_at) FROM stdin;
\.


--
-- Data for Name: schema_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.schema_migrations (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-31 07:42:45.690867
2	1	t	2026-12-31 07:42:45.698597
3	2	t	2026-12-31 07:42:45.711656
4	3	t	2026-12-31 07:42:45.724136
5	4	t	2026-12-31 07:42:45.738187
6	5	t	2026-12-31 07:42:45.741537
7	6	t	2026-12-31 07:42:45.752128
8	7	t	2026-12-31 07:42:45.755736
9	8	t	2026-12-31 07:42:45.765225
10	9	t	2026-12-31 07:42:45.765497
11	10	t	2026-12-31 07:42:45.767517
12	11	t	2026-12-31 07:42:45.774643
13	13	t	2026-12-31 07:42:45.774875
14	14	t	2026-12-31 07:42:45.780966
15	15	t	2026-12-31 07:42:45.781187
16	16	t	2026-12-31 07:42:45.785202
17	17	t	2026-12-31 07:42:45.789634
18	18	t	2026-12-31 07:42:45.792255
19	19	t	2026-12-31 07:42:45.794897
20	20	t	2026-12-31 07:42:45.797516
21	21	t	2026-12-31 07:42:45.813631
22	22	t	2026-12-31 07:42:45.820399
23	23	t	2026-12-31 07:42:45.824678
24	24	t	2026-12-31 07:42:45.824903
25	25	t	2026-12-31 07:42:45.831372
26	26	t	2026-12-31 07:42:45.831586
27	27	t	2026-12-31 07:42:45.83503
28	28	t	2026-12-31 07:42:45.837938
29	29	t	2026-12-31 07:42:45.838766
30	30	t	2026-12-31 07:42:45.840822
31	31	t	2026-12-31 07:42:45.848071
32	32	t	2026-12-31 07:42:45.848253
\.


--
-- Data for Name: sealed_click_days; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sealed_click_days (start, clicks, bots, code, tally, measured, gone, visitors, extra, sketch, partition) FROM stdin;
2020-01-01 00:00:00+00	300	7	Sale	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02	300	2	5	\\x01070271720100ac020800010002	\\x01809290788095ac72c2b39a5dbfeaf7bc098082ddf503	52
2020-01-01 12:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02	300	2	0	\\x01070271720100ac020800010002	\N	10
2020-01-01 00:00:00+00	1	0	!	\\x010000010001	0	0	0	\\x01	\N	16
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (digest, subject, roles, key_digest, expires_at, groups) FROM stdin;
\.


--
-- Data for Name: sign_in_links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_in_links (digest, key_digest, expires_at) FROM stdin;
\.


--
-- Data for Name: snapshots; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.snapshots (stream, "position", hash, format, state) FROM stdin;
\.


--
-- Data for Name: stream_spellings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stream_spellings (folded, lowered) FROM stdin;
\.


--
-- Data for Name: teams; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.teams (name, members, groups, version) FROM stdin;
brand	{growth}	{"Brand Marketing"}	1
\.


--
-- Data for Name: tree_root; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_root (only_row, root) FROM stdin;
t	\\x805297732108568138a425c692a5c8288523ec4a6828054236a0de8e4d2136ca
\.


--
-- Data for Name: tree_tiles; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_tiles (level, number, hashes) FROM stdin;
0	0	\\x69fa91d5f1e64fcc99d380e4168c38fd76c5d270f6aab83b50b822e2643a1c7536717ff3a6e368f0dfc98b68a17dc5d62ce826f964cb21e4c28e2161a9c44b15acf331afaed6a060aae45f0431353ab447c1ce7aef94615f404418f6e35612fa984e44bc1145e86d5d6560ad78192a91418066d4860385edd9321bd0b4797b94533357ff9902db003dd7464f06ba78f99f56d85e8f0d7d9d0bb2cb3b8e9eaa14508e3e110fe4c8c2247ec5a55d30cd2fa5fb8e9d7869045d7186ccabcd70f6431fee98f18a4f8443815c9750e81826e31359fd8b4cfd3378bd538ae6f6e6cf192d08c5bcbc42d4c224fae74341fde2057e1cf4d0542de75144f8f522cf6776eabc74d9f3c04dbe7194e35343d4fbe700dd8724aeefbeed859fb239e6bbb42e15fdbb3563c7d8b9091d064ea4d6f1dd58f001b68ee91a6477bd7f0c67e09d4ab0978c53ca84c672ca7e0d63bff87b378986e3d5c21ca54040cc802bd6b665787c8d459ce86921dc7d453a1071e0564468770491f7bd285a1cdbf2175d4d84636450ecb50a0266e5c8558b59222bbdb22214fe825c24d4a1d3a1ba4e3da5748eba05eb569f49b97916738f601bca26db95d91cc415ee4cb238fbcfc6cfa5852231ff63aed9def2de14c3fa0cf7a3b2cf372c52dc769f114862d48048be91bc27283b119573c192d8ab7787f383656bebc89b05b3b82c2c033b609590ee63a40c2ac0ced94f02dc96918f32379e518ae051242e0cf841e567d532998224b2da4655acd6308a869d93809a74c4b70391cca2f839db22c875ed6a02ede3008bd7cb5bf57728aab73b45c9e7df82c0f7af78a867647e425bf2e197dfe30662245f88c04b1826cd16e3283c7395d1a77fcf07d77ac1632cce7d340352016e942b49143e4f4855a763707cc36dca4da9f425d580c75bfd79833a94b8354dc87e7c6742894e6dd49237dc8972f4972ef5331ea3d56c0cd8433eee2fbbd0203d1a0a8db068a73ea16b65abc79669bc4fadf773f808c2ed357dd4b6960dac1368c733d188b1c3936366450b2778a4f2e37ca4508b746463c816ce5b6aebf1fdb9fa3bb48ec6d776456f6ebb363bda2173b6d332297969b96c9daa18b984f7c5ffb1be0232801b254115682b1aec27371730518114496617715075dd1cba3415d15ea081dd702baa219a1f683e2e0ace8d1eec9e44f32955b926875db73a8b8970e8696854ff931e3a18559d827d13f77166c253df8da9d279e9457b8c71fa980f83022e416e1d8c121c3deb26b8aa6bcaca9fe0177e702a9c54c6692e23f019b51149ffc46cc1580b7eb104fddc819245c6c4119770a1d9c6071efd3e3bf7277f574d12c46e0706105e95a796b2660b9920e09b827497db8c14a242b7013e8b578be82324251101cf8b9de61679298d7cec24c243dbd4468f5a4a536373fefd582c9b15b0ea
1	0	\\x805297732108568138a425c692a5c8288523ec4a6828054236a0de8e4d2136ca
\.


--
-- Data for Name: visitor_secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.visitor_secrets (day, secret) FROM stdin;
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhooks (id, url, secret, types, format, "position", last_success_at, attempts, last_error, last_error_at, lease, held_until) FROM stdin;
\.


--
-- Name: schema_migrations_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.schema_migrations_id_seq', 32, true);


--
-- Name: api_keys api_keys_digest_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_digest_key UNIQUE (digest);


--
-- Name: api_keys api_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);


--
-- Name: checkpoints checkpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (name);


--
-- Name: click_batches_set_aside click_batches_set_aside_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_batches_set_aside
    ADD CONSTRAINT click_batches_set_aside_pkey PRIMARY KEY ("position");


--
-- Name: click_days click_days_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_days
    ADD CONSTRAINT click_days_pkey PRIMARY KEY (code, start);


--
-- Name: click_head click_head_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_head
    ADD CONSTRAINT click_head_pkey PRIMARY KEY (single);


--
-- Name: click_packs click_packs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_packs
    ADD CONSTRAINT click_packs_pkey PRIMARY KEY (start, part);


--
-- Name: click_partitions click_partitions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_partitions
    ADD CONSTRAINT click_partitions_pkey PRIMARY KEY (partition);


--
-- Name: click_projectors click_projectors_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_projectors
    ADD CONSTRAINT click_projectors_pkey PRIMARY KEY (id);


--
-- Name: click_seal click_seal_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_seal
    ADD CONSTRAINT click_seal_pkey PRIMARY KEY (single);


--
-- Name: click_sources click_sources_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_sources
    ADD CONSTRAINT click_sources_pkey PRIMARY KEY (pid);


--
-- Name: click_visitors click_visitors_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_visitors
    ADD CONSTRAINT click_visitors_pkey PRIMARY KEY (start, partition);


--
-- Name: console_drafts console_drafts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.console_drafts
    ADD CONSTRAINT console_drafts_pkey PRIMARY KEY (id);


--
-- Name: domains domains_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.domains
    ADD CONSTRAINT domains_pkey PRIMARY KEY (name);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position");


--
-- Name: events events_redacted_whole; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.events
    ADD CONSTRAINT events_redacted_whole CHECK (((redacted_by IS NULL) = (redacted_digest IS NULL))) NOT VALID;


--
-- Name: host_answers host_answers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.host_answers
    ADD CONSTRAINT host_answers_pkey PRIMARY KEY (requester, "position");


--
-- Name: host_requests host_requests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.host_requests
    ADD CONSTRAINT host_requests_pkey PRIMARY KEY (host, requester);


--
-- Name: host_versions host_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.host_versions
    ADD CONSTRAINT host_versions_pkey PRIMARY KEY (host);


--
-- Name: hosts hosts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);


--
-- Name: import_previews import_previews_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.import_previews
    ADD CONSTRAINT import_previews_pkey PRIMARY KEY (id);


--
-- Name: imported_rows imported_rows_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_rows
    ADD CONSTRAINT imported_rows_pkey PRIMARY KEY (digest, "position");


--
-- Name: jobs jobs_once_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_once_key UNIQUE (once);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: link_counts link_counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.link_counts
    ADD CONSTRAINT link_counts_pkey PRIMARY KEY (host, partition);


--
-- Name: link_partitions link_partitions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.link_partitions
    ADD CONSTRAINT link_partitions_pkey PRIMARY KEY (partition);


--
-- Name: links links_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (fold, code);


--
-- Name: people people_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (subject);


--
-- Name: projection_faults projection_faults_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.projection_faults
    ADD CONSTRAINT projection_faults_pkey PRIMARY KEY (name);


--
-- Name: schema_migrations schema_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (id);


--
-- Name: sealed_click_days sealed_click_days_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sealed_click_days
    ADD CONSTRAINT sealed_click_days_pkey PRIMARY KEY (code, start);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (digest);


--
-- Name: sign_in_links sign_in_links_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT sign_in_links_pkey PRIMARY KEY (digest);


--
-- Name: stream_spellings stream_spellings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stream_spellings
    ADD CONSTRAINT stream_spellings_pkey PRIMARY KEY (lowered);


--
-- Name: teams teams_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.teams
    ADD CONSTRAINT teams_pkey PRIMARY KEY (name);


--
-- Name: tree_root tree_root_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_root
    ADD CONSTRAINT tree_root_pkey PRIMARY KEY (only_row);


--
-- Name: tree_tiles tree_tiles_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_tiles
    ADD CONSTRAINT tree_tiles_pkey PRIMARY KEY (level, number);


--
-- Name: visitor_secrets visitor_secrets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.visitor_secrets
    ADD CONSTRAINT visitor_secrets_pkey PRIMARY KEY (day);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: api_keys_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX api_keys_by_subject ON public.api_keys USING btree (subject);


--
-- Name: click_batches_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_id ON ONLY public.click_batches USING btree (id);


--
-- Name: click_batches_20261231_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_20261231_id_idx ON public.click_batches_20261231 USING btree (id);


--
-- Name: click_batches_position; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_position ON ONLY public.click_batches USING btree ("position");


--
-- Name: click_batches_20261231_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_20261231_position_idx ON public.click_batches_20261231 USING btree ("position");


--
-- Name: click_days_by_label; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_days_by_label ON public.click_days USING btree (replace(code, ':'::text, '/'::text)) WHERE (strpos(code, ':'::text) > 0);


--
-- Name: click_days_day; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_days_day ON public.click_days USING btree ((((start AT TIME ZONE 'UTC'::text))::date));


--
-- Name: click_days_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_days_start ON public.click_days USING brin (start) WITH (autosummarize='on');


--
-- Name: console_drafts_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX console_drafts_by_subject ON public.console_drafts USING btree (subject, created_at);


--
-- Name: events_actor; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_actor ON public.events USING btree (actor COLLATE "POSIX", type, "position");


--
-- Name: events_idempotency; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_idempotency ON public.events USING btree (actor, idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: events_stream; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_stream ON public.events USING btree (lower(stream), stream, version);


--
-- Name: events_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_type ON public.events USING btree (type, "position");


--
-- Name: host_requests_by_requester; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX host_requests_by_requester ON public.host_requests USING btree (requester, "position");


--
-- Name: host_requests_oldest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX host_requests_oldest ON public.host_requests USING btree ("position");


--
-- Name: host_versions_last; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX host_versions_last ON public.host_versions USING btree ("position");


--
-- Name: import_previews_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX import_previews_by_subject ON public.import_previews USING btree (subject, created_at);


--
-- Name: jobs_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_subject ON public.jobs USING btree (subject, created_at, id);


--
-- Name: jobs_newest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_newest ON public.jobs USING btree (created_at, id);


--
-- Name: jobs_unfinished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_unfinished ON public.jobs USING btree (created_at) WHERE (finished_at IS NULL);


--
-- Name: links_by_domain; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_domain ON public.links USING btree (split_part(code, ':'::text, 1), created_at, "position") WHERE (strpos(code, ':'::text) > 0);


--
-- Name: links_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_expiry ON public.links USING btree (expires_at) WHERE (disabled_at IS NULL);


--
-- Name: links_by_host; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_host ON public.links USING btree (host, created_at, "position");


--
-- Name: links_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_owner ON public.links USING btree (owner, created_at, "position");


--
-- Name: links_by_plain_tag; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_plain_tag ON public.links USING gin (plain_tags) WITH (gin_pending_list_limit='256') WHERE (plain_tags IS NOT NULL);


--
-- Name: links_by_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_start ON public.links USING btree (starts_at) WHERE ((disabled_at IS NULL) AND (starts_at IS NOT NULL));


--
-- Name: links_by_tag; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_tag ON public.links USING gin (tags) WITH (gin_pending_list_limit='256');


--
-- Name: links_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_team ON public.links USING btree (team, created_at, "position") WHERE (team <> ''::text);


--
-- Name: links_by_utm_campaign; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_utm_campaign ON public.links USING btree (public.link_utm(destination, 'utm_campaign'::text));


--
-- Name: links_by_utm_medium; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_utm_medium ON public.links USING btree (public.link_utm(destination, 'utm_medium'::text));


--
-- Name: links_by_utm_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_utm_source ON public.links USING btree (public.link_utm(destination, 'utm_source'::text));


--
-- Name: links_by_words; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_words ON public.links USING gin (((((search || '
'::text) || COALESCE(plain_search, ''::text)) || '
'::text)) public.gin_trgm_ops) WITH (gin_pending_list_limit='256');


--
-- Name: links_disabled; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_disabled ON public.links USING btree (created_at, "position") WHERE (disabled_at IS NOT NULL);


--
-- Name: links_newest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_newest ON public.links USING btree (created_at, "position");


--
-- Name: links_timed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_timed ON public.links USING btree (host, expires_at, starts_at) WHERE ((disabled_at IS NULL) AND ((starts_at IS NOT NULL) OR (expires_at IS NOT NULL)));


--
-- Name: links_to_backfill; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_to_backfill ON public.links USING btree ("position") WHERE ((plain_version <> version) AND ((plain_version > 0) OR (tags <> '{}'::text[]) OR (search ~~ '%Z%'::text)));


--
-- Name: people_by_address; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_address ON public.people USING btree (address, address_since) WHERE (address_since IS NOT NULL);


--
-- Name: sessions_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_expiry ON public.sessions USING btree (expires_at);


--
-- Name: snapshots_stream; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX snapshots_stream ON public.snapshots USING btree (lower(stream), format, stream, "position");


--
-- Name: stream_spellings_folded; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX stream_spellings_folded ON public.stream_spellings USING btree (folded);


--
-- Name: click_batches_20261231_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.click_batches_id ATTACH PARTITION public.click_batches_20261231_id_idx;


--
-- Name: click_batches_20261231_position_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.click_batches_position ATTACH PARTITION public.click_batches_20261231_position_idx;


--
-- Name: click_months discard; Type: RULE; Schema: public; Owner: -
--

CREATE RULE discard AS
    ON INSERT TO public.click_months DO INSTEAD NOTHING;


--
-- Name: events events_announced; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_announced AFTER INSERT ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.announce_events();


--
-- Name: events events_never_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_never_change BEFORE DELETE OR UPDATE OF "position", id, stream, version, type, schema_version, occurred_at, actor, request_id, idempotency_key, fingerprint, hash_version, hash OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();


--
-- Name: events events_only_redacted; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_only_redacted AFTER UPDATE ON public.events REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_all_but_redaction();


--
-- Name: click_days fill_partition; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fill_partition BEFORE INSERT ON public.click_days FOR EACH ROW WHEN ((new.partition IS NULL)) EXECUTE FUNCTION public.fill_partition('code');


--
-- Name: links fill_partition; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fill_partition BEFORE INSERT ON public.links FOR EACH ROW WHEN ((new.partition IS NULL)) EXECUTE FUNCTION public.fill_partition('fold');


--
-- Name: sealed_click_days fill_partition; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fill_partition BEFORE INSERT ON public.sealed_click_days FOR EACH ROW WHEN ((new.partition IS NULL)) EXECUTE FUNCTION public.fill_partition('code');


--
-- PostgreSQL database dump complete
--


