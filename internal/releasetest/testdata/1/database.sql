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
    tally bytea NOT NULL
)
WITH (fillfactor='85');


--
-- Name: daily_clicks; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.daily_clicks AS
 SELECT click_days.code,
    ((click_days.start AT TIME ZONE 'UTC'::text))::date AS day,
    click_days.clicks,
    click_days.bots
   FROM public.click_days
  WHERE (click_days.code <> ALL (ARRAY['*'::text, '!'::text]));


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
    search text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: links; Type: VIEW; Schema: analytics; Owner: -
--

CREATE VIEW analytics.links AS
 SELECT links.code,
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
    links.imported_clicks
   FROM public.links;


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
-- Name: checkpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.checkpoints (
    name text NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT '\x0000000000000000000000000000000000000000000000000000000000000000'::bytea NOT NULL,
    stamp timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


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
    CONSTRAINT click_batches_visits_check CHECK ((visits >= 0))
)
PARTITION BY RANGE (logged_at);


--
-- Name: click_batches_20261225; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_batches_20261225 (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    logged_at timestamp with time zone NOT NULL,
    schema_version integer NOT NULL,
    visits bigint NOT NULL,
    payload bytea NOT NULL,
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
-- Name: click_months; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_months (
    start timestamp with time zone NOT NULL,
    clicks bigint NOT NULL,
    bots bigint NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    tally bytea NOT NULL
)
WITH (fillfactor='50');


--
-- Name: click_seal; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.click_seal (
    single boolean DEFAULT true NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    before timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    CONSTRAINT click_seal_single_check CHECK (single)
);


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
    CONSTRAINT events_position_check CHECK (("position" > 0)),
    CONSTRAINT events_version_check CHECK ((version > 0))
);


--
-- Name: host_requests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.host_requests (
    host text NOT NULL COLLATE pg_catalog."C",
    requester text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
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
-- Name: people; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.people (
    subject text NOT NULL,
    name text,
    email text,
    signed_in_at timestamp with time zone NOT NULL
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
    tally bytea NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    digest bytea NOT NULL,
    subject text NOT NULL,
    roles text[] NOT NULL,
    key_digest bytea,
    expires_at timestamp with time zone NOT NULL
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
-- Name: click_batches_20261225; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_batches ATTACH PARTITION public.click_batches_20261225 FOR VALUES FROM ('2026-12-25 00:00:00+00') TO ('2026-12-26 00:00:00+00');


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (id, digest, subject, roles, issued_at, expires_at, revoked_at) FROM stdin;
77jmlixwyhm6	\\xdca48538b321e2b0863a3c641311ec1b250e5629d39b0280014405690b3c6e8e	root	{admin}	2026-12-25 15:30:13.676515+00	\N	\N
eqaylfgpa4n5	\\x3c2fe56b0a220bd83e8457b9f44e897122f42b6a289f4f4a1a0d89f91e8818cb	mia	{marketer}	2026-12-25 15:30:13.697307+00	\N	\N
poppwqlk5wie	\\x6ab685d2319a03ec9ff8f03974458dc9d1383987a8e947cdda7d6f286dd27546	leaver	{analyst}	2026-12-25 15:30:13.824837+00	\N	2026-12-25 15:30:13.849354+00
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.checkpoints (name, "position", hash, stamp) FROM stdin;
clicks	2	\\x0000000000000000000000000000000000000000000000000000000000000000	2026-12-25 15:30:17.94655+00
links	23	\\xce1b124af91e2d6592508ac15eb619b313a73b44961421ebfdd8e33621e38927	2026-12-25 15:30:18.912064+00
\.


--
-- Data for Name: click_batches_20261225; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_batches_20261225 ("position", id, logged_at, schema_version, visits, payload) FROM stdin;
2	cd05fd25-dcf1-4199-a51f-6a9b9c837248	2026-12-25 15:30:13.896672+00	1	308	\\x00056e6f72746802def879ac0200000453616c65000c6e6577732e6578616d706c6500066d6f62696c65000746697265666f7800025345def879070102000007070701def87901
\.


--
-- Data for Name: click_batches_set_aside; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_batches_set_aside ("position", reason) FROM stdin;
\.


--
-- Data for Name: click_days; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_days (start, clicks, bots, code, tally) FROM stdin;
2020-01-01 00:00:00+00	1	0	!	\\x010000013001
2026-12-24 00:00:00+00	1	0	!	\\x010000013e01
2020-01-01 12:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02
2026-12-24 15:00:00+00	300	7	*	\\x0100000102ac02010001020706056e6f7274680102ac02020c6e6577732e6578616d706c650102ac0203066d6f62696c650102ac02040746697265666f780102ac02050253450102ac02
2020-01-01 00:00:00+00	300	7	Sale	\\x0100000130ac02010001300706056e6f7274680130ac02020c6e6577732e6578616d706c650130ac0203066d6f62696c650130ac02040746697265666f780130ac02050253450130ac02
2026-12-24 00:00:00+00	300	7	Sale	\\x010000013eac020100013e0706056e6f727468013eac02020c6e6577732e6578616d706c65013eac0203066d6f62696c65013eac02040746697265666f78013eac0205025345013eac02
\.


--
-- Data for Name: click_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_head (single, "position", logged_at) FROM stdin;
t	2	2026-12-25 15:30:13.896672+00
\.


--
-- Data for Name: click_months; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_months (start, clicks, bots, code, tally) FROM stdin;
2020-01-01 00:00:00+00	300	0	Sale	\\x0100000100ac02
2026-12-01 00:00:00+00	300	0	Sale	\\x0100000117ac02
\.


--
-- Data for Name: click_seal; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_seal (single, "position", before) FROM stdin;
t	1	2026-09-26 00:00:00+00
\.


--
-- Data for Name: click_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.click_sources (pid, flushed_through, seen_at) FROM stdin;
24562	2026-12-25 15:30:13.523138+00	2026-12-25 15:30:13.566826+00
24592	2026-12-25 15:30:18.946471+00	2026-12-25 15:30:18.946577+00
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events ("position", id, stream, version, type, schema_version, occurred_at, actor, request_id, idempotency_key, fingerprint, hash_version, salt, hash, data) FROM stdin;
1	f96272ed-7e2f-416e-833f-e7cbd1ef5418	key/77jmlixwyhm6	1	KeyIssued	1	2026-12-25 15:30:13.676515+00	operator:root	\N	\N	\N	1	\\x3e2224a428766367ee5f8e1d0315d064	\\x5bc4baac6ddbef37150a7cac0ec5dd7177a0eec3b86de43b1d27c28a53d2f530	{"keyId":"77jmlixwyhm6","subject":"root","roles":["admin"],"expiresAt":null}
2	579849fc-5a74-47a7-8521-32d2de2b89d7	key/eqaylfgpa4n5	1	KeyIssued	1	2026-12-25 15:30:13.697307+00	operator:root	\N	\N	\N	1	\\x423e0d0204de4b1d56713a1a5935f6c0	\\x656f20d35a89c07e6791a948e863ac02a88605fa92e50f845748a2cd1be29104	{"keyId":"eqaylfgpa4n5","subject":"mia","roles":["marketer"],"expiresAt":null}
3	7af3534f-1b65-4953-8d90-27854bb126b4	host/partner.example	1	HostApproved	1	2026-12-25 15:30:13.715692+00	root	914f2aec-6ce7-4124-8255-e6b505b8255c	\N	\N	1	\\x264d1eaa98ff7336998b627c32857811	\\x207033289eaab2abd9ae8ce6348df835c48c9f76c74bb236e4c27baa3f694dbd	{"host":"partner.example","reviewDue":"2099-01-01","note":"","allowedParams":[],"deniedPaths":[]}
4	f4b1f5cc-6b31-4ec3-9254-5e050483b1a2	host/declined.example	1	HostRequested	1	2026-12-25 15:30:13.75497+00	mia	fd2b2b92-badc-4c21-bd16-2ad0b8742f6e	\N	\N	1	\\x72ad016d28e35e60fbaf705d705138df	\\x1ed8578e1ffb07a4035d47682d562b6fb8c3ab7b125c3e9bc18718b2fab08f68	{"host":"declined.example","reason":"A campaign"}
5	fc75b719-f111-4438-9083-5736504c3fd2	host/wanted.example	1	HostRequested	1	2026-12-25 15:30:13.759391+00	mia	e52a698d-9d99-4ec8-9bf4-69241d8c2876	\N	\N	1	\\x52b14f28de62b7a33a33e8e5e8d01607	\\x2a780c56e04713a1e31a7100c351a3f4875def318b279f33cfddbd61c9066fcd	{"host":"wanted.example","reason":"A campaign"}
6	3acf8084-c515-43db-9fc1-61d045ae60d9	host/declined.example	2	HostRequestDeclined	1	2026-12-25 15:30:13.762616+00	root	c65b05fe-765e-4ac2-b6a7-5c2c4cb1d636	\N	\N	1	\\x1f8a55e7c3609b927d6652064dab015c	\\xd58c7dbce4b430d311158cbc1f30904cf475d294d1390e4b6a7efab29e03e953	{"host":"declined.example"}
7	86dc9ba0-9aef-4805-9996-554a6ec1a0f8	host/partner.example	2	HostApproved	1	2026-12-25 15:30:13.76517+00	root	35bd3f38-511e-4f7f-b8d9-a0805f74a9c3	\N	\N	1	\\x2e0a20ca71aed6202bc91314611132db	\\x6be37039ca9f2cea5efdfe66a87dd28c9c39f3a7cc3ad9ff3a969914ea44f636	{"host":"partner.example","reviewDue":"2999-01-01","note":"Ours","allowedParams":["code"],"deniedPaths":["/out"]}
8	23e1d9ca-b8f4-4bcd-a730-585f96353181	host/former.example	1	HostApproved	1	2026-12-25 15:30:13.769187+00	root	9808332c-a733-4bcd-ad62-85e1cd09453f	\N	\N	1	\\xf4ff960cf84451d47c54eb94f0754e91	\\x771f5f5b33bb43d11b3138b4c3f0759fc3a51746676d57fa2051af8012a34845	{"host":"former.example","reviewDue":"2999-01-01","note":"","allowedParams":[],"deniedPaths":[]}
9	9061ff52-c23c-42e7-ada2-bc212e5cdd9b	link/djCqdhk	1	LinkCreated	1	2026-12-25 15:30:13.773152+00	mia	f9580eb7-32bf-4a26-8d34-07b99ada9b24	7d831b22-d793-4af2-b40d-e0f38b4f87e1	\\x974a6931b6ea676cf03198f2fec18666412cbacd934283cd124103a1a7822020	1	\\x8460d0ec924121832fb8cf3905912d9a	\\x0902a859605f0d43d6c9110e642762ecff51234ce7cd1e05eac2890ca72dd912	{"code":"djCqdhk","codeKind":"generated","owner":"mia","destination":"https://former.example/","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302}
10	8fede09a-a027-4cda-bf37-09332418b3b3	host/former.example	2	HostRevoked	1	2026-12-25 15:30:13.779387+00	root	0da8253e-43d5-4fe6-a206-749ee6a5d747	\N	\N	1	\\xbec7a5e065a329dc51d6dc722a5b3f3f	\\x15cfcea5c993295577433f34eb32027944b488c209460c5d7df3acddd795afb3	{"host":"former.example"}
11	a996db92-004c-472d-8170-8eafae9b15c2	link/djCqdhk	2	LinkDisabled	1	2026-12-25 15:30:13.782356+00	root	d74cea91-4594-4034-8ef4-0cb83b2cf64d	\N	\N	1	\\xabf3db733cdd8ce09593f7792a3609c7	\\x23dbdc27909b7df72de626f3847c423354988153351303f851ce12578c873853	{"code":"djCqdhk","reason":"The contract ended","takedown":true}
12	1262b992-a9bd-4989-bdcc-15a18997213b	link/Sale	1	LinkCreated	1	2026-12-25 15:30:13.786207+00	root	dded303f-6d07-4778-9cc7-f9589763a9a4	sale	\\x16f24ec4601312cc8dd24aad99b42633c5f68654635b523f18e3efa020e6a696	1	\\x119c20fca4480edf7f4d7c192c4f2ab0	\\xb2258878ef03a286697ba3b455569c402436f3f530e01b1b58e7e3e15d552409	{"code":"Sale","codeKind":"alias","owner":"root","destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z","redirectType":302}
13	0891eb9d-d40c-406e-8d2f-f92301d7a087	link/Sale	2	LinkEdited	1	2026-12-25 15:30:13.789617+00	root	44f4c62f-bc87-45d8-8cfd-c808e487fd48	\N	\N	1	\\x40ac910bb4ea20f89e04474cf7defab0	\\x35652460d57ca6beb3542ad4500917dbc1e6e343652a9c7acecb562aa6f5486a	{"code":"Sale","before":{"destination":"https://partner.example/gr%C3%B6%C3%9Fe?a=1&b=%3C2%3E#top","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"},"after":{"destination":"https://partner.example/summer","title":"Frühling 春","tags":["print","2030"],"startsAt":null,"expiresAt":"2999-01-01T00:00:00Z"}}
14	113ab090-0adf-4cdf-8f85-b4b4ab226c90	link/Sale	3	LinkDisabled	1	2026-12-25 15:30:13.792477+00	root	c1c023c6-95cb-4b6d-995b-c22176e1b370	\N	\N	1	\\xe23cdbb6731c4f632083289959c516f0	\\x58db4468eea6e9ce5f9424724c0f6bfb19e7a4f1308fdd02c74baddaa6b46633	{"code":"Sale","reason":"","takedown":false}
15	f1260c87-48e2-4030-a6e3-e50305fe4e40	link/Sale	4	LinkEnabled	1	2026-12-25 15:30:13.795395+00	root	de7412aa-c21e-4e19-9699-ce55aa057f43	\N	\N	1	\\x9467aa39802040b85c6ea96be899e8b4	\\x388725bfe9570b6d3a8a6a43708a43cf5d9b323b2a5c2062bf9885d2bb48e56a	{"code":"Sale"}
16	38f0aff1-eb43-4220-92d7-9be3abb4e8c1	link/Sale	5	LinkTransferred	1	2026-12-25 15:30:13.799465+00	root	9bc43633-e961-42d1-8c5a-67dce37f1737	\N	\N	1	\\x85dca9c3bff99adae198643c9818075e	\\x23f861633193148f0f796e5fbeec207e1a69831a4d01c633f39f511551d77acb	{"code":"Sale","from":"root","to":"mia"}
17	5c5258e5-8522-4302-96e6-cd3bc2b5c44e	link/old_1	1	LinkCreated	1	2026-12-25 15:30:13.80488+00	root	2fd2a460-db98-4f60-b093-15075001a239	\N	\N	1	\\xa6cb660d853ee4647b7be6650e6b1636	\\xf3155bab01e055534b3aea48f58b3ad2c64294ba0f24d54c618eeb59af71b05a	{"code":"old_1","codeKind":"imported","owner":"root","destination":"https://partner.example/old","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302,"importedCreatedAt":"2019-03-01T09:00:00Z","importedClicks":1234}
18	756481d2-0b78-4367-b35c-02f904063fd3	link/OLD_1	1	LinkCreated	1	2026-12-25 15:30:13.80488+00	root	2fd2a460-db98-4f60-b093-15075001a239	\N	\N	1	\\xd2bc2a984fea654477a7568ce0acd442	\\xa41d23a9c0a8f7851f971a7857bf788bd077e0717b057f3692f8f9fb7dda1c8b	{"code":"OLD_1","codeKind":"imported","owner":"root","destination":"https://partner.example/over","title":"","tags":[],"startsAt":null,"expiresAt":"2020-01-01T00:00:00Z","redirectType":302,"importedCreatedAt":"2019-03-02T09:00:00Z"}
19	bc83adee-4583-4464-96ae-4cd58b52edf7	link/G8FXRSg	1	LinkCreated	1	2026-12-25 15:30:13.80488+00	root	2fd2a460-db98-4f60-b093-15075001a239	import·a6f3e50d7bf2354d444481a0baf38657·0	\\xa6f3e50d7bf2354d444481a0baf3865724ad635412be4a56223eb6c2fa2bc80f	1	\\x4e49cfb87c350ab6272c1850ad620232	\\xfdd01c454b96d60f4547fb6a6432830ef3d61c9af49ca74004d8177ca34448a4	{"code":"G8FXRSg","codeKind":"generated","owner":"root","destination":"https://partner.example/no-code","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":302}
20	798c8ecf-0dd5-40bb-b19a-be3f74efd531	key/poppwqlk5wie	1	KeyIssued	1	2026-12-25 15:30:13.824837+00	operator:root	\N	\N	\N	1	\\xbaeda01f963c60bf58b4edaba145463f	\\x6f9e8813b23ff38c3acba7a62fceb04c2638b02cb53c302299d4dc88250de03b	{"keyId":"poppwqlk5wie","subject":"leaver","roles":["analyst"],"expiresAt":null}
21	78889cad-6b74-4604-9939-bb66f7559041	key/poppwqlk5wie	2	KeyRevoked	1	2026-12-25 15:30:13.849354+00	operator:root	\N	\N	\N	1	\\xfd9f107c9645eb2f3aabd16802ff4d41	\\x617b53576185194d244424b61edd9f4dd1ab8fb719f5c42b4ecf2e63f8b51346	{"keyId":"poppwqlk5wie"}
22	635ebcc8-8cd8-4092-8bc3-d151af6bb8ab	link/B1kcy5c	1	LinkCreated	1	2026-12-25 15:30:13.854547+00	mia	097dfa48-fa3b-451c-b780-35997fc6a21c	0c635219-acbb-425e-bb5a-b3d7ccf4aa6c	\\xb75a834d8c94c950a3ee9ac7a2b9330f735eca703579da99b476cd66a6e87189	1	\\x0e90669c2e6e3e4e46a4000653548748	\\xa137f6398b875ff96446fde73c9d929d21bfff33bcae42e0549ae3a475a9099a	{"code":"B1kcy5c","codeKind":"generated","owner":"mia","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":"2998-01-01T00:00:00Z","expiresAt":null,"redirectType":302}
23	d1a59a39-17f1-4b53-8917-cea95de05ecb	link/v68f65f	1	LinkCreated	1	2026-12-25 15:30:13.857974+00	mia	e7977ad4-8556-4afa-ba06-0c83239babca	1bd2b174-7e0b-4b43-93ef-32a3fc8b20b9	\\x713e9338419c4f7ee945ec48e7408ed44e3e0b26dc399ae214c91646eca012d6	1	\\x5063c3e6ab06dbdc2272e45562689d15	\\xce1b124af91e2d6592508ac15eb619b313a73b44961421ebfdd8e33621e38927	{"code":"v68f65f","codeKind":"generated","owner":"mia","destination":"https://partner.example/spring","title":"","tags":[],"startsAt":null,"expiresAt":null,"redirectType":301}
\.


--
-- Data for Name: host_requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.host_requests (host, requester, reason, requested_at, "position") FROM stdin;
wanted.example	mia	A campaign	2026-12-25 15:30:13.759391+00	5
\.


--
-- Data for Name: hosts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.hosts (host, status, approver, approved_at, review_due, note, allowed_params, denied_paths, timeless_links) FROM stdin;
former.example	revoked	root	2026-12-25 15:30:13.769187+00	2999-01-01		{}	{}	0
partner.example	approved	root	2026-12-25 15:30:13.76517+00	2999-01-01	Ours	{code}	{/out}	3
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.links (code, fold, code_kind, owner, destination, host, title, tags, redirect_type, starts_at, expires_at, created_at, "position", disabled_at, takedown, imported_clicks, version, search) FROM stdin;
djCqdhk	djcqdhk	generated	mia	https://former.example/	former.example		{}	302	\N	\N	2026-12-25 15:30:13.773152+00	9	2026-12-25 15:30:13.782356+00	t	\N	2	djcqdhk\n\nhttps://former.example/
Sale	sale	alias	mia	https://partner.example/summer	partner.example	Frühling 春	{print,2030}	302	\N	2999-01-01 00:00:00+00	2026-12-25 15:30:13.786207+00	12	\N	f	\N	5	sale\nfrZMKYhling ZNJVBY\nhttps://partner.example/summer
old_1	old_1	imported	root	https://partner.example/old	partner.example		{}	302	\N	\N	2019-03-01 09:00:00+00	17	\N	f	1234	1	old_1\n\nhttps://partner.example/old
OLD_1	old_1	imported	root	https://partner.example/over	partner.example		{}	302	\N	2020-01-01 00:00:00+00	2019-03-02 09:00:00+00	18	\N	f	\N	1	old_1\n\nhttps://partner.example/over
G8FXRSg	g8fxrsg	generated	root	https://partner.example/no-code	partner.example		{}	302	\N	\N	2026-12-25 15:30:13.80488+00	19	\N	f	\N	1	g8fxrsg\n\nhttps://partner.example/no-code
B1kcy5c	b1kcy5c	generated	mia	https://partner.example/spring	partner.example		{}	302	2998-01-01 00:00:00+00	\N	2026-12-25 15:30:13.854547+00	22	\N	f	\N	1	b1kcy5c\n\nhttps://partner.example/spring
v68f65f	v68f65f	generated	mia	https://partner.example/spring	partner.example		{}	301	\N	\N	2026-12-25 15:30:13.857974+00	23	\N	f	\N	1	v68f65f\n\nhttps://partner.example/spring
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people (subject, name, email, signed_in_at) FROM stdin;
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
1	0	t	2026-12-25 15:30:13.455572
2	1	t	2026-12-25 15:30:13.46046
3	2	t	2026-12-25 15:30:13.470083
4	3	t	2026-12-25 15:30:13.479467
5	4	t	2026-12-25 15:30:13.489656
6	5	t	2026-12-25 15:30:13.491831
7	6	t	2026-12-25 15:30:13.500626
\.


--
-- Data for Name: sealed_click_days; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sealed_click_days (start, clicks, bots, code, tally) FROM stdin;
2020-01-01 00:00:00+00	1	0	!	\\x010000010001
2020-01-01 00:00:00+00	300	7	*	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02
2020-01-01 00:00:00+00	300	7	Sale	\\x0100000100ac02010001000706056e6f7274680100ac02020c6e6577732e6578616d706c650100ac0203066d6f62696c650100ac02040746697265666f780100ac02050253450100ac02
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (digest, subject, roles, key_digest, expires_at) FROM stdin;
\.


--
-- Data for Name: sign_in_links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_in_links (digest, key_digest, expires_at) FROM stdin;
\.


--
-- Name: schema_migrations_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.schema_migrations_id_seq', 7, true);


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
-- Name: click_months click_months_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.click_months
    ADD CONSTRAINT click_months_pkey PRIMARY KEY (start, code);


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
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position");


--
-- Name: host_requests host_requests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.host_requests
    ADD CONSTRAINT host_requests_pkey PRIMARY KEY (host, requester);


--
-- Name: hosts hosts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);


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
-- Name: click_batches_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_id ON ONLY public.click_batches USING btree (id);


--
-- Name: click_batches_20261225_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_20261225_id_idx ON public.click_batches_20261225 USING btree (id);


--
-- Name: click_batches_position; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_position ON ONLY public.click_batches USING btree ("position");


--
-- Name: click_batches_20261225_position_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_batches_20261225_position_idx ON public.click_batches_20261225 USING btree ("position");


--
-- Name: click_days_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX click_days_start ON public.click_days USING brin (start) WITH (autosummarize='on');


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
-- Name: host_requests_oldest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX host_requests_oldest ON public.host_requests USING btree ("position");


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
-- Name: links_by_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_start ON public.links USING btree (starts_at) WHERE ((disabled_at IS NULL) AND (starts_at IS NOT NULL));


--
-- Name: links_by_tag; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_tag ON public.links USING gin (tags) WITH (gin_pending_list_limit='256');


--
-- Name: links_by_text; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX links_by_text ON public.links USING gin (search public.gin_trgm_ops) WITH (gin_pending_list_limit='256');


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
-- Name: sessions_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_expiry ON public.sessions USING btree (expires_at);


--
-- Name: click_batches_20261225_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.click_batches_id ATTACH PARTITION public.click_batches_20261225_id_idx;


--
-- Name: click_batches_20261225_position_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.click_batches_position ATTACH PARTITION public.click_batches_20261225_position_idx;


--
-- Name: events events_announced; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_announced AFTER INSERT ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.announce_events();


--
-- Name: events events_never_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_never_change BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();


--
-- PostgreSQL database dump complete
--


