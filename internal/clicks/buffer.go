// Package clicks counts visits in memory and flushes the counts to the click log.
//
// A redirect only copies its visit into the inbox. One goroutine classifies visits into the tally, and another cuts
// the tally into batches and sends them. While the log is away the unsent batches stay as they are, and later visits
// merge in the tally. Every stage has a cap: a visit that does not fit is dropped, and that is counted. A batch keeps
// its id through every retry, so no click counts twice. No address or user agent gets as far as a batch.
package clicks

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/domain"
	"linkdesk/internal/geoip"
)

// BatchLog is where batches go. It must take a batch once, however often its id is sent.
type BatchLog interface {
	Append(ctx context.Context, batch domain.ClickBatch) error
}

// Config is a Buffer's settings. Each may be left out.
type Config struct {
	Region    string // this instance's name in the statistics, cut to domain.MaxClickLabel bytes
	Countries geoip.Countries
	// Flushed hears, each second, a time before which every visit has reached the log. It is what makes asOf honest.
	Flushed  func(ctx context.Context, through time.Time) error
	Logger   *slog.Logger
	Registry prometheus.Registerer
}

// Buffer takes visits from redirects. It counts them only while Run runs.
type Buffer struct {
	inbox   *inbox
	flusher flusher

	mu         sync.Mutex // guards the rest, and is never taken by Record
	spare      visits
	classifier *classifier
	tally      *tally
}

// NewBuffer does no I/O.
func NewBuffer(log BatchLog, config Config) *Buffer {
	metrics := promauto.With(config.Registry)
	counter := func(name, help string) prometheus.Counter {
		return metrics.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	dropped := counter("linkdesk_clicks_dropped_total", "Visits that did not fit in the click buffer.")
	return &Buffer{
		inbox: newInbox(), classifier: newClassifier(config.Countries), tally: newTally(dropped),
		flusher: flusher{
			log: log, region: clip(cmp.Or(config.Region, "default"), domain.MaxClickLabel),
			announce: config.Flushed, through: time.Now(),
			logger:   cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
			flushed:  counter("linkdesk_clicks_flushed_total", "Visits whose counts have reached the click log."),
			failures: counter("linkdesk_click_flush_failures_total", "Failed attempts to append to the click log."),
		},
	}
}

// Record notes a visit. It never waits for I/O, and allocates only while the inbox grows.
func (b *Buffer) Record(visit domain.Visit) { b.inbox.put(&visit) }

// Run flushes each second until ctx ends, and then a last time, for at most five seconds. End ctx after the last call
// to Record, and close the log's pool after Run returns. Call it once.
func (b *Buffer) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-b.inbox.filling:
				b.count()
			}
		}
	})
	b.flusher.run(ctx, b.take)
}

// count empties the inbox into the tally.
func (b *Buffer) count() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spare = b.inbox.swap(b.spare)
	for visit := range b.spare.all {
		b.tally.add(domain.ClickKey{Code: visit.Code, ClickKind: b.classifier.classify(visit)})
	}
	if b.spare.dropped.Clicks > 0 {
		b.tally.drop(b.spare.dropped)
	}
}

// take removes and returns all that has been recorded.
func (b *Buffer) take() ([]domain.ClickCount, []domain.ClickLoss) {
	b.count()
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tally.take()
}
