// Command bench measures a linkdesk binary against the project's targets, and prints each figure beside its target.
//
// It starts its own Postgres, Redis and nginx, sends load to loopback only, and ends everything that it started.
// A missed target is printed as missed. The exit status is 1 only for a wrong answer, a lost click or a failed run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9/logging"

	"linkdesk/domain"
)

// benchmark is one row, or a few, of the report.
type benchmark struct {
	name string
	run  func(*bench, context.Context) error
}

func benchmarks() []benchmark {
	return []benchmark{
		{"hot", (*bench).hotCode},
		{"spread", (*bench).spreadCodes},
		{"crowd", (*bench).crowd},
		{"region", (*bench).secondRegion},
		{"earlier", (*bench).besideEarlier},
		{"visible", (*bench).visibility},
		{"rebuild", (*bench).rebuilds},
		{"size", (*bench).sizes},
		{"cold", (*bench).coldCache},
		{"no-redis", (*bench).withoutRedis},
		{"one-code", (*bench).oneCode},
		{"memory", (*bench).memory},
		{"search", (*bench).searches},
		{"partitions", (*bench).partitions},
		// These are last, since they add links.
		{"domains", (*bench).addedDomain},
		{"receipts", (*bench).receipts},
		{"bulk", (*bench).bulkChanges},
		{"neighbours", (*bench).neighbours},
		{"webhooks", (*bench).webhooks},
		{"creates", func(b *bench, ctx context.Context) error { return b.creates(ctx, b.small) }},
		{"creates-large", func(b *bench, ctx context.Context) error { return b.creates(ctx, b.large) }},
	}
}

// bench is one run.
type bench struct {
	linkdesk     string // the binary
	earlier      string // another binary to compare it with, or empty
	dir          string
	small, large int                   // links in the two data sets
	made         map[int][]domain.Code // their codes, by size
	rounds       int
	round        time.Duration // of wrk; a run at a fixed rate is several times as long
	cores        cores
	report       report
}

func main() {
	logging.Disable()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	b := &bench{small: 100_000, made: map[int][]domain.Code{}}
	flag.StringVar(&b.linkdesk, "linkdesk", "bin/linkdesk", "the binary to measure")
	flag.StringVar(&b.earlier, "earlier", "", "an earlier binary to compare redirects with (default: none)")
	flag.StringVar(&b.dir, "data", "", "a folder to keep the links in for the next run (default: a temporary one)")
	flag.IntVar(&b.large, "links", 1_000_000, "how many links the large data set has")
	flag.IntVar(&b.rounds, "rounds", 10, "how many rounds each side of a comparison gets")
	only := flag.String("only", "", "the benchmarks to run, separated by commas (default: all)")
	quick := flag.Bool("quick", false, "check that the benchmarks work, on a hundredth of the links; no figure counts")
	flag.Parse()
	if b.round = 5 * time.Second; *quick {
		b.small, b.large, b.rounds, b.round, b.report.trial = b.small/100, b.large/100, 1, time.Second, true
	}
	if b.rounds < 1 || b.large < b.small {
		return fmt.Errorf("-rounds must be at least 1, and -links at least %d", b.small)
	}
	chosen, err := choose(*only)
	if err != nil {
		return err
	}
	if b.cores, err = findCores(); err != nil {
		return err
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "linkdesk-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	}
	if b.dir, err = filepath.Abs(b.dir); err != nil {
		return err
	}

	defer b.report.print(os.Stdout)
	for _, one := range chosen {
		note("%s", one.name)
		if err := one.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", one.name, err)
		}
	}
	return nil
}

func choose(only string) ([]benchmark, error) {
	all := benchmarks()
	if only == "" {
		return all, nil
	}
	var names []string
	for _, one := range all {
		names = append(names, one.name)
	}
	var chosen []benchmark
	for name := range strings.SplitSeq(only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q: choose from %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
