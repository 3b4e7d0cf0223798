package money

import (
	"testing"
	"time"
)

// selectAt is a run that was granted as many scopes, at a cent each. The pool is empty if it draws on no budget.
func selectAt(at time.Time, run int64, pool string, scopes int) Entry {
	e := Entry{Attempt: Attempt{Run: run}, Began: at.Unix(), ReservedUntil: at.Add(LongestReservation).Unix()}
	for scope := range scopes {
		e.Claims = append(e.Claims, Claim{Scope: Digest(scope), Terms: Terms{Estimate: Cent, Pool: pool}})
	}
	return e
}

func journalOf(entries ...Entry) *Journal {
	var j Journal
	for _, e := range entries {
		j.Add(e)
	}
	return &j
}

func TestASignOfLifeProlongsAReservationAndMakesNone(t *testing.T) {
	granted, push := selectAt(march, 1, "llm", 1), tickAt(march, 1)
	j := journalOf(granted, push)
	for attempt, want := range map[Attempt]int64{granted.Attempt: march.Add(3 * day).Unix(), push.Attempt: 0} {
		if j.KeepReserved(attempt, march.Add(day)); j.Entry(attempt).ReservedUntil != want {
			t.Errorf("run %d reserves until %d, want %d", attempt.Run, j.Entry(attempt).ReservedUntil, want)
		}
	}
}

func TestAReleaseNeedsAWriteOnlyIfItEndsAReservation(t *testing.T) {
	for want, entry := range map[bool]Entry{true: selectAt(march, 1, "llm", 1), false: tickAt(march, 1)} {
		j := Journal{Entries: []Entry{entry}}
		if j.Release(func(Attempt) bool { return true }); j.Changed() != want || j.Entries[0].ReservedUntil != 0 {
			t.Errorf("changed is %t, with %+v", j.Changed(), j.Entries[0])
		}
	}
}

func TestASweepIsOwedWhatNoTickMayComeToFold(t *testing.T) {
	now := march.Add(day)
	drawn := func(j *Journal) *Journal {
		j.Settle(now)
		return j
	}
	for name, c := range map[string]struct {
		journal *Journal
		want    bool
	}{
		"this month's ticks":                {&Journal{Tallies: []Tally{tallyAt(march)}}, false},
		"last month's ticks":                {&Journal{Tallies: []Tally{tallyAt(march.Add(-day))}}, true},
		"a run that has ended":              {journalOf(tickAt(march, 1)), true},
		"a reservation that has lapsed":     {journalOf(selectAt(march.Add(-2*day), 1, "", 1)), true},
		"one that its budget does not have": {journalOf(selectAt(march, 1, "llm", 1)), true},
		"two scopes that their budget has":  {drawn(journalOf(selectAt(march, 1, "llm", 2))), false},
		"a grant with no budget":            {journalOf(selectAt(march, 1, "", 1)), false},
	} {
		if got := c.journal.Overdue(now); got != c.want {
			t.Errorf("%s: overdue is %t", name, got)
		}
	}
}

func TestAReportMustReadAJournalThatHasARunOrACost(t *testing.T) {
	for name, c := range map[string]struct {
		entry Entry
		want  bool
	}{
		"a grant":              {grantAt(march), false},
		"a run with no runner": {Entry{Real: true}, true},
		"a job":                {endOf(march, Cost{Minutes: 1}), true},
		"a cost report":        {reportAt(march, Dollar), true},
		"a declined run":       {Entry{Declined: 3600}, true},
		"a run with no match":  {Entry{Unseen: true}, true},
	} {
		if got := journalOf(c.entry).HasCosts(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestOnlyStandingReservationsOfABudgetTakeRoom(t *testing.T) {
	empty := journalOf().Room(march)
	for name, c := range map[string]struct {
		entry Entry
		lines int
	}{
		"a reservation, a line for it and one a scope": {selectAt(march, 1, "llm", 100), 101},
		"one that has lapsed":                          {selectAt(march.Add(-3*day), 1, "llm", 100), 0},
		"a grant with no budget":                       {selectAt(march, 1, "", 100), 0},
	} {
		if got := empty - journalOf(c.entry).Room(march); got != c.lines {
			t.Errorf("%s takes %d lines, want %d", name, got, c.lines)
		}
	}
}

func TestAGrantWithNoBudgetYieldsItsPlaceOnlyToReservations(t *testing.T) {
	for name, c := range map[string]struct {
		other Entry
		waits bool
	}{
		"beside a reservation that leaves it room": {selectAt(march, 2, "llm", reservedLines-300), true},
		"beside one that does not":                 {selectAt(march, 2, "llm", reservedLines-100), false},
		"beside a run that is about to be folded":  {tickAt(march, reservedLines), true},
	} {
		free := selectAt(march, 1, "", 200)
		j := journalOf(free, c.other)
		j.Settle(march)
		if waits := j.Entry(free.Attempt).ReservedUntil != 0; waits != c.waits {
			t.Errorf("%s: waits is %t", name, waits)
		}
		if j.Entry(c.other.Attempt).ReservedUntil != c.other.ReservedUntil {
			t.Errorf("%s: the other's reservation changed", name)
		}
	}
}
