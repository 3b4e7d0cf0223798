package lint

import "testing"

// withStep puts a step at line 19, and gives the gate these inputs in place of its interval.
func withStep(inputs, step string, more ...string) edits {
	return append(edits{"interval: 3d", inputs, "uses: actions/checkout@v5", step}, more...)
}

func TestACacheDoesNotOutlastAWeek(t *testing.T) {
	const warning, cache = "19 cache-expires warning", "uses: actions/cache/restore@v4"
	check(t, map[string]example{
		"six days":            {edits: withStep("interval: 6d", cache)},
		"a week":              {withStep("interval: 1w", cache), warning, "7 days"},
		"by default":          {withStep("pool: a", cache), warning, ""},
		"while idle":          {withStep("interval: 0, idle-interval: '1d after 1d, 30d after 7d'", cache), warning, "30 days"},
		"a weekly cron":       {withStep("interval: 3d", cache, "3 * * *", "3 * * 1"), warning, ""},
		"a weekly backstop":   {edits: withStep("interval: 3d, start-cron: 7 1 * * *", cache, "on:\n  schedule: [{cron: \"17 3 * * *\"}]", "on: {workflow_dispatch,\n  schedule: [{cron: \"17 3 * * 1\"}]}")},
		"a variable":          {edits: withStep(`interval: "${{ vars.EVERY }}"`, cache)},
		"another's action":    {withStep("interval: 7d", "uses: acme/rust-cache@v2"), warning, ""},
		"a set-up action":     {withStep("interval: 7d", "{uses: actions/setup-node@v5, with: {cache: npm}}"), warning, ""},
		"switched off":        {edits: withStep("interval: 7d", "{uses: actions/setup-go@v6, with: {cache: false}}")},
		"in a job never held": {edits: edits{"interval: 3d", "interval: 7d", "run: ./seed", cache}},
	})
}

func TestAnArtifactMustOutlastTheGap(t *testing.T) {
	const warning = "19 artifact-expires warning"
	kept := func(days string) string {
		return "{uses: actions/upload-artifact@v4, with: {name: 'out-${{ matrix.os }}', retention-days: " + days + "}}"
	}
	fetches := func(inputs string) string {
		return "  pack: {needs: fuzz, if: \"always() && needs.fuzz.result == 'success'\", steps: [{uses: actions/download-artifact@v5, with: {" + inputs + "}}]}"
	}
	check(t, map[string]example{
		"too short":        {withStep("interval: 7d", kept("3")), warning, "for 3 days, and 7 days"},
		"just as long":     {withStep("interval: 7d", kept("7")), warning, ""},
		"long enough":      {edits: withStep("interval: 7d", kept("8"))},
		"a variable":       {edits: withStep("interval: 7d", kept("'${{ vars.DAYS }}'"))},
		"GitHub's default": {withStep("idle-interval: 26w", "uses: actions/upload-artifact@v4"), warning, "90 days"},
		"of a failure":     {edits: withStep("interval: 7d", "{if: failure(), "+kept("1")[1:])},
		"handed over":      {edits: withStep("interval: 7d", kept("1"), "", fetches("pattern: out-*"))},
		"another is":       {withStep("interval: 7d", kept("1"), "", fetches("name: logs")), warning, ""},
	})
}

func TestIdlingByCommitMissesOtherCode(t *testing.T) {
	const warning, idle = "19 input-elsewhere warning", "idle-interval: 30d"
	checkout := func(inputs string) string { return "{uses: actions/checkout@v5, with: {" + inputs + "}}" }
	check(t, map[string]example{
		"another repository": {withStep(idle, checkout("repository: acme/engine")), warning, "fingerprint"},
		"the owner's other":  {withStep(idle, checkout("repository: '${{ github.repository_owner }}/engine'")), warning, ""},
		"another branch":     {withStep(idle, checkout("ref: next")), warning, ""},
		"several branches":   {withStep(idle, checkout("ref: '${{ matrix.branch }}'")), warning, ""},
		"a fallback":         {withStep(idle, checkout(`ref: "${{ inputs.ref || 'next' }}"`)), warning, ""},
		"a clone":            {withStep(idle, "run: git clone https://example.com/engine"), warning, ""},
		"its own":            {edits: withStep(idle, checkout("repository: '${{ github.repository }}', ref: '${{ github.head_ref || github.sha }}'"))},
		"the default branch": {edits: withStep(idle, checkout("ref: main"))},
		"pinned":             {edits: withStep(idle, checkout("repository: acme/engine, ref: abcdef0123abcdef0123abcdef0123abcdef0123"))},
		"never idle":         {edits: withStep("interval: 3d", checkout("ref: next"))},
		"a fingerprint":      {edits: withStep(idle+", fingerprint: '${{ steps.tip.outputs.sha }}'", checkout("ref: next"))},
	})
}

func TestContinueOnErrorHidesAFailureOfTheWork(t *testing.T) {
	const warning, forgiven = "20 failure-hidden warning", "run: ./fuzz, id: m, continue-on-error: true"
	check(t, map[string]example{
		"the step":          {edits{"run: ./fuzz", forgiven}, warning, `"Mutate"`},
		"with none named":   {edits{"run: ./fuzz", forgiven, "step: Mutate, ", ""}, warning, ""},
		"the job":           {edits{"", "    continue-on-error: true"}, "21 failure-hidden warning", "The run stays green"},
		"some legs":         {edits: edits{"", "    continue-on-error: ${{ matrix.trial }}"}},
		"another step":      {edits: edits{"", "      - {run: ./tidy, continue-on-error: true}"}},
		"a chore":           {edits: edits{"", "      - {name: Notify, run: ./tell, continue-on-error: true}", "step: Mutate, ", ""}},
		"another job":       {edits: edits{"  seed:\n", "  seed:\n    continue-on-error: true\n"}},
		"failed afterwards": {edits: edits{"run: ./fuzz", forgiven, "", "      - {if: steps.m.outcome == 'failure', run: exit 1}"}},
	})
}
