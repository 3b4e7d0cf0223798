package money

import (
	"fmt"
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

// Thirty daily ticks grant four runs of $2, and skip the rest as not due.
func TestASavingIsPricedByTheMonthsRunsAndCountedByTheOldCron(t *testing.T) {
	const d, ticks = 86400, 30 * 2_000
	for name, c := range map[string]struct {
		own, given time.Duration
		spared     Amount
	}{
		"it was daily":                   {0, 0, 26},
		"it was twice a day":             {12 * time.Hour, 0, 52},
		"the report is told that it was": {0, 12 * time.Hour, 52},
		"it was weekly":                  {7 * day, 0, 0},
	} {
		s := Summary{
			Sums:  Sums{Scheduled: Scheduled{Tries: 4, Dollars: 8 * Dollar}},
			Tally: Tally{Covers: true, Cover: Cover{30 * d, 26 * d, 0, 26, 0, 4}, Dollars: ticks, Typical: 50 * Dollar, Baseline: int64(c.own.Seconds())},
		}
		if got, want := s.Figures(Sums{}, c.given, march).SavedDollars, c.spared*2*Dollar-ticks; got != want {
			t.Errorf("%s: saved %s, want %s", name, got, want)
		}
	}
}

func TestAMonthOfFormat1WithNoRunOrNoTick(t *testing.T) {
	tenDays := Tally{Ticks: 10, First: march.Unix(), Last: march.Add(9 * day).Unix(), Tick: 86400, Dollars: 10 * Cent}
	for name, c := range map[string]struct {
		summary Summary
		earlier Sums
		want    Amount
	}{
		"no run: earlier months price it":   {Summary{Tally: tenDays}, Sums{Runs: 2, Outside: 6 * Dollar}, 30*Dollar - 10*Cent},
		"no run ever: only its ticks count": {Summary{Tally: tenDays}, Sums{}, -10 * Cent},
		"no tick: nothing is saved":         {Summary{Sums: Sums{Runs: 2, Outside: 6 * Dollar}}, Sums{}, 0},
	} {
		if got := c.summary.Figures(c.earlier, 0, march.Add(40*day)).SavedDollars; got != c.want {
			t.Errorf("%s: saved %s, want %s", name, got, c.want)
		}
	}
}

func TestALaterPriceReachesEachKindOfRunnerAndOnlyTicksPriceTheSaving(t *testing.T) {
	prices, err := ParsePrices("gpu-0=2,gpu-*=1")
	if err != nil {
		t.Fatal(err)
	}
	const dollars = (2 + mostLabels - 1) * Dollar
	for scheduled, want := range map[bool]Amount{true: dollars, false: 0} {
		run := Entry{Began: march.Unix(), Gated: true, Tried: true, Scheduled: scheduled}
		run.AddJob(jobOf("free", Cost{Minutes: 1}), []string{"ubuntu-latest"})
		for i := range mostLabels {
			label := fmt.Sprint("gpu-", i)
			run.AddJob(jobOf(label, Cost{Minutes: 1, UnpricedMinutes: 1}), []string{label})
		}
		l := newLedger()
		l.learn(t, march, run)
		got := l.books.open(t, MonthOf(march)).Priced(prices).Sums
		if got.Runner != (Cost{Minutes: 1 + mostLabels, Dollars: dollars}) || got.Scheduled.Dollars != want {
			t.Errorf("scheduled %t: got %+v", scheduled, got)
		}
	}
}

func TestALaterPriceReachesTheJobsOfFormat1ByTheirAttemptsLabels(t *testing.T) {
	prices, err := ParsePrices("gpu=1")
	if err != nil {
		t.Fatal(err)
	}
	book := Book{pages: pages{Entries: []Entry{
		{Unpriced: []string{"gpu"}, Jobs: []Job{jobOf("audit", Cost{Minutes: 3, UnpricedMinutes: 3})}},
		{Unpriced: []string{"own"}, Jobs: []Job{jobOf("audit", Cost{Minutes: 5, UnpricedMinutes: 5})}},
	}}}
	book.balance(bookLines, true)
	if got, want := book.Priced(prices).Sums.Runner, (Cost{Minutes: 8, UnpricedMinutes: 5, Dollars: 3 * Dollar}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
