package adopt

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
)

func TestTheWorkIsChosenFromTheFileAndNamedAsGitHubListsIt(t *testing.T) {
	for jobs, want := range map[string]string{
		"cleanup: {runs-on: x}": "cleanup",
		"setup: {runs-on: x}; crunch: {needs: setup}; notify: {needs: crunch}":                               "crunch",
		"a: {runs-on: x}; b: {needs: a}; c: {runs-on: x}":                                                    "b; c",
		"a: {runs-on: x}; b: {needs: a, if: always()}":                                                       "a",
		`a: {runs-on: x}; b: {needs: a, if: "always() && contains(toJSON(needs), 'failure')"}`:               "a",
		"gate: {runs-on: x}; notify: {needs: gate}":                                                          "gate",
		"build: {runs-on: x}; test: {needs: build, if: always()}":                                            "test",
		"a: {runs-on: x}; b: {if: github.event_name == 'push'}":                                              "a",
		"fuzz: {uses: f}; report: {needs: fuzz}; fix: {needs: [fuzz, report], if: needs.report.outputs.bug}": "fuzz / *",

		"a: {name: 'Test ${{ matrix.os }}'}; b: {name: Test report, needs: a}":                 "Test *; !Test report",
		"a: {name: '${{ matrix.name }}'}; notify: {needs: a}":                                  "*; !gate; !notify",
		"a: {name: 'Pack ${{ matrix.os }}'}; plan: {name: Pack, strategy: {matrix: {n: [1]}}}": "Pack *; !Pack",
		"build: {runs-on: x}; notify: {needs: build, uses: ./notify.yml}":                      "build; !notify / *",
		"a: {name: '[nightly] build, and test'}":                                               "[nightly] build, and test",
		`a: {name: '["x"]'}`:                                                                   `["[\"x\"]"]`,
		`a: {name: "it's \"a\" ::b # c\e"}`:                                                    `it's "a" ::b # c*`,
	} {
		_, w := adopted(t, nightly+"jobs:\n  "+strings.ReplaceAll(jobs, "; ", "\n  "), Options{})
		if got := strings.ReplaceAll(input(w, "job"), "\n", "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", jobs, got, want)
		}
	}
}

func TestAStepChoosesItsJob(t *testing.T) {
	_, w := adopted(t, nightly+"jobs:\n  a: {steps: [{name: Train}]}\n  b: {needs: a}\n", Options{Steps: []string{"Train"}})
	if job, step := input(w, "job"), input(w, "step"); job != "a" || step != "Train" {
		t.Errorf("the gate names the job %q and the step %q", job, step)
	}
}

// listed makes a job of a past run from its steps' names and minutes.
func listed(name string, steps map[string]time.Duration) core.Job {
	start := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	job := core.Job{Name: name, Conclusion: "success", StartedAt: start, CompletedAt: start}
	for name, minutes := range steps {
		step := core.Step{Name: name, Conclusion: "success", StartedAt: job.CompletedAt, CompletedAt: job.CompletedAt.Add(minutes * time.Minute)}
		job.Steps, job.CompletedAt = append(job.Steps, step), step.CompletedAt
	}
	return job
}

func TestTheWorkIsChosenFromRecentRuns(t *testing.T) {
	const text = nightly + `jobs:
  lint: {steps: [{name: Lint}]}
  docs: {name: Test docs, steps: [{uses: acme/docs@v2}]}
  test: {name: "Test ${{ matrix.os }}", steps: [{name: Fetch}, {name: "Run on ${{ matrix.os }}"}]}
`
	type minutes = map[string]time.Duration
	history := []core.Job{
		listed("lint", minutes{"Lint": 9}),
		listed("Test docs", minutes{"Run acme/docs@v2": 4, "Set up job": 6}),
		listed("Test linux", minutes{"Fetch": 20, "Run on linux": 20}),
		listed("Test mac", minutes{"Fetch": 1, "Run on mac": 40}),
		listed("a job that is gone", minutes{"Any": 500}),
	}
	result, w := adopted(t, text, Options{History: history})
	if job, step := input(w, "job"), input(w, "step"); job != "Test docs\nTest *" || step != "Run acme/docs@*\nRun on *" {
		t.Errorf("the gate names the jobs %q and the steps %q", job, step)
	}
	if want := `"docs" (10%), "test" (81%)`; !strings.Contains(result.Notes[0], want) {
		t.Errorf("%q lacks %s", result.Notes[0], want)
	}
	if _, err := File([]byte(text), Options{Action: action, History: history[4:]}); err == nil || !strings.Contains(err.Error(), "--job") {
		t.Errorf("with none of its jobs in the runs: %v", err)
	}
}
