package adopt

import (
	"strings"
	"testing"

	"duegate/internal/workflowfile"
)

func TestConditionsKeepTheirMeaning(t *testing.T) {
	const (
		asks           = "needs.gate.outputs.run != 'false'"
		passed, failed = "needs.work.result == 'success'", "needs.work.result == 'failure'"
		jobs           = "jobs:\n  work: {runs-on: x}\n  next: {needs: work}\n  anyway: {needs: work, if: always()}\n"
	)
	// Each is a job's keys, and then its new needs and condition.
	for job, want := range map[string]string{
		"if: true":                        "gate: " + asks + " && true && !cancelled()",
		"if: vars.A || vars.B":            "gate: " + asks + " && (vars.A || vars.B) && !cancelled()",
		"if: '!vars.A'":                   "gate: !cancelled() && " + asks + " && !vars.A",
		"if: always()":                    "gate: " + asks + " && always()",
		"if: success() && vars.A":         "gate: " + asks + " && !cancelled() && vars.A",
		"if: 'failure() || vars.A'":       "gate: !cancelled() && " + asks + " && (false || vars.A)",
		"if: github.event_name == 'push'": ": github.event_name == 'push'",
		"if: false":                       ": false",

		"needs: work":                         "work: ${{ !cancelled() && " + passed + " }}",
		"needs: work, if: false":              "work: false",
		"needs: work, if: vars.A":             "work: " + passed + " && vars.A && !cancelled()",
		"needs: work, if: " + passed:          "work: " + passed + " && !cancelled()",
		"needs: work, if: success()":          "work: " + passed + " && !cancelled()",
		"needs: work, if: failure()":          "work: " + failed + " && !cancelled()",
		"needs: work, if: '!failure()'":       "gate work: !cancelled() && " + asks + " && !(" + failed + ")",
		"needs: work, if: '!cancelled()'":     "gate work: " + asks + " && (!cancelled())",
		"needs: work, if: vars.A || always()": "gate work: " + asks + " && (vars.A || always())",

		"needs: work, if: always() && needs.work.result != 'skipped'":              "work: always() && needs.work.result != 'skipped'",
		`needs: work, if: "always() && contains(needs.*.result, 'failure')"`:       "work: always() && contains(needs.*.result, 'failure')",
		`needs: work, if: "always() && !contains(needs.*.result, 'failure')"`:      "gate work: " + asks + " && always() && !(" + failed + ")",
		`needs: work, if: "always() && contains(join(needs.*.result), 'success')"`: "gate work: " + asks + " && always() && " + passed,

		"needs: next":                  "next: ${{ !cancelled() && needs.next.result == 'success' }}",
		"needs: next, if: 'failure()'": "work next: !cancelled() && (" + failed + " || needs.next.result == 'failure')",
		"needs: anyway":                "work anyway: ${{ !cancelled() && " + passed + " && needs.anyway.result == 'success' }}",
		"needs: [next, anyway]":        "next anyway: ${{ !cancelled() && needs.next.result == 'success' && needs.anyway.result == 'success' }}",
	} {
		_, w := adopted(t, nightly+jobs+"  other: {"+job+"}\n", Options{Jobs: []string{"work"}})
		other := w.Job("other")
		if got := strings.Join(workflowfile.IDs(other.Needs), " ") + ": " + other.Get("if").Text(); got != want {
			t.Errorf("%s\n got %s\nwant %s", job, got, want)
		}
	}
}

func TestTheGateTakesARunnerOnlyWhereItIsNeeded(t *testing.T) {
	const (
		text  = nightly + "  issues:\njobs:\n  work: {runs-on: x}\n"
		usual = "schedule workflow_dispatch"
	)
	for _, c := range []struct {
		job    string
		policy []Input
		want   string
	}{
		{want: usual},
		{policy: []Input{{"gated-events", "schedule, push"}}, want: usual + " push"},
		{policy: []Input{{"bypass-events", "push"}}, want: usual + " issues"},
		{policy: []Input{{"gated-events", "${{ vars.GATED }}"}}},
		{job: "if: always(), env: {ALL: '${{ toJSON(needs) }}'}"},
		{job: `if: always(), steps: [{if: "contains(needs.*.result, 'skipped')", run: exit 1}]`},
		{job: `if: "always() && contains(toJSON(needs), 'failure')"`},
		{job: "env: {ALL: '${{ toJSON(needs) }}'}", want: usual},
		{job: "if: always() && github.event_name == 'push', env: {ALL: '${{ toJSON(needs) }}'}", want: usual},
	} {
		_, w := adopted(t, text+"  sum: {needs: work, "+c.job+"}\n", Options{Policy: c.policy})
		got := strings.NewReplacer("github.event_name == ", "", "|| ", "", "'", "").Replace(w.Job("gate").Get("if").Text())
		if got != c.want {
			t.Errorf("%+v: the gate runs on %q", c, got)
		}
	}
}

func TestAWhollySelfHostedWorkflowLendsTheGateARunner(t *testing.T) {
	const usual = "ubuntu-slim"
	for jobs, want := range map[string]string{
		"a: {runs-on: self-hosted}":                                                                      "self-hosted",
		"a: {runs-on: [self-hosted, ubuntu-24.04]}; b: {uses: ./b.yml}":                                  "[self-hosted, ubuntu-24.04]",
		"a: {runs-on: {group: lab, labels: [big]}}":                                                      "group: lab labels: [big]",
		"a: {runs-on: '${{ vars.RUNNER }}'}":                                                             "${{ vars.RUNNER }}",
		"a: {runs-on: gpu}; notify: {needs: a, runs-on: small}":                                          "small",
		"a: {runs-on: gpu}; notify: {needs: a, runs-on: [own, Windows]}":                                 "gpu",
		"a: {runs-on: '${{ matrix.on }}', strategy: {matrix: {on: [x, y]}}}":                             "x",
		"a: {runs-on: [self-hosted, '${{ matrix.chip }}']}":                                              "[self-hosted]",
		"a: {runs-on: gpu}; b: {runs-on: ubuntu-latest}":                                                 usual,
		`a: {runs-on: "${{ vars.BIG && 'gpu' || 'macos-15' }}"}`:                                         usual,
		"a: {runs-on: '${{ needs.b.outputs.runner }}'}; b: {uses: ./b.yml}":                              usual,
		"a: {runs-on: '${{ matrix.on }}', strategy: {matrix: {on: [x], include: [{on: windows-2025}]}}}": usual,
	} {
		result, _ := adopted(t, nightly+"jobs:\n  "+strings.ReplaceAll(jobs, "; ", "\n  "), Options{})
		_, runsOn, _ := strings.Cut(string(result.Text), "runs-on:")
		runsOn, _, _ = strings.Cut(runsOn, "permissions:")
		noted := strings.Contains(strings.Join(result.Notes, ""), "--runs-on")
		if got := strings.Join(strings.Fields(runsOn), " "); got != want || noted == (want == usual) {
			t.Errorf("%s\n got %s (noted: %v)\nwant %s", jobs, got, noted, want)
		}
	}
	if _, w := adopted(t, nightly+"jobs: {a: {runs-on: gpu}}", Options{RunsOn: "tiny"}); w.Job("gate").Get("runs-on").Text() != "tiny" {
		t.Error("--runs-on was passed over")
	}
}
