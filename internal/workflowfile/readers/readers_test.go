package readers

import (
	"strings"
	"testing"

	"duegate/internal/workflowfile"
)

const nightly = `name: Nightly soak
on: {schedule: [{cron: "17 3 * * *"}], push: {}, workflow_dispatch: {}}
jobs:
  gate:
    outputs: {good: "${{ steps.due.outputs.last_success_run_id }}"}
  soak:
    steps:
      - {uses: actions/upload-artifact@v4, with: {name: "corpus-${{ matrix.os }}"}}
`

func read(t *testing.T, text string) *workflowfile.Workflow {
	t.Helper()
	w, err := workflowfile.Read([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return w
}

func readersOf(t *testing.T, own, beside string, inputs map[string]string) []Reader {
	t.Helper()
	place := Place{File: "nightly.yml"}
	if beside != "" {
		place.Beside = In("other.yml", read(t, beside))
	}
	return place.Of(read(t, own), func(name string) string { return inputs[name] })
}

func TestFollowers(t *testing.T) {
	const none, safe, condition, types = "no reader", "", "!= 'cancelled'", "types: [completed]"
	const usual, conclusion = "workflows: [Nightly soak], types: [completed]", "github.event.workflow_run.conclusion"
	const deploy = "steps: [{run: ./deploy}]"
	for name, c := range map[string]struct {
		trigger, job, want string
		inputs             map[string]string
	}{
		"of green runs":          {usual, "if: " + conclusion + " == 'success', " + deploy, safe, nil},
		"of red runs":            {usual, "if: " + conclusion + " == 'failure', " + deploy, safe, nil},
		"of all but green runs":  {usual, "if: " + conclusion + " != 'success', " + deploy, condition, nil},
		"of every run":           {usual, deploy, condition, nil},
		"behind a variable":      {usual, "if: vars.ON == 'yes', " + deploy, condition, nil},
		"that calls a workflow":  {usual, "uses: ./.github/workflows/deploy.yml", condition, nil},
		"mended":                 {usual, "if: " + conclusion + " != 'cancelled', " + deploy, safe, nil},
		"by its steps":           {usual, "steps: [{uses: actions/checkout@v6}, {if: " + conclusion + " == 'success', run: ./close}]", safe, nil},
		"by only some steps":     {usual, "steps: [{run: ./deploy}, {if: " + conclusion + " == 'failure', run: ./tell}]", condition, nil},
		"of every stage":         {"workflows: [Nightly soak]", "if: " + conclusion + " != 'cancelled', " + deploy, types, nil},
		"of the last stage":      {"workflows: Nightly soak", "if: " + conclusion + " == 'success', " + deploy, safe, nil},
		"by a pattern":           {"workflows: ['Nightly *'], types: completed", deploy, condition, nil},
		"of the others":          {"workflows: ['*', '!Nightly *']", deploy, none, nil},
		"of another workflow":    {"workflows: [Nightly]", deploy, none, nil},
		"of pushes":              {usual, "if: github.event.workflow_run.event == 'push', " + deploy, none, nil},
		"of gated pushes":        {usual, "if: github.event.workflow_run.event == 'push', " + deploy, condition, map[string]string{"gated-events": "push"}},
		"of runs by hand":        {usual, "if: github.event.workflow_run.event == 'workflow_dispatch', " + deploy, none, nil},
		"of the service's start": {usual, "if: github.event.workflow_run.event == 'workflow_dispatch', " + deploy, condition, map[string]string{"start-cron": "0 3 * * *"}},
	} {
		got := readersOf(t, nightly, "on: {workflow_run: {"+c.trigger+"}}\njobs: {after: {"+c.job+"}}\n", c.inputs)
		if len(got) == 0 && c.want != none || len(got) > 0 && (!strings.Contains(got[0].Mend, c.want) || c.want == safe && got[0].Mend != "") {
			t.Errorf("a follower %s: got %#v, want %q", name, got, c.want)
		}
	}
	unnamed := strings.TrimPrefix(nightly, "name: Nightly soak\n")
	if got := readersOf(t, unnamed, "on: {workflow_run: {workflows: [.github/workflows/nightly.yml]}}\njobs: {after: {"+deploy+"}}\n", nil); len(got) != 1 {
		t.Errorf("a workflow with no name has the readers %v", got)
	}
}

func TestQueriesAndDownloads(t *testing.T) {
	run := func(script string) string {
		return "run: |\n          " + strings.ReplaceAll(script, "\n", "\n          ")
	}
	script := func(text string) string {
		return "uses: actions/github-script@v8\n        with:\n          script: |\n            " + text
	}
	download := func(with string) string { return "{uses: actions/download-artifact@v5, with: {" + with + "}}" }
	const found = `run-id: "${{ steps.find.outputs.id }}"`
	for _, c := range []struct{ step, inside, beside string }{
		{run("gh run list -w nightly.yml -s success -L 1"), queries, queries},
		{run("gh run list --status=success \\\n  --workflow 'Nightly soak'"), queries, queries},
		{run(`gh run list --workflow "${{ github.workflow }}" --json conclusion`), queries, ""},
		{run("FILE=nightly.yml\ngh run list -s success -w \"$FILE\""), queries, queries},
		{"env: {FILE: nightly.yml}\n        " + run(`gh api "repos/$REPO/actions/workflows/${FILE}/runs?status=success"`), queries, queries},
		{run(`gh run list -s success --json name --jq '.[] | select(.name == "Nightly soak")'`), queries, queries},
		{script("github.rest.actions.listWorkflowRuns({owner, repo, workflow_id: 'nightly.yml', status: 'success'})"), queries, queries},
		{script("const file = 'nightly.yml'; github.rest.actions.listWorkflowRuns({workflow_id: file, status: 'success'})"), queries, queries},
		{script("github.rest.actions.listWorkflowRuns({workflow_id: 'ci.yml', status: 'success'})"), "", ""},
		{"uses: nrwl/nx-set-shas@v4", queries, ""},
		{"{uses: dawidd6/action-download-artifact@v9, with: {workflow: nightly.yml}}", queries, queries},
		{"{uses: dawidd6/action-download-artifact@v9, with: {workflow: ci.yml, name: corpus-linux}}", "", ""},
		{run("gh run list -w old-nightly.yml -s success # not nightly.yml"), "", ""},
		{run("# gh run list -w nightly.yml -s success"), "", ""},
		{run("gh run list -w nightly.yml -s in_progress"), "", ""},
		{run("echo success: $SERVER/actions/runs/${{ github.run_id }} of nightly.yml"), "", ""},

		{download("name: corpus-linux, " + found), downloads, downloads},
		{download(found), downloads, ""},
		{download("name: wheels, " + found), "", ""},
		{download("name: corpus-linux"), "", ""},
		{download(`name: corpus-linux, run-id: "${{ inputs.run }}"`), "", ""},
		{download(`name: corpus-linux, run-id: "${{ needs.gate.outputs.good }}"`), "", downloads},
		{run(`gh run download "$(./last-green)" --pattern 'corpus-*'`), downloads, downloads},
		{run(`gh run download "$GITHUB_RUN_ID" -n corpus-linux`), "", ""},
	} {
		step := "      - " + c.step + "\n"
		for where, got := range map[string][]Reader{
			"inside": readersOf(t, nightly+step, "", nil),
			"beside": readersOf(t, nightly, "on: push\njobs:\n  other:\n    steps:\n"+step, nil),
		} {
			want := map[string]string{"inside": c.inside, "beside": c.beside}[where]
			if len(got) > 1 || append(got, Reader{})[0].Does != want {
				t.Errorf("%s\n%s: got %v, want %q", c.step, where, got, want)
			}
		}
	}
}
