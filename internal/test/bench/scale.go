package main

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/internal/wire"
)

// searches times pages of the list over HTTP. Each asks for other links than the one before.
func (b *bench) searches(ctx context.Context) error {
	const tries, target = 40, 100 * time.Millisecond
	return b.withServer(ctx, b.large, b.cores.shared(), func(s *stack, linkdesk *server) error {
		for _, search := range []struct {
			what, param string
			value       func(n int) string
		}{
			{"one owner's links", "owner", func(n int) string { return fmt.Sprint("marketer-", n%ownerCount) }},
			{"one host's links", "host", func(n int) string { return string(host(n)) }},
			{"a tag that one link in 500 has", "tag", func(n int) string { return fmt.Sprint("spring-", n%500) }},
			{"a search for a word that every link has", "q", func(int) string { return "product" }},
			{"a search for one link's code", "q", func(n int) string { return string(s.codes[n]) }},
			{"a search for a common word and one link's number", "q", func(n int) string { return fmt.Sprint("product ", n) }},
			{"a search for a word that no link has", "q", func(n int) string { return fmt.Sprint("nowhere", n) }},
		} {
			var times []time.Duration
			for try := range tries {
				query := url.Values{"owner": {"all"}}
				query.Set(search.param, search.value((try+1)*b.large/(tries+1)))
				began := time.Now()
				if _, err := get[wire.List[wire.Link]](ctx, linkdesk.api, "/v1/links", query); err != nil {
					return fmt.Errorf("%s: %w", search.what, err)
				}
				times = append(times, time.Since(began))
			}
			p95 := percentile(times, 0.95)
			b.report.add(fmt.Sprintf("a page of %s, among %d", search.what, b.large), target.String(), p95 <= target,
				"p95 %s, median %s", millis(p95), millis(percentile(times, 0.5)))
		}
		return nil
	})
}

var rowsWritten = regexp.MustCompile(`linkdesk_click_rows_written_total\{partition="(\d+)"\} (\S+)`)

// partitions reports how evenly links and the work on their clicks fall to the partitions, and to two projectors.
func (b *bench) partitions(ctx context.Context) error {
	return b.withServer(ctx, b.large, b.cores.shared(), func(s *stack, first *server) error {
		second, err := s.serve(ctx, allRoles)
		if err != nil {
			return err
		}
		if _, err := s.wrk(ctx, first.address, visitsAmongMany(s.codes), b.fixedRun()); err != nil {
			return err
		}
		if err := first.settle(ctx); err != nil {
			return err
		}
		byPartition, byProjector := map[string]float64{}, make([]float64, 2)
		for i, projector := range []*server{first, second} {
			metrics, err := projector.readMetrics(ctx)
			if err != nil {
				return err
			}
			for _, series := range rowsWritten.FindAllStringSubmatch(metrics, -1) {
				rows, _ := strconv.ParseFloat(series[2], 64) // Prometheus's client wrote it
				byPartition[series[1]] += rows
				byProjector[i] += rows
			}
		}
		b.reportShares("each partition's share of the tallies that were written", slices.Collect(maps.Values(byPartition)))
		b.reportShares("each projector's share of them", byProjector)
		return s.connected(ctx, func(conn *pgx.Conn) error {
			rows, _ := conn.Query(ctx, `SELECT count(*)::float8 FROM links GROUP BY partition`)
			links, err := pgx.CollectRows(rows, pgx.RowTo[float64])
			if err == nil {
				b.reportShares("each partition's share of the links", links)
			}
			return err
		})
	})
}

func (b *bench) reportShares(what string, amounts []float64) {
	var total float64
	for _, amount := range amounts {
		total += amount
	}
	b.report.fact(what, "%d shares of %.0f, from %.2f%% to %.2f%%",
		len(amounts), total, 100*slices.Min(amounts)/total, 100*slices.Max(amounts)/total)
}
