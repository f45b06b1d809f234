package catalog

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"

	"linkdesk/domain"
)

// lapsedTimeout keeps a hung Postgres from costing a scrape its other metrics.
const lapsedTimeout = time.Second

type lapsedLinks struct {
	catalog *Catalog
	gauge   *prometheus.Desc
}

// LapsedLinks is a gauge of the links that still redirect to a revoked or overdue host. It counts at each scrape, and
// is absent from one in which it cannot: zero would say that all is well.
func (c *Catalog) LapsedLinks() prometheus.Collector {
	return lapsedLinks{c, prometheus.NewDesc("linkdesk_lapsed_host_links",
		"Active links whose host is revoked or overdue.", []string{"status"}, nil)}
}

func (l lapsedLinks) Describe(to chan<- *prometheus.Desc) { to <- l.gauge }

func (l lapsedLinks) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), lapsedTimeout)
	defer cancel()
	var revoked, overdue float64
	now := time.Now()
	err := l.catalog.pool.QueryRow(ctx, `
		SELECT
			coalesce(sum(active_links) FILTER (WHERE status = 'revoked'), 0),
			coalesce(sum(active_links) FILTER (WHERE status <> 'revoked'), 0)
		FROM `+withActiveLinks(`SELECT * FROM hosts WHERE status = 'revoked' OR `+isOverdue),
		pgx.NamedArgs{"at": now, "today": domain.DateOf(now)}).Scan(&revoked, &overdue)
	if err == nil {
		to <- prometheus.MustNewConstMetric(l.gauge, prometheus.GaugeValue, revoked, "revoked")
		to <- prometheus.MustNewConstMetric(l.gauge, prometheus.GaugeValue, overdue, "overdue")
	}
}
