package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressLineInterval is how often long work prints a line where there is no terminal to draw on.
const progressLineInterval = 5 * time.Second

// progress shows long work: as a bar on a terminal, and otherwise as an occasional line. It ignores write errors.
type progress struct {
	out     io.Writer
	label   string
	bar     *progressbar.ProgressBar
	printed time.Time
}

func newProgress(out io.Writer, label string) *progress {
	return &progress{out: out, label: label, printed: time.Now()}
}

func (p *progress) set(done, total int64) {
	if file, ok := p.out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		if time.Since(p.printed) >= progressLineInterval {
			p.printed = time.Now()
			_, _ = fmt.Fprintf(p.out, "%s: %d of %d\n", p.label, done, total)
		}
		return
	}
	// A full bar would end itself, and the total can still grow.
	total = max(total, 1)
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.out),
			progressbar.OptionSetDescription(p.label), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar.GetMax64() != total {
		p.bar.ChangeMax64(total)
	}
	_ = p.bar.Set64(min(done, total-1))
}

// finish takes the bar away.
func (p *progress) finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
