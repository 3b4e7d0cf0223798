package lint

import "testing"

func TestAReportOfCost(t *testing.T) {
	const fault, url = "22 input-invalid fault", "url: 'https://gate.example.com', "
	report := func(inputs string) edits {
		return edits{
			"    needs: gate\n", "    needs: gate\n    permissions: {id-token: write}\n",
			"", "      - {if: always(), uses: acme/duegate@v1, with: {mode: spend, " + inputs + "}}",
		}
	}
	check(t, map[string]example{
		"sound":          {edits: report(url + "dollars: '${{ steps.cost.outputs.dollars }}', scope: api, key: 3")},
		"a comma":        {report(url + "dollars: '2,50'"), fault, "will pass, but its cost will go unreported until this input is mended: dollars: \"2,50\" has a comma"},
		"no amount":      {report(url + "key: review"), fault, "unreported, since the input dollars"},
		"no service":     {report("dollars: 1"), fault, "unreported, since only the service"},
		"a gate's input": {report(url + "dollars: 1, cost: 1"), fault, "unreported, since cost does not apply"},
		"no token":       {report(url + "dollars: 1")[2:], "14 permissions fault", "id-token: write"},
		"the gate's own": {edits{"interval: 3d", "cost: -1"}, "11 input-invalid fault", "The gate will fail"},
	})
}
