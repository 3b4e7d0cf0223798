package check

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/shell"
)

// terminal runs commands against a repository that was audited three days ago.
type terminal struct {
	t     *testing.T
	clock *rig.Clock
	hub   *sandbox.GitHub
	repo  *sandbox.Repo
	env   map[string]string
}

func newTerminal(t *testing.T) *terminal {
	clock := &rig.Clock{}
	clock.Set(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC))
	hub, err := sandbox.Start(clock.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	repo := hub.AddRepo("acme/shop")
	repo.Start(sandbox.Spec{}).Finish(sandbox.Job("finder", "success"))
	clock.Advance(3 * core.Day)
	return &terminal{t, clock, hub, repo, map[string]string{"GITHUB_API_URL": hub.URL, "GH_TOKEN": sandbox.PlainToken}}
}

func (term *terminal) run(args ...string) (code int, stdout, stderr string) {
	return shell.Shell{Env: term.env, Now: term.clock.Now}.Run(term.t, &Commands{}, args...)
}

func (term *terminal) check(flags ...string) (decision core.Decision, stderr string) {
	term.t.Helper()
	code, stdout, stderr := term.run(append([]string{"check", "--repo", "acme/shop", "--workflow-file", "audit.yml", "--current-run-id", "1"}, flags...)...)
	if err := json.Unmarshal([]byte(stdout), &decision); code != 0 || err != nil {
		term.t.Fatalf("%q: exit %d, %v, %s", flags, code, err, stderr)
	}
	return decision, stderr
}

func TestCheckFlags(t *testing.T) {
	term := newTerminal(t)
	for flags, want := range map[string]core.Code{
		"--json": core.NotDue, "--interval-days -3": core.NotDue, "--interval 9 --interval-days 2": core.Due, "--path ./api/": core.FirstRun,
		"--now 2026-03-09T00:00:00": core.Due, "--event-name workflow_dispatch": core.Bypassed, "--branch other": core.FirstRun,
		"--force": core.Bypassed, "--force=false": core.NotDue, "--force false --json": core.NotDue, "--force=": core.NotDue,
		"--event-name workflow_dispatch --peek": core.NotDue, "--pool llm": core.NotDue,
		"--interval 1 --idle-interval 9 --sha " + sandbox.DefaultSHA: core.Idle,
	} {
		if got, stderr := term.check(strings.Fields(flags)...); got.Code != want || !strings.Contains(stderr, got.Reason) {
			t.Errorf("%s: got %s, want %s; stderr has %q", flags, got.Code, want, stderr)
		}
	}
}

func TestWithAStartCronABotsFirstAttemptIsScheduled(t *testing.T) {
	term := newTerminal(t)
	for _, c := range []struct {
		actor, attempt, cron string
		want                 core.Code
	}{
		{"any[bot]", "1", "17 * * * *", core.NotDue}, {"any[bot]", "2", "17 * * * *", core.Bypassed},
		{"any[bot]", "1", "", core.Bypassed}, {"ada", "1", "17 * * * *", core.Bypassed}, {"any[bot]", "1", "* * * * *", core.BadInput},
	} {
		term.env["GITHUB_ACTIONS"], term.env["GITHUB_ACTOR"], term.env["GITHUB_RUN_ATTEMPT"] = "true", c.actor, c.attempt
		got, _ := term.check("--event-name", "workflow_dispatch", "--gated-events", "schedule", "--tick", "7d", "--start-cron", c.cron)
		if got.Code != c.want || got.Code == core.NotDue && (got.NextDueAt.Format("Jan 2 15:04") != "Mar 8 23:30" || len(got.Warnings) > 0) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestCheckFailsOpenOnABadValueWithNoRequest(t *testing.T) {
	term := newTerminal(t)
	for flag, value := range map[string]string{
		"--repo": "acme/..", "--workflow-file": "../a.yml", "--current-run-id": "x", "--scope": "a b", "--now": "soon", "--force": "maybe", "--max-retries": "99",
	} {
		got, _ := term.check(flag + "=" + value)
		if !got.ShouldRun || got.Code != core.BadInput || got.Source != core.FromNothing || !strings.Contains(got.Reason, flag) {
			t.Errorf("%s %s: got %+v", flag, value, got)
		}
	}
	if calls := term.repo.TakeCalls(); calls != nil {
		t.Errorf("it called %v", calls)
	}
}

func TestCheckWritesOutAndAnswersEvenIfItCannot(t *testing.T) {
	term := newTerminal(t)
	out := filepath.Join(t.TempDir(), "answer.json")
	term.check("--out", out)
	if text, err := os.ReadFile(out); !bytes.Contains(text, []byte(`"code":"not_due"`)) {
		t.Errorf("the file holds %s, %v", text, err)
	}
	if _, stderr := term.check("--out", filepath.Join(out, "below")); !strings.Contains(stderr, "--out") {
		t.Errorf("stderr has %q", stderr)
	}
}

func TestCheckExplains(t *testing.T) {
	term := newTerminal(t)
	term.repo.Start(sandbox.Spec{Fork: true}).Finish(sandbox.Job("finder", "success"))
	term.repo.Start(sandbox.Spec{}).Finish(sandbox.Job("finder", "failure", sandbox.Step("Run finder", "skipped")))
	term.repo.Start(sandbox.Spec{}).Finish()
	_, stderr := term.check("--explain")
	for _, want := range []string{"from a fork", `without starting the step "Run finder"`, "no job matches", `counts: "finder" did the work`, "GitHub calls: 4"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("%q is missing from:\n%s", want, stderr)
		}
	}
}

func TestExitCodesAndMessages(t *testing.T) {
	term := newTerminal(t)
	term.repo.Fail(sandbox.Fault{Path: "down.yml", Status: 500})
	verify := "verify --repo acme/shop --commits " + sandbox.DefaultSHA + " --workflows "
	want := func(args string, code int, words string) {
		t.Helper()
		if got, stdout, stderr := term.run(strings.Fields(args)...); got != code || !strings.Contains(stdout+stderr, words) {
			t.Errorf("%s: exit %d with %q, want %d with %q", args, got, stdout+stderr, code, words)
		}
	}

	want("check --normalize-cadence 3.9", 0, "3\n")
	want("check --normalize-cadence", 0, "7\n")
	want("check", 2, "--repo, --workflow-file, --current-run-id")
	want("check --intreval 3", 2, "--intreval")
	want(verify+"audit.yml --json", 0, `"verdict":"pass"`)
	want(verify+"audit.yml --max-age 1d", 1, "Refused")
	want(verify+"audit.yml --max-age soon", 2, "--max-age")
	want(verify+"audit.yml --ancestors many", 2, "--ancestors")
	want(verify+"lint.yml --workflows audit.yml", 1, "lint.yml")
	want(verify+"down.yml", 3, "HTTP 500")

	maps.Copy(term.env, term.repo.Start(sandbox.Spec{}).Env())
	want("check", 0, `"code":"not_due"`)
	want("verify --workflows audit.yml", 0, "Passed")
}
