package scan

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

var today = time.Date(2026, time.March, 31, 12, 0, 0, 0, time.UTC)

// world is a GitHub, and a shell that has a token for it. A wait moves its clock.
type world struct {
	*sandbox.GitHub
	t        *testing.T
	clock    *rig.Clock
	env      map[string]string
	terminal bool
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, clock: &rig.Clock{}}
	w.clock.Set(today)
	var err error
	if w.GitHub, err = sandbox.Start(w.clock.Now); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	w.env = map[string]string{"GITHUB_API_URL": w.URL, "GH_TOKEN": sandbox.PlainToken}
	return w
}

func (w *world) run(args ...string) (code int, stdout, stderr string) {
	return w.runIn(w.t.Context(), args...)
}

func (w *world) runIn(ctx context.Context, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	var sleeping sync.Mutex
	code = cli.Run(ctx, &Commands{}, append([]string{"scan"}, args...), &cli.Process{
		Stdout: &out, Stderr: &errs, StderrIsTerminal: w.terminal, Getenv: func(name string) string { return w.env[name] }, Now: w.clock.Now,
		Sleep: func(ctx context.Context, d time.Duration) error {
			sleeping.Lock()
			defer sleeping.Unlock()
			w.clock.Advance(d)
			return ctx.Err()
		},
	})
	return code, out.String(), errs.String()
}

// report scans acme unless args say otherwise, and holds the exit code to what was left unread.
func (w *world) report(args ...string) (report Report) {
	w.t.Helper()
	if args == nil {
		args = []string{"--org", "acme"}
	}
	code, stdout, stderr := w.run(append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || code != min(len(report.Unread), 1) {
		w.t.Fatalf("exit code %d, %v:\n%s%s", code, err, stdout, stderr)
	}
	return report
}

// only is the one workflow of a scan that read everything.
func (w *world) only(args ...string) Workflow {
	w.t.Helper()
	report := w.report(args...)
	if len(report.Workflows) != 1 || len(report.Unread) > 0 {
		w.t.Fatalf("want one workflow, and nothing unread: %+v", report)
	}
	return report.Workflows[0]
}

// night is one scheduled run. By default it passes after an hour on Linux, with a commit of its own.
type night struct {
	file, commit string
	jobs         []evidence.Job
	length       time.Duration
}

// nights adds a run for each of the last n nights. The oldest is number 0.
func nights(repo *sandbox.Repo, n int, change func(i int, night *night)) *sandbox.Repo {
	for i := range n {
		run := night{file: "nightly.yml", commit: fmt.Sprint("commit-", i), jobs: work("success", "ubuntu-latest"), length: time.Hour}
		if change != nil {
			change(i, &run)
		}
		at := today.Add(-9*time.Hour - time.Duration(n-1-i)*core.Day)
		repo.Start(sandbox.Spec{File: run.file, SHA: run.commit, At: at}).Ungated().Finish(run.jobs...).Lasted(run.length)
	}
	return repo
}

func work(conclusion string, labels ...string) []evidence.Job {
	job := sandbox.Job("test", conclusion, sandbox.Step("Test", conclusion))
	job.Labels = labels
	return []evidence.Job{job}
}

func on(labels ...string) func(int, *night) {
	return func(_ int, n *night) { n.jobs = work("success", labels...) }
}

// The list prices of an hour on Linux, and of a gate's minute.
const (
	linuxHour  = 36 * money.Cent
	gateMinute = money.Cent / 5
)

func expectIn(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func names(workflows []Workflow) string {
	var all []string
	for _, w := range workflows {
		all = append(all, w.Repository)
	}
	return strings.Join(all, " ")
}
