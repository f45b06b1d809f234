package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/partition"
)

// selectRoutes starts a query on a checkpoint c, and the links l of a family.
const selectRoutes = `
	SELECT c.position, c.stamp, coalesce(l.code, ''), l.code_kind IS NOT DISTINCT FROM 'alias',
		coalesce(l.destination, ''), coalesce(l.redirect_type, 0), l.starts_at, l.expires_at, l.disabled_at IS NOT NULL,
		CASE WHEN l.takedown THEN 'takedown' WHEN l.disabled_at IS NOT NULL THEN 'owner' ELSE '' END `

// LookUpLinks reads a family with its partition's progress, in one statement on one node. No routes means that there is
// no such link as of the stamp.
func LookUpLinks(ctx context.Context, db checkpoint.Querier, fold domain.Fold) (checkpoint.Lookup, error) {
	rows, _ := db.Query(ctx, selectRoutes+`
		FROM link_partitions AS c LEFT JOIN links AS l ON l.partition = c.partition AND l.fold = $2
		WHERE c.partition = $1`, partition.Of(fold), fold)
	found, err := scanRoutes(rows)
	if !lacksTable(err) && (err != nil || !found.Stamp.IsZero()) {
		return found, err
	}
	// A process serves while its migrations run, and while the projector is still the first release's. The whole
	// projection's stamp holds for every partition.
	rows, _ = db.Query(ctx, selectRoutes+`
		FROM checkpoints AS c LEFT JOIN links AS l ON l.fold = $2 WHERE c.name = $1`, checkpoint.LinksName, fold)
	return scanRoutes(rows)
}

func scanRoutes(rows pgx.Rows) (found checkpoint.Lookup, err error) {
	defer rows.Close()
	for rows.Next() {
		var r domain.Route
		err := rows.Scan(&found.Position, &found.Stamp,
			&r.Code, &r.AnyCase, &r.Destination, &r.RedirectType, &r.StartsAt, &r.ExpiresAt, &r.Disabled, &r.DisableKind)
		if err != nil {
			return checkpoint.Lookup{}, err
		}
		if r.Code != "" {
			found.Routes = append(found.Routes, r)
		}
	}
	return found, rows.Err()
}
