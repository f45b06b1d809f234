package projections

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/eventstore"
)

const (
	// stampInterval is how often a projector proves that it is fresh.
	stampInterval = time.Second
	// roundBudget ends a round of catching up, so that what is already current still gets its stamps.
	roundBudget = 500 * time.Millisecond
	// storeTimeout frees a projector from a hung store.
	storeTimeout = 10 * time.Second
	// retryPause follows a failed round.
	retryPause = 250 * time.Millisecond
)

// consumer is a projection as its follower sees it. Both methods may run at once, here and in other processes.
type consumer interface {
	// consume applies a message, and reports false if it does not follow the checkpoint.
	consume(ctx context.Context, msg *message.Message) (bool, error)
	// catchUp points the feed at the head, reads from the checkpoint towards it for about roundBudget, and stamps
	// the projection if it gets there. It returns how many positions are left.
	catchUp(ctx context.Context, feed *eventstore.Feed) (lag int64, err error)
}

// follower drives one projection: messages keep it current, and a patrol fills gaps and stamps it.
type follower struct {
	name     Name
	feed     *eventstore.Feed
	consumer consumer
	nudge    chan struct{}
	timeout  time.Duration // of a round
	logger   *slog.Logger
	metrics  runnerMetrics
	repairs  *Maintenance
	fault    string // why the last round failed
}

func (r *Runner) newFollower(name Name, feed *eventstore.Feed, c consumer) *follower {
	return &follower{
		name: name, feed: feed, consumer: c, nudge: make(chan struct{}, 1), timeout: storeTimeout,
		logger: r.logger.With("projection", name), metrics: r.metrics, repairs: r.repairs,
	}
}

// handle always acknowledges. What a message could not do is left to the patrol, which starts from the checkpoint
// and reports the cause.
func (f *follower) handle(msg *message.Message) error {
	ctx, cancel := context.WithTimeout(msg.Context(), storeTimeout)
	defer cancel()
	if applied, err := f.consumer.consume(ctx, msg); err != nil || !applied {
		select {
		case f.nudge <- struct{}{}:
		default:
		}
	}
	return nil
}

func (f *follower) patrol(ctx context.Context) {
	for {
		next, nudge := time.After(stampInterval), f.nudge
		lag, err := f.round(ctx)
		if ctx.Err() != nil {
			return
		}
		f.report(ctx, lag, err)
		// The resolve table mends this by itself, a partition at a time.
		if errors.Is(err, eventstore.ErrForeignCursor) && f.name != ResolveName {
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

func (f *follower) round(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	return f.consumer.catchUp(ctx, f.feed)
}

// rebuild replaces a Postgres projection that was built from another log. Until then nothing may trust it.
func (f *follower) rebuild(ctx context.Context) {
	_, err := f.repairs.pool.Exec(ctx, `UPDATE checkpoints SET stamp = DEFAULT WHERE name = $1`, f.name)
	if err == nil {
		err = f.repairs.Rebuild(ctx, f.name, func(int64, int64) {})
	}
	if err != nil && !errors.Is(err, errRebuilding) && ctx.Err() == nil {
		f.logger.Error("the projection belongs to another log and could not be rebuilt", "reason", err)
		_ = pause(ctx, storeTimeout)
	}
}

// report logs when a projection halts and resumes, not on every failed round.
func (f *follower) report(ctx context.Context, lag int64, err error) {
	fault, halted := "", 0.0
	if err != nil {
		fault, halted = err.Error(), 1
	}
	f.metrics.lag.WithLabelValues(string(f.name)).Set(float64(lag))
	f.metrics.halted.WithLabelValues(string(f.name)).Set(halted)
	switch {
	case fault != "" && f.fault == "":
		f.logger.Error("projection halted", "reason", fault)
	case fault == "" && f.fault != "":
		f.logger.Info("projection resumed")
	}
	if fault != "" || f.fault != "" {
		_ = recordFault(ctx, f.repairs.pool, f.name, fault) // if Postgres is the fault, status shows that by itself
	}
	f.fault = fault
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

type runnerMetrics struct{ lag, halted *prometheus.GaugeVec }

func newRunnerMetrics(registry prometheus.Registerer) runnerMetrics {
	gauge := func(name, help string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"projection"})
	}
	return runnerMetrics{
		lag:    gauge("linkdesk_projection_lag", "Positions between a projection's checkpoint and the head of its log."),
		halted: gauge("linkdesk_projection_halted", "1 while a projection cannot advance."),
	}
}
