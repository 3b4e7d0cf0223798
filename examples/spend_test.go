//go:build integration

package examples

import (
	"testing"

	"duegate/core/money"
	"duegate/internal/books"
)

// model leaves the log that the repository holds for it, if that has anything in it.
const model = `#!/usr/bin/env bash
echo "did: review"
[[ ! -s log.json ]] || cp log.json "$RUNNER_TEMP/claude-execution-output.json"
[[ -z $FAIL_ON ]]
`

func TestIntegrationModelCost(t *testing.T) {
	const file, minute = "model-cost.yml", 6_000
	p := newProjectWith(t, texts{"review.sh": model}, texts{"DUEGATE_POOLS": "llm=$30/month"})
	p.vars["REVIEW_POOL"] = "llm"
	var outside, runner money.Amount
	wantBooks := func(when string, more money.Amount) {
		t.Helper()
		outside, runner = outside+more, runner+minute
		report, err := p.rig.Handler.Service.Books().Report(t.Context(), books.Query{})
		if err != nil || report.Totals.OutsideDollars != outside || report.Pools[0].Dollars != outside+runner {
			t.Fatalf("%s: the report is %+v, %v; want %s outside, and %s more in the pool", when, report, err, outside, runner)
		}
	}
	p.git.Commit(t, texts{"log.json": `[{"type": "result", "total_cost_usd": 1}, {"type": "result", "total_cost_usd": 2.5312349999999997}, {"type": "system"}]`})
	p.tick(file).did("the first tick", "review")
	wantBooks("with a figure", 2_531_235)

	p.failOn = "review"
	for _, c := range []struct {
		when, log string
		costs     money.Amount
	}{
		{"a failure with a figure", `[{"type": "result", "is_error": true, "total_cost_usd": 0.75}]`, 75 * money.Cent},
		{"no result", `[{"type": "assistant"}]`, 8 * money.Dollar},
		{"half a file", `[{"type": "result", "total_cost_usd": 1`, 8 * money.Dollar},
		{"no file", "", 8 * money.Dollar},
	} {
		p.wait(day)
		p.git.Commit(t, texts{"log.json": c.log})
		p.start(file, manual).failed(c.when, "review")
		wantBooks(c.when, c.costs)
	}

	p.wait(7 * day)
	p.tick(file).said("gate", "code", "pool_spent")
}
