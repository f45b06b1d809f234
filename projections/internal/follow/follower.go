package follow

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
)

// retryPause follows a failed round.
const retryPause = 250 * time.Millisecond

// follower drives one projection. Messages keep it current, and regular rounds fill gaps and stamp it.
type follower struct {
	Projection
	subscription *eventstore.Feed
	nudge        chan struct{} // asks for a round now
	pool         *pgxpool.Pool
	logger       *slog.Logger
	metrics      Metrics
	fault        string // why the last round failed
}

// handle always acknowledges. What a message could not do is left to the next round, which starts from the checkpoint
// and reports the cause.
func (f *follower) handle(msg *message.Message) error {
	ctx, cancel := context.WithTimeout(msg.Context(), StoreTimeout)
	defer cancel()
	if applied, err := f.Consumer.Consume(ctx, msg); err != nil || !applied {
		select {
		case f.nudge <- struct{}{}:
		default:
		}
	}
	return nil
}

// runRounds runs a round each StampInterval, or sooner while the projection is behind, until ctx ends.
func (f *follower) runRounds(ctx context.Context) {
	for {
		next, nudge := time.After(checkpoint.StampInterval), f.nudge
		lag, err := f.catchUp(ctx)
		if ctx.Err() != nil {
			return
		}
		f.report(ctx, lag, err)
		if errors.Is(err, eventstore.ErrForeignCursor) && f.Rebuild != nil {
			f.rebuild(ctx)
		}
		switch {
		case err != nil:
			next, nudge = time.After(retryPause), nil
		case lag > 0:
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-next:
		case <-nudge:
		}
	}
}

func (f *follower) catchUp(ctx context.Context) (lag int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	if f.subscription == nil {
		return f.Consumer.CatchUp(ctx, func(int64) {})
	}
	return f.Consumer.CatchUp(ctx, f.subscription.SkipTo)
}

// rebuild replaces a Postgres projection that was built from another log. Until then nothing may trust it.
func (f *follower) rebuild(ctx context.Context) {
	_, err := f.pool.Exec(ctx, `UPDATE checkpoints SET stamp = DEFAULT WHERE name = $1`, f.Name)
	if err == nil {
		err = f.Rebuild(ctx)
	}
	if err != nil && ctx.Err() == nil {
		f.logger.Error("the projection belongs to another log and could not be rebuilt", "reason", err)
		_ = Pause(ctx, StoreTimeout)
	}
}

// report logs when a projection halts and resumes, not on every failed round.
func (f *follower) report(ctx context.Context, lag int64, err error) {
	fault, halted := "", 0.0
	if err != nil {
		fault, halted = Reason(err), 1
	}
	f.metrics.Lag.WithLabelValues(string(f.Name)).Set(float64(lag))
	f.metrics.Halted.WithLabelValues(string(f.Name)).Set(halted)
	switch {
	case fault != "" && f.fault == "":
		f.logger.Error("projection halted", "reason", fault)
	case fault == "" && f.fault != "":
		f.logger.Info("projection resumed")
	}
	if (fault != "" || f.fault != "") && !f.Unlisted {
		_ = recordFault(ctx, f.pool, f.Name, fault) // if Postgres is the fault, status shows that by itself
	}
	f.fault = fault
}

// Reason puts an error on one line.
func Reason(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// Metrics are the gauges that each projection reports.
type Metrics struct{ Lag, Halted *prometheus.GaugeVec }

// NewMetrics registers the gauges.
func NewMetrics(registry prometheus.Registerer) Metrics {
	gauge := func(name, help string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"projection"})
	}
	return Metrics{
		Lag:    gauge("linkdesk_projection_lag", "Positions between a projection's checkpoint and the head of its log."),
		Halted: gauge("linkdesk_projection_halted", "1 while a projection cannot advance."),
	}
}

// recordFault keeps a projection's reason for halting where any process can read it. An empty one clears it.
func recordFault(ctx context.Context, pool *pgxpool.Pool, name checkpoint.Name, fault string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, checkpoint.StampInterval)
	defer cancel()
	if fault == "" {
		_, err = pool.Exec(ctx, `DELETE FROM projection_faults WHERE name = $1`, name)
	} else {
		_, err = pool.Exec(ctx, `
			INSERT INTO projection_faults (name, reason, reported_at) VALUES ($1, $2, clock_timestamp())
			ON CONFLICT (name) DO UPDATE SET reason = excluded.reason, reported_at = excluded.reported_at`,
			name, fault)
	}
	return err
}
