//go:build integration

package act_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/act"
)

func TestIntegrationRunReportsWhatEachJobDid(t *testing.T) {
	repo := act.NewRepo(t, map[string]string{"greet.sh": "#!/bin/sh\necho \"hello $1\"\n"})
	result := act.Run(t, act.Workflow{Repo: repo, Vars: map[string]string{"WHO": "world"}, Env: map[string]string{"GITHUB_RUN_ID": "42"}, Text: `
on: {schedule: [{cron: "0 0 * * *"}]}
jobs:
  first:
    runs-on: ubuntu-slim
    steps:
      - uses: actions/checkout@v6
      - name: Greet
        run: |
          ./greet.sh ${{ vars.WHO }}
          command -v go duegate || echo "run ${{ github.run_id }} has no Go at $(git rev-parse HEAD) = $GITHUB_SHA"
          echo colour=green >>"$GITHUB_OUTPUT"
          echo "::warning::careful"
  skipped:
    if: ${{ false }}
    runs-on: ubuntu-latest
    steps: [{run: "true"}]
  legs:
    name: leg ${{ matrix.status }}
    needs: first
    runs-on: ubuntu-latest
    strategy: {fail-fast: false, matrix: {status: [0, 1]}}
    steps: [{name: Exit, run: "exit ${{ matrix.status }}"}]
`})
	var jobs []string
	for _, job := range result.Jobs {
		jobs = append(jobs, job.Name+": "+job.Conclusion)
	}
	slices.Sort(jobs)
	if diff := cmp.Diff([]string{"first: success", "leg 0: success", "leg 1: failure"}, jobs); diff != "" || result.Succeeded {
		t.Fatalf("succeeded = %v; jobs (-want +got):\n%s\n%s", result.Succeeded, diff, result.Log)
	}
	first := result.Job("first")
	want := &act.Job{
		ID: "first", Name: "first", Conclusion: "success",
		Steps:    []act.Step{{Name: "actions/checkout@v6", Conclusion: "success"}, {Name: "Greet", Conclusion: "success"}},
		Outputs:  map[string]string{"colour": "green"},
		Printed:  strings.ReplaceAll("hello world\nrun 42 has no Go at SHA = SHA\n", "SHA", repo.Head(t)),
		Warnings: []string{"careful"},
	}
	if diff := cmp.Diff(want, first); diff != "" {
		t.Errorf("first job (-want +got):\n%s\n%s", diff, result.Log)
	}
}

func TestIntegrationAFailingStepLosesNoOutput(t *testing.T) {
	result := act.Run(t, act.Workflow{Text: `
on: {schedule: [{cron: "0 0 * * *"}]}
jobs:
  noisy:
    runs-on: ubuntu-latest
    steps:
      - run: printf 'line %s\n' {1..3000}; exit 1
`})
	if job := result.Job("noisy"); job.Conclusion != "failure" || !strings.Contains(job.Printed, "line 3000") {
		t.Errorf("the job ended in %s, and its output with %q", job.Conclusion, job.Printed[max(len(job.Printed)-40, 0):])
	}
}
