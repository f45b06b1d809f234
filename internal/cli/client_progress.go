package cli

import (
	"sync"
	"sync/atomic"
	"time"
)

// showWork prints an occasional line about work of unknown size, until stop is called. rows may be nil.
func (r remote) showWork(rows *atomic.Int64) (stop func()) {
	began, ticker, done := time.Now(), time.NewTicker(progressLineInterval), make(chan struct{})
	var printer sync.WaitGroup
	printer.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if elapsed := time.Since(began).Round(time.Second); rows == nil {
				r.cmd.PrintErrf("%s: still working after %s\n", r.cmd.Name(), elapsed)
			} else {
				r.cmd.PrintErrf("%s: %d rows after %s\n", r.cmd.Name(), rows.Load(), elapsed)
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		printer.Wait()
	}
}
