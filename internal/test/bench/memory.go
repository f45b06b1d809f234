package main

import (
	"context"
	"fmt"
	"slices"
)

// memory takes the peak of a new process with every role, under all the load that it can answer.
func (b *bench) memory(ctx context.Context) error {
	var peaks []float64
	everyCode := func(s *stack) load { return visitsAmongMany(s.codes) }
	for _, one := range []struct {
		links int
		load  func(*stack) load
	}{{b.small, everyCode}, {b.large, everyCode}, {b.large, func(*stack) load { return scan() }}} {
		err := b.withServer(ctx, one.links, b.cores.pinned(), func(s *stack, linkdesk *server) error {
			result, err := s.wrk(ctx, linkdesk.address, one.load(s), b.fixedRun())
			if err != nil {
				return err
			}
			if err := linkdesk.settle(ctx); err != nil {
				return err
			}
			peak, err := linkdesk.peakMemory()
			peaks = append(peaks, peak)
			b.report.fact(fmt.Sprintf("visits (%s) among %d links, for %s", one.load(s).kind, one.links, b.fixedRun()),
				"%.0f/s", result.rate())
			return err
		})
		if err != nil {
			return err
		}
	}
	// Level is taken to mean that the large data set costs at most a quarter more.
	b.report.add("peak memory of the process", "under 256 MB, level", slices.Max(peaks) < 256 && peaks[1] < 1.25*peaks[0],
		"%.0f MB at %d links, %.0f MB at %d, %.0f MB under a scan", peaks[0], b.small, peaks[1], b.large, peaks[2])
	return nil
}
