package catalog

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
)

// ReadDirectory reads what redirects need of every domain.
func ReadDirectory(ctx context.Context, db checkpoint.Querier) (checkpoint.Directory, error) {
	found, err := readDirectory(ctx, db)
	if !lacksTable(err) {
		return found, err
	}
	// A process serves while its migrations run. If the table is still missing after the checkpoint has been read, no
	// domain had been added by then.
	at, stamp, err := checkpoint.OfLinks(ctx, db)
	if err != nil {
		return found, fmt.Errorf("read the domains: %w", err)
	}
	if found, err = readDirectory(ctx, db); !lacksTable(err) {
		return found, err
	}
	return checkpoint.Directory{Progress: checkpoint.Progress{Position: at.Position, Stamp: stamp}}, nil
}

func lacksTable(err error) bool { return checkpoint.HasCode(err, checkpoint.UndefinedTable) }

func readDirectory(ctx context.Context, db checkpoint.Querier) (found checkpoint.Directory, err error) {
	rows, _ := db.Query(ctx, `
		SELECT c.position, c.stamp, d.name,
			coalesce(d.home_url, ''), coalesce(d.not_found_url, ''), coalesce(d.gone_url, ''),
			ARRAY(SELECT host FROM hosts WHERE status = 'revoked' AND host IN (
				split_part(d.home_url, '/', 3), split_part(d.not_found_url, '/', 3), split_part(d.gone_url, '/', 3)))
		FROM checkpoints AS c LEFT JOIN (SELECT * FROM domains ORDER BY name) AS d ON true
		WHERE c.name = $1`, checkpoint.LinksName)
	var (
		all     []domain.DomainSettings
		name    *domain.ShortDomain
		rules   domain.DomainRules
		hosts   []domain.Host
		revoked = map[domain.Host]bool{}
	)
	columns := []any{&found.Position, &found.Stamp, &name, &rules.HomeURL, &rules.NotFoundURL, &rules.GoneURL, &hosts}
	_, err = pgx.ForEachRow(rows, columns, func() error {
		if name != nil {
			all = append(all, domain.DomainSettings{Domain: *name, DomainRules: rules})
		}
		for _, host := range hosts {
			revoked[host] = true
		}
		return nil
	})
	if err != nil {
		return checkpoint.Directory{}, fmt.Errorf("read the domains: %w", err)
	}
	found.Sites = domain.SitesOf(all, func(host domain.Host) bool { return revoked[host] })
	return found, nil
}
