package core

import (
	"strings"
	"testing"
)

func TestAnOverdueClockIsToldWhatItWaitsFor(t *testing.T) {
	const anchor = 5
	for want, c := range map[string]clock{
		"job's start":         {Starved: 2, LastAsked: 1},
		"Run 7 holds":         {LastCode: InFlight, Blocker: 7},
		"A run holds":         {LastCode: InFlight},
		"Its pool is spent":   {LastCode: PoolSpent},
		"too slow":            {LastCode: Contended},
		"the workflow's runs": {LastCode: Due},

		"In run 7, the job was still waiting": {Grants: []grant{{Run: 7, At: anchor + 1, State: lapsed, Doubt: doubtApproval}}},
		"check run 6":                         {Grants: []grant{{Run: 6, At: anchor - 1, State: lapsed, Doubt: doubtApproval}}},
		"It should run on the first tick":     {LastCode: Paused},
		"first tick that is not paused":       {LastCode: Paused, Grants: []grant{{Run: 7, At: anchor, Spent: true}}},
		"check run 8":                         {LastCode: Paused, Grants: []grant{{Run: 8, At: anchor + 1}}},
	} {
		if got := (checkup{clock: &c, cadence: cadence{last: outcome{At: anchor}}}).overdueRemedy().Text; !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
