//go:build integration

package functions_test

import (
	"strconv"
	"strings"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
)

// With on-error at fail, no answer can come from anywhere but the function.
const gatedWorkflow = `
on:
  schedule: [{cron: "17 3 * * *"}]
  workflow_dispatch:
jobs:
  gate:
    runs-on: ubuntu-slim
    permissions: {id-token: write, actions: read}
    outputs: {run: "${{ steps.due.outputs.should_run }}"}
    steps:
      - id: due
        uses: acme/duegate@v1
        with: {url: "${{ vars.DUEGATE_URL }}", job: audit, step: Audit, interval: "${{ vars.INTERVAL }}", on-error: fail}
  audit:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - {name: Prepare, run: "${{ vars.PREPARE }}"}
      - {name: Audit, run: "true"}
`

func tick(t *testing.T, s stack, repo *sandbox.Repo, event, interval, prepare string) (*sandbox.Run, act.Result) {
	t.Helper()
	return perform(t, s, repo.Start(sandbox.Spec{Event: event}), gatedWorkflow, interval, prepare)
}

// perform runs the workflow under act, and finishes its run in the sandbox as act says that it went.
func perform(t *testing.T, s stack, run *sandbox.Run, workflow, interval, prepare string) (*sandbox.Run, act.Result) {
	t.Helper()
	result := act.Run(t, act.Workflow{
		Text: workflow, File: sandbox.DefaultFile, Event: run.State().Event, Env: run.Env(),
		Vars: map[string]string{"DUEGATE_URL": s.decide.URL, "INTERVAL": interval, "PREPARE": prepare},
	})
	if gate := result.Job("gate"); gate == nil || gate.Conclusion != "success" {
		t.Fatalf("the gate did not answer:\n%s", result.Log)
	}
	audit := sandbox.Job("audit", "skipped")
	if ran := result.Job("audit"); ran != nil {
		audit = sandbox.Job("audit", ran.Conclusion)
		for _, step := range ran.Steps {
			audit.Steps = append(audit.Steps, sandbox.Step(step.Name, step.Conclusion))
		}
	}
	return run.Finish(audit), result
}

func TestIntegrationChainFromActionToCachedSkip(t *testing.T) {
	s := startStack(t)
	repo := s.github.AddRepo("acme/widgets")
	var lastRealRun string
	for _, step := range []struct {
		story, event, prepare string
		code, source          string
		runs                  bool
	}{
		{"the first job dies before its work", "schedule", "exit 1", "first_run", "github", true},
		{"so the next tick runs it again", "schedule", "exit 0", "first_run", "github", true},
		{"record has stored that run", "schedule", "exit 0", "not_due", "cache", false},
		{"a person starts it anyway", "workflow_dispatch", "exit 0", "bypassed", "none", true},
		{"which was other work, so the tick's run is still the anchor", "schedule", "exit 0", "not_due", "cache", false},
	} {
		repo.TakeCalls()
		run, result := tick(t, s, repo, step.event, "7d", step.prepare)
		answer, audit := result.Job("gate").Outputs, result.Job("audit")
		if answer["code"] != step.code || answer["source"] != step.source || answer["degraded"] != "false" || (audit != nil) != step.runs {
			t.Fatalf("%s: want %s from %s, and the audit run: %t\n%s", step.story, step.code, step.source, step.runs, result.Log)
		}
		must(t, rig.NewClient(s.record.URL).Deliver(run))

		switch calls := repo.TakeCalls(); {
		case step.runs && audit.Conclusion == "success" && step.event == "schedule":
			lastRealRun = strconv.FormatInt(run.ID, 10)
		case !step.runs && (len(calls) > 0 || answer["last_run_id"] != lastRealRun):
			t.Errorf("%s: the skip cites run %s and, with its webhook, cost the calls %q; want run %s and none", step.story, answer["last_run_id"], calls, lastRealRun)
		}
	}

	logs := s.decide.Output() + s.record.Output()
	if got := strings.Count(logs, `"repository":"acme/widgets"`); got != 10 {
		t.Errorf("five asks and five deliveries logged %d lines:\n%s", got, logs)
	}
	// Every JSON Web Token starts with eyJ, and every installation token with ghs_.
	for _, secret := range []string{"eyJ", "ghs_", "PRIVATE KEY", sandbox.WebhookSecret} {
		if strings.Contains(logs, secret) {
			t.Errorf("the logs hold %q:\n%s", secret, logs)
		}
	}
}
