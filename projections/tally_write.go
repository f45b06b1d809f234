package projections

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// tallyChunk is how many rows one statement reads or writes.
const tallyChunk = 2000

// tallyKey names a row of a table of tallies.
type tallyKey struct {
	code  domain.Code
	start domain.Quarter
}

// additions is what to add to the rows of one table of tallies.
type additions struct {
	table  string
	labels *labels
	rows   map[tallyKey]*[]cell
	cells  int
}

func newAdditions(table string, l *labels) *additions {
	return &additions{table: table, labels: l, rows: map[tallyKey]*[]cell{}}
}

func (a *additions) add(key tallyKey, slot int, clicks int64, labels ...label) {
	row := a.rows[key]
	if row == nil {
		row = new([]cell)
		a.rows[key] = row
	}
	before := len(*row)
	// Merging before the slice grows keeps a busy row as small as its distinct cells.
	if before >= 256 && before+len(labels) > cap(*row) {
		*row = mergeCells(*row)
		*row = slices.Grow(*row, len(*row))
	}
	for _, l := range labels {
		*row = append(*row, newCell(l, slot, clicks))
	}
	a.cells += len(*row) - before
}

func mergeCells(cells []cell) []cell {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.place, b.place) })
	merged := cells[:0]
	for _, c := range cells {
		if last := len(merged) - 1; last >= 0 && merged[last].place == c.place {
			merged[last].clicks += c.clicks
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

// write reads each row, adds to it and writes it back. The transaction must hold the row that guards the table.
func (a *additions) write(ctx context.Context, tx pgx.Tx) error {
	keys := slices.SortedFunc(maps.Keys(a.rows), func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.code, b.code), cmp.Compare(a.start, b.start))
	})
	for chunk := range slices.Chunk(keys, tallyChunk) {
		if err := a.writeChunk(ctx, tx, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (a *additions) writeChunk(ctx context.Context, tx pgx.Tx, keys []tallyKey) error {
	codes, starts := make([]string, len(keys)), make([]time.Time, len(keys))
	for i, key := range keys {
		codes[i], starts[i] = string(key.code), key.start.Start()
	}
	tallies := make([][]byte, len(keys))
	var place int
	var stored []byte
	rows, _ := tx.Query(ctx, `
		SELECT place - 1, tally FROM unnest($1::text[], $2::timestamptz[]) WITH ORDINALITY AS k (code, start, place),
		LATERAL (SELECT tally FROM `+a.table+` WHERE code = k.code AND start = k.start OFFSET 0) AS t`, codes, starts)
	_, err := pgx.ForEachRow(rows, []any{&place, &stored}, func() error { tallies[place] = stored; return nil })
	if err != nil {
		return err
	}

	var cells []cell
	totals := [...][]int64{people: make([]int64, len(keys)), bots: make([]int64, len(keys))}
	for i, key := range keys {
		if cells = append(cells[:0], *a.rows[key]...); tallies[i] != nil {
			if cells, err = a.labels.appendCells(cells, tallies[i]); err != nil {
				return err
			}
		}
		cells = mergeCells(cells)
		tallies[i] = a.labels.writeTally(cells)
		for _, c := range cells {
			if c.label() <= label(bots) {
				totals[c.label()][i] += c.clicks
			}
		}
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO `+a.table+` (code, start, clicks, bots, tally)
		SELECT unnest($1::text[]), unnest($2::timestamptz[]), unnest($3::bigint[]), unnest($4::bigint[]), unnest($5::bytea[])
		ON CONFLICT (code, start) DO UPDATE SET clicks = excluded.clicks, bots = excluded.bots, tally = excluded.tally`,
		codes, starts, totals[people], totals[bots], tallies)
	return err
}
