//go:build integration

package infra_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/act"
)

// scriptedGate stands for the token endpoint and the service. It says "run" once, and "not due" from then on.
type scriptedGate struct {
	mu   sync.Mutex
	asks []map[string]any
}

func (g *scriptedGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/decide" {
		fmt.Fprint(w, `{"value": "header.claims.signature"}`)
		return
	}
	var ask map[string]any
	_ = json.NewDecoder(r.Body).Decode(&ask)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.asks = append(g.asks, ask)
	fmt.Fprintf(w, `{"should_run": %t, "reason": "scripted", "code": "scripted", "warnings": []}`, len(g.asks) == 1)
}

func (g *scriptedGate) asked() []map[string]any {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.asks
}

// The caller and the variables are those that an apply left in the repository, and the reusable workflow is the example.
func TestIntegrationRenderedCallerRunsUnderAct(t *testing.T) {
	const focus = `a: b # "c" & ${{ github.repository }}`
	gate := &scriptedGate{}
	server := httptest.NewServer(gate)
	defer server.Close()

	f := newFleet(t, "terraform", map[string]settings{
		"api": {
			"delivery": "commit", "interval": "3d", "pool": "llm", "scope": "1.10", "cron": "7 3 * * *", "inputs": settings{"focus": focus},
			"job": []string{"audit*", "!audit (a, b)"}, "failure_interval": "2w", "failure_limit": 5, "cost": 2.5,
			"counted_events": []string{"workflow_dispatch"}, "baseline": "0 4 * * 1",
		},
	})
	f.vars["url"] = server.URL
	f.apply()

	example, err := os.ReadFile("../examples/reusable/audit.yml")
	must(t, err)
	host := act.NewRepo(t, map[string]string{callerPath: string(example)})
	// act.Run maps the actions of the workflows that it finds in the caller's repository.
	checkout := act.NewRepo(t, map[string]string{".github/workflows/example.yml": string(example)})
	run := func(caller string) act.Result {
		result := act.Run(t, act.Workflow{
			Text: caller, File: "audit.yml", Repo: checkout, Vars: f.github.View("api").Variables,
			Payload: map[string]any{"schedule": "7 3 * * *"},
			Uses:    map[string]string{"acme/workflows@v1": host.Dir},
			Env:     map[string]string{"ACTIONS_ID_TOKEN_REQUEST_URL": server.URL + "/token?v=1", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "test"},
		})
		if !result.Succeeded {
			t.Fatalf("the run failed:\n%s", result.Log)
		}
		return result
	}
	caller := f.github.View("api").Files[callerPath]

	due := run(caller)
	if job := due.Job("audit"); job == nil || !strings.HasSuffix(job.Name, "audit (scoped: 1.10)") || !strings.Contains(job.Printed, "Auditing 1.10 for "+focus) {
		t.Fatalf("a due audit must run under its scope's marker, with its input as text:\n%s", due.Log)
	}
	wantAsks := []map[string]any{{
		"job": "audit*\n!audit (a, b)", "step": "Audit", "interval": "3d", "pool": "llm", "scope": "1.10", "tick": "7 3 * * *",
		"counted_events": "workflow_dispatch", "failure_interval": "2w", "failure_limit": "5", "cost": "2.5", "baseline": "0 4 * * 1",
	}}
	if diff := cmp.Diff(wantAsks, gate.asked()); diff != "" {
		t.Errorf("the request (-want +got):\n%s", diff)
	}

	if skipped := run(caller); skipped.Job("gate") == nil || skipped.Job("audit") != nil {
		t.Errorf("an audit that is not due must be skipped by its gate:\n%s", skipped.Log)
	}

	f.repositories["api"]["enabled"] = false
	f.apply()
	byHand := "on: {schedule: [{cron: '7 3 * * *'}]}\njobs:\n  call:\n    uses: " + reusable + "@v1\n"
	for _, caller := range []string{caller, byHand} {
		if off := run(caller); off.Job("gate") != nil || off.Job("audit") != nil {
			t.Errorf("a disabled repository ran a job:\n%s", off.Log)
		}
	}
}
