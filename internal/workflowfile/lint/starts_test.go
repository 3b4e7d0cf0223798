package lint

import "testing"

// started gives the gate a start-cron, and the workflow a dispatch with these inputs. No line moves.
func started(inputs string, more ...string) edits {
	return append(edits{
		"on:\n  schedule: [{cron: \"17 3 * * *\"}]", "on: {workflow_dispatch: {inputs: {" + inputs + "}},\n  schedule: [{cron: \"17 3 * * *\"}]}",
		"interval: 3d", "start-cron: 7 * * * *",
	}, more...)
}

func startedIf(inputs, condition string) edits {
	return started(inputs, "'false' }}", "'false' && ("+condition+") }}")
}

func startedWith(inputs, script string) edits {
	return started(inputs, "      - {name: Mutate, run: ./fuzz}", "      - name: Mutate\n        run: |\n          "+script)
}

func TestAStartNeedsADispatchThatGitHubAccepts(t *testing.T) {
	check(t, map[string]example{
		"sound":               {edits: started("")},
		"no trigger":          {edits{"interval: 3d", "start-cron: 7 * * * *"}, "11 start-unsafe fault", "Add `workflow_dispatch:`"},
		"a caller's trigger":  {edits: edits{"interval: 3d", "start-cron: 7 * * * *", `schedule: [{cron: "17 3 * * *"}]`, "workflow_call:"}},
		"perhaps no cron":     {edits: edits{"interval: 3d", `start-cron: "${{ vars.CRON }}"`}},
		"a required input":    {started("seed: {required: true}"), "1 start-unsafe fault", `"seed" is required`},
		"one with a default":  {edits: started("dry: {required: true, type: boolean, default: false}")},
		"not started":         {edits: append(started("seed: {required: true}"), "start-cron: 7 * * * *", "interval: 3d")},
		"an unknown zone":     {started("", "7 * * * *", "CRON_TZ=Mars/Olympus 7 * * * *"), "11 input-invalid fault", "start-cron"},
		"cancels on a start":  {started("", "", `concurrency: {group: a, cancel-in-progress: "${{ github.event_name != 'schedule' }}"}`), "21 tick-cancels warning", "A start will"},
		"a second backstop":   {edits: started("", `"17 3 * * *"}`, `"17 3 * * 1"}, {cron: "17 3 * * 4"}`)},
		"a default for tools": {started("depth: {default: deep}"), "1 start-unsafe warning", `"deep"`},
	})
}

func TestAStartMustRunTheCronsJobs(t *testing.T) {
	const fault, dry = "17 start-unsafe fault", "dry: {type: boolean, default: true}"
	noCron := func(e edits) edits { return append(e, `schedule: [{cron: "17 3 * * *"}]`, "") }
	check(t, map[string]example{
		"only a cron":            {startedIf("", "github.event_name == 'schedule'"), fault, `never run the job "fuzz"`},
		"only a cron, with none": {noCron(startedIf("", "github.event_name == 'schedule'")), fault, "never run"},
		"only a dispatch":        {startedIf("", "github.event_name == 'workflow_dispatch'"), fault, "the cron never does"},
		"a dispatch, no cron":    {edits: noCron(startedIf("", "github.event_name == 'workflow_dispatch'"))},
		"which cron":             {startedIf("", "github.event.schedule == '17 3 * * *'"), fault, "never run"},
		"a default":              {startedIf(dry, "!inputs.dry"), fault, "never run"},
		"false as text":          {startedIf("dry: {type: boolean}", "!github.event.inputs.dry"), fault, "never run"},
		"no bots":                {startedIf("", "!endsWith(github.actor, '[bot]')"), fault, "never run"},
		"not that bot":           {edits: startedIf("", "github.actor != 'dependabot[bot]'")},
		"both":                   {edits: startedIf("", "github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'")},
		"both, in a list":        {edits: startedIf("", `contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name)`)},
		"not in a fork":          {edits: startedIf("", "github.event_name != 'schedule' || github.repository == 'acme/api'")},
		"false by default":       {edits: startedIf("dry: {type: boolean, default: false}", "!inputs.dry")},
		"on request":             {edits: startedIf("all: {default: all}", "github.event_name == 'schedule' || inputs.all == 'all'")},
		"unresolved":             {edits: startedIf("", "github.event_name == 'schedule' || vars.ALWAYS")},
		"past the gate":          {started("", "needs.gate.outputs.run != 'false'", "(github.event_name == 'workflow_dispatch' || needs.gate.outputs.run != 'false')"), fault, "although the gate said skip"},
		"forced":                 {started("", "step: Mutate", `step: Mutate, force: "${{ github.event_name != 'schedule' }}"`), "11 start-unsafe fault", `"true" on a start`},
		"padded":                 {started("", "", "      - run: ./tell\n        if: |\n          ${{ github.event_name == 'schedule' }}"), "22 start-unsafe fault", `a step of "fuzz"`},
		"in parallel":            {started("", "", `      - parallel: [{run: ./a}, {if: "github.event_name == 'schedule'", run: ./b}]`), "21 start-unsafe fault", `a step of "fuzz"`},
		"a report of failure":    {started("", "", `      - {if: "failure() && github.event_name == 'schedule'", run: ./tell}`), "21 start-unsafe fault", `a step of "fuzz"`},
	})
}

func TestAStartMustGiveTheCronsValues(t *testing.T) {
	uses := func(step string) edits { return started("", "{name: Mutate, run: ./fuzz}", "{name: Mutate, "+step+"}") }
	check(t, map[string]example{
		"a default":         {startedWith("hours: {default: 1}", "./fuzz ${{ inputs.hours || 6 }}"), "21 start-unsafe fault", `"1" on a start, and "6" on the cron`},
		"the same fallback": {edits: startedWith("hours: {default: 6}", "./fuzz ${{ github.event.inputs.Hours || '6' }}")},
		"false for blank":   {edits: startedWith("dry: {type: boolean}", "./fuzz ${{ inputs.dry }}")},
		"no for blank":      {edits: startedWith("halt: {type: choice, default: 'no'}", "./fuzz ${{ inputs.halt }}")},
		"logged":            {edits: startedWith("", "echo ${{ github.event_name }} by ${{ github.actor }}")},
		"a script's test":   {startedWith("", `[ "${{ github.event_name }}" = schedule ] && ./fuzz`), "21 start-unsafe warning", "tests the event"},
		"a test of both":    {edits: startedWith("", `[ $EVENT = schedule -o $EVENT = workflow_dispatch ] && ./fuzz`)},
		"the environment":   {started("", "", `env: {NAME: "${{ github.event_name == 'schedule' && 'nightly' || 'try' }}"}`), "21 start-unsafe fault", `"nightly"`},
		"a title":           {edits: started("", "", `run-name: "${{ github.event_name == 'schedule' && 'nightly' || 'try' }}"`)},
		"claude":            {uses("uses: anthropics/claude-code-action@v1"), "20 start-unsafe warning", "allowed_bots"},
		"claude, told":      {edits: uses("uses: anthropics/claude-code-action@v1, with: {allowed_bots: duegate-acme}")},
		"codex":             {uses("uses: openai/codex-action@v1, with: {allow-bots: true}"), "20 start-unsafe warning", "allow-bot-users"},
		"gh-aw":             {uses("uses: github/gh-aw/actions/setup@v1"), "20 start-unsafe fault", "credit cap"},
	})
}
