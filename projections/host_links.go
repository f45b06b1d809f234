package projections

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"linkdesk/domain"
)

// HostNames lists every host that was ever approved, and so every host that a link can lead to.
func (c *Catalog) HostNames(ctx context.Context) ([]domain.Host, error) {
	rows, _ := c.pool.Query(ctx, `SELECT host FROM hosts ORDER BY host`)
	hosts, err := pgx.CollectRows(rows, pgx.RowTo[domain.Host])
	if err != nil {
		return nil, fmt.Errorf("list the names of hosts: %w", err)
	}
	return hosts, nil
}

// LinksTo lists a host's links oldest first, starting after a link if one is given.
func (c *Catalog) LinksTo(
	ctx context.Context, host domain.Host, after *domain.Link, limit int,
) (links []domain.Link, err error) {
	since, position := pgtype.Timestamptz{InfinityModifier: pgtype.NegativeInfinity, Valid: true}, int64(0)
	if after != nil {
		since, position = pgtype.Timestamptz{Time: after.CreatedAt, Valid: true}, after.Position
	}
	// With statistics from before an import, the planner would sort all the host's links for every page.
	// A batch is one transaction, so the setting ends with it.
	var reads pgx.Batch
	reads.Queue(`SELECT set_config('enable_sort', 'off', true)`)
	reads.Queue(`
		SELECT `+linkColumns+` FROM links WHERE host = $1 AND (created_at, position) > ($2, $3)
		ORDER BY created_at, position LIMIT $4`, host, since, position, limit,
	).Query(func(rows pgx.Rows) (err error) {
		links, err = pgx.CollectRows(rows, scanLink)
		return err
	})
	if err := c.pool.SendBatch(ctx, &reads).Close(); err != nil {
		return nil, fmt.Errorf("list a host's links: %w", err)
	}
	return links, nil
}
