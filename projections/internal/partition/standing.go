package partition

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
)

// Table is the table that holds the checkpoints of a projection's partitions.
func Table(name checkpoint.Name) string {
	if name == checkpoint.ClicksName {
		return "click_partitions"
	}
	return "link_partitions"
}

// Checkpoint is how far a partition, or a whole projection, has got. Those of clicks have no hash.
type Checkpoint struct {
	eventstore.Cursor
	Stamp time.Time
}

// Standing is the checkpoints of a projection.
type Standing struct {
	Whole Checkpoint
	// Partitions lacks those that could not be read.
	Partitions map[ID]Checkpoint
	// Split is false while the partitions have no checkpoints of their own, and so stand where the whole does.
	Split bool
	// apart says that the partitions are on several nodes.
	apart bool
}

// Read returns a projection's standing, and fails unless every partition answers.
func Read(ctx context.Context, db checkpoint.Querier, name checkpoint.Name) (Standing, error) {
	s, err := readWhole(ctx, db, name)
	if err == nil && s.Split {
		err = s.readPartitions(ctx, db, name, "true")
	}
	if err == nil && len(s.Partitions) != Count {
		err = errIncomplete(name)
	}
	return s, err
}

// AreApart reports whether a projection's partitions are on several nodes.
func AreApart(ctx context.Context, db checkpoint.Querier, name checkpoint.Name) (bool, error) {
	s, err := readWhole(ctx, db, name)
	return s.apart, err
}

func errIncomplete(name checkpoint.Name) error {
	return fmt.Errorf("%s lacks a partition's row: run `linkdesk rebuild %s`", Table(name), name)
}

func readWhole(ctx context.Context, db checkpoint.Querier, name checkpoint.Name) (Standing, error) {
	rows, _ := db.Query(ctx, `
		SELECT position, hash, stamp, split_position IS NOT NULL, apart FROM checkpoints WHERE name = $1`, name)
	return pgx.CollectOneRow(rows, func(row pgx.CollectableRow) (s Standing, err error) {
		err = row.Scan(&s.Whole.Position, &s.Whole.Hash, &s.Whole.Stamp, &s.Split, &s.apart)
		if s.Partitions = make(map[ID]Checkpoint, Count); !s.Split {
			for _, id := range All() {
				s.Partitions[id] = s.Whole
			}
		}
		return s, err
	})
}

func (s Standing) readPartitions(ctx context.Context, db checkpoint.Querier, name checkpoint.Name, where string) error {
	var id ID
	var at Checkpoint
	rows, _ := db.Query(ctx, `SELECT partition, position, hash, stamp FROM `+Table(name)+` WHERE `+where)
	_, err := pgx.ForEachRow(rows, []any{&id, &at.Position, &at.Hash, &at.Stamp}, func() error {
		s.Partitions[id] = at
		return nil
	})
	return err
}

// Lowest returns the position that every partition has reached, or -1 if one could not be read.
func (s Standing) Lowest() int64 { return s.lowestOutside(nil) }

func (s Standing) lowestOutside(left Set) int64 {
	if len(s.Partitions) != Count {
		return -1
	}
	lowest := int64(math.MaxInt64)
	for id, at := range s.Partitions {
		if !left.Has(id) {
			lowest = min(lowest, at.Position)
		}
	}
	return lowest
}

// Step is a share of a projection that stands at one checkpoint, and may go on together up to a position.
type Step struct {
	Share
	From  eventstore.Cursor
	Limit int64
	// Entire says that the step is all of the projection, and that nothing can move a part of it meanwhile.
	Entire bool
	apart  bool
}

// Steps returns what of a share can move towards a position. The nearest to it comes first, so that a partition which
// is far behind keeps no other waiting.
func (s Standing) Steps(share Share, goal int64) (steps []Step) {
	at := func(from eventstore.Cursor) int {
		return slices.IndexFunc(steps, func(step Step) bool { return step.From == from })
	}
	for _, id := range share.Partitions {
		part, known := s.Partitions[id]
		if !known || part.Position >= goal {
			continue
		}
		if at(part.Cursor) < 0 {
			steps = append(steps, Step{From: part.Cursor, Limit: goal, apart: s.apart})
		}
		step := &steps[at(part.Cursor)]
		step.Partitions = append(step.Partitions, id)
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(b.From.Position, a.From.Position) })
	if !share.Whole {
		return steps
	}
	if i := at(s.Whole.Cursor); i >= 0 && s.lowestOutside(steps[i].Partitions) >= goal {
		steps[i].Whole, steps[i].Entire = true, len(steps[i].Partitions) == Count && !s.apart
	} else if limit := min(goal, s.Lowest()); limit > s.Whole.Position {
		steps = append(steps, Step{Share: Share{Whole: true}, From: s.Whole.Cursor, Limit: limit, apart: s.apart})
	}
	return steps
}

// Entirely returns the step of a projection that is on one node and all at one checkpoint. If it is not so, that step
// moves nothing.
func Entirely(from eventstore.Cursor, limit int64) Step {
	return Step{Share: Everything(), From: from, Limit: limit, Entire: true}
}
