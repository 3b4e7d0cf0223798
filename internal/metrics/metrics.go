// Package metrics offers serve's counts to Prometheus. No label names a repository, so the series do not grow with the fleet.
package metrics

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"duegate/core"
)

// Meter is a server.Meter. What an alert reads has a value from the start, or its first rise would go unseen.
type Meter struct {
	registry *prometheus.Registry
	now      func() time.Time

	answers, requests, gitHubCalls              *prometheus.CounterVec
	latency                                     *prometheus.HistogramVec
	degraded, serverErrors, starts, startFaults prometheus.Counter
	clocks                                      *prometheus.GaugeVec
	unreadable, unsent, sweptAt, timedAt        prometheus.Gauge
}

// New returns a meter with nothing counted.
func New(now func() time.Time) *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauges := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	return &Meter{
		registry: registry, now: now,
		answers:     counters("duegate_answers_total", "Answers of decide and select, one for each scope.", "code"),
		requests:    counters("duegate_requests_total", "Requests answered.", "route", "status"),
		gitHubCalls: counters("duegate_github_calls_total", "Requests to GitHub's API, by the status of the reply, or none.", "status"),
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "duegate_request_duration_seconds", Help: "How long requests took.", Buckets: []float64{.001, .005, .025, .1, .25, .5, 1, 2.5, 5, 10, 25},
		}, []string{"route"}),
		degraded:     counters("duegate_degraded_answers_total", "Requests that were answered without GitHub or the store.").WithLabelValues(),
		serverErrors: counters("duegate_server_errors_total", "Requests that were answered 5xx.").WithLabelValues(),
		starts:       counters("duegate_starts_total", "Workflows that the timer started.").WithLabelValues(),
		startFaults:  counters("duegate_start_faults_total", "Starts that failed at GitHub or in the store, and are tried again.").WithLabelValues(),
		clocks:       gauges("duegate_clocks", "Clocks at the last sweep.", "health"),
		unreadable:   gauges("duegate_unreadable_records", "Records that the last sweep could not open.").WithLabelValues(),
		unsent:       gauges("duegate_notices_unsent", "Notices that the last sweep could not send.").WithLabelValues(),
		sweptAt:      gauges("duegate_sweep_last_finished_timestamp_seconds", "When a sweep last finished, or 0.").WithLabelValues(),
		timedAt:      gauges("duegate_timer_last_finished_timestamp_seconds", "When the timer last finished, or 0.").WithLabelValues(),
	}
}

// Served implements server.Meter.
func (m *Meter) Served(route string, status int, degraded bool, took time.Duration) {
	route = cmp.Or(route, "other")
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.latency.WithLabelValues(route).Observe(took.Seconds())
	if status >= http.StatusInternalServerError {
		m.serverErrors.Inc()
	} else if degraded {
		m.degraded.Inc()
	}
}

// Answered implements server.Meter.
func (m *Meter) Answered(code core.Code) { m.answers.WithLabelValues(string(code)).Inc() }

// CalledGitHub implements server.Meter.
func (m *Meter) CalledGitHub(status int) {
	label := "none"
	if status != 0 {
		label = strconv.Itoa(status)
	}
	m.gitHubCalls.WithLabelValues(label).Inc()
}

// Swept implements server.Meter.
func (m *Meter) Swept(clocks map[core.Health]int, unreadable, unsent int) {
	for _, health := range core.Healths() {
		m.clocks.WithLabelValues(string(health)).Set(float64(clocks[health]))
	}
	m.unreadable.Set(float64(unreadable))
	m.unsent.Set(float64(unsent))
	m.sweptAt.Set(float64(m.now().Unix()))
}

// Timed implements server.Meter.
func (m *Meter) Timed(starts, faults int) {
	m.starts.Add(float64(starts))
	m.startFaults.Add(float64(faults))
	m.timedAt.Set(float64(m.now().Unix()))
}

// Handler serves /metrics, and reads the service's state at each scrape. It is called once.
func (m *Meter) Handler(state State) http.Handler {
	if m.registry.MustRegister(state); !state.Starts {
		m.registry.Unregister(m.timedAt) // A timer that is off has not stopped.
	}
	mux := http.NewServeMux()
	// A store that cannot be read must not hide the counts that show it.
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	return mux
}
