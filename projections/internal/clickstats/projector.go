// Package clickstats adds the click log's batches to the stored tallies, answers queries from them, and seals the
// batches that are past the retention.
//
// A link's tallies change in one transaction with their partition's checkpoint, and those of the whole service with the
// whole projection's, so each batch counts once. A batch that cannot be read is set aside and counted as lost. The live
// projection, sealing and a rebuild all add with the same code.
package clickstats

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
	"linkdesk/projections/internal/rebuild"
)

// Projector adds the click log's batches to the aggregates.
type Projector struct {
	pool        *pgxpool.Pool
	log         *eventstore.ClickLog
	checkpoints partition.Checkpoints
	logger      *slog.Logger
	setAside    prometheus.Counter
	rowsWritten *prometheus.CounterVec

	id      uuid.UUID
	share   atomic.Pointer[partition.Share] // nil until it has attended
	failing atomic.Bool                     // its last round failed

	// working holds the projector to one step at a time, so that clicks cannot crowd links out of the pool.
	// It guards the fields below.
	working sync.Mutex
	written int       // rows since the last rest
	rested  time.Time // when that rest ends
}

// Checkpoints returns those of the projection.
func Checkpoints(pool *pgxpool.Pool) partition.Checkpoints {
	return partition.NewCheckpoints(pool, checkpoint.ClicksName)
}

// NewProjector returns a Projector that reads and writes through pool.
func NewProjector(pool *pgxpool.Pool, logger *slog.Logger, registry prometheus.Registerer) *Projector {
	return &Projector{
		pool: pool, log: eventstore.NewClickLog(pool), checkpoints: Checkpoints(pool), logger: logger, id: uuid.New(),
		setAside: promauto.With(registry).NewCounter(prometheus.CounterOpts{
			Name: "linkdesk_click_batches_set_aside_total", Help: "Click batches that could not be read.",
		}),
		rowsWritten: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "linkdesk_click_rows_written_total", Help: "Rows of links' tallies that this projector has written.",
		}, []string{"partition"}),
	}
}

// dayColumns are those of click_days and sealed_click_days.
const dayColumns = "start, clicks, bots, code, tally, measured, gone, visitors, extra, sketch, partition"

// Tables describes the projection to a rebuild.
func Tables(pool *pgxpool.Pool, logger *slog.Logger) rebuild.TableSet {
	return rebuild.TableSet{
		Name: checkpoint.ClicksName, Partitioned: true,
		Tables: []rebuild.Table{
			{Name: "click_days", Columns: dayColumns},
			{Name: "click_visitors", Columns: visitorColumns},
			{Name: "click_batches_set_aside", Columns: "position, reason"},
		},
		Builder: func(copies *pgxpool.Pool) follow.Round {
			p := NewProjector(copies, logger, nil)
			p.checkpoints.Lanes = rebuild.Lanes
			return p.advance
		},
		Hold: holdOffSealing, Seed: seedFromSealed, Damaged: errDamagedTally,
		// Batches that the copies still lack may have been sealed and dropped.
		Outdated: func(ctx context.Context, left rebuild.Copies) (outdated bool, err error) {
			err = pool.QueryRow(ctx, `SELECT position > $1 FROM click_seal`, left.Position).Scan(&outdated)
			return outdated, err
		},
	}
}

// Consume implements follow.Consumer. It leaves a message to the next round while the projector is busy or resting,
// or has only a share of the partitions to work on.
func (p *Projector) Consume(ctx context.Context, msg *message.Message) (bool, error) {
	if !p.working.TryLock() {
		return false, nil
	}
	defer p.working.Unlock()
	began := time.Now()
	if began.Before(p.rested) {
		return false, nil
	}
	defer p.restAfter(began)
	page, err := eventstore.ReadClickPage(msg)
	if err != nil || len(page) == 0 {
		return false, err
	}
	share, err := p.shareNow(ctx)
	if err != nil {
		return false, err
	}
	s, err := p.checkpoints.Read(ctx)
	steps := s.Steps(share, page[len(page)-1].Position)
	if err != nil || len(steps) != 1 || !steps[0].Whole || len(steps[0].Partitions) < partition.Count {
		return false, err
	}
	sums := newClickSums(steps[0].From.Position, share)
	for _, record := range page {
		if !sums.addBatch(record) {
			return false, nil
		}
	}
	return p.apply(ctx, steps[0], sums)
}

// CatchUp implements follow.Consumer.
func (p *Projector) CatchUp(ctx context.Context, sawHead func(int64)) (int64, error) {
	p.working.Lock()
	defer p.working.Unlock()
	if err := p.rest(ctx); err != nil {
		return 0, err
	}
	began := time.Now()
	at, head, err := p.advance(ctx, sawHead)
	if p.failing.Store(err != nil); err == nil && at >= head {
		p.restAfter(began)
	}
	return max(0, head-at), err
}

// advance is a follow.Round: it applies batches until its share reaches the head or it runs out of time.
func (p *Projector) advance(ctx context.Context, sawHead func(int64)) (at, head int64, err error) {
	g, err := follow.StartGoal(ctx, p.pool)
	if err == nil {
		g.Noted, err = p.log.FlushedThrough(ctx, g.Noted)
	}
	if err == nil {
		g.Head, err = p.log.Head(ctx)
	}
	if err != nil {
		return 0, 0, err
	}
	sawHead(g.Head)
	share, err := p.shareNow(ctx)
	if err != nil {
		return 0, 0, err
	}
	g.Deadline = time.Now().Add(follow.RoundBudget)
	at, err = p.checkpoints.Advance(ctx, partition.Round{Goal: g, Share: share, Holds: p.holds, Take: p.take})
	return at, g.Head, err
}

// holds is false only if the log was rewound without the checkpoint, since the head is read after that.
func (p *Projector) holds(ctx context.Context, at eventstore.Cursor) (bool, error) {
	head, err := p.log.Head(ctx)
	return at.Position <= head, err
}

// take applies as many of a step's batches as it can hold at once.
func (p *Projector) take(ctx context.Context, step partition.Step) error {
	sums := newClickSums(step.From.Position, step.Share)
	err := sums.readFrom(ctx, p.log, func(r eventstore.ClickRecord) bool { return r.Position <= step.Limit })
	if err == nil && sums.to == sums.from {
		err = fmt.Errorf("the click log lacks batch %d", sums.from+1)
	}
	if err == nil {
		_, err = p.apply(ctx, step, sums)
	}
	return err
}

// apply adds the sums wherever the checkpoint is still at their start, and reports whether the whole projection's was.
func (p *Projector) apply(ctx context.Context, step partition.Step, sums *clickSums) (bool, error) {
	if err := sums.spareUncapped(ctx, p.pool); err != nil {
		return false, err
	}
	sums.groupKeys()
	moved, err := p.checkpoints.Commit(ctx, step, eventstore.Cursor{Position: sums.to}, sums.write)
	for _, id := range moved.Partitions {
		rows := len(sums.keys[id])
		p.written += rows
		p.rowsWritten.WithLabelValues(strconv.Itoa(int(id))).Add(float64(rows))
	}
	if moved.Whole {
		for position, reason := range sums.setAside {
			p.setAside.Inc()
			p.logger.Error("click batch set aside", "position", position, "reason", reason)
		}
	}
	if err != nil {
		return false, fmt.Errorf("apply click batches %d to %d: %w", sums.from+1, sums.to, err)
	}
	return moved.Whole, nil
}
