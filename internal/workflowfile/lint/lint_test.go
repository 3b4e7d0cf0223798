package lint

import (
	"fmt"
	"strings"
	"testing"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/readers"
)

const (
	guard   = "${{ !cancelled() && needs.gate.outputs.run != 'false' }}"
	onTicks = "if: github.event_name == 'schedule'"
	sound   = `on:
  schedule: [{cron: "17 3 * * *"}]
jobs:
  gate:
    runs-on: ubuntu-slim
    permissions: {id-token: write, actions: read}
    outputs: {run: "${{ steps.due.outputs.should_run }}"}
    steps:
      - id: due
        uses: acme/duegate@v1
        with: {url: "https://gate.example.com", job: Fuzz parser, step: Mutate, interval: 3d}
  seed:
    steps: [{run: ./seed}]
  fuzz:
    name: Fuzz parser
    needs: gate
    if: ` + guard + `
    steps:
      - uses: actions/checkout@v5
      - {name: Mutate, run: ./fuzz}
`
)

// edits are pairs of an old text and a new one. With no old text, the new one is appended.
type edits []string

// example is a change to the sound workflow, its findings, and some words of their messages.
type example struct {
	edits       edits
	want, words string
}

func check(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		text := sound
		for i := 0; i < len(e.edits); i += 2 {
			switch old, with := e.edits[i], e.edits[i+1]; {
			case old == "":
				text += with + "\n"
			case !strings.Contains(text, old):
				t.Fatalf("%s: there is no %q", name, old)
			default:
				text = strings.Replace(text, old, with, 1)
			}
		}
		w, err := workflowfile.Read([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var found []string
		findings := Check(w, "acme/throttle", readers.Place{File: "fuzz.yml"})
		for _, f := range findings {
			found = append(found, fmt.Sprint(f.Line, " ", f.ID, " ", f.Level))
		}
		if got := strings.Join(found, ", "); got != e.want || !strings.Contains(fmt.Sprint(findings), e.words) {
			t.Errorf("%s: got %v\nwant %s, with %q", name, findings, e.want, e.words)
		}
	}
}

func TestWhichStepsAreGates(t *testing.T) {
	const fault = "11 input-invalid fault"
	check(t, map[string]example{
		"sound":            {},
		"the action given": {edits{"acme/duegate@v1", "Acme/throttle@main", "3d", "soon"}, fault, ""},
		"a local copy":     {edits{"acme/duegate@v1", "./.github/actions/duegate", "3d", "soon"}, fault, ""},
		"another action":   {edits: edits{"acme/duegate@v1", "duegate/setup@v1", "3d", "soon"}},
	})
}

func TestInputs(t *testing.T) {
	const fault = "11 input-invalid fault"
	with := func(input string) edits { return edits{"interval: 3d", input} }
	check(t, map[string]example{
		"misspelt":         {with("intervall: 3d"), fault, `nearest is "interval"`},
		"an underscore":    {with("retry_interval: 1d"), fault, `"retry-interval"`},
		"unreadable":       {with("interval: fortnightly-ish"), fault, "fortnightly-ish"},
		"minutes":          {with("interval: 1m"), fault, "minutes"},
		"no event":         {with("gated-events: cron"), fault, "cron"},
		"a gated dispatch": {edits: with("gated-events: workflow_dispatch")},
		"a counted event":  {edits: with("counted-events: push")},
		"no counted event": {with("counted-events: pushes"), fault, "pushes"},
		"backing off":      {edits: with("interval: 0, failure-interval: 1w, failure-limit: 2")},
		"two bad values":   {with("force: yes, max-retries: 99"), fault + ", " + fault, "max-retries"},
		"a YAML list":      {with("bypass-events: [push]"), fault, "a list"},
		"another mode's":   {with("limit: 3"), fault, "does not apply"},
		"no such mode":     {with("mode: ask"), fault, "decide, select"},
		"plain http":       {edits{"https:", "http:"}, fault, "url"},
		"a query":          {edits{"example.com", "example.com?stage=prod"}, fault, "query"},
		"a user":           {edits{"https://", "https://me@"}, fault, "user"},
		"no job":           {edits{"job: Fuzz parser, ", ""}, "9 input-invalid fault", "required"},
		"expressions":      {edits: with(`interval: "${{ vars.EVERY }}", force: "${{ inputs.force }}", on-error: "${{ vars.X }}"`)},
		"blank":            {edits: with(`interval: "", pool: null`)},
	})
}

func TestPermissions(t *testing.T) {
	const line, fault = "    permissions: {id-token: write, actions: read}\n", "6 permissions fault"
	check(t, map[string]example{
		"no id-token":            {edits{"id-token: write, ", ""}, fault, "id-token: write"},
		"no actions":             {edits{", actions: read", ""}, fault, "actions: read"},
		"read-all":               {edits{"{id-token: write, actions: read}", "read-all"}, fault, "id-token"},
		"the defaults":           {edits{line, ""}, "4 permissions fault, 4 permissions warning", ""},
		"the workflow's":         {edits: edits{line, "", "", "permissions: write-all"}},
		"the caller's":           {edits: edits{line, "", "on:\n", "on:\n  workflow_call:\n"}},
		"no url":                 {edits: edits{"id-token: write, ", "", `url: "https://gate.example.com", `, ""}},
		"a token of its own":     {edits: edits{", actions: read", "", "3d", `3d, token: "${{ secrets.PAT }}"`}},
		"the job's token, named": {edits{", actions: read", "", "3d", `3d, token: "${{ github.token }}"`}, fault, ""},
	})
}

func TestNames(t *testing.T) {
	const job, step, call = "11 job-unmatched fault", "11 step-unmatched fault", "  suite: {needs: gate, if: \"" + guard + "\", uses: ./suite.yml}"
	check(t, map[string]example{
		"an id":                  {edits{"job: Fuzz parser", "job: fuzz"}, job, `write "Fuzz parser"`},
		"renamed":                {edits{"name: Fuzz parser", "name: Fuzz the parser"}, job, `nearest is "Fuzz the parser"`},
		"another case, and a *":  {edits: edits{"job: Fuzz parser", "job: FUZZ*"}},
		"a group":                {edits: edits{"name: Fuzz parser", "name: Fuzz parser (${{ matrix.os }})"}},
		"a leg":                  {edits: edits{"job: Fuzz parser", "job: Fuzz parser (arm)", "", "    strategy: {matrix: {chip: [arm]}}"}},
		"a hole":                 {edits: edits{"name: Fuzz parser", "name: Fuzz ${{ matrix.target }}"}},
		"a hole that cannot fit": {edits{"name: Fuzz parser", "name: Soak ${{ matrix.target }}"}, job, `"Soak *"`},
		"an expression":          {edits: edits{"job: Fuzz parser", `job: "${{ vars.JOB }}"`}},
		"a called job":           {edits: edits{"job: Fuzz parser", "job: inner", "", call}},
		"a caller":               {edits{"job: Fuzz parser", "job: suite", "", call}, "11 job-unmatched warning", `"suite / *"`},
		"an id, beside a call":   {edits{"job: Fuzz parser", "job: fuzz", "", call}, "11 job-unmatched warning", `"Fuzz parser"`},
		"another caller":         {edits{"job: Fuzz parser", "job: other / inner", "", call}, job, ""},

		"a list":             {edits: edits{"job: Fuzz parser", `job: "Fuzz*\n!Fuzz docs"`}},
		"one of a list":      {edits{"job: Fuzz parser", `job: '["Fuzz parser", "Soak"]'`}, job, `"Soak"`},
		"a list with commas": {edits{"job: Fuzz parser", `job: "Fuzz parser, seed"`}, job, ""},
		"all left out":       {edits{"job: Fuzz parser", `job: "Fuzz parser\n!Fuzz*"`}, job, "leave out"},
		"a call left out":    {edits{"job: Fuzz parser", `job: "fuzz\n!suite / *"`, "", call}, job, "an id"},

		"a step's case":       {edits{"step: Mutate", "step: mutate"}, step, `nearest is "Mutate"`},
		"another job's step":  {edits{"step: Mutate", "step: Run ./seed"}, step, ""},
		"a step with no name": {edits: edits{"step: Mutate", "step: Run actions/checkout@*"}},
		"a step in parallel":  {edits: edits{"{name: Mutate, run: ./fuzz}", "parallel: [{run: ./watch}, {name: Mutate, run: ./fuzz}]"}},
		"a step with a hole":  {edits: edits{"name: Mutate", `name: "${{ matrix.verb }}"`}},
	})
}

func TestMarkers(t *testing.T) {
	const fault = "15 marker-missing fault"
	selects := edits{
		"interval: 3d", "mode: select, candidates: 'a,b'", `{run: "${{ steps.due.outputs.should_run }}"`, `{run: "${{ steps.due.outputs.should_run }}", selected: "${{ steps.due.outputs.selected }}"`,
		"", `    strategy: {matrix: {dir: "${{ fromJSON(needs.gate.outputs.selected) }}"}}`,
	}
	named := func(name string, before ...string) edits {
		return append(before, "name: Fuzz parser", `name: "`+name+`"`)
	}
	check(t, map[string]example{
		"none":            {edits{"interval: 3d", "scope: ./api/"}, fault, "(scoped: api)"},
		"another scope's": {named("Fuzz parser (scoped: web)", "interval: 3d", "scope: api"), fault, ""},
		"its own":         {edits: named("Fuzz parser (scoped: api)", "interval: 3d", "scope: api")},
		"an expression":   {edits: edits{"interval: 3d", `scope: "${{ inputs.dir }}"`}},
		"a select's":      {selects, fault, "legs"},
		"a bare value":    {named("Fuzz parser (${{ matrix.dir }})", selects...), fault, "legs"},
		"a marked select": {edits: named("Fuzz parser (scoped: ${{ matrix.dir }})", selects...)},
	})
}

func TestWiring(t *testing.T) {
	const ignored = "17 gate-ignored fault"
	condition := func(text string) edits { return edits{guard, text} }
	handOver := func(text string) edits {
		return edits{"", "  next: {needs: [gate, fuzz], if: \"!cancelled() && (" + text + ")\"}"}
	}
	stepGuard := edits{"    if: " + guard + "\n", "", "run: ./fuzz", "run: ./fuzz, if: needs.gate.outputs.run != 'false'"}
	check(t, map[string]example{
		"no condition":           {edits{"    if: " + guard + "\n", ""}, "14 gate-ignored fault", "needs.gate.outputs.run != 'false'"},
		"no needs":               {edits{"needs: gate", "needs: seed"}, ignored, "Add gate to its needs"},
		"a loose ||":             {condition("github.actor == 'me' || !cancelled() && needs.gate.outputs.run != 'false'"), ignored, "parentheses"},
		"text is true":           {condition("always() && needs.gate.outputs.run"), "17 fails-closed warning, " + ignored, ""},
		"a boolean":              {condition("always() && needs.gate.outputs.run != false"), "17 fails-closed warning, " + ignored, ""},
		"no such output":         {edits{"outputs.run !=", "outputs.due !="}, ignored, ""},
		"no such step":           {edits{"id: due", "id: ask"}, ignored, ""},
		"a hyphen":               {edits{"should_run", "should-run"}, ignored, ""},
		"text outside":           {condition("${{ always() }} && needs.gate.outputs.run != 'false'"), ignored, "always true"},
		"a line break outside":   {edits: condition("|\n      " + guard)},
		"an always() after":      {edits{"", "  tell: {needs: fuzz, if: always()}"}, "21 gate-ignored fault", "Add gate"},
		"a loose || elsewhere":   {edits{"", "  pack: {needs: gate, if: \"always() || needs.gate.outputs.run != 'false'\"}"}, "21 gate-ignored fault", ""},
		"a failure() after":      {edits: edits{"3d", "3d, on-skip: pass", "", "  tell: {needs: fuzz, if: failure()}"}},
		"a job for skips":        {edits: edits{"3d", "3d, on-skip: pass", "", "  idle: {needs: gate, if: \"needs.gate.outputs.run == 'false'\"}"}},
		"a job for both":         {edits: handOver("needs.fuzz.result == 'success' || needs.gate.outputs.run == 'false'")},
		"unless it was due":      {edits: handOver("needs.gate.outputs.run != 'true' || needs.fuzz.result == 'success'")},
		"if the work is skipped": {edits: handOver("needs.gate.outputs.run == 'true' || needs.fuzz.result == 'skipped'")},
		"a skip taken for a red": {handOver("needs.gate.outputs.run == 'true' || needs.fuzz.result != 'success'"), "21 gate-ignored fault", ""},
		"the work, on a skip":    {condition("always() && needs.gate.outputs.run == 'false'"), ignored, ""},
		"forced by hand":         {edits: condition("${{ !cancelled() && (inputs.force || needs.gate.outputs.run != 'false') }}")},
		"forced by a variable":   {edits: condition("${{ !cancelled() && (vars.FORCE || needs.gate.outputs.run != 'false') }}")},
		"a peek":                 {edits: edits{"    if: " + guard + "\n", "", "interval: 3d", "peek: true"}},
		"guarded through a job":  {edits: edits{"    needs: gate\n    if: " + guard, "    needs: seed", "  seed:\n", "  seed:\n    needs: gate\n    if: " + guard + "\n", "needs: seed", "needs: seed\n    if: always() && needs.seed.result == 'success'"}},
		"guarded steps":          {edits: stepGuard},
		"guarded steps, unnamed": {append(edits{"step: Mutate, ", ""}, stepGuard...), "11 step-needed fault", "step: Mutate"},
		"the wrong step guarded": {append(edits{"step: Mutate", "step: Run actions/*"}, stepGuard...), "18 gate-ignored fault", "The step"},

		"== 'true'":        {condition("${{ !cancelled() && needs.gate.outputs.run == 'true' }}"), "17 fails-closed warning", ""},
		"no !cancelled()":  {condition("needs.gate.outputs.run != 'false'"), "17 fails-closed warning", "!cancelled()"},
		"closed by choice": {edits: edits{guard, "needs.gate.outputs.run == 'true'", "interval: 3d", "on-error: fail"}},

		"another need":           {edits{"needs: gate", "needs: [gate, seed]"}, "17 needs-unchecked fault", "needs.seed.result == 'success'"},
		"a need that is checked": {edits: edits{"needs: gate", "needs: [gate, seed]", "!cancelled()", "!cancelled() && needs.seed.result == 'success'"}},
		"meant, in parentheses":  {edits: edits{"needs: gate", "needs: [gate, seed]", "!cancelled()", "(!cancelled())"}},
		"publishing a failure":   {edits{"", "  publish: {needs: [gate, fuzz], if: \"" + guard + "\"}"}, "21 needs-unchecked fault", `"fuzz"`},
		"reporting a failure":    {edits: edits{"", "  report: {needs: [gate, fuzz], if: \"" + guard + "\"}"}},
	})
}

func TestOneJobForTheGateAndTheWork(t *testing.T) {
	_, otherJobs, _ := strings.Cut(sound, "interval: 3d}\n")
	together := func(condition, inputs string) edits {
		return edits{otherJobs, "      - {name: Mutate, run: ./fuzz" + condition + "}\n", "job: Fuzz parser, step: Mutate", inputs}
	}
	const guarded = ", if: steps.due.outputs.should_run != 'false'"
	check(t, map[string]example{
		"sound":       {edits: together(guarded, "job: gate, step: Mutate")},
		"no step":     {together(guarded, "job: gate"), "11 step-needed fault", "step: Mutate"},
		"not obeyed":  {together("", "job: gate, step: Mutate"), "11 gate-ignored fault", "no step of it obeys"},
		"misspelt":    {together(", if: steps.due.outputs.run != 'false'", "job: gate, step: Mutate"), "11 gate-ignored fault", ""},
		"always":      {together(", if: steps.due.outputs.should_run", "job: gate, step: Mutate"), "12 gate-ignored fault", "The step"},
		"in a script": {edits: together(`, env: {DUE: "${{ steps.due.outputs.should_run }}"}`, "job: gate, step: Mutate")},
	})
}

func TestTriggers(t *testing.T) {
	on := func(event string, more ...string) edits { return append(more, "on:\n", "on:\n  "+event+":\n") }
	cancels := func(group, value string) edits {
		return edits{"", "concurrency:\n  group: " + group + "\n  cancel-in-progress: " + value}
	}
	const fault, others = "2 events-gated fault", "interval: 3d, bypass-events: none"
	check(t, map[string]example{
		"by default":         {edits: on("pull_request")},
		"pull requests":      {on("pull_request", "interval: 3d", others), fault, "gated-events: schedule"},
		"a merge queue":      {on("merge_group", "interval: 3d", others), fault, ""},
		"pushes":             {on("push", "interval: 3d", others), "2 events-gated warning", ""},
		"by hand":            {edits: on("workflow_dispatch", "interval: 3d", others)},
		"only ticks":         {edits: on("pull_request", "interval: 3d", others+", gated-events: schedule")},
		"meant":              {edits: on("pull_request", "interval: 3d", "gated-events: 'schedule, pull_request'")},
		"meant, in vain":     {on("push", "interval: 3d", "gated-events: 'schedule, push'", "runs-on: ubuntu-slim", onTicks), "6 events-gated warning", "Add the event"},
		"bypassed":           {edits: on("pull_request", "interval: 3d", "bypass-events: pull_request")},
		"forced":             {edits: on("pull_request", "interval: 3d", others+`, force: "${{ github.event_name != 'schedule' }}"`)},
		"not asked":          {edits: on("pull_request", "interval: 3d", others, "runs-on: ubuntu-slim", onTicks)},
		"not obeyed by them": {edits: on("pull_request", "interval: 3d", others, "needs.gate.outputs.run != 'false'", "(github.event_name != 'schedule' || needs.gate.outputs.run != 'false')")},

		"two crons":        {edits{"}]", `}, {cron: "17 9 * * *"}]`}, "2 crons-share warning", "tick"},
		"two, with a tick": {edits: edits{"}]", `}, {cron: "17 9 * * *"}]`, "interval: 3d", "tick: 6h"}},

		"cancels":            {cancels("fuzz", "true"), "23 tick-cancels warning", ""},
		"cancels but ticks":  {edits: cancels("fuzz", "${{ github.event_name != 'schedule' }}")},
		"a group of its own": {edits: cancels("${{ github.head_ref || github.run_id }}", "true")},
	})
}

func FuzzCheck(f *testing.F) {
	f.Add([]byte(sound))
	f.Fuzz(func(t *testing.T, text []byte) {
		w, err := workflowfile.Read(text)
		if err != nil {
			return
		}
		for _, finding := range Check(w, "", readers.Place{}) {
			if finding.Line < 1 || finding.Line > len(text) {
				t.Fatalf("%+v has no line of the file", finding)
			}
		}
	})
}
