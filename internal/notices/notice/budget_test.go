package notice

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
)

func TestABudgetIsToldOnceAWindow(t *testing.T) {
	// A step sets the dollars used, and the budget, some hours into 1 March. A sweep follows if want is not "unseen".
	type step struct {
		hour         int
		used, budget money.Amount
		want         string
	}
	for name, steps := range map[string][]step{
		"rising":                  {{1, 79, 100, ""}, {2, 80, 100, "80"}, {3, 99, 100, ""}, {4, 100, 100, "100"}, {5, 250, 100, ""}},
		"past both at once":       {{1, 120, 100, "100"}, {2, 90, 100, ""}},
		"refunded and used again": {{1, 85, 100, "80"}, {2, 10, 100, ""}, {3, 85, 100, ""}},
		"the next window":         {{1, 100, 100, "100"}, {25, 0, 100, ""}, {26, 80, 100, "80"}, {27, 80, 100, ""}},
		"raised":                  {{1, 100, 100, "100"}, {2, 100, 200, ""}, {3, 160, 200, "80"}},
		"raised as it refills":    {{1, 100, 100, "100"}, {25, 0, 110, ""}},
		"ended between sweeps":    {{1, 80, 100, "80"}, {23, 100, 100, "unseen"}, {24, 90, 100, "100 past, 80"}, {25, 90, 100, ""}},
		"ended long ago":          {{23, 100, 100, "unseen"}, {49, 0, 100, ""}},
		"a pool of runs":          {{1, 0, 0, ""}},
	} {
		pool, heard := money.PoolUse{Name: "llm"}, Heard{}
		for _, s := range steps {
			now := time.Date(2026, time.March, 1, s.hour, 0, 0, 0, time.UTC)
			pool = pool.At(money.Pool{Budget: s.budget * money.Dollar, Window: core.Day}, now)
			if pool.Dollars = s.used * money.Dollar; s.want == "unseen" {
				continue
			}
			var got []string
			news := BudgetNews(pool, heard, now)
			for _, n := range news.Notices {
				if got = append(got, fmt.Sprint(n.Passing.Percent)); strings.Contains(n.Hint, "has refilled") {
					got[len(got)-1] += " past"
				}
			}
			if heard = heard.After(news.Notices, now); strings.Join(got, ", ") != s.want {
				t.Errorf("%s, at hour %d: heard %q, want %q", name, s.hour, got, s.want)
			}
		}
	}
}
