-- The statements that put the copies in the live tables' place, with all that an administrator hung on those.
-- They are written while the names lead to the old tables, and run when they lead to the new.
SELECT statement FROM (
    SELECT 1, format('ALTER TABLE %s SET SCHEMA %I; ALTER TABLE %s SET SCHEMA %s', name, shadow || '_old', copy, home)
    FROM live

    UNION ALL SELECT 2, format('CREATE OR REPLACE VIEW %s %s AS %s', oid::regclass,
        'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid))
    FROM views

    -- Without CASCADE this fails, and undoes the switch, if anything else still depends on the old tables.
    UNION ALL SELECT 3, 'DROP TABLE ' || string_agg(format('%I.%I', shadow || '_old', relname), ', ') FROM live

    UNION ALL SELECT 4, format('ALTER TABLE %s OWNER TO %s, %s ROW LEVEL SECURITY, %s ROW LEVEL SECURITY', name,
        relowner::regrole, CASE WHEN relrowsecurity THEN 'ENABLE' ELSE 'DISABLE' END,
        CASE WHEN relforcerowsecurity THEN 'FORCE' ELSE 'NO FORCE' END)
    FROM live

    UNION ALL SELECT 5, format('ALTER TABLE %s REPLICA IDENTITY %s', name,
        CASE relreplident WHEN 'f' THEN 'FULL' ELSE 'NOTHING' END)
    FROM live WHERE relreplident IN ('f', 'n')
    UNION ALL SELECT 5, format('ALTER TABLE %s %s %I', name, role, i.relname)
    FROM live JOIN pg_index ON indrelid = live.oid JOIN pg_class AS i ON i.oid = indexrelid,
        LATERAL (VALUES (indisreplident, 'REPLICA IDENTITY USING INDEX'), (indisclustered, 'CLUSTER ON'))
        AS r (has, role)
    WHERE has

    UNION ALL SELECT 5, format('ALTER TABLE %s ALTER %I SET STATISTICS %s', name, attname, attstattarget)
    FROM columns WHERE attnum > 0 AND attstattarget >= 0
    UNION ALL SELECT 5, format('ALTER TABLE %s ALTER %I SET (%s)', name, attname, array_to_string(attoptions, ', '))
    FROM columns WHERE attoptions IS NOT NULL

    UNION ALL SELECT 5, format('ALTER TABLE %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(c.oid))
    FROM live JOIN pg_constraint AS c ON conrelid = live.oid WHERE NOT convalidated

    UNION ALL SELECT 5, concat_ws('; ', pg_get_statisticsobjdef(s.oid), CASE WHEN stxstattarget >= 0 THEN
        format('ALTER STATISTICS %s.%I SET STATISTICS %s', stxnamespace::regnamespace, stxname, stxstattarget) END)
    FROM live JOIN pg_statistic_ext AS s ON stxrelid = live.oid

    UNION ALL SELECT 5, format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s %s', polname, name,
        CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
        CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE'
            ELSE 'ALL' END,
        (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
            FROM unnest(polroles) AS role),
        'USING (' || pg_get_expr(polqual, polrelid) || ')',
        'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
    FROM live JOIN pg_policy ON polrelid = live.oid

    UNION ALL SELECT 5, format('%s; ALTER TABLE %s %s %s %I', rtrim(definition, ';'), name,
        CASE enabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' WHEN 'A' THEN 'ENABLE ALWAYS'
            ELSE 'ENABLE' END, kind, hook)
    FROM live, LATERAL (
        SELECT 'TRIGGER', tgname, tgenabled, pg_get_triggerdef(oid) FROM pg_trigger
        WHERE tgrelid = live.oid AND NOT tgisinternal
        UNION ALL SELECT 'RULE', rulename, ev_enabled, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class = live.oid
    ) AS hooks (kind, hook, enabled, definition)

    UNION ALL SELECT 6, format('ALTER PUBLICATION %I ADD TABLE %s %s %s', pubname, name,
        (SELECT '(' || string_agg(quote_ident(attname), ', ') || ')' FROM columns
            WHERE attrelid = prrelid AND attnum = ANY (prattrs)),
        'WHERE (' || pg_get_expr(prqual, prrelid) || ')')
    FROM live JOIN pg_publication_rel ON prrelid = live.oid JOIN pg_publication AS p ON p.oid = prpubid

    UNION ALL SELECT 6, format('COMMENT ON %s %s IS %L', regexp_replace(type, '^table | object$', ''), identity,
        description)
    FROM parts JOIN pg_description ON (classoid, objoid) = (classid, objid),
        pg_identify_object(classid, objid, objsubid)

    UNION ALL SELECT 7, format('REVOKE ALL ON %s FROM %s', name, relowner::regrole) FROM live WHERE relacl IS NOT NULL
    UNION ALL SELECT 7 + place, format('GRANT %s %s ON %s TO %s %s',
        privilege, '(' || quote_ident(attname) || ')', name,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN grantable THEN 'WITH GRANT OPTION' END)
    FROM (
        SELECT name, NULL AS attname, relacl AS acl FROM live UNION ALL SELECT name, attname, attacl FROM columns
    ) AS a, aclexplode(acl) WITH ORDINALITY AS grants (grantor, grantee, privilege, grantable, place)
) AS switch (step, statement)
ORDER BY step
