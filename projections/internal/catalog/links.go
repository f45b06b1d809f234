// Package catalog writes and queries the links projection.
//
// The tables links and link_counts are partitioned. Hosts, their requests, domains and teams are few, and go with the
// checkpoint of the whole projection. Rows are written whole. The exceptions are the counts of timeless links, which
// are adjusted, and the search columns that Backfill fills in.
package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
	"linkdesk/projections/internal/partition"
)

// Catalog answers queries about links and hosts. It checks no permission.
type Catalog struct{ pool *pgxpool.Pool }

// New returns a Catalog that reads from pool.
func New(pool *pgxpool.Pool) *Catalog { return &Catalog{pool: pool} }

// Link returns the link that code leads to, or the zero Link.
func (c *Catalog) Link(ctx context.Context, code domain.Code) (domain.Link, error) {
	rows, _ := c.pool.Query(ctx, `SELECT `+linkColumns+` FROM links WHERE partition = $1 AND fold = $2`,
		partition.Of(code.Fold()), code.Fold())
	family, err := pgx.CollectRows(rows, scanLink)
	if err != nil {
		return domain.Link{}, fmt.Errorf("read a link: %w", err)
	}
	return domain.Family(family).Find(code), nil
}

// LinkFilter selects links. A zero field selects all.
type LinkFilter struct {
	Owner  domain.Subject
	Code   domain.Code // in the link's own spelling
	Tag    string      // in any case
	Host   domain.Host
	Text   string // words that are each part of the code, title, destination or a tag, in any case or accents
	Status domain.Status
	At     time.Time           // when the links have that status
	Domain *domain.ShortDomain // a pointer to "" selects the default domain
	Team   domain.Team
	// Member selects the links that this subject owns together with those that are in one of MemberOf.
	Member   domain.Subject
	MemberOf domain.Teams
	UTM      domain.UTM // values that the destination has
}

// Conditions is the filter as SQL on links.
func (f LinkFilter) Conditions() (string, pgx.NamedArgs) {
	conditions, args := []string{"true"}, pgx.NamedArgs{}
	if f.Owner != "" {
		conditions, args["owner"] = append(conditions, "owner = @owner"), f.Owner
	}
	if f.Team != "" {
		conditions, args["team"] = append(conditions, inATeam+" AND team = @team"), f.Team
	}
	if f.Member != "" {
		var parts []string
		for _, part := range f.memberWalks(args) {
			parts = append(parts, part.condition())
		}
		conditions = append(conditions, "("+strings.Join(parts, " OR ")+")")
	}
	if f.Domain != nil {
		conditions = append(conditions, domainCondition(*f.Domain, args))
	}
	if f.Tag != "" {
		conditions = append(conditions, tagCondition(f.Tag, args))
	}
	if f.Code != "" {
		conditions = append(conditions, "partition = @partition AND fold = @fold AND code = @code")
		args["partition"], args["fold"], args["code"] = partition.Of(f.Code.Fold()), f.Code.Fold(), f.Code
	}
	if f.Host != "" {
		conditions, args["host"] = append(conditions, "host = @host"), f.Host
	}
	conditions = append(conditions, utmConditions(f.UTM, args)...)
	conditions = append(conditions, wordConditions(f.Text, args)...)
	if f.Status != "" {
		conditions, args["at"] = append(conditions, statusCondition(f.Status)), f.At
	}
	return strings.Join(conditions, " AND "), args
}

// These are the predicates of the indexes links_by_team and links_by_domain.
const (
	inATeam       = `team <> ''`
	onAddedDomain = `strpos(code, ':') > 0`
)

func domainCondition(name domain.ShortDomain, args pgx.NamedArgs) string {
	if name == domain.DefaultDomain {
		return `NOT ` + onAddedDomain
	}
	args["domain"] = name
	return onAddedDomain + ` AND split_part(code, ':', 1) = @domain`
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
