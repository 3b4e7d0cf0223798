package money

import (
	"slices"
	"testing"
	"time"
)

const day = 24 * time.Hour

func TestAMovementCountsInItsOwnWindowOrWhereItIsLearnt(t *testing.T) {
	daily := Pool{Budget: 40 * Dollar, Window: day}
	granted := march.Add(23 * time.Hour)
	reserved := PoolUse{}.At(daily, granted).After(Movement{At: granted, Before: granted.Unix(), Reserved: 5 * Dollar, Runs: 1})
	for name, c := range map[string]struct {
		after          time.Duration
		spent, dollars Amount
	}{
		"less, that day":       {time.Minute, 2 * Dollar, 2 * Dollar},
		"more, that day":       {time.Minute, 50 * Dollar, 50 * Dollar},
		"less, after midnight": {2 * time.Hour, 2 * Dollar, 0},
		"more, after midnight": {2 * time.Hour, 50 * Dollar, 45 * Dollar},
	} {
		got := reserved.After(Movement{At: granted.Add(c.after), Before: granted.Unix(), Spent: c.spent, Reserved: -5 * Dollar, Runs: -2})
		if got.Dollars != c.dollars || got.Reserved != 0 || got.Used != 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestARedefinedWindowKeepsItsUseAndItsReservationsStillSettle(t *testing.T) {
	now := march.Add(3 * day)
	use := PoolUse{}.At(Pool{Budget: 100 * Dollar, Window: 30 * day, Monthly: true}, now).After(Movement{At: now, Before: now.Unix(), Reserved: 60 * Dollar})
	later := now.Add(day + time.Hour)
	use = use.At(Pool{Budget: 100 * Dollar, Window: day}, later)
	if use.Dollars != 60*Dollar || !use.Ends.Equal(march.Add(5*day)) {
		t.Fatalf("got %+v", use)
	}
	if use = use.After(Movement{At: later, Before: now.Unix(), Spent: 10 * Dollar, Reserved: -60 * Dollar}); use.Dollars != 10*Dollar {
		t.Errorf("settled, it has %s", use.Dollars)
	}
}

func TestAMonthThatIsOverKeepsItsBudget(t *testing.T) {
	small, large := Pool{Budget: 100 * Dollar, Window: 30 * day, Monthly: true}, Pool{Budget: 200 * Dollar, Window: 30 * day, Monthly: true}
	use := PoolUse{}.At(small, march).After(Movement{At: march, Before: march.Unix() + 1, Spent: 70 * Dollar}).At(large, march.Add(40*day))
	if then, known := use.InMonth(MonthOf(march)); !known || then.Budget != small.Budget || then.Dollars != 70*Dollar {
		t.Errorf("March had %+v", then)
	}
	if _, known := use.InMonth(MonthOf(march) - 1); known {
		t.Error("February had a budget")
	}
}

func TestRoomIsSetAsideForThoseWhoWaitAndFit(t *testing.T) {
	use := PoolUse{}.At(Pool{Budget: 50 * Dollar, Window: day}, march)
	id := func(scope string) WaiterID { return WaiterID{Scope: scope} }
	for i, job := range []Waiter{{WaiterID: id("huge"), Needs: 60 * Dollar}, {WaiterID: id("first"), Needs: 30 * Dollar}, {WaiterID: id("second"), Needs: 30 * Dollar}} {
		job.Since = march.Add(time.Duration(i) * time.Hour)
		use = use.Joined(job)
	}
	got := []bool{use.Admits(id("first"), 30*Dollar), use.Admits(id("second"), 30*Dollar), use.Admits(id("new"), 20*Dollar), use.Admits(id("new"), 21*Dollar)}
	if want := []bool{true, false, true, false}; !slices.Equal(got, want) || !use.Refusing() || use.Needed() != 120*Dollar {
		t.Errorf("got %v, want %v, in %+v", got, want, use)
	}
	if again := use.Joined(Waiter{WaiterID: id("first"), Since: march.Add(day)}); again.PlaceOf(id("first")) != 2 || use.Without(id("huge")).PlaceOf(id("first")) != 1 {
		t.Errorf("the line is %+v", again.Waiting)
	}
}

func TestMovementsOfOneMomentGiveTheSameInEitherOrder(t *testing.T) {
	at := func(spent, reserved Amount) Movement {
		return Movement{At: march, Before: march.Unix() + 1, Spent: spent, Reserved: reserved}
	}
	use := PoolUse{}.At(Pool{Budget: 40 * Dollar, Window: day}, march).After(at(0, 5*Dollar))
	ended, corrected := at(6*Dollar, -5*Dollar), at(-5*Dollar, 0)
	if a, b := use.After(ended, corrected), use.After(corrected, ended); a.Dollars != Dollar || b.Dollars != Dollar {
		t.Errorf("it has %s, or %s", a.Dollars, b.Dollars)
	}
}

func spend(use PoolUse, at time.Time, dollars Amount) PoolUse {
	return use.After(Movement{At: at, Before: at.Unix() + 1, Spent: dollars})
}

func TestALongerWindowKeepsItsUseUntilItsOwnEnd(t *testing.T) {
	use := spend(PoolUse{Pool: Pool{Budget: 40 * Dollar, Window: time.Hour}}, march, 30*Dollar)
	daily := Pool{Budget: 40 * Dollar, Window: day}
	if use = use.At(daily, march).At(daily, march.Add(2*time.Hour)); use.Dollars != 30*Dollar || !use.Ends.Equal(march.Add(day)) {
		t.Errorf("%s is used until %s", use.Dollars, use.Ends)
	}
}

func TestANewWindowTakesNothingThatBelongsToTheOld(t *testing.T) {
	midnight := march.Add(5 * day)
	today := spend(PoolUse{Pool: Pool{Budget: 40 * Dollar, Window: day}}, midnight.Add(time.Hour), 10*Dollar)
	for name, c := range map[string]struct {
		learnt       time.Duration
		spent, today Amount
	}{
		"a refund":                              {time.Hour, -3 * Dollar, 10 * Dollar},
		"a cost that was learnt yesterday":      {-time.Hour, 3 * Dollar, 10 * Dollar},
		"unless its request went past midnight": {-time.Second, 3 * Dollar, 13 * Dollar},
	} {
		if got := today.After(Movement{At: midnight.Add(c.learnt), Before: midnight.Add(-2 * time.Hour).Unix(), Spent: c.spent}); got.Dollars != c.today {
			t.Errorf("%s: %s is used, want %s", name, got.Dollars, c.today)
		}
	}
}

func TestABudgetRemembersTheLastWindowOfEachMonthThatIsKept(t *testing.T) {
	use := spend(PoolUse{Pool: Pool{Budget: 40 * Dollar, Window: day}}, march, Dollar)
	if len(use.Closed) > 0 {
		t.Errorf("a new budget has a past: %+v", use.Closed)
	}
	use = spend(use, march.Add(30*day), 31*Dollar)
	for months, want := range map[int]Amount{1: 31 * Dollar, 25: 31 * Dollar, 27: 0} {
		later := spend(spend(use, march.AddDate(0, months, 0), 0), march.AddDate(0, months, 1), 0)
		if then, known := later.InMonth(MonthOf(march)); then.Dollars != want || known != (want > 0) {
			t.Errorf("%d months on, March had %s (%t), want %s", months, then.Dollars, known, want)
		}
	}
}

func TestAMonthThatIsOverShowsNoPoolOfRuns(t *testing.T) {
	for _, window := range []time.Duration{day, 365 * day} {
		runs := Pool{Limit: 4, Window: window}
		if then, known := (PoolUse{}).At(runs, march).At(runs, march.Add(40*day)).InMonth(MonthOf(march)); known {
			t.Errorf("March had %+v", then)
		}
	}
}

func TestAPoolsRecordStaysWhileAReportOrALineNeedsIt(t *testing.T) {
	runs := PoolUse{}.At(Pool{Limit: 4, Window: day}, march)
	for name, c := range map[string]struct {
		use  PoolUse
		want time.Time
	}{
		"a pool of runs":  {runs, march.Add(2 * day)},
		"one with a line": {runs.Joined(Waiter{}), march.AddDate(0, 26, 0)},
		"a budget":        {PoolUse{}.At(Pool{Budget: Dollar, Window: day}, march), march.AddDate(0, 26, 0)},
	} {
		if got := c.use.ExpiresAt(); !got.Equal(c.want) {
			t.Errorf("%s goes on %s, want %s", name, got, c.want)
		}
	}
}
