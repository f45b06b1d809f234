package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
	"linkdesk/projections/internal/partition"
)

// familyPast is a family's facts, of which its partition may not have applied all.
type familyPast struct{ facts []domain.Fact }

// Evolve implements domain.Aggregate.
func (f familyPast) Evolve(fact domain.Fact) familyPast { return familyPast{append(f.facts, fact)} }

// at returns the family as of its partition's checkpoint.
func (f familyPast) at(s partition.Standing) (family domain.Family) {
	code, _ := f.facts[0].Event.Stream().Link()
	position := s.Partitions[partition.Of(code.Fold())].Position
	for _, fact := range f.facts {
		if fact.Position <= position {
			family = family.Evolve(fact)
		}
	}
	return family
}

func (c *comparing) compareLinks(ctx context.Context, log, partitions pgx.Tx, s partition.Standing) error {
	counted, err := catalog.CountedByPartitions(ctx, partitions)
	if err != nil {
		return err
	}
	rows, err := catalog.WalkLinks(ctx, partitions)
	if err != nil {
		return err
	}
	c.timeless = catalog.TimelessLinks{}
	table := tableCheck[catalog.Row]{rows: rows, read: c.timeless.Add, key: func(l catalog.Row) []string {
		return []string{string(l.Fold), string(l.Code), l.Code.Label()}
	}}
	var furthest int64
	for _, at := range s.Partitions {
		furthest = max(furthest, at.Position)
	}
	err = eventstore.ReplayEach(ctx, log, domain.Code("").Stream(), furthest, func(past familyPast) error {
		family := past.at(s)
		slices.SortFunc(family, func(a, b domain.Link) int { return cmp.Compare(a.Code, b.Code) })
		for _, link := range family {
			if err := table.require(ctx, catalog.RowOf(link), c.redactedLater.fieldsOf(link.Code.Stream())...); err != nil {
				return err
			}
			c.Links++
		}
		return nil
	})
	if err == nil {
		err = table.finish(ctx)
	}
	if err != nil || !s.Split {
		return err
	}
	for _, host := range slices.AppendSeq(slices.Collect(maps.Keys(counted)), maps.Keys(c.timeless)) {
		if counted[host] != c.timeless[host] {
			return fmt.Errorf("the rows of %q in link_counts differ from its links", host)
		}
	}
	return nil
}
