package core

import (
	"strings"
	"testing"
)

func TestAnOverdueClockIsToldWhatItWaitsFor(t *testing.T) {
	for want, c := range map[string]clock{
		"job's start":         {Starved: 2, LastAsked: 1},
		"Run 7 holds":         {LastCode: InFlight, Blocker: 7},
		"A run holds":         {LastCode: InFlight},
		"Its pool is spent":   {LastCode: PoolSpent},
		"too slow":            {LastCode: Contended},
		"the workflow's runs": {LastCode: Due},
	} {
		if got := (checkup{clock: &c}).overdueRemedy().Text; !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
