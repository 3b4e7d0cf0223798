//go:build integration

package main

import (
	"strings"
	"testing"
)

// forgetful has the reference's signature. It runs unless it finds the work in the newest `days` runs listed.
const forgetful = `
import json

def evaluate(repo, file, asker, days, event, now, run):
    def get(path):
        return json.loads(run(["gh", "api", f"/repos/{repo}/actions/{path}"], text=True).stdout)
    own, *earlier = get(f"workflows/{file}/runs?per_page={int(days)}")["workflow_runs"]
    assert (own["id"], own["status"], own["run_started_at"]) == (asker, "in_progress", f"{now:%Y-%m-%dT%H:%M:%SZ}")
    assert all(r["status"] == "completed" for r in earlier)
    return {"should_run": all(get(f"runs/{r['id']}/jobs")["jobs"][0]["conclusion"] == "skipped" for r in earlier)}
`

func TestIntegrationAScriptSeesTheHistoryThatItsAnswersMade(t *testing.T) {
	o := checkRuns(t, referenceGate(write(t, "gate.py", forgetful)), fixture(t), 7, "Mon 00:50", "Tue 18:30")
	// Each tick lists once, and reads jobs back to the last real run or the end of the page.
	if want := 14 + 2*(1+2+3+4+5+6) + 6; o.Calls != want {
		t.Errorf("counted %d calls, want %d", o.Calls, want)
	}
}

func TestIntegrationAScriptThatCannotBeServedIsNotMeasured(t *testing.T) {
	const failsOpen = `
def evaluate(*args, run):
    try:
        run(["gh", "api", "/rate_limit"])
    except Exception:
        return {"should_run": True}
`
	for script, want := range map[string]string{failsOpen: "no answer for gh api /rate_limit", "": "no function named evaluate"} {
		_, err := referenceGate(write(t, "gate.py", script)).replay(t.Context(), fixture(t), 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
