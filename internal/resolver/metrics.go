package resolver

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/projections"
)

type metrics struct{ fromCache, fromRedis, fromReplica, fromPostgres, onGrace, unanswered prometheus.Counter }

func newMetrics(registry prometheus.Registerer, r *Resolver) metrics {
	factory := promauto.With(registry)
	stampAge := func(name projections.Name, stamp func(*probeResult) time.Time) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "linkdesk_projection_stamp_age_seconds", Help: "Age of a projection's last proof of freshness.",
			ConstLabels: prometheus.Labels{"projection": string(name)},
		}, func() float64 { return time.Since(stamp(r.probed.Load())).Seconds() })
	}
	stampAge(projections.LinksName, func(p *probeResult) time.Time { return p.links.Stamp })
	stampAge(projections.ResolveName, func(p *probeResult) time.Time { return p.resolve.Stamp })

	storeUp := func(name string, state func(Health) State) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "linkdesk_store_up", Help: "1 while a store answers and its projection is fresh.",
			ConstLabels: prometheus.Labels{"store": name},
		}, func() float64 {
			if state(r.Health()) == Up {
				return 1
			}
			return 0
		})
	}
	storeUp("postgres", func(h Health) State { return h.Postgres })
	storeUp("redis", func(h Health) State { return h.Redis })

	lookups := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "linkdesk_lookups_total", Help: "Lookups of a code, by the tier that answered.",
	}, []string{"tier"})
	return metrics{
		fromCache: lookups.WithLabelValues("cache"), fromRedis: lookups.WithLabelValues("redis"),
		fromPostgres: lookups.WithLabelValues("postgres"), onGrace: lookups.WithLabelValues("grace"),
		fromReplica: lookups.WithLabelValues("replica"), unanswered: lookups.WithLabelValues("none"),
	}
}
