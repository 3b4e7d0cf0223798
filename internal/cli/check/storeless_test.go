package check

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

// Each case is a row of the README's table, or of "Without the service" in docs/action.md.
func TestWhatHoldsWithoutTheService(t *testing.T) {
	now := func() time.Time { return time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC) }
	nights := func(job evidence.Job) func(*sandbox.Repo) {
		return func(repo *sandbox.Repo) {
			for days := 3; days > 0; days-- {
				repo.Start(sandbox.Spec{At: now().AddDate(0, 0, -days)}).Finish(job)
			}
		}
	}
	passed := nights(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))
	failed := nights(sandbox.Job("audit", "failure", sandbox.Step("Audit", "failure")))
	diedEarly := nights(sandbox.Job("audit", "failure", sandbox.Step("Audit", "skipped")))
	asking := func(repo *sandbox.Repo) { repo.Start(sandbox.Spec{}) }
	working := func(repo *sandbox.Repo) { repo.Start(sandbox.Spec{}).Show(sandbox.Job("audit", "")) }
	forbidden := func(repo *sandbox.Repo) { repo.Fail(sandbox.Fault{Status: 403}) }
	const idle = "--interval=0 --idle-interval=30d "

	for name, c := range map[string]struct {
		history func(*sandbox.Repo)
		flags   string
		want    core.Code
		loud    bool
	}{
		"a recent run":               {passed, "", "not_due", false},
		"another run is only asking": {asking, "", "first_run", false},
		"another run is working":     {working, "", "in_flight", false},
		"no actions: read":           {forbidden, "", "history_unreadable", true},
		"a misspelt job":             {passed, "--job=audti", "first_run", true},
		"a misspelt step":            {passed, "--step=Audti", "first_run", true},
		"a bad value":                {passed, "--scope=../a", "bad_input", true},
		"a job that died early":      {diedEarly, "", "first_run", false},
		"a retry":                    {failed, "--retry-interval=1d", "due", false},
		"a job that keeps failing":   {diedEarly, "--failure-interval=7d", "backing_off", true},
		"the same commit":            {passed, idle, "idle", false},
		"an old change":              {passed, idle + "--changed-at=2026-01-01T00:00:00Z", "idle", false},
		"a fingerprint":              {passed, idle + "--fingerprint=abc", "due", false},
	} {
		t.Run(name, func(t *testing.T) {
			hub, err := sandbox.Start(now)
			if err != nil {
				t.Fatal(err)
			}
			defer hub.Close()
			repo := hub.AddRepo("acme/shop")
			c.history(repo)
			runner := shell.Shell{Env: repo.Start(sandbox.Spec{}).Env(), Now: now}
			_, stdout, stderr := runner.Run(t, &Commands{}, strings.Fields("check --job=audit --step=Audit "+c.flags)...)
			var got core.Decision
			if err := json.Unmarshal([]byte(stdout), &got); err != nil {
				t.Fatal(err, stderr)
			}
			// The action shows a degraded answer's reason as a warning.
			if got.Code != c.want || c.loud && !got.Degraded && len(got.Warnings) == 0 {
				t.Errorf("got %s, want %s (loud: %v)", stdout, c.want, c.loud)
			}
		})
	}
}
