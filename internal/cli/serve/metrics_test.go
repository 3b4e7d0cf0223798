package serve

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func stoppedClock() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) }

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestServeNamesItsStoreAndSaysWhenItIsNew(t *testing.T) {
	hub := check(sandbox.Start(stoppedClock))
	t.Cleanup(hub.Close)
	t.Chdir(t.TempDir())
	for _, isNew := range []bool{true, false} {
		s, stop, exited := start(t, hub.Settings(), stoppedClock)
		log := s.until("sweep")
		if s.Store != check(filepath.Abs("duegate.db")) || s.Metrics != "" || strings.Contains(log, "created a new") != isNew {
			t.Errorf("with a store that is new (%v), it named %q and %q, and logged:\n%s", isNew, s.Store, s.Metrics, log)
		}
		stop()
		<-exited
	}
}

func TestTheMetricsHaveWhatTheAlertsRead(t *testing.T) {
	hub := check(sandbox.Start(stoppedClock))
	t.Cleanup(hub.Close)
	env := hub.Settings()
	env["DUEGATE_DB"], env["DUEGATE_METRICS_LISTEN"] = filepath.Join(t.TempDir(), "duegate.db"), "127.0.0.1:0"
	env["DUEGATE_POOLS"], env["DUEGATE_STARTS"] = "llm=$100/month,gpu=3/1d", "true"
	s, stop, exited := start(t, env, stoppedClock)
	defer func() { stop(); <-exited }()
	s.until("sweep")
	check(s.Decide(hub.AddRepo("acme/shop").Start(sandbox.Spec{}), rig.Fields{"job": "audit", "pool": "llm", "cost": 60}))
	broken := hub.AddRepo("acme/blog")
	broken.Fail(sandbox.Fault{Status: http.StatusUnprocessableEntity})
	check(s.Select(broken.Start(sandbox.Spec{}), rig.Fields{"candidates": []string{"a", "b"}, "limit": 2}))
	if reply := check(s.Send(http.MethodGet, "/metrics", "", nil)); reply.Status != http.StatusNotFound {
		t.Errorf("the API answers /metrics with %d", reply.Status)
	}

	response, err := http.Get(s.Metrics)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text := string(check(io.ReadAll(response.Body)))
	wanted := []string{
		`duegate_answers_total{code="first_run"} 1`, `duegate_answers_total{code="history_unreadable"} 2`, "duegate_degraded_answers_total 1",
		`duegate_request_duration_seconds_count{route="/v1/decide"} 1`, `duegate_requests_total{route="other",status="404"} 1`,
		`duegate_github_calls_total{status="422"} 1`, `duegate_clocks{health="silent"} 0`, "duegate_ready 1",
		`duegate_pool_used{pool="llm",unit="dollars"} 60`, `duegate_pool_limit{pool="gpu",unit="runs"} 3`,
		"duegate_sweep_last_finished_timestamp_seconds 1.7724096e+09",
	}
	rules := check(os.ReadFile("../../../examples/prometheus/alerts.yaml"))
	for _, line := range append(wanted, regexp.MustCompile(`duegate_\w+`).FindAllString(string(rules), -1)...) {
		if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(line) + `($|[ {])`).MatchString(text) {
			t.Errorf("there is no %s", line)
		}
	}
	if t.Failed() || strings.Contains(text, "acme") {
		t.Errorf("the metrics are:\n%s", text)
	}
}
