package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"linkdesk/internal/client"
	"linkdesk/internal/wire"
)

const (
	allRoles     = "redirect,api,projector"
	redirectRole = "redirect"
)

// server is a `linkdesk serve`.
type server struct {
	process
	address, metrics string
	api              *client.Client
}

// serve starts a server and waits until it is healthy. The limiters run for every request, under limits that one
// address cannot reach.
func (s *stack) serve(ctx context.Context, roles string, flags ...string) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	metrics, err := freeAddress()
	if err != nil {
		return nil, err
	}
	started := &server{address: address, metrics: metrics, api: client.New("http://"+address, s.key)}
	cmd := exec.Command(s.linkdesk, "serve", "--roles", roles, "--listen", address, "--metrics-listen", metrics,
		"--trusted-proxies", "127.0.0.1/32", "--rate-resolve", "1000000", "--rate-write", "1000000")
	cmd.Args, cmd.Env = append(cmd.Args, flags...), s.environment()
	started.process, err = s.spawn(ctx, cmd, func() bool {
		health, err := get[wire.Health](ctx, started.api, "/health", nil)
		return err == nil && health.Status == "ok"
	})
	return started, err
}

// settledServer starts a server with every role, and lets it count any clicks that an earlier benchmark left.
func (s *stack) settledServer(ctx context.Context) (*server, error) {
	linkdesk, err := s.serve(ctx, allRoles)
	if err == nil {
		err = linkdesk.settle(ctx)
	}
	return linkdesk, err
}

// withServer runs a benchmark on newly started stores and a settled server.
func (b *bench) withServer(ctx context.Context, links int, place placement, use func(*stack, *server) error) error {
	return b.with(ctx, links, place, func(s *stack) error {
		linkdesk, err := s.settledServer(ctx)
		if err != nil {
			return err
		}
		return use(s, linkdesk)
	})
}

func get[T any](ctx context.Context, from *client.Client, path string, query url.Values) (body T, err error) {
	reply, err := from.Do(ctx, client.Request{Method: http.MethodGet, Path: path, Query: query})
	if err != nil {
		return body, err
	}
	return client.Decode[T](reply)
}

func (s *server) readMetrics(ctx context.Context) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.metrics+"/metrics", nil)
	if err != nil {
		return "", err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return string(text), err
}

// redirects is how many the server says that it has sent.
func (s *server) redirects(ctx context.Context) (int64, error) {
	text, err := s.readMetrics(ctx)
	if err != nil {
		return 0, err
	}
	count, err := find(`linkdesk_visits_total\{status="302"\} (\S+)`, text)
	return int64(count), err
}

// explain adds to a load's error how the server says that it answered, and from which tier.
func (s *server) explain(ctx context.Context, failure error) error {
	text, err := s.readMetrics(ctx)
	counts := regexp.MustCompile(`(?m)^linkdesk_(visits|lookups)_total.*`).FindAllString(text, -1)
	return errors.Join(failure, err, errors.New(strings.Join(counts, "\n")))
}

// settle waits until the stats hold everything up to now.
func (s *server) settle(ctx context.Context) error {
	now := time.Now()
	// An empty range is cheap to ask for, and says how far the stats have got.
	idle := url.Values{"from": {"2000-01-01"}, "to": {"2000-01-01"}}
	return until(ctx, "the stats catch up", func() (bool, error) {
		stats, err := get[wire.Stats](ctx, s.api, "/v1/stats", idle)
		return stats.AsOf.After(now), err
	})
}

// settledClicks waits for the stats to catch up, and returns the clicks of all links.
func (s *server) settledClicks(ctx context.Context) (int64, error) {
	if err := s.settle(ctx); err != nil {
		return 0, err
	}
	stats, err := get[wire.Stats](ctx, s.api, "/v1/stats", nil)
	return stats.Clicks, err
}

// peakMemory is the most that has been resident, in MB.
func (s *server) peakMemory() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	if err != nil {
		return 0, err
	}
	kibibytes, err := find(`VmHWM:\s*(\d+) kB`, string(status))
	return kibibytes * 1024 / 1e6, err
}

// find reads the number that a pattern's one group matches.
func find(pattern, text string) (float64, error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0, errors.New("nothing matches " + pattern)
	}
	return strconv.ParseFloat(match[1], 64)
}
