package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
)

// FoldTag returns the form in which two tags are equal if a filter takes them for the same.
func FoldTag(tag string) string { return caseless(tag) }

// EachAmong passes on those of some links that match a filter, in no order. Each comes as its place in codes, and the
// values of some columns of text, which last only for the call. The codes are in the links' own spelling.
func EachAmong(
	ctx context.Context, db checkpoint.Querier, filter LinkFilter, codes, columns []string,
	use func(place int, values [][]byte),
) error {
	if len(codes) == 0 {
		return nil
	}
	places := make(map[string]int, len(codes))
	for i, code := range codes {
		places[code] = i
	}
	rows := families(ctx, db, filter, codes, strings.Join(append([]string{"code"}, columns...), ", "))
	defer rows.Close()
	for rows.Next() {
		values := rows.RawValues()
		if place, wanted := places[string(values[0])]; wanted {
			use(place, values[1:])
		}
	}
	return rows.Err()
}

// FirstAmong returns the first of some links that match a filter, in the order of codes.
func (c *Catalog) FirstAmong(ctx context.Context, filter LinkFilter, codes []string, limit int) ([]domain.Link, error) {
	var matches []int
	err := EachAmong(ctx, c.pool, filter, codes, nil, func(place int, _ [][]byte) { matches = append(matches, place) })
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	slices.Sort(matches)
	first := make([]string, min(limit, len(matches)))
	for i := range first {
		first[i] = codes[matches[i]]
	}
	return c.inOrder(ctx, filter, first)
}

// inOrder returns those of some links that match a filter, in the order of codes.
func (c *Catalog) inOrder(ctx context.Context, filter LinkFilter, codes []string) ([]domain.Link, error) {
	if len(codes) == 0 {
		return nil, nil
	}
	places := make(map[domain.Code]int, len(codes))
	for i, code := range codes {
		places[domain.Code(code)] = i
	}
	links, err := pgx.CollectRows(families(ctx, c.pool, filter, codes, linkColumns), scanLink)
	if err != nil {
		return nil, fmt.Errorf("read links: %w", err)
	}
	links = slices.DeleteFunc(links, func(l domain.Link) bool { _, wanted := places[l.Code]; return !wanted })
	slices.SortFunc(links, func(a, b domain.Link) int { return places[a.Code] - places[b.Code] })
	return links, nil
}

// families selects from the links that have the codes in any letter case, and match a filter.
//
// The subquery hides how many codes there are, so Postgres looks each one up. Given a join, it would put every link
// into a hash table, which takes five times as long for 100,000 codes among a million links.
func families(ctx context.Context, db checkpoint.Querier, filter LinkFilter, codes []string, columns string) pgx.Rows {
	folds := make([]string, len(codes))
	for i, code := range codes {
		folds[i] = string(domain.Code(code).Fold())
	}
	conditions, args := filter.Conditions()
	args["folds"] = folds
	rows, _ := db.Query(ctx, `
		SELECT `+columns+` FROM links WHERE fold = ANY (ARRAY(SELECT unnest(@folds::text[]))) AND `+conditions,
		pgx.QueryExecModeCacheDescribe, args)
	return rows
}
