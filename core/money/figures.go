package money

import (
	"cmp"
	"math"
	"time"
)

// Sums are what some attempts cost.
type Sums struct {
	Runs       int64  `cbor:"1,keyasint,omitzero"`
	FailedRuns int64  `cbor:"2,keyasint,omitzero"`
	Runner     Cost   `cbor:"3,keyasint,omitzero"`
	Outside    Amount `cbor:"4,keyasint,omitzero"`
	// Gated is the part of the dollars that was spent behind the gate.
	Gated Amount `cbor:"5,keyasint,omitzero"`
}

// Plus adds two sums.
func (s Sums) Plus(other Sums) Sums {
	return Sums{s.Runs + other.Runs, s.FailedRuns + other.FailedRuns, s.Runner.Plus(other.Runner), s.Outside + other.Outside, s.Gated + other.Gated}
}

func (s Sums) dollars() Amount { return s.Runner.Dollars + s.Outside }

// Tally counts a month's ticks.
type Tally struct {
	// Batch is the first run counted, by which a book knows the tally that it took last.
	Batch int64 `cbor:"1,keyasint,omitzero"`
	// Granted counts the ticks that were granted anything.
	Ticks   int64 `cbor:"2,keyasint,omitzero"`
	Granted int64 `cbor:"3,keyasint,omitzero"`
	// First and Last are in seconds since the epoch.
	First int64 `cbor:"4,keyasint,omitzero"`
	Last  int64 `cbor:"5,keyasint,omitzero"`
	// Tick and LongestGap are the newest of the cron's shortest and longest gaps, in seconds.
	Tick       int64 `cbor:"6,keyasint,omitzero"`
	LongestGap int64 `cbor:"7,keyasint,omitzero"`
	// Dollars is the cost of the ticks' own minutes.
	Dollars Amount `cbor:"8,keyasint,omitzero"`
	// Quiet is how long, in seconds, the workflow may go unasked because duegate starts it only when it is due.
	Quiet int64 `cbor:"9,keyasint,omitzero"`
}

func (t Tally) plus(later Tally) Tally {
	return Tally{
		Batch: cmp.Or(t.Batch, later.Batch), Ticks: t.Ticks + later.Ticks, Granted: t.Granted + later.Granted,
		First: min(cmp.Or(t.First, later.First), later.First), Last: max(t.Last, later.Last),
		Tick: cmp.Or(later.Tick, t.Tick), LongestGap: cmp.Or(later.LongestGap, t.LongestGap), Dollars: t.Dollars + later.Dollars,
		Quiet: max(t.Quiet, later.Quiet),
	}
}

// Month is the one that it counts.
func (t Tally) Month() Month { return MonthOf(time.Unix(t.First, 0)) }

// baselineRuns is how often a plain cron would have run while the workflow was gated: from its first tick to a tick after
// its last. Time still to come does not count, nor more time than the ticks can account for.
//
// Daily ticks from 1 to 10 March, with a baseline of a day, give 10. So do hourly ones. Weekly ones, with a week, give 2.
func (t Tally) baselineRuns(baseline time.Duration, now time.Time) int64 {
	if t.Ticks == 0 {
		return 0
	}
	gated := min(t.Last-t.First+max(t.Tick, t.Quiet), t.Ticks*max(t.Tick, t.LongestGap, t.Quiet)+t.Quiet)
	passed := min(now.Unix(), t.Month().End().Unix()-1) - t.First
	return max(min(int64(math.Round(float64(gated)/baseline.Seconds())), int64(float64(passed)/baseline.Seconds())+1), 1)
}

// Summary is all that a report needs of a book.
type Summary struct {
	// Repository is the name that it had when the book was last written.
	Repository string   `cbor:"1,keyasint,omitzero"`
	Sums       Sums     `cbor:"2,keyasint,omitzero"`
	Tally      Tally    `cbor:"3,keyasint,omitzero"`
	Unpriced   []string `cbor:"4,keyasint,omitempty"`
}

// Count adds a journal's tally, unless it is the one that was added last: a reader may see the journal before it was
// folded, and the book after.
func (s *Summary) Count(tally Tally) {
	if s.Tally.Batch != tally.Batch || s.Tally.Last < tally.Last || s.Tally.Ticks < tally.Ticks {
		s.add(tally)
	}
}

func (s *Summary) add(tally Tally) {
	s.Tally = s.Tally.plus(tally)
	s.Tally.Batch = tally.Batch
}

// Figures are a row of a report.
type Figures struct {
	// Runs counts real runs, and FailedRuns those of them that failed. Skips are the ticks that were granted nothing.
	Runs       int64 `json:"runs"`
	FailedRuns int64 `json:"failed_runs"`
	Ticks      int64 `json:"ticks"`
	Skips      int64 `json:"skips"`
	// UnpricedMinutes are among the Minutes, and in none of the dollars.
	Minutes         int64  `json:"minutes"`
	UnpricedMinutes int64  `json:"unpriced_minutes"`
	RunnerDollars   Amount `json:"runner_dollars"`
	OutsideDollars  Amount `json:"outside_dollars"`
	Dollars         Amount `json:"dollars"`
	// SavedDollars may be negative.
	SavedDollars Amount `json:"saved_dollars"`
}

// Plus adds two rows.
func (f Figures) Plus(g Figures) Figures {
	return Figures{
		f.Runs + g.Runs, f.FailedRuns + g.FailedRuns, f.Ticks + g.Ticks, f.Skips + g.Skips, f.Minutes + g.Minutes, f.UnpricedMinutes + g.UnpricedMinutes,
		f.RunnerDollars + g.RunnerDollars, f.OutsideDollars + g.OutsideDollars, f.Dollars + g.Dollars, f.SavedDollars + g.SavedDollars,
	}
}

// Baseline is the period of the cron that a saving is measured against: the one given, else a day or the tick.
func (s Summary) Baseline(given time.Duration) time.Duration {
	return cmp.Or(given, max(24*time.Hour, time.Duration(s.Tally.Tick)*time.Second))
}

// Figures works out the month's row. A month with no real run takes its mean cost from ever, the workflow's sums over
// all months. With none there either, nothing shows that a skip saved anything.
func (s Summary) Figures(ever Sums, baseline time.Duration, now time.Time) Figures {
	sums, tally := s.Sums, s.Tally
	sample := sums
	if sample.Runs == 0 {
		sample = ever
	}
	var ungated Amount
	if sample.Runs > 0 {
		ungated = Amount(math.Round(float64(sample.dollars()) * float64(tally.baselineRuns(s.Baseline(baseline), now)) / float64(sample.Runs)))
	}
	return Figures{
		Runs: sums.Runs, FailedRuns: sums.FailedRuns, Ticks: tally.Ticks, Skips: max(tally.Ticks-tally.Granted, 0),
		Minutes: sums.Runner.Minutes, UnpricedMinutes: sums.Runner.UnpricedMinutes,
		RunnerDollars: sums.Runner.Dollars, OutsideDollars: sums.Outside, Dollars: sums.dollars(),
		SavedDollars: ungated - sums.Gated - tally.Dollars,
	}
}

// Blank tells whether the month has nothing to show.
func (s Summary) Blank() bool { return s.Sums == Sums{} && s.Tally.Ticks == 0 }
