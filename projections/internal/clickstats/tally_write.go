package clickstats

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"linkdesk/projections/internal/partition"
)

// These bound the memory that writing takes, and the time between two statements, which Postgres limits.
const (
	// tallyChunk is how many rows one statement reads or writes.
	tallyChunk = 2000
	// largeSketch is the size in bytes past which a sketch is read by itself.
	largeSketch = 4 << 10
	// unsentSketches is how many bytes of sketches may wait to be written.
	unsentSketches = 1 << 20
)

// writer returns a tallyWriter for a transaction. Several may write different rows at once.
func (a *additions) writer(tx pgx.Tx) *tallyWriter {
	w := &tallyWriter{additions: *a, tx: tx, gained: map[partitionDay]int64{}}
	w.labels = a.labels.clone()
	return w
}

// write reads each row, adds to it and writes it back. The rows are in partitions of one node, and the transaction
// must hold the checkpoints that guard them.
func (w *tallyWriter) write(ctx context.Context, in partition.Set, keys []tallyKey) error {
	w.in = in
	slices.SortFunc(keys, func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.code, b.code), cmp.Compare(a.start, b.start))
	})
	for chunk := range slices.Chunk(keys, tallyChunk) {
		if err := w.writeChunk(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

// writeAnywhere is write for rows whose checkpoint may be on another node. A node that crashed may still be finishing
// the transaction that last moved that checkpoint, so the rows are locked before they are read.
func (w *tallyWriter) writeAnywhere(ctx context.Context, keys []tallyKey) error {
	byPartition := map[partition.ID][]tallyKey{}
	for _, key := range keys {
		id := partition.Of(key.code)
		byPartition[id] = append(byPartition[id], key)
	}
	w.lock = ` FOR UPDATE`
	for id, keys := range byPartition {
		if err := w.write(ctx, partition.Set{id}, keys); err != nil {
			return err
		}
	}
	return nil
}

// tallyWriter puts additions into their table.
type tallyWriter struct {
	additions
	tx   pgx.Tx
	in   partition.Set // of the rows at hand
	lock string        // ends the query that reads them
	// gained is by how much the links' visitors have changed.
	gained map[partitionDay]int64
	// fresh and changed are the rows that wait to be inserted and updated.
	fresh, changed tallyColumns
	// wanted is reused from read to read, and merged and extra from row to row.
	wanted        tallyColumns
	merged, extra []cell
}

// tallyRow is a row of a table of tallies. Its place is not valid until it is stored.
type tallyRow struct {
	at                   pgtype.TID
	tally, extra, sketch []byte
	visitors             int64
	// sketchSize is known for a row that was read, even if its sketch was left behind.
	sketchSize int
	// sums is known for a row that is to be written.
	sums [dimensions]int64
}

func (w *tallyWriter) writeChunk(ctx context.Context, keys []tallyKey) error {
	stored, err := w.read(ctx, keys)
	if err != nil {
		return err
	}
	for i, key := range keys {
		row := stored[i]
		if row.sketchSize > largeSketch {
			err := w.tx.QueryRow(ctx, `SELECT sketch FROM `+w.table+` WHERE partition = $1 AND code = $2 AND start = $3`,
				partition.Of(key.code), key.code, key.start.Start()).Scan(&row.sketch)
			if err != nil {
				return err
			}
		}
		if err := w.addTo(key, &row); err != nil {
			return key.blame(w.table, err)
		}
		if row.at.Valid {
			w.changed.addKey(key)
			w.changed.at = append(w.changed.at, row.at)
			w.changed.addValues(&row)
		} else {
			w.fresh.addKey(key)
			w.fresh.partitions = append(w.fresh.partitions, int16(partition.Of(key.code)))
			w.fresh.addValues(&row)
		}
		if w.fresh.sketchBytes+w.changed.sketchBytes > unsentSketches {
			if err := w.send(ctx); err != nil {
				return err
			}
		}
	}
	return w.send(ctx)
}

// addTo turns a row as it was read into the row to write, which has a sketch only if that has changed.
func (w *tallyWriter) addTo(key tallyKey, row *tallyRow) (err error) {
	w.merged = append(w.merged[:0], *w.rows[key]...)
	if row.at.Valid {
		for _, tally := range [...][]byte{row.tally, row.extra} {
			if w.merged, err = w.labels.appendCells(w.merged, tally); err != nil {
				return err
			}
		}
	}
	cells := w.capReferrers(key, mergeCells(w.merged))
	first, extra := cells[:0], w.extra[:0]
	for _, c := range cells {
		d := w.labels.dimension(c.label())
		if row.sums[d] += c.clicks; d.inExtra() {
			extra = append(extra, c)
		} else {
			first = append(first, c)
		}
	}
	row.tally, row.extra, w.extra = w.labels.writeTally(first), w.labels.writeTally(extra), extra

	if key.code == everyLink {
		return nil
	}
	before := row.visitors
	if row.visitors, row.sketch, err = countVisitors(row.sketch, w.sketches[key], row.sums[bySource]); err != nil {
		return err
	}
	if row.visitors != before {
		w.gained[partitionDay{partition.Of(key.code), key.start}] += row.visitors - before
	}
	return nil
}

func (w *tallyWriter) read(ctx context.Context, keys []tallyKey) ([]tallyRow, error) {
	wanted := &w.wanted
	defer wanted.empty()
	for _, key := range keys {
		wanted.addKey(key)
	}
	stored := make([]tallyRow, len(keys))
	var place int64
	var row tallyRow
	rows, _ := w.tx.Query(ctx, `
		SELECT place - 1, ctid, tally, extra, visitors,
			coalesce(length(sketch), 0), CASE WHEN length(sketch) <= $3 THEN sketch END
		FROM unnest($1::text[], $2::timestamptz[]) WITH ORDINALITY AS k (code, start, place),
		LATERAL (
			SELECT ctid, tally, extra, visitors, sketch FROM `+w.table+`
			WHERE partition = ANY ($4) AND code = k.code AND start = k.start LIMIT 1`+w.lock+`
		) AS t`, wanted.codes, wanted.starts, largeSketch, w.in)
	into := []any{&place, &row.at, &row.tally, &row.extra, &row.visitors, &row.sketchSize, &row.sketch}
	_, err := pgx.ForEachRow(rows, into, func() error { stored[place] = row; return nil })
	return stored, err
}

// send writes the rows that wait. Nothing else writes them meanwhile, so each changed row is still where it was read,
// and needs no second search. Places repeat from shard to shard and change when a table moves, so the key is checked
// too. IS TRUE keeps the planner from searching by it.
func (w *tallyWriter) send(ctx context.Context) error {
	fresh, changed := w.fresh, w.changed
	defer w.fresh.empty()
	defer w.changed.empty()
	var writes pgx.Batch
	const (
		columns = `clicks, bots, measured, gone, visitors, tally, extra, sketch`
		arrays  = `$1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[],
			$6::bytea[], $7::bytea[], $8::bytea[]`
	)
	values := func(t tallyColumns, keys ...any) []any {
		return append([]any{t.clicks, t.bots, t.measured, t.gone, t.visitors, t.tallies, t.extras, t.sketches}, keys...)
	}
	if len(changed.at) > 0 {
		writes.Queue(`
			UPDATE `+w.table+` AS t SET clicks = new.clicks, bots = new.bots, measured = new.measured, gone = new.gone,
				visitors = new.visitors, tally = new.tally, extra = new.extra, sketch = coalesce(new.sketch, t.sketch)
			FROM unnest(`+arrays+`, $9::text[], $10::timestamptz[], $11::tid[]) AS new (`+columns+`, code, start, at)
			WHERE t.partition = ANY ($12) AND t.ctid = new.at AND (t.code = new.code AND t.start = new.start) IS TRUE`,
			values(changed, changed.codes, changed.starts, changed.at, w.in)...,
		).Exec(func(result pgconn.CommandTag) error {
			if result.RowsAffected() != int64(len(changed.at)) {
				return fmt.Errorf("rows of %s have moved since they were read", w.table)
			}
			return nil
		})
	}
	if len(fresh.codes) > 0 {
		writes.Queue(`
			INSERT INTO `+w.table+` (`+columns+`, code, start, partition)
			SELECT * FROM unnest(`+arrays+`, $9::text[], $10::timestamptz[], $11::smallint[])`,
			values(fresh, fresh.codes, fresh.starts, fresh.partitions)...)
	}
	return w.tx.SendBatch(ctx, &writes).Close()
}

// tallyColumns holds rows column by column, each with its key, and its partition or where it is stored.
type tallyColumns struct {
	codes      []string
	starts     []time.Time
	partitions []int16
	at         []pgtype.TID

	clicks, bots, measured, gone, visitors []int64
	tallies, extras, sketches              pgtype.FlatArray[[]byte] // which pgx encodes without reflection
	sketchBytes                            int
}

// empty drops the rows, and keeps their room for the next.
func (t *tallyColumns) empty() {
	clear(t.sketches) // which may be large
	*t = tallyColumns{
		codes: t.codes[:0], starts: t.starts[:0], partitions: t.partitions[:0], at: t.at[:0],
		clicks: t.clicks[:0], bots: t.bots[:0], measured: t.measured[:0], gone: t.gone[:0], visitors: t.visitors[:0],
		tallies: t.tallies[:0], extras: t.extras[:0], sketches: t.sketches[:0],
	}
}

func (t *tallyColumns) addKey(key tallyKey) {
	t.codes, t.starts = append(t.codes, string(key.code)), append(t.starts, key.start.Start())
}

func (t *tallyColumns) addValues(row *tallyRow) {
	t.clicks, t.bots = append(t.clicks, row.sums[people]), append(t.bots, row.sums[bots])
	t.measured, t.gone = append(t.measured, row.sums[bySource]), append(t.gone, row.sums[goneVisits])
	t.visitors = append(t.visitors, row.visitors)
	t.tallies, t.extras = append(t.tallies, row.tally), append(t.extras, row.extra)
	t.sketches, t.sketchBytes = append(t.sketches, row.sketch), t.sketchBytes+len(row.sketch)
}
