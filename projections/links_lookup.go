package projections

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// Progress is how far a projection, or a partition of one, has got.
type Progress struct {
	Position int64
	// Stamp is a time before which every committed event has been applied. It is in 1970 until there is one.
	Stamp time.Time
}

// Lookup is a family's routes with the progress that they were read under, both in one atomic read.
type Lookup struct {
	Routes domain.Routes
	Progress
}

// Querier is a pool or a connection.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// LookUpLinks reads a family from the links table. No routes means that there is no such link as of the stamp.
func LookUpLinks(ctx context.Context, db Querier, fold domain.Fold) (Lookup, error) {
	rows, _ := db.Query(ctx, `
		SELECT c.position, c.stamp, coalesce(l.code, ''), l.code_kind IS NOT DISTINCT FROM 'alias',
			coalesce(l.destination, ''), coalesce(l.redirect_type, 0), l.starts_at, l.expires_at, l.disabled_at IS NOT NULL
		FROM checkpoints AS c LEFT JOIN links AS l ON l.fold = $2
		WHERE c.name = $1`, LinksName, fold)
	defer rows.Close()
	var found Lookup
	for rows.Next() {
		var r domain.Route
		err := rows.Scan(&found.Position, &found.Stamp,
			&r.Code, &r.AnyCase, &r.Destination, &r.RedirectType, &r.StartsAt, &r.ExpiresAt, &r.Disabled)
		if err != nil {
			return Lookup{}, err
		}
		if r.Code != "" {
			found.Routes = append(found.Routes, r)
		}
	}
	return found, rows.Err()
}
