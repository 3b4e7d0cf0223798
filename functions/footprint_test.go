//go:build integration

package functions_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/emulator"
)

const (
	megabyte      = 1_000_000
	largestBinary = 20 * megabyte
	mostMemory    = 64 * megabyte

	fullPages   = 10
	pageSize    = 100
	realRunSize = 12 << 10
)

func wantFullPages(t *testing.T, repo *sandbox.Repo, path string) {
	t.Helper()
	if got := strings.Count(strings.Join(repo.TakeCalls(), " "), path); got < fullPages {
		t.Fatalf("%d pages of %s were read, want %d", got, path, fullPages)
	}
}

// record lists no runs, so it gets ten full pages of the jobs of one.
func TestIntegrationBootstrapsStaySmall(t *testing.T) {
	s := startStack(t)
	s.github.SetRunSize(realRunSize)
	repo := s.github.AddRepo("acme/widgets")
	// Another branch's runs are listed and decoded, and spend none of the look's budget on their jobs.
	for age := range fullPages*pageSize - 1 {
		repo.Start(sandbox.Spec{Branch: "feature", At: time.Now().Add(-time.Duration(age+2) * time.Minute)}).Finish()
	}

	run := repo.Start(sandbox.Spec{})
	answer, err := rig.NewClient(s.decide.URL).Decide(run, rig.Fields{"job": "audit", "step": "Audit"})
	if err != nil || answer.Code != core.FirstRun {
		t.Fatalf("decide = %+v, %v; want a first run", answer, err)
	}
	wantFullPages(t, repo, "/runs?")

	for leg := range fullPages*pageSize - 1 {
		run.Show(sandbox.Job(fmt.Sprintf("audit (%d)", leg), "success", sandbox.Step("Audit", "success")))
	}
	must(t, rig.NewClient(s.record.URL).Deliver(run.Finish()))
	wantFullPages(t, repo, "/jobs?")

	for name, function := range map[string]*emulator.Lambda{"decide": s.decide, "record": s.record} {
		peak := function.PeakMemory(t)
		t.Logf("%s: the bootstrap is %.1f MB, and peaked at %.1f MB", name, float64(function.Size)/megabyte, float64(peak)/megabyte)
		if function.Size > largestBinary || peak >= mostMemory {
			t.Errorf("%s may be at most %d MB, and must peak under %d MB", name, largestBinary/megabyte, mostMemory/megabyte)
		}
	}
}
