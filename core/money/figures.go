package money

import (
	"cmp"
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
	// Unseen counts the granted attempts in which the gate matched nothing.
	Unseen    int64     `cbor:"6,keyasint,omitzero"`
	Scheduled Scheduled `cbor:"7,keyasint,omitzero"`
}

// Plus adds two sums.
func (s Sums) Plus(other Sums) Sums {
	return Sums{
		s.Runs + other.Runs, s.FailedRuns + other.FailedRuns, s.Runner.Plus(other.Runner), s.Outside + other.Outside, s.Gated + other.Gated,
		s.Unseen + other.Unseen, s.Scheduled.plus(other.Scheduled),
	}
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
	// Quiet is how long, in seconds, a started workflow could go unasked. Only format 1 has it.
	Quiet int64 `cbor:"9,keyasint,omitzero"`

	// Covers is false if every tick is from format 1, which did not say what became of its time.
	Covers bool  `cbor:"10,keyasint,omitzero"`
	Cover  Cover `cbor:"11,keyasint,omitzero"`
	// Typical is what a run last cost, and Baseline the workflow's own, in seconds. Pools has those that its ticks named.
	Typical  Amount   `cbor:"12,keyasint,omitzero"`
	Baseline int64    `cbor:"13,keyasint,omitzero"`
	Pools    []string `cbor:"14,keyasint,omitempty"`
}

func (t Tally) plus(later Tally) Tally {
	return Tally{
		Batch: cmp.Or(t.Batch, later.Batch), Ticks: t.Ticks + later.Ticks, Granted: t.Granted + later.Granted,
		First: min(cmp.Or(t.First, later.First), later.First), Last: max(t.Last, later.Last),
		Tick: cmp.Or(later.Tick, t.Tick), LongestGap: cmp.Or(later.LongestGap, t.LongestGap), Dollars: t.Dollars + later.Dollars,
		Quiet: max(t.Quiet, later.Quiet), Covers: t.Covers || later.Covers, Cover: t.Cover.Plus(later.Cover),
		Typical: cmp.Or(later.Typical, t.Typical), Baseline: cmp.Or(later.Baseline, t.Baseline), Pools: someLabels(t.Pools, later.Pools),
	}
}

// Month is the one that it counts.
func (t Tally) Month() Month { return MonthOf(time.Unix(t.First, 0)) }

// Summary is all that a report needs of a book.
type Summary struct {
	// Repository is the name that it had when the book was last written.
	Repository string     `cbor:"1,keyasint,omitzero"`
	Sums       Sums       `cbor:"2,keyasint,omitzero"`
	Tally      Tally      `cbor:"3,keyasint,omitzero"`
	Unpriced   []string   `cbor:"4,keyasint,omitempty"`
	ByLabels   []Unpriced `cbor:"5,keyasint,omitempty"`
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
	// WithheldDollars is what the work would have cost that was due, and was held back or declined. It is no saving.
	WithheldDollars Amount `json:"withheld_dollars"`
	// UnseenRuns were granted, and the gate matched nothing in them, so their cost is unknown.
	UnseenRuns int64 `json:"unseen_runs"`
}

// Incomplete tells whether the dollars leave out a cost that is not known.
func (f Figures) Incomplete() bool { return f.UnpricedMinutes > 0 || f.UnseenRuns > 0 }

// Plus adds two rows.
func (f Figures) Plus(g Figures) Figures {
	return Figures{
		f.Runs + g.Runs, f.FailedRuns + g.FailedRuns, f.Ticks + g.Ticks, f.Skips + g.Skips, f.Minutes + g.Minutes, f.UnpricedMinutes + g.UnpricedMinutes,
		f.RunnerDollars + g.RunnerDollars, f.OutsideDollars + g.OutsideDollars, f.Dollars + g.Dollars, f.SavedDollars + g.SavedDollars,
		f.WithheldDollars + g.WithheldDollars, f.UnseenRuns + g.UnseenRuns,
	}
}

// Figures works out the month's row. The baseline is zero for the workflow's own. Earlier sums the months up to this one.
func (s Summary) Figures(earlier Sums, baseline time.Duration, now time.Time) Figures {
	sums, tally := s.Sums, s.Tally
	f := Figures{
		Runs: sums.Runs, FailedRuns: sums.FailedRuns, Ticks: tally.Ticks, Skips: max(tally.Ticks-tally.Granted, 0),
		Minutes: sums.Runner.Minutes, UnpricedMinutes: sums.Runner.UnpricedMinutes, UnseenRuns: sums.Unseen,
		RunnerDollars: sums.Runner.Dollars, OutsideDollars: sums.Outside, Dollars: sums.dollars(),
	}
	if f.SavedDollars, f.WithheldDollars = s.savedAndWithheld(baseline); !tally.Covers {
		f.SavedDollars = s.savedInFormat1(earlier, s.Baseline(baseline), now)
	}
	return f
}

// Blank tells whether the month has nothing to show.
func (s Summary) Blank() bool {
	return s.Sums == Sums{} && s.Tally.Ticks == 0 && s.Tally.Cover == Cover{}
}
