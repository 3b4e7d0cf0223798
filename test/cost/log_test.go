package cost

import (
	"sync/atomic"
	"testing"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

type byteCounter struct{ atomic.Int64 }

func (c *byteCounter) Write(line []byte) (int, error) {
	c.Add(int64(len(line)))
	return len(line), nil
}

// BenchmarkLogSize reports what the service logs for a request, and how often a daily tick of a weekly job calls the
// Actions API.
func BenchmarkLogSize(b *testing.B) {
	const ticks = 28
	for b.Loop() {
		var logged byteCounter
		r, err := rig.Start(rig.Options{Log: &logged})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(r.Close)
		repo := r.GitHub.AddRepo(target.Repository.Name)
		for range ticks {
			run := repo.Start(sandbox.Spec{})
			decision, err := r.Decide(run, rig.Fields{"job": "audit", "step": "Audit", "interval": "7d"})
			if err != nil {
				b.Fatal(err)
			}
			if decision.ShouldRun {
				run.Show(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))
			}
			if err := r.Deliver(run.Finish()); err != nil {
				b.Fatal(err)
			}
			r.Clock.Advance(core.Day)
		}
		b.ReportMetric(float64(logged.Load())/(2*ticks), "log-bytes/request")
		b.ReportMetric(float64(len(repo.TakeCalls()))/ticks, "github-calls/tick")
	}
	b.ReportMetric(0, "ns/op")
}
