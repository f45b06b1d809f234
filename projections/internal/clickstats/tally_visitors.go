package clickstats

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/partition"
)

// addVisitors adds people to a link's day.
func (a *additions) addVisitors(v domain.DayVisitors) {
	key := tallyKey{v.Code, v.Day}
	sketch := a.sketches[key]
	if sketch == nil {
		sketch = new(domain.VisitorSketch)
		a.sketches[key] = sketch
		a.row(key)
	}
	sketch.Merge(v.Sketch)
}

// countVisitors merges the added visitors into a link's stored ones. It returns the sketch only if that has changed.
//
// The count depends on nothing but the whole day's visitors and clicks, so the live projection, sealing and a rebuild
// agree wherever their steps end. An estimate that is above the clicks is cut down to them.
func countVisitors(stored []byte, added *domain.VisitorSketch, measured int64) (int64, []byte, error) {
	sketch, err := domain.ParseVisitorSketch(stored)
	if err != nil {
		return 0, nil, fmt.Errorf("%w (%w)", errDamagedTally, err)
	}
	var changed []byte
	if added != nil {
		sketch.Merge(*added)
		if changed = sketch.Bytes(); bytes.Equal(changed, stored) {
			changed = nil
		}
	}
	return min(sketch.Count(), measured), changed, nil
}

const visitorColumns = "start, partition, visitors"

// partitionDay names a row of click_visitors, which sums the visitors of a partition's links.
type partitionDay struct {
	partition partition.ID
	day       domain.Quarter
}

func addDayVisitors(ctx context.Context, tx pgx.Tx, gained map[partitionDay]int64) error {
	if len(gained) == 0 {
		return nil
	}
	var starts []time.Time
	var partitions []partition.ID
	var visitors []int64
	for key, more := range gained {
		starts, partitions = append(starts, key.day.Start()), append(partitions, key.partition)
		visitors = append(visitors, more)
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO click_visitors AS v (`+visitorColumns+`)
		SELECT * FROM unnest($1::timestamptz[], $2::smallint[], $3::bigint[])
		ON CONFLICT (start, partition) DO UPDATE SET visitors = v.visitors + excluded.visitors`,
		starts, partitions, visitors)
	return err
}
