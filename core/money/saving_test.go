package money

import (
	"testing"
	"time"
)

func TestOnlySkippedRunsOfTheBaselineAreSaved(t *testing.T) {
	const d, h = 86400, 3600
	for name, c := range map[string]struct {
		cover           Cover
		ran             Scheduled
		baseline        time.Duration
		saved, withheld Amount
	}{
		"weekly, on daily ticks":  {Cover{31 * d, 26 * d, 0, 26, 0, 5}, Scheduled{Tries: 5}, 0, 26, 0},
		"weekly, on hourly ticks": {Cover{28 * d, 28*d - 4*h, 0, 668, 0, 4}, Scheduled{Tries: 4}, 0, 24, 0},
		"daily, on hourly ticks":  {Cover{30 * d, 30*d - 30*h, 0, 690, 0, 30}, Scheduled{Tries: 30}, 0, 0, 0},
		"weekly, on weekdays":     {Cover{28 * d, 24 * d, 0, 16, 0, 4}, Scheduled{Tries: 4}, 0, 16, 0},
		"it was weekly before":    {Cover{31 * d, 27 * d, 0, 27, 0, 4}, Scheduled{Tries: 4}, 7 * day, 0, 0},
		"with a fifth run":        {Cover{31 * d, 26 * d, 0, 26, 0, 5}, Scheduled{Tries: 5}, 7 * day, 0, 0},
		"it runs more than then":  {Cover{28 * d, 14 * d, 0, 14, 0, 14}, Scheduled{Tries: 14}, 7 * day, -10, 0},
		"paused from the 8th":     {Cover{31 * d, 6 * d, 24 * d, 6, 24, 1}, Scheduled{Tries: 1}, 0, 6, 24},
		"its own if: skips it":    {Cover{31 * d, 0, 0, 0, 0, 31}, Scheduled{Tries: 1, Declines: 30, Declined: 30 * d}, 0, 0, 30},
		"it ignores the gate":     {Cover{31 * d, 26 * d, 0, 26, 0, 5}, Scheduled{Tries: 31}, 0, 0, 0},
		"no run this month":       {Cover{30 * d, 30 * d, 0, 30, 0, 0}, Scheduled{}, 0, 30, 0},
	} {
		c.ran.Dollars = Amount(c.ran.Tries) * Dollar
		s := Summary{Sums: Sums{Scheduled: c.ran, Outside: 900 * Dollar, Runs: 9}, Tally: Tally{Covers: true, Cover: c.cover, Typical: Dollar}}
		if got := s.Figures(Sums{}, c.baseline, march); got.SavedDollars != c.saved*Dollar || got.WithheldDollars != c.withheld*Dollar {
			t.Errorf("%s: saved %s and withheld %s", name, got.SavedDollars, got.WithheldDollars)
		}
	}
}

func TestALaterPriceIsForTheMinutesThatHadNone(t *testing.T) {
	prices, err := ParsePrices("gpu-*=0.5,ubuntu-*=9")
	if err != nil {
		t.Fatal(err)
	}
	runners := Sums{Runner: Cost{Minutes: 40, UnpricedMinutes: 30, Dollars: Dollar}}
	for name, c := range map[string]struct {
		summary Summary
		want    Cost
	}{
		"one kind of two": {Summary{Sums: runners, Unpriced: []string{"gpu-a", "own"}, ByLabels: []Unpriced{{"gpu-a", 20, 0}, {"own", 10, 0}}}, Cost{40, 10, 11 * Dollar}},
		"format 1":        {Summary{Sums: runners, Unpriced: []string{"self-hosted,gpu-a"}}, Cost{40, 0, 16 * Dollar}},
		"format 1, mixed": {Summary{Sums: runners, Unpriced: []string{"gpu-a", "own"}}, runners.Runner},
	} {
		if got := c.summary.Priced(prices).Sums.Runner; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
