package adopt

import (
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestTheWorkIsChosenFromTheFileAndNamedAsGitHubListsIt(t *testing.T) {
	for jobs, want := range map[string]string{
		"cleanup: {runs-on: x}": "cleanup",
		"setup: {runs-on: x}; crunch: {needs: setup}; notify: {needs: crunch}":                                                  "crunch",
		"a: {runs-on: x}; b: {needs: a}; c: {runs-on: x}":                                                                       "a; b; c",
		"a: {runs-on: x}; b: {needs: a, if: always()}":                                                                          "a",
		`a: {runs-on: x}; b: {needs: a, if: "always() && contains(toJSON(needs), 'failure')"}`:                                  "a",
		"gate: {runs-on: x}; notify: {needs: gate}":                                                                             "gate",
		"build: {runs-on: x}; test: {needs: build, if: always()}":                                                               "build; test",
		"a: {runs-on: x}; upload: {needs: a, if: '!cancelled()'}":                                                               "a; upload",
		"a: {runs-on: x}; detect-drift: {runs-on: x}; notify: {needs: detect-drift}":                                            "a; detect-drift",
		"look: {outputs: {fresh: '${{ vars.A }}'}}; b: {needs: look, if: needs.look.outputs.fresh}":                             "b",
		"fuzz: {outputs: {crash: '${{ vars.A }}'}}; b: {needs: fuzz, if: needs.fuzz.outputs.crash}":                             "fuzz; b",
		"testMatrix: {runs-on: x}; b: {needs: testMatrix, strategy: {matrix: '${{ fromJSON(needs.testMatrix.outputs.all) }}'}}": "b",
		"a: {runs-on: x}; collect: {needs: a}; b: {needs: collect}; summary: {needs: b}":                                        "a; collect; b",
		"a: {runs-on: x}; b: {if: github.event_name == 'push'}":                                                                 "a",
		"fuzz: {uses: f}; report: {needs: fuzz}; fix: {needs: [fuzz, report], if: needs.report.outputs.bug}":                    "fuzz / *",

		"a: {name: 'Test ${{ matrix.os }}'}; b: {name: Test report, needs: a}":                  "Test *; !Test report",
		"a: {name: '${{ matrix.name }}'}; notify: {needs: a}":                                   "*; !gate; !notify",
		"a: {name: 'Pack ${{ matrix.os }}'}; setup: {name: Pack, strategy: {matrix: {n: [1]}}}": "Pack *; !Pack",
		"build: {runs-on: x}; notify: {needs: build, uses: ./notify.yml}":                       "build; !notify / *",
		"a: {name: '[nightly] build, and test'}":                                                "[nightly] build, and test",
		`a: {name: '["x"]'}`:                                                                    `["[\"x\"]"]`,
		`a: {name: "it's \"a\" ::b # c\e"}`:                                                     `it's "a" ::b # c*`,
	} {
		_, w := adopted(t, nightly+"jobs:\n  "+strings.ReplaceAll(jobs, "; ", "\n  "), Options{})
		if got := strings.ReplaceAll(input(w, "job"), "\n", "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", jobs, got, want)
		}
	}
}

func TestAStepIsTakenAsGitHubListsIt(t *testing.T) {
	const text = nightly + `jobs:
  setup: {steps: [{name: "Warm ${{ matrix.os }}"}]}
  a: {needs: setup, steps: [{name: "Train ${{ matrix.size }}"}, {parallel: [{run: "make ${{ matrix.goal }}"}]}]}
  b: {needs: a, steps: [{uses: ./tools/pack}]}
`
	for step, want := range map[string]string{
		"Train large":              "a b: Train large",
		"Train ${{ matrix.size }}": "a b: Train *",
		"Run make all":             "a b: Run make all",
		"Run ./tools/pack":         "a b: Run ./tools/pack",
		"Run /./tools/pack":        "a b: Run /./tools/pack",
		"Warm linux":               "setup a b: Warm linux",
	} {
		_, w := adopted(t, text, Options{Steps: []string{step}})
		if got := strings.ReplaceAll(input(w, "job"), "\n", " ") + ": " + input(w, "step"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// listed makes a job of a past run from its steps' names and minutes.
func listed(name string, steps map[string]time.Duration) evidence.Job {
	start := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	job := evidence.Job{Name: name, Conclusion: "success", StartedAt: start, CompletedAt: start}
	for name, minutes := range steps {
		step := evidence.Step{Name: name, Conclusion: "success", StartedAt: job.CompletedAt, CompletedAt: job.CompletedAt.Add(minutes * time.Minute)}
		job.Steps, job.CompletedAt = append(job.Steps, step), step.CompletedAt
	}
	return job
}

func TestRecentRunsChooseTheCostlySteps(t *testing.T) {
	const text = nightly + `jobs:
  lint: {steps: [{name: Lint}]}
  docs: {name: Test docs, steps: [{uses: acme/docs@v2}]}
  test: {name: "Test ${{ matrix.os }}", steps: [{name: Fetch}, {name: "Run on ${{ matrix.os }}"}]}
`
	type minutes = map[string]time.Duration
	history := []evidence.Job{
		listed("lint", minutes{"Lint": 9}),
		listed("Test docs", minutes{"Run acme/docs@v2": 4, "Set up job": 6}),
		listed("Test linux", minutes{"Fetch": 20, "Run on linux": 20}),
		listed("Test mac", minutes{"Fetch": 1, "Run on mac": 40}),
		listed("a job that is gone", minutes{"Any": 500}),
	}
	result, w := adopted(t, text, Options{History: History{Repository: "acme/api", Jobs: history}})
	if job, step := input(w, "job"), input(w, "step"); job != "lint\nTest docs\nTest *" || step != "Run acme/docs@*\nRun on *" {
		t.Errorf("the gate names the jobs %q and the steps %q", job, step)
	}
	if want := `in acme/api: the longest of "docs" (10% of the time), "test" (81% of the time)`; !strings.Contains(result.Notes[1], want) {
		t.Errorf("%q lacks %s", result.Notes[1], want)
	}
	result, w = adopted(t, text, Options{History: History{Repository: "acme/api", Jobs: history[4:]}})
	if input(w, "step") != "" || !strings.Contains(result.Notes[1], "No step is named, since the recent runs in acme/api do not show") {
		t.Errorf("with none of its jobs in the runs: %q", result.Notes)
	}
}

func TestAJobThatTookLongIsWorkWhateverItIsCalled(t *testing.T) {
	const text = nightly + "jobs:\n  prepare: {steps: [{name: Crawl}]}\n  b: {needs: prepare, steps: [{name: Index}]}\n"
	for crawl, want := range map[time.Duration]string{1: "b: Index", 50: "prepare\nb: Crawl"} {
		_, w := adopted(t, text, Options{History: History{Jobs: []evidence.Job{
			listed("prepare", map[string]time.Duration{"Crawl": crawl}), listed("b", map[string]time.Duration{"Index": 2}),
		}}})
		if got := input(w, "job") + ": " + input(w, "step"); got != want {
			t.Errorf("after a crawl of %d minutes, got %q, want %q", crawl, got, want)
		}
	}
}
