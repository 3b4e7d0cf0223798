package lint

import (
	"slices"
	"testing"
)

func TestWhatASkipMisleadsOrLoses(t *testing.T) {
	reads := edits{"run: ./fuzz", "run: ./fuzz $(gh run list -w fuzz.yml -s success)"}
	onSkip := func(how string) edits { return edits{"interval: 3d", "interval: 3d, on-skip: " + how} }
	cancels := append(onSkip("cancel"), "actions: read", "actions: write", "  seed:\n    steps: [{run: ./seed}]", "  seed:\n    if: false")
	job := func(keys string) edits { return edits{"", "  note: {" + keys + ", steps: [{run: ./note}]}"} }
	const ifSkipped = "needs.gate.outputs.run == 'false'"
	secondGate := "{uses: acme/duegate@v1, with: {job: note, peek: false}}"
	check(t, map[string]example{
		"a reader":            {reads, "9 skip-misleads fault", "fuzz.yml:20 asks for"},
		"a reader, accepted":  {edits: slices.Concat(reads, onSkip("repeat"))},
		"a reader, by choice": {edits: slices.Concat(reads, onSkip(`"${{ vars.ON_SKIP }}"`))},
		"a reader, cancelled": {edits: slices.Concat(reads, cancels)},
		"a reader of a peek":  {edits: slices.Concat(reads, edits{"interval: 3d", "peek: true"})},
		"an unknown value":    {onSkip("red"), "11 input-invalid fault", "repeat, cancel, pass"},

		"cancel with no permission": {slices.Concat(cancels, edits{"actions: write", "actions: read"}), "6 skip-misleads fault", "actions: write"},
		"cancel with its own token": {edits: slices.Concat(cancels, edits{"actions: write", "actions: read", "on-skip", `token: "${{ secrets.BOT }}", on-skip`})},
		"cancel in a matrix":        {slices.Concat(cancels, edits{"runs-on: ubuntu-slim", "strategy: {matrix: {n: [1, 2]}}"}), "11 skip-misleads fault", "one leg"},
		"cancel beside another job": {slices.Concat(cancels, job("runs-on: x")), "21 skip-misleads fault", "cancels the run"},
		"cancel beside another gate": {
			slices.Concat(cancels, job("needs: other, if: \"!cancelled() && needs.other.outputs.run != 'false'\""), edits{"",
				"  other: {permissions: read-all, outputs: {run: '${{ steps.due.outputs.should_run }}'}, steps: [{id: due, " + secondGate[1:] + "]}"}),
			"11 skip-misleads fault", `the job "other"`,
		},

		"a job for skips":         {job("needs: gate, if: " + ifSkipped), "21 skip-misleads fault", "!cancelled()"},
		"a job for every tick":    {job("needs: gate"), "21 skip-misleads fault", "is lost"},
		"one that survives a red": {edits: job(`needs: gate, if: "!cancelled() && ` + ifSkipped + `"`)},
		"one below a green gate":  {edits: slices.Concat(onSkip("pass"), job("needs: gate"))},
		"a report of failures":    {job("needs: fuzz, if: failure()"), "21 skip-misleads warning", "failed again"},
		"legs that fail fast":     {edits{"runs-on: ubuntu-slim", "strategy: {matrix: {n: [1, 2]}}"}, "5 skip-misleads warning", "fail-fast"},
	})
}
