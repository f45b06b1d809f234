package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/partition"
)

// LinkKey is a link's place in a list.
type LinkKey struct {
	CreatedAt time.Time `json:"t"`
	Position  int64     `json:"p"`
}

// KeyOf returns a link's place in a list.
func KeyOf(link domain.Link) LinkKey { return LinkKey{link.CreatedAt.UTC(), link.Position} }

// A page is first sought among the next leastWalk links, or walkPerLink for each link wanted if that is more.
const leastWalk, walkPerLink = 5000, 30

// Links lists links newest first, starting after a place if one is given.
func (c *Catalog) Links(ctx context.Context, filter LinkFilter, after *LinkKey, limit int) ([]domain.Link, error) {
	return c.list(ctx, filter, newestFirst, after, limit)
}

// LinksOldestFirst is Links in the other direction.
func (c *Catalog) LinksOldestFirst(
	ctx context.Context, filter LinkFilter, after *LinkKey, limit int,
) ([]domain.Link, error) {
	return c.list(ctx, filter, oldestFirst, after, limit)
}

// list walks for a page, and gathers what is still missing. Left to choose, Postgres walks the whole list for a word or
// tag that it wrongly believes to be common. So the walk is bounded, which fills the page if matches are common.
// Otherwise they are few enough to gather by index and sort.
func (c *Catalog) list(
	ctx context.Context, filter LinkFilter, way direction, after *LinkKey, limit int,
) ([]domain.Link, error) {
	conditions, args := filter.Conditions()
	read := func(from string, limit int) ([]domain.Link, error) {
		args["limit"] = limit
		// The values decide which index is best, so the statement is not prepared and no plan is reused.
		rows, _ := c.pool.Query(ctx, `SELECT `+linkColumns+` FROM `+from+way.order()+` LIMIT @limit`,
			pgx.QueryExecModeCacheDescribe, args)
		links, err := pgx.CollectRows(rows, scanLink)
		if err != nil {
			return nil, fmt.Errorf("list links: %w", err)
		}
		return links, nil
	}
	beyond := way.beyond(after, args)
	if filter.Code != "" {
		return read(`links WHERE `+conditions+` AND `+beyond, limit)
	}

	walks, exact := filter.walks(args)
	length := limit
	if !exact {
		length = max(leastWalk, walkPerLink*limit)
	}
	var links []domain.Link
	for first := true; length > 0; first = false {
		args["walk"] = length
		found, err := read(walked(walks, way, beyond)+` WHERE `+conditions, limit-len(links))
		if links = append(links, found...); err != nil || exact || len(links) == limit {
			return links, err
		}
		if len(found) > 0 {
			beyond = way.beyond(new(KeyOf(found[len(found)-1])), args)
		}
		if !first {
			break
		}
		if length, err = c.secondWalk(ctx, length, len(found), limit); err != nil {
			return nil, err
		}
	}
	// The offset hides the order from the planner. Only codes are sorted, which takes half as long as whole rows.
	args["limit"] = limit - len(links)
	rows, _ := c.pool.Query(ctx, `
		SELECT code FROM (
			SELECT code, created_at, position FROM links WHERE `+conditions+` AND `+beyond+` OFFSET 0
		) AS matches`+way.order()+` LIMIT @limit`, pgx.QueryExecModeCacheDescribe, args)
	codes, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return nil, fmt.Errorf("list links: %w", err)
	}
	rest, err := c.inOrder(ctx, LinkFilter{}, codes)
	return append(links, rest...), err
}

// secondWalk returns how far to walk on after a first walk has found only some of a page, or 0 to gather the rest.
// Gathering reads every match, so its time grows with the table. A walk's does not, but on Citus each worker sends one.
func (c *Catalog) secondWalk(ctx context.Context, walked, found, wanted int) (int, error) {
	const leastShare, margin = 8, 2
	if found*leastShare < wanted {
		return 0, nil
	}
	if apart, err := partition.AreApart(ctx, c.pool, checkpoint.LinksName); apart || err != nil {
		return 0, err
	}
	return walked + margin*walked*(wanted-found)/found, nil
}

// CountLinks counts the links that match a filter, and stops at most.
func (c *Catalog) CountLinks(ctx context.Context, filter LinkFilter, most int) (count int, err error) {
	conditions, args := filter.Conditions()
	args["most"] = most
	// The planner is not shown the limit, or it would scan the table in the hope of reaching that soon. Workers are,
	// or they would send every match.
	apart, err := partition.AreApart(ctx, c.pool, checkpoint.LinksName)
	if apart {
		conditions += ` LIMIT @most`
	}
	if err == nil {
		err = c.pool.QueryRow(ctx, `
			WITH matches AS MATERIALIZED (SELECT 1 FROM links WHERE `+conditions+`)
			SELECT count(*) FROM (SELECT 1 FROM matches LIMIT @most) AS counted`,
			pgx.QueryExecModeCacheDescribe, args).Scan(&count)
	}
	if err != nil {
		return 0, fmt.Errorf("count links: %w", err)
	}
	return count, nil
}
