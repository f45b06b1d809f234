package projections

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
)

// Catalog answers queries about links and hosts. It checks no permission.
type Catalog struct{ pool *pgxpool.Pool }

// NewCatalog does no I/O.
func NewCatalog(pool *pgxpool.Pool) *Catalog { return &Catalog{pool: pool} }

const linkColumns = `code, code_kind, owner, destination, title, tags, redirect_type, starts_at, expires_at,
	created_at, position, disabled_at, takedown, imported_clicks, version`

func scanLink(row pgx.CollectableRow) (domain.Link, error) {
	var l domain.Link
	err := row.Scan(&l.Code, &l.CodeKind, &l.Owner, &l.Destination, &l.Title, &l.Tags, &l.RedirectType, &l.StartsAt,
		&l.ExpiresAt, &l.CreatedAt, &l.Position, &l.DisabledAt, &l.Takedown, &l.ImportedClicks, &l.Version)
	return l, err
}

// Link returns the link that code leads to, or the zero Link.
func (c *Catalog) Link(ctx context.Context, code domain.Code) (domain.Link, error) {
	rows, _ := c.pool.Query(ctx, `SELECT `+linkColumns+` FROM links WHERE fold = $1`, code.Fold())
	family, err := pgx.CollectRows(rows, scanLink)
	if err != nil {
		return domain.Link{}, fmt.Errorf("read a link: %w", err)
	}
	return domain.Family(family).Find(code), nil
}

// LinkFilter selects links. A zero field selects all.
type LinkFilter struct {
	Owner domain.Subject
	Tag   string
	Host  domain.Host
}

// conditions is the filter as SQL on links.
func (f LinkFilter) conditions() (string, pgx.NamedArgs) {
	conditions, args := []string{"true"}, pgx.NamedArgs{}
	if f.Owner != "" {
		conditions, args["owner"] = append(conditions, "owner = @owner"), f.Owner
	}
	if f.Tag != "" {
		conditions, args["tag"] = append(conditions, "tags @> ARRAY[@tag::text]"), f.Tag
	}
	if f.Host != "" {
		conditions, args["host"] = append(conditions, "host = @host"), f.Host
	}
	return strings.Join(conditions, " AND "), args
}

// LinkKey is a link's place in a list.
type LinkKey struct {
	CreatedAt time.Time `json:"t"`
	Position  int64     `json:"p"`
}

// KeyOf returns a link's place in a list.
func KeyOf(link domain.Link) LinkKey { return LinkKey{link.CreatedAt.UTC(), link.Position} }

// Links lists links newest first, starting after a place if one is given.
func (c *Catalog) Links(ctx context.Context, filter LinkFilter, after *LinkKey, limit int) ([]domain.Link, error) {
	conditions, args := filter.conditions()
	if args["limit"] = limit; after != nil {
		conditions += " AND (created_at, position) < (@created_at, @position)"
		args["created_at"], args["position"] = after.CreatedAt, after.Position
	}
	rows, _ := c.pool.Query(ctx, `
		SELECT `+linkColumns+` FROM links WHERE `+conditions+`
		ORDER BY created_at DESC, position DESC LIMIT @limit`, args)
	links, err := pgx.CollectRows(rows, scanLink)
	if err != nil {
		return nil, fmt.Errorf("list links: %w", err)
	}
	return links, nil
}
