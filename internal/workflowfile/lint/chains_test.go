package lint

import "testing"

func TestAChainBelowAGateThatIsSkippedOrFails(t *testing.T) {
	const (
		plain   = "  pack: {needs: fuzz}"
		spelt   = "  pack: {needs: fuzz, if: \"!cancelled() && needs.fuzz.result == 'success'\"}"
		summing = "  all: {needs: [gate, fuzz], if: \"always() && needs.gate.outputs.run != 'false'\", env: {ALL: '${{ toJSON(needs) }}'}}"
	)
	skippedOn := func(events, job string) edits {
		return edits{"on:\n  schedule: [{cron: \"17 3 * * *\"}]", "on: {" + events + ",\n  schedule: [{cron: \"17 3 * * *\"}]}", "runs-on: ubuntu-slim", onTicks, "", job}
	}
	check(t, map[string]example{
		"plain":               {edits{"", plain + "\n  ship: {needs: pack}"}, "21 fails-closed warning", "needs.fuzz.result == 'success'"},
		"closed by choice":    {edits: edits{"", plain, "interval: 3d", "on-error: fail"}},
		"a pull request":      {skippedOn("issues, pull_request", plain), "21 fails-closed warning, 21 gate-skipped fault", "On pull_request"},
		"a push":              {skippedOn("push", plain), "21 fails-closed warning, 21 gate-skipped warning", "On push"},
		"spelt out":           {edits: skippedOn("pull_request", spelt)},
		"summed up":           {skippedOn("pull_request", summing), "21 gate-skipped warning", "all of its needs"},
		"summed, not skipped": {edits: edits{"on:\n", "on:\n  pull_request:\n", "", summing}},
	})
}
