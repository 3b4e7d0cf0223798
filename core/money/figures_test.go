package money

import "testing"

// A run's second gate begins a tally under the same batch as one that has been folded.
func TestATallyOfTheSameBatchCountsIfItHasNews(t *testing.T) {
	folded := Tally{Batch: -7, Granted: 1, First: march.Unix(), Last: march.Unix()}
	later, more := folded, folded
	later.Last++
	more.Ticks++
	for name, c := range map[string]struct {
		tally   Tally
		granted int64
	}{"the same": {folded, 1}, "a later one": {later, 2}, "one with a tick more": {more, 2}} {
		s := Summary{Tally: folded}
		if s.Count(c.tally); s.Tally.Granted != c.granted {
			t.Errorf("%s: %d were granted, want %d", name, s.Tally.Granted, c.granted)
		}
	}
}

func TestATickOfFormat1DoesNotTurnWithheldTimeIntoASaving(t *testing.T) {
	const d = 86400
	paused := Tally{Batch: 1, Ticks: 10, First: march.Unix(), Last: march.Unix() + 9*d, Tick: d, Covers: true, Cover: Cover{Seconds: 10 * d, Withheld: 10 * d, Holds: 10}, Typical: Dollar}
	old := Tally{Batch: 2, Ticks: 1, First: march.Unix(), Last: march.Unix(), Tick: d}
	for _, tallies := range [][]Tally{{old, paused}, {paused, old}} {
		var s Summary
		s.Count(tallies[0])
		s.Count(tallies[1])
		if got := s.Figures(Sums{Runs: 1, Outside: Dollar}, 0, march.Add(10*day)); got.SavedDollars != 0 || got.WithheldDollars != 10*Dollar {
			t.Errorf("saved %s and withheld %s", got.SavedDollars, got.WithheldDollars)
		}
	}
}

func TestDollarsAreIncompleteWhereACostIsUnknown(t *testing.T) {
	for figures, want := range map[Figures]bool{{Minutes: 5}: false, {Minutes: 5, UnpricedMinutes: 1}: true, {UnseenRuns: 1}: true} {
		if figures.Incomplete() != want {
			t.Errorf("%+v: incomplete is %t", figures, !want)
		}
	}
}

func TestAMonthShowsIfAnythingHappenedInIt(t *testing.T) {
	for name, c := range map[string]struct {
		summary Summary
		blank   bool
	}{
		"nothing":                         {Summary{Repository: "acme/shop"}, true},
		"a run":                           {Summary{Sums: Sums{Runs: 1}}, false},
		"a tick":                          {Summary{Tally: Tally{Ticks: 1}}, false},
		"only starts that were held back": {Summary{Tally: Tally{Cover: Cover{Seconds: 60, Withheld: 60, Holds: 1}}}, false},
	} {
		if got := c.summary.Blank(); got != c.blank {
			t.Errorf("%s: blank is %t", name, got)
		}
	}
}
