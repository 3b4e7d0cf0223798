package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"duegate/core/money"
)

// stateTimeout is half of Prometheus's usual time for a scrape.
const stateTimeout = 5 * time.Second

// State is what is read from the store at each scrape.
type State struct {
	Ready func(context.Context) error
	Pools func(context.Context) ([]money.PoolUse, error)
	// Starts is true if the timer runs.
	Starts bool
}

var (
	ready     = prometheus.NewDesc("duegate_ready", "1 if the store can be written, as /readyz tells.", nil, nil)
	poolUsed  = prometheus.NewDesc("duegate_pool_used", "What a pool has given out in its present window, in runs or dollars.", []string{"pool", "unit"}, nil)
	poolLimit = prometheus.NewDesc("duegate_pool_limit", "What a pool may give out in a window, in runs or dollars.", []string{"pool", "unit"}, nil)
)

// Describe implements prometheus.Collector.
func (s State) Describe(to chan<- *prometheus.Desc) {
	to <- ready
	to <- poolUsed
	to <- poolLimit
}

// Collect implements prometheus.Collector.
func (s State) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), stateTimeout)
	defer cancel()
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	if s.Ready(ctx) == nil {
		gauge(ready, 1)
	} else {
		gauge(ready, 0)
	}
	pools, err := s.Pools(ctx)
	if err != nil {
		to <- prometheus.NewInvalidMetric(poolUsed, err)
	}
	for _, pool := range pools {
		used, limit, unit := float64(pool.Used), float64(pool.Limit), "runs"
		if pool.Budget > 0 {
			used, limit, unit = pool.Dollars.Dollars(), pool.Budget.Dollars(), "dollars"
		}
		gauge(poolUsed, used, pool.Name, unit)
		gauge(poolLimit, limit, pool.Name, unit)
	}
}
