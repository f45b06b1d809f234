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
3eqfk2i74jxi	\\xda22b523e94857ab46569cc195827cc9c329cc35fbae52a1fa3176fa6c2f4a01	root	{admin}	2026-12-31 07:14:01.246592+00	\N	\N
ly5cpya4x6nc	\\xda6fbc3553c4fd2ecc429179c05f08a6adfd8b1a87fae126038ae7555acb2d18	growth	{marketer}	2026-12-31 07:14:01.316402+00	\N	\N
7lmthudyq6yk	\\x293018a9c37f26044840adff772a0bfcf054e86739d201ae6f8591ef17fdc16c	leaver	{analyst}	2026-12-31 07:14:02.018011+00	\N	2026-12-31 07:14:02.114827+00
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.checkpoints (name, "position", hash, stamp, split_position, apart) FROM stdin;
tree	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474359+00	\N	f
links	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00	32	f
clicks	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00	2	f
\.


--
-- Data for Name: click_batches_20261231; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_batches_20261231 ("position", id, logged_at, schema_version, visits, payload, detail) FROM stdin;
2	c64595bc-414c-44b6-aa8b-fe2fc8de9ac9	2026-12-31 07:14:02.425174+00	1	308	\\x00056e6f72746802fcfc79ac0200000453616c65000c6e6577732e6578616d706c6500066d6f62696c65000746697265666f7800025345fcfc79070102000007070701fcfc7901	\\x020001fcfc79020201e0fc79021701809290788095ac72c2b39a5dbfeaf7bc098082ddf503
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
2026-12-30 00:00:00+00	300	7	Sale	\\x010000011cac020100011c0706056e6f727468011cac02020c6e6577732e6578616d706c65011cac0203066d6f62696c65011cac02040746697265666f78011cac0205025345011cac02	300	2	5	\\x0107027172011cac020800011c02	\\x01809290788095ac72c2b39a5dbfeaf7bc098082ddf503	52
2020-01-01 12:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02	300	2	0	\\x01070271720100ac020800010002	\N	10
2026-12-30 07:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02	300	2	0	\\x01070271720100ac020800010002	\N	10
2020-01-01 00:00:00+00	1	0	!	\\x010000013001	0	0	0	\\x01	\N	16
2026-12-30 00:00:00+00	1	0	!	\\x010000011c01	0	0	0	\\x01	\N	16
\.


--
-- Data for Name: click_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_head (single, "position", logged_at) FROM stdin;
t	2	2026-12-31 07:14:02.425174+00
\.


--
-- Data for Name: click_packs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_packs (start, part, link_count, mark, links, quarters, breakdowns, names) FROM stdin;
2026-12-30 00:00:00+00	0	1	4 16507 300 7 2 5	\\x091cb20905ac02ac02020004ac0205020753616c65	\\x01091cb20905ac02ac02020100	\\x060200070301ac020302ac020303ac020304ac020305ac0206000102030405	\\x01000706056e6f727468ac02020c6e6577732e6578616d706c65ac0203066d6f62696c65ac02040746697265666f78ac0205025345ac02
2020-01-01 00:00:00+00	0	1	4 16507 300 7 2 5	\\x0930b20905ac02ac02020004ac0205020753616c65	\\x010930b20905ac02ac02020100	\\x060200070301ac020302ac020303ac020304ac020305ac0206000102030405	\\x01000706056e6f727468ac02020c6e6577732e6578616d706c65ac0203066d6f62696c65ac02040746697265666f78ac0205025345ac02
\.


--
-- Data for Name: click_partitions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_partitions (partition, "position", hash, stamp) FROM stdin;
0	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
1	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
2	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
3	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
4	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
5	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
6	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
9	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
10	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
11	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
13	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
16	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
24	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
28	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
41	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
52	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-31 07:14:06.512604+00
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
t	1	2026-10-02 00:00:00+00	2026-12-31 07:14:07.476254+00	1970-01-01 00:00:00+00	0
\.


--
-- Data for Name: click_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_sources (pid, flushed_through, seen_at) FROM stdin;
27350	2026-12-31 07:14:02.063273+00	2026-12-31 07:14:02.064891+00
27453	2026-12-31 07:14:07.51293+00	2026-12-31 07:14:07.513494+00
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
1	8faa8181-c4f2-412d-be65-487e4f212749	key/3eqfk2i74jxi	1	KeyIssued	1	2026-12-31 07:14:01.246592+00	operator:root	\N	\N	\N	1	\\xd5bed6af95ffb689c754f6f55336cac9	\\x2ceb2581a5825aac7a9c63158266b114c32424c5e1bc342d2fd72ea0bd9cfb00	{"keyId":"3eqfk2i74jxi","subject":"root","roles":["admin"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
2	add76f0c-6fe5-4cf1-9e0a-22ff52efa2de	key/ly5cpya4x6nc	1	KeyIssued	1	2026-12-31 07:14:01.316402+00	operator:root	\N	\N	\N	1	\\xc1c13cb6631807e05520614d1a7bf15e	\\xfe41f3739d8bdae18cee6813a5e81dceaec1d1405d4824775543f8a620981ea7	{"keyId":"ly5cpya4x6nc","subject":"growth","roles":["marketer"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
3	95346273-5068-46c1-bb5c-1c699c49b7e6	host/partner.example	1	HostApproved	1	2026-12-31 07:14:01.347433+00	root	82885db7-52a3-4968-bdb5-0d5b95a3df85	\N	\N	1	\\x0413d6d8167f6c2687bc187a5a4a8987	\\x61718ee4949888018a6e5bb9d9e6dd6ad01a26a2a512cee0570f6c380b500475	{"host":"partner.example","reviewDue":"2099-01-01","note":"","allowedParams":[],"deniedPaths":[],"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
4	dff188ab-93e6-47aa-975a-54ec54d3295f	host/declined.example	1	HostRequested	1	2026-12-31 07:14:01.506439+00	growth	d1f87491-ffd8-4645-8326-533f7c28fd6f	\N	\N	1	\\x74034586b54cf73d8649f66a9516d548	\\x30e2a2cef91bdb505caa852ef21c516a04a3e90fb2b5d4194baa88f251d70794	{"host":"declined.example","reason":"A campaign","credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	\N	\N
5	6a356df9-f641-4159-bd28-92b99d0374b3	host/wanted.example	1	HostRequested	1	2026-12-31 07:14:01.532005+00	growth	32db18fa-ab9c-4b0b-9859-843b090d5b3d	\N	\N	1	\\x8c7ad14b2f0de4c98ad077f8b95797ae	\\x1548455835b87a5c7a98b94940f2c04313d87e7b657264879fdbcefd6cf8414e	{"host":"wanted.example","reason":"A campaign","credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	\N	\N
6	c67e8528-ee78-4920-858e-dab711b2205d	host/declined.example	2	HostRequestDeclined	2	2026-12-31 07:14:01.557473+00	root	989ee144-81be-4184-9c30-991ef5c92a17	\N	\N	1	\\x0cca98fb56992aa3efd1f8a76fc3719d	\\xf0118d295e125ec3704f589b729192a7a507841dc98d8bcf713518d16bd1a6a8	{"host":"declined.example","reason":"Use partner.example","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
7	64f07958-7541-4a67-8a49-dc650c5eb8e2	host/partner.example	2	HostApproved	1	2026-12-31 07:14:01.574884+00	root	6e609173-dc64-4c30-b208-b48da7bdb2a9	\N	\N	1	\\x7d34fc5ced05ff0efe20fc3a04de1a67	\\x531b0723324ecec37f9a1d9aac57e0c58290141314bb125a305786556f8a5035	{"host":"partner.example","reviewDue":"2999-01-01","note":"Ours","allowedParams":["code"],"deniedPaths":["/out"],"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
8	13822128-4cb6-4662-820e-f9fe240c591d	host/former.example	1	HostApproved	1	2026-12-31 07:14:01.598714+00	root	95ec22b8-cc22-4e43-a231-129af1e00a4a	\N	\N	1	\\xded3aacb5498e635b944efa7e58c911f	\\xa05af9177d07494083540f9124f7eb1ec4028817da76fd177bc86a1cbbe5609f	{"host":"former.example","reviewDue":"2999-01-01","note":"","allowedParams":[],"deniedPaths":[],"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
9	343b914f-2f4a-4757-85c1-1f3b2bd89ac9	link/P660u6e	1	LinkCreated	1	2026-12-31 07:14:01.609365+00	growth	01704767-a626-4ba5-9b43-3c2f4c9f1177	f1437e8d-2f99-424e-97f7-4d3e2ecd1245	\\x4cc3486a1f02203bfd93a8064fe66c929507bcd4ba5728744148e87fcd4c10a3	1	\\x28f306d5271c045466b8512e38928428	\\xd3c2a6639fbd63f9fc490b205278f3869860df7c687db2778b770a45274e6a7d	{"code":"P660u6e","codeKind":"generated","owner":"growth","destination":"https://former.example/","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	\N	\N
10	9d7c7d3e-9248-4561-a9db-910fbe074d5b	host/former.example	2	HostRevoked	1	2026-12-31 07:14:01.625742+00	root	0b6111d9-2689-4abb-b1f7-3459b1649fba	\N	\N	1	\\x63229e059b94c9d2ac54c2e4f60afa53	\\xa17c35766f0cbeac1c5d997e67823cba2d908182bf56503200a46f4e6f477fc1	{"host":"former.example","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
11	16fab8e7-6a9d-4fe5-8be8-b973f1372e7a	link/P660u6e	2	LinkDisabled	1	2026-12-31 07:14:01.638732+00	root	9a494020-077a-4aa3-90fd-946b73f19549	\N	\N	1	\\x070d171369a4812fbfd7524a9d192f6d	\\x00c6187ad9d545a8c00719c5b00170d97b23afae7888e720f7f03147620356c2	{"code":"P660u6e","reason":"The contract ended","takedown":true,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
12	94316fa0-f7e4-40e5-b940-acfb866cd04c	link/Sale	1	LinkCreated	1	2026-12-31 07:14:01.650233+00	root	6ce2ac68-cdc8-4cac-ae89-e5acc61112d2	sale	\\x11ccde48fa6983d75ed902f413ea348d71d91018c25647aa25c3ff69d6ebdcdf	1	\\xd75a670b9c3fe0ecef29e19d9a2ae61c	\\x5b5b3c71709c02f3352993eab8d12fd0f0ed8a5f3d8199d5f443efee8da2789c	{"code":"Sale","codeKind":"alias","owner":"root","destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z","redirectType":302,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
13	cf219be1-d6c0-4ef8-b346-cb43bde73045	link/Sale	2	LinkEdited	1	2026-12-31 07:14:01.66093+00	root	dd71f06d-38f2-46ff-8344-9b6e59edcbf4	\N	\N	1	\\x2b27c8f9f28d43e302f200de038f0e95	\\x767d978fdc72f6654f08a566db8bcca10e852a87a68dd463ba1dfa9638ffe78c	{"code":"Sale","before":{"destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"},"after":{"destination":"https://partner.example/summer","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"},"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
14	aa3d10b3-2b90-417b-885e-2dc4d0de027e	link/Sale	3	LinkDisabled	1	2026-12-31 07:14:01.671822+00	root	c96f5a7b-30de-4e87-8f83-ebec121b147e	\N	\N	1	\\xc6943e48e3bb1a40c59bf206e005afb2	\\xfbeeda62ff96d2b275c81b52164401a6762c66716a26590b98d0c655db2fc379	{"code":"Sale","reason":"","takedown":false,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
15	b3bf3b67-a45d-4914-9441-8126a7897764	link/Sale	4	LinkEnabled	1	2026-12-31 07:14:01.677684+00	root	c4b95b34-272c-4d4a-9c35-922bd93cdbd8	\N	\N	1	\\xc3ef87b5f7061c87fbc36182a05eaddf	\\xa696497f2ee08c48c59eb736eccfda257a1a5b06972d99dcb8eee6876df0c2e0	{"code":"Sale","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
16	8d9075c1-729b-40bc-8233-22e60d8e9cc2	link/Sale	5	LinkTransferred	1	2026-12-31 07:14:01.7045+00	root	0be07a48-3028-4ba9-b984-d321df62c338	\N	\N	1	\\x89917a959000924900013a5f5f46593e	\\x4010c09a5a8614fa205341e107aad54d1aa105cab4a07e5d37c4287964ae724b	{"code":"Sale","from":"root","to":"growth","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
17	54fc1893-fd14-45c0-90ce-e83b6b460f9d	link/old_1	1	LinkCreated	1	2026-12-31 07:14:01.74373+00	root	0d3d508c-92f7-4be6-bc26-fd33c49ffbbe	\N	\N	1	\\xb4e1c6cb84ae9e93e7b2d581228beca3	\\x3d54b23883a94d9dab8a7eff94d49b2e3703c0668dc5dd05f29f87985c04e211	{"code":"old_1","codeKind":"imported","owner":"root","destination":"https://partner.example/old","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"importedCreatedAt":"2019-03-01T09:00:00Z","importedClicks":1234,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
18	d4d29702-ccc3-462f-914b-33f98fc44ed3	link/OLD_1	1	LinkCreated	1	2026-12-31 07:14:01.74373+00	root	0d3d508c-92f7-4be6-bc26-fd33c49ffbbe	\N	\N	1	\\xcbf16964f68ae83580bf8496c126d0c0	\\x27b500078451bb2eb2af101ba6b7a1c4977250d3f46499ae40e46ff4841e4080	{"code":"OLD_1","codeKind":"imported","owner":"root","destination":"https://partner.example/over","title":"","tags":[],"startsAt":null,"expiresAt":"2020-01-01T00:00:00Z","redirectType":302,"importedCreatedAt":"2019-03-02T09:00:00Z","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
19	86108dea-7953-4319-8bc1-e2520a0e6d17	link/fhMueUH	1	LinkCreated	1	2026-12-31 07:14:01.74373+00	root	0d3d508c-92f7-4be6-bc26-fd33c49ffbbe	row·0·00000000 fhMueUH	\\xffb174870b9467055bd197b06b1f44585d71d40d36241e4669b152ae7c685d83	1	\\x6659bf96902c0645416bbe53bf32f6fa	\\xc9e84af3c20f196cbd4986dc5b65f15ffab27e15b6108df919baf5876542cc46	{"code":"fhMueUH","codeKind":"generated","owner":"root","destination":"https://partner.example/no-code","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
20	c76edbf2-a96b-4540-a058-fa4878da5281	domain/go.brand.example	1	DomainConfigured	1	2026-12-31 07:14:01.792932+00	root	f598d558-627d-4f0f-a39e-e70d02950b20	\N	\N	1	\\x76ccaecdd1fe2ea87d2355acbeedfaf0	\\x38f21f5eec9b21615f87716e115cce806bcc61a4e1d9a8d865f7885131ed32f6	{"domain":"go.brand.example","hosts":["partner.example"],"homeUrl":"","notFoundUrl":"","goneUrl":"https://partner.example/over","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
21	1bdf45bd-eeed-49ad-83fc-b6fc8066eeee	team/brand	1	TeamConfigured	1	2026-12-31 07:14:01.831801+00	root	7ed826b1-380d-484e-a329-dbf9c501024b	\N	\N	1	\\xa50ef923838492e669ba5e90d589eddf	\\x70fd207f7fa3d52ebfc7fa0d77c74a591c493deb3db5ecdf1ff937d0f1583b8b	{"team":"brand","members":["growth"],"groups":["Brand Marketing"],"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
22	67686e35-cec9-4dd7-a41f-31fc7230359c	link/go.brand.example:sale	1	LinkCreated	2	2026-12-31 07:14:01.864964+00	root	974d7bfc-1ec3-429f-8691-acb22c9a4012	623edca7-1d3e-4cbb-94e9-0727ec7bf015	\\x84c654dacfbb6d1e71f1223a1112076a431c4f02c32cec612787e17bf29b61b7	1	\\x192050aa5c41b892ef3e71aaa587ccb3	\\xba8636015c77a1dc63762ef70062421675afb1f5ffcab184ddf1554fde29ee99	{"code":"sale","domain":"go.brand.example","codeKind":"alias","owner":"root","team":"brand","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
23	c5dbf8cc-4fa2-43c3-8df5-530a646763c2	link/go.brand.example:sale	2	LinkTransferred	2	2026-12-31 07:14:01.887914+00	root	2ec4672d-ae23-43a5-bdbb-96c79f8734a8	\N	\N	1	\\x35a0342e110d424de71e5d3748eb0ac7	\\xd15306d6e0a13d87b431a64a597a742606880cbb2489827de20ae0248d8d6d85	{"code":"sale","domain":"go.brand.example","from":"root","to":"growth","fromTeam":"brand","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
25	ba7f95ba-41a2-46bb-a6ee-020e40887446	log/redactions	1	EventsRedacted	1	2026-12-31 07:14:01.926039+00	root	487d43f5-c88e-47b4-925b-5ed100d4d028	\N	\N	1	\\xd397df43ea060ec7153f7601cc0db932	\\x1a08d3a9ad23e2e9ef5097f9f569e7b775992e75b56228514c11f9dadb10c267	{"reason":"Request 17","events":[{"position":24,"digest":"e2e0350141f2e9efc00df606bda6b2603d342a7c0e50a57e8a685b7cc2a0a87c","standIn":"6d268bfc4043bbef4c134dfe412a8ecb5c1bfdc8f15b5b1e460d01a9b30ae7ec"}],"credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
24	8b0a4933-6e3b-4ff4-83d9-23bb2341345c	link/bCs84K8	1	LinkCreated	1	2026-12-31 07:14:01.905466+00	growth	9becbdf2-5c6b-4b30-9249-851832f404d5	9f4e40d2-44bc-4ddf-a21a-99a895e67f62	\\x9851725c7c8d6ceb1ec641be0498e4da2e51268ae11f8e0f21bc5ed4f8e23a41	1	\\x21cb2ba81e54cdad52cc18cbba73efdf	\\x9dce4215ae213d8e480fb0290448d4c5189437296648ccf0fa9de30381941f6b	{"code":"bCs84K8","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"For [redacted]","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	25	\\xe2e0350141f2e9efc00df606bda6b2603d342a7c0e50a57e8a685b7cc2a0a87c
26	843d6627-2a2c-40a3-a8d6-b6a5ad3a9b06	key/7lmthudyq6yk	1	KeyIssued	1	2026-12-31 07:14:02.018011+00	operator:root	\N	\N	\N	1	\\x07a9a9053f5167d994d2b317693878a9	\\x02ba200a750d0e8ef5c074dc4b93642a9aeca9962f55f3146e00e1afa029ce6e	{"keyId":"7lmthudyq6yk","subject":"leaver","roles":["analyst"],"expiresAt":null,"credential":{"kind":"operator"}}	\N	\N
27	17018bcf-bfa4-4160-b2cc-2adca39bc5d3	key/7lmthudyq6yk	2	KeyRevoked	1	2026-12-31 07:14:02.114827+00	operator:root	\N	\N	\N	1	\\x61ca17f1f9d9e6645cb8c5f368206e06	\\xed9b65ea6b415293c3f13013ac0dfd246c5b432ab19a7530c2a7884f0a6b5e29	{"keyId":"7lmthudyq6yk","credential":{"kind":"operator"}}	\N	\N
28	c9c6e8e9-2bfb-4e88-981b-ab92629ce559	link/P7h1Nrt	1	LinkCreated	1	2026-12-31 07:14:02.140182+00	growth	d90f3b3d-dcaf-4688-9cb2-bb74fefd89b3	0dea751f-ab19-4b2e-ad23-ef1d5cd9e2aa	\\x55bc85246c4bdb9d96362e0969fa6b8d3b1ff8b70a89d1fd7dfd1d4a6d4d7890	1	\\x67606997444f1acab61ced3fe7119139	\\x08e7261e4553ac749b820ce345751be4b46a81b7f9647c5ee471cbed3d7b8cbf	{"code":"P7h1Nrt","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":"2998-01-01T00:00:00Z","expiresAt":null,"redirectType":302,"credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	\N	\N
29	7830f878-2cf9-4b41-908c-30ef3d5d8096	link/XUA2uKo	1	LinkCreated	1	2026-12-31 07:14:02.159656+00	growth	64b04acb-7027-474e-b83f-31438cd038b6	08b3d829-12f5-4413-824a-772586d72cb4	\\xafbb075f6a32d48565c9d66a4df8225f4340f9d81e2e4e5103f118d4cc6c63c9	1	\\x7548fe0e5d480d28744f6cb60aa1a82f	\\x50e498af3374791ad8185e0f178d6fff46274ada8db05a8a0c932b7fa2ffe6cf	{"code":"XUA2uKo","codeKind":"generated","owner":"growth","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":301,"credential":{"kind":"apiKey","keyId":"ly5cpya4x6nc"}}	\N	\N
30	095ba613-b3d4-483c-8565-5da0ad62f7a4	people/forgotten	1	PersonForgotten	1	2026-12-31 07:14:02.201621+00	root	dc21345f-8aa8-44d0-a5fd-7a088ba024e5	\N	\N	1	\\xd03cb64405f7724e40dbf72ea9fbf796	\\x3a68d09d449f56e101385d42e4a22b55bf2210139805723254e20e3e54dc4f15	{"subject":"left","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
31	fa1dd836-7eee-4f46-aec5-bdabbc532878	webhook/fd5ky5rrzdqk	1	WebhookAdded	1	2026-12-31 07:14:02.216565+00	root	50954552-f95d-441a-b760-6f9be11b0ff2	\N	\N	1	\\xbcdf63fc6efeafe6979b562e6de63516	\\xac1066d5aae06bd4547ae5a414c9d79511a645f5c5ca0066f9e2ca73965ee2b2	{"webhookId":"fd5ky5rrzdqk","origin":"http://127.0.0.1:45285","types":["HostRequested"],"format":"events","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
32	ab95a167-3565-4f14-9782-ba42ed8fb7ce	webhook/fd5ky5rrzdqk	2	WebhookRemoved	1	2026-12-31 07:14:02.225937+00	root	ec99efce-fdfd-46ce-adf8-01ffbe41cf6f	\N	\N	1	\\xd7edce3313a0a37f0f31e66e687b3264	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	{"webhookId":"fd5ky5rrzdqk","origin":"http://127.0.0.1:45285","credential":{"kind":"apiKey","keyId":"3eqfk2i74jxi"}}	\N	\N
\.


--
-- Data for Name: host_answers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_answers (host, requester, reason, requested_at, "position", param, status, answer, answered_at) FROM stdin;
declined.example	growth	A campaign	2026-12-31 07:14:01.506439+00	4		declined	Use partner.example	2026-12-31 07:14:01.557473+00
\.


--
-- Data for Name: host_requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_requests (host, requester, reason, requested_at, "position", param) FROM stdin;
wanted.example	growth	A campaign	2026-12-31 07:14:01.532005+00	5	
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
former.example	revoked	root	2026-12-31 07:14:01.598714+00	2999-01-01		{}	{}	0
partner.example	approved	root	2026-12-31 07:14:01.574884+00	2999-01-01	Ours	{code}	{/out}	5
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
1662faa3-bb45-4f66-acdc-0e7e2e3a4194	import	Import a file through the API	root	{admin}	{}	0d3d508c-92f7-4be6-bc26-fd33c49ffbbe	\N	done	2026-12-31 07:14:01.733037+00	2026-12-31 07:14:01.756884+00	b8e7bf20-4a27-4dae-9c7f-424af32f0396	2026-12-31 07:14:11.746655+00	1	0	3	3	\N	\N	\N	3 created, 0 unchanged, 0 rejected.	t	\\x1f8b08000000000004ffbc91bf6e323110c4fbef29565b5b083ea85c535024a2885245a76873dedc6d38d627af0d8910ef1e997fe109e83cbbe319d9bf03b6892973403f7758b4ed49bbaaa60e137f717b5a5511f786feed808328a3ffefb08d81d1631cc2fb0c1d5aa65c0c3d5e036b005954f45a86c161e04c32dc54dc92dced2c8b52963ffb56cc44bb55b47cbe7374d7f2f9ad7cfdb47c74f9e256fed93f177e5d3de4ed8dbbff904aa271b8a7a4a25d55b856a86460ee20f70cfc3d4afa0131103d0d46b23c8197d2f640d5b901d98e316503b2b39b8303d200a4b6e764b0984d27d8388c3b4ea17005519b9aca7517371cee261758cb13d48baba5627c3997b14b14e86360f4d3e3bfdf000000ffff132db1ce76020000	\N	\N	f	apiKey	3eqfk2i74jxi
\.


--
-- Data for Name: link_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.link_counts (host, partition, timeless_links) FROM stdin;
former.example	41	0
partner.example	52	0
partner.example	5	1
partner.example	0	1
partner.example	4	2
partner.example	28	1
\.


--
-- Data for Name: link_partitions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.link_partitions (partition, "position", hash, stamp) FROM stdin;
0	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
1	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
2	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
3	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
4	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
5	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
6	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
9	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
10	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
11	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
13	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
16	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
24	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
28	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
41	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
52	32	\\x6791cefb7ab417411d14de1b51820ba247301d52698a73e6e7efb1725504b869	2026-12-31 07:14:07.474509+00
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.links (code, fold, code_kind, owner, destination, host, title, tags, redirect_type, starts_at, expires_at, created_at, "position", disabled_at, takedown, imported_clicks, version, search, plain_search, plain_tags, plain_version, team, partition) FROM stdin;
P660u6e	p660u6e	generated	growth	https://former.example/	former.example		{}	302	\N	\N	2026-12-31 07:14:01.609365+00	9	2026-12-31 07:14:01.638732+00	t	\N	2	p660u6e\n\nhttps://former.example/	\N	\N	2		41
Sale	sale	alias	growth	https://partner.example/summer	partner.example	Frühling 春	{print,2030}	302	\N	2999-01-01 00:00:00+00	2026-12-31 07:14:01.650233+00	12	\N	f	\N	5	sale\nfrZMKYhling ZNJVBY\nhttps://partner.example/summer	fruhling ZNJVBY\nprint\n2030	\N	5		52
old_1	old_1	imported	root	https://partner.example/old	partner.example		{}	302	\N	\N	2019-03-01 09:00:00+00	17	\N	f	1234	1	old_1\n\nhttps://partner.example/old	\N	\N	1		4
OLD_1	old_1	imported	root	https://partner.example/over	partner.example		{}	302	\N	2020-01-01 00:00:00+00	2019-03-02 09:00:00+00	18	\N	f	\N	1	old_1\n\nhttps://partner.example/over	\N	\N	1		4
fhMueUH	fhmueuh	generated	root	https://partner.example/no-code	partner.example		{}	302	\N	\N	2026-12-31 07:14:01.74373+00	19	\N	f	\N	1	fhmueuh\n\nhttps://partner.example/no-code	\N	\N	1		5
go.brand.example:sale	go.brand.example:sale	alias	growth	https://partner.example/spring	partner.example		{}	302	\N	\N	2026-12-31 07:14:01.864964+00	22	\N	f	\N	2	sale\n\nhttps://partner.example/spring	\N	\N	2		0
bCs84K8	bcs84k8	generated	growth	https://partner.example/spring	partner.example	For [redacted]	{}	302	\N	\N	2026-12-31 07:14:01.905466+00	24	\N	f	\N	1	bcs84k8\nfor [redacted]\nhttps://partner.example/spring	\N	\N	1		4
P7h1Nrt	p7h1nrt	generated	growth	https://partner.example/spring	partner.example		{}	302	2998-01-01 00:00:00+00	\N	2026-12-31 07:14:02.140182+00	28	\N	f	\N	1	p7h1nrt\n\nhttps://partner.example/spring	\N	\N	1		11
XUA2uKo	xua2uko	generated	growth	https://partner.example/spring	partner.example		{}	301	\N	\N	2026-12-31 07:14:02.159656+00	29	\N	f	\N	1	xua2uko\n\nhttps://partner.example/spring	\N	\N	1		28
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people (subject, name, email, signed_in_at, address, address_verified, address_since, roles) FROM stdin;
stays	Test stays	stays@company.example	2026-12-31 07:14:02.185042+00	stays@company.example	t	2026-12-31 07:14:02.185042+00	{marketer}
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
1	0	t	2026-12-31 07:14:00.602106
2	1	t	2026-12-31 07:14:00.611984
3	2	t	2026-12-31 07:14:00.647272
4	3	t	2026-12-31 07:14:00.657749
5	4	t	2026-12-31 07:14:00.673768
6	5	t	2026-12-31 07:14:00.67874
7	6	t	2026-12-31 07:14:00.689184
8	7	t	2026-12-31 07:14:00.69315
9	8	t	2026-12-31 07:14:00.712648
10	9	t	2026-12-31 07:14:00.712762
11	10	t	2026-12-31 07:14:00.713876
12	11	t	2026-12-31 07:14:00.730072
13	13	t	2026-12-31 07:14:00.731394
14	14	t	2026-12-31 07:14:00.74567
15	15	t	2026-12-31 07:14:00.745823
16	16	t	2026-12-31 07:14:00.749641
17	17	t	2026-12-31 07:14:00.753032
18	18	t	2026-12-31 07:14:00.756217
19	19	t	2026-12-31 07:14:00.761991
20	20	t	2026-12-31 07:14:00.764834
21	21	t	2026-12-31 07:14:00.790916
22	22	t	2026-12-31 07:14:00.798565
23	23	t	2026-12-31 07:14:00.802855
24	24	t	2026-12-31 07:14:00.803028
25	25	t	2026-12-31 07:14:00.80854
26	26	t	2026-12-31 07:14:00.808698
27	27	t	2026-12-31 07:14:00.81426
28	28	t	2026-12-31 07:14:00.820926
29	29	t	2026-12-31 07:14:00.821535
30	30	t	2026-12-31 07:14:00.824984
31	31	t	2026-12-31 07:14:00.839151
32	32	t	2026-12-31 07:14:00.839877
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
t	\\x9c4b0849e5fef67624ef76f056e7717cf04c399d4a4efbafceae214e876edc8a
\.


--
-- Data for Name: tree_tiles; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_tiles (level, number, hashes) FROM stdin;
0	0	\\xb4647888b8235c444745e5cf18287909dcd2bfc3e9e4972bf22ec612d72e529db84eb0d020b56c3b9bd762ed1d299f8e9b2ee19a39497b1a46e24cbf90e3aa21e602c2f93095aac6f128d6771141b89c5c6b6134ad3ae2302c628c499b8606757a0dd55c3cc575dd837f9c13b0e64a3a3278244c71cc165529fec51258e77fc42714c53151f71c301634dfdd9b21ddd4060f01cc3c79d4557617503316fe77aa219f491a2a3974b6acd3e5b278845f9ee66b20348e0062af988d88030aaa7cea25a0967af44ce4186c4e2394bf184c2b25b3d692848fc683a5eed8e77e4e7cc1a179620ca83e625ac5d0130aa69d7cbb49ce4dc131a411622c45d6953e22e080a525a7c63852b492d4694d0351ca6645870a387adea61a4a1dd12a3797fc46add62bb0649c15422f7081aeb31ef60fafabb3cd940531a452cb70ee33cef9903ba657dd1d1aa4578e5c5d3671714eca82c7fa845adea1c8819e63f56bc0418c2e27dea03d4dd78ad686c064d2ff02afe3d2c4c33648f41cf873172f4ff8d74bd101382f85887c586502fcd01622f3d43be2d941dd60d02e58ca057cdc1272f4df70f478d62f802814db45772a7c9eeb5379eb4a21937ea82efa9c5e0558f6a4e9945b54bd98c1d4cd728648527a6e7f6d050a8122156c53b6269961403e11d7935462e2166da02028e8c146a4ed1db32903de98d7a4384d4f0d4819b0235340f7b11a01d5cb3ce668c594e2fc02d981ace5b12f8e7e453e51a851d0a942ce9dcabcffddcee90eabad9eaed6a7a48ed6253b4c6d7263f6ee40fe41d6aeb52bae7e915f61aaad616311f436eb62909c288482f0df28577df71d247c654c76d16c915c8ab353369f2b307051a9036346e7c92ad948094da1f8582052e855a4a18ce96df30add9b445f544e4ccb7195df3f45a12f5c1af2eb94c57da416ead7403404a2a25aa094dee8ba0bd58f7f823986e17c69e970996c873e9810c94e6de81e59ec2fc6338528deeb5ee767b9c5d76121ba1f9ec5f7f8716aeb583d97a0ee1e1cbc941c5aca3b73f3ab08c2c67c885b420540b36d60ce0e44118ff6e9ee0673daa316b3545ca8cfa1640bebfb4fc1bc369b7da8932fad153b1251a6fa0caa22e54b11b809c16b9533b1fbd39b83f85440813b0235df251f7219d82ef4c36495bc48ffc879ca8c8bf4f60e6b65d86d5fbb2b4af555d00b899ce64186ba3ae6cf8b40fce693256ea77d1770e029706a39b4e69e3e81cf2d24910369a68048fd9ca1e78c2c4433f0dcfc1b1d4f0ff2d3143edf56ba1433a3d4afd34fc9fe054b47494a01431d4c968c2f84e772f9db12a110dad0949d2b4a1ac27c440f679d317cc9b5787c54588885654c56e503d6a1116f4cf92511377c4f2ac8dd11c84f1a97f6c778ae3752080055fc5461f8904fa599428b647fcffca4c1edb9f992df504b1d
1	0	\\x9c4b0849e5fef67624ef76f056e7717cf04c399d4a4efbafceae214e876edc8a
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


