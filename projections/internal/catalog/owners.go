package catalog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// AddressOwners lists the owners of links that may be e-mail addresses. It reads one index entry for each owner,
// however many links they have.
func (c *Catalog) AddressOwners(ctx context.Context) (owners []domain.Subject, err error) {
	for owner := domain.Subject(""); ; {
		err := c.pool.QueryRow(ctx, `SELECT owner FROM links WHERE owner > $1 ORDER BY owner LIMIT 1`, owner).Scan(&owner)
		if errors.Is(err, pgx.ErrNoRows) {
			return owners, nil
		}
		if err != nil {
			return nil, fmt.Errorf("list the owners of links: %w", err)
		}
		if strings.Contains(string(owner), "@") {
			owners = append(owners, owner)
		}
	}
}

// LinksOf lists an owner's links newest first, starting after a link if one is given.
func (c *Catalog) LinksOf(
	ctx context.Context, owner domain.Subject, after *domain.Link, limit int,
) ([]domain.Link, error) {
	var place *LinkKey
	if after != nil {
		place = new(KeyOf(*after))
	}
	return c.Links(ctx, LinkFilter{Owner: owner}, place, limit)
}
