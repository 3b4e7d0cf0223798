package money

import (
	"maps"
	"testing"
	"time"
)

// ledger is a workflow's journal and books, with the daily budgets that they draw on.
type ledger struct {
	journal Journal
	books   stored
	pools   map[string]PoolUse
}

func newLedger() *ledger { return &ledger{books: stored{}, pools: map[string]PoolUse{}} }

// learn enters a view of the ledger's one attempt and commits it, as a request does.
func (l *ledger) learn(t *testing.T, now time.Time, view Entry) {
	t.Helper()
	view.Attempt = Attempt{Run: 1, Number: 1}
	l.journal.Add(view)
	movements := l.journal.Settle(now)
	for _, m := range append(movements, l.books.fold(t, &l.journal, now)...) {
		l.pools[m.Pool] = l.pool(m.Pool, now).After(m)
	}
}

func (l *ledger) pool(name string, now time.Time) PoolUse {
	return l.pools[name].At(Pool{Budget: 100 * Dollar, Window: day}, now)
}

// claimOn is a gate's spent work on a scope, in a job of the gate's own name.
func claimOn(pool, gate, scope string, cost Amount) Claim {
	return Claim{Gate: DigestOf(gate), Scope: DigestOf(scope), Terms: Terms{Estimate: cost, Pool: pool}, Work: DigestOf(gate)}
}

func jobOf(gate string, cost Cost) Job {
	return Job{ID: DigestOf(gate), Cost: cost, Gates: []Digest{DigestOf(gate)}}
}

func reportOn(scope string, dollars Amount) Report {
	return Report{Scope: DigestOf(scope), Dollars: dollars}
}

// grantAt reserves $8 of the pool "llm" for the gate "audit", which gives no cost.
func grantAt(at time.Time) Entry {
	claim := Claim{Gate: DigestOf("audit"), Scope: wholeScope, Terms: Terms{Pool: "llm"}, Margin: 8 * Dollar}
	return Entry{Began: at.Unix(), ReservedUntil: at.Add(LongestReservation).Unix(), Claims: []Claim{claim}}
}

func endOf(began time.Time, runners Cost) Entry {
	return Entry{Began: began.Unix(), Dated: true, Over: true, Jobs: []Job{jobOf("audit", runners)}}
}

func reportAt(at time.Time, dollars Amount) Entry {
	return Entry{Began: at.Unix(), Reports: []Report{reportOn("", dollars)}}
}

func TestABudgetPaysOnlyForItsOwnGatesAndScopes(t *testing.T) {
	jobs := []Job{jobOf("audit", Cost{Minutes: 1, Dollars: Dollar}), jobOf("site", Cost{Minutes: 2, Dollars: 2 * Dollar})}
	for name, c := range map[string]struct {
		sitePool string
		want     map[string]Amount
	}{
		"two budgets":         {"web", map[string]Amount{"llm": (1 + 30) * Dollar, "web": (2 + 20) * Dollar}},
		"one for both":        {"llm", map[string]Amount{"llm": (1 + 30 + 2 + 20) * Dollar}},
		"a gate with no pool": {"", map[string]Amount{"llm": (1 + 30) * Dollar}},
	} {
		l := newLedger()
		l.learn(t, march, Entry{
			Began: march.Unix(), Over: true, Jobs: jobs, Reports: []Report{reportOn("api", 30*Dollar)},
			Claims: []Claim{claimOn("llm", "audit", "api", 10*Dollar), claimOn(c.sitePool, "site", "docs", 20*Dollar)},
		})
		got := map[string]Amount{}
		for pool, use := range l.pools {
			got[pool] = use.Dollars
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: charged %v, want %v", name, got, c.want)
		}
	}
}

func TestUnpricedMinutesKeepTheReservationUnlessThereIsAnOutsideCost(t *testing.T) {
	for reported, want := range map[Amount]Amount{0: 8 * Dollar, 3 * Dollar: 3 * Dollar} {
		l := newLedger()
		if l.learn(t, march, grantAt(march)); reported > 0 {
			l.learn(t, march, reportAt(march, reported))
		}
		l.learn(t, march, endOf(march, Cost{Minutes: 600, UnpricedMinutes: 600}))
		if got := l.pool("llm", march); got.Dollars != want || got.Reserved != 0 {
			t.Errorf("with %s reported, %s is used and %s reserved; want %s used", reported, got.Dollars, got.Reserved, want)
		}
	}
}

func TestAnAttemptDrawsOnTheWindowOfItsGrant(t *testing.T) {
	midnight := march.Add(5 * day)
	began, granted := midnight.Add(-time.Hour), midnight.Add(time.Hour)
	l, grant := newLedger(), grantAt(granted)
	grant.Began = began.Unix()
	l.learn(t, granted, grant)
	l.learn(t, granted, endOf(began, Cost{Minutes: 1, Dollars: 3 * Dollar}))
	if got := l.pool("llm", granted).Dollars; got != 3*Dollar {
		t.Errorf("a run of $3 that began yesterday, and was granted today, uses %s of today", got)
	}
}

func TestWorkThatNeverAskedCanCorrectItsReportInTheWindowInWhichItBegan(t *testing.T) {
	l, noon := newLedger(), march.Add(12*time.Hour)
	for _, dollars := range []Amount{90 * Dollar, 9 * Dollar} {
		push := reportAt(noon, dollars)
		push.Claims = []Claim{claimOn("llm", "audit", "", Dollar)}
		l.learn(t, noon, push)
		if got := l.pool("llm", noon).Dollars; got != dollars {
			t.Errorf("after a report of %s, %s is used", dollars, got)
		}
	}
}

func TestWorkThatNeverAskedAndEndedAfterMidnightCanReplaceItsEstimate(t *testing.T) {
	midnight := march.Add(5 * day)
	l, push := newLedger(), endOf(midnight.Add(-time.Hour), Cost{Minutes: 120, Dollars: Dollar})
	push.Claims = []Claim{claimOn("llm", "audit", "", 10*Dollar)}
	l.learn(t, midnight.Add(time.Hour), push)
	l.learn(t, midnight.Add(2*time.Hour), reportAt(midnight.Add(2*time.Hour), 2*Dollar))
	if got := l.pool("llm", midnight.Add(2*time.Hour)).Dollars; got != 3*Dollar {
		t.Errorf("a runner of $1 and a report of $2 use %s", got)
	}
}

// Each run reserves $8 at 23:00, has a runner of $1, and reports at 01:00.
func TestALateReportCountsWhatTheOldWindowDidNotPayFor(t *testing.T) {
	midnight := march.Add(5 * day)
	granted, learnt := midnight.Add(-time.Hour), midnight.Add(time.Hour)
	for name, c := range map[string]struct {
		ended           time.Duration
		reported, today Amount
	}{
		"it gave $7 back in time":                 {-30 * time.Minute, 5 * Dollar, 5 * Dollar},
		"the old window kept $8, which is enough": {30 * time.Minute, 5 * Dollar, 0},
		"the old window kept $8 of $11":           {30 * time.Minute, 10 * Dollar, 3 * Dollar},
	} {
		l := newLedger()
		l.learn(t, granted, grantAt(granted))
		l.learn(t, midnight.Add(c.ended), endOf(granted, Cost{Minutes: 1, Dollars: Dollar}))
		l.learn(t, learnt, reportAt(learnt, c.reported))
		if got := l.pool("llm", learnt).Dollars; got != c.today {
			t.Errorf("%s: the new window has %s, want %s", name, got, c.today)
		}
	}
}
