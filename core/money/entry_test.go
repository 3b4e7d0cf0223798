package money

import (
	"reflect"
	"testing"
	"time"
)

// eitherOrder checks what a journal makes of two views of an attempt, whichever comes first.
func eitherOrder(t *testing.T, name string, a, b, want Entry) {
	t.Helper()
	for _, views := range [][2]Entry{{a, b}, {b, a}} {
		var got Entry
		got.merge(views[0])
		if got.merge(views[1]); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v and then %+v\n got %+v\nwant %+v", name, views[0], views[1], got, want)
		}
	}
}

func TestAnAttemptBeganWhenGitHubSaysOrElseAtItsEarliestSign(t *testing.T) {
	sign := func(at int64) Entry { return Entry{Began: at} }
	date := func(at int64) Entry { return Entry{Began: at, Dated: true} }
	eitherOrder(t, "two signs", sign(10), sign(20), sign(10))
	eitherOrder(t, "a date and a later sign", date(10), sign(20), date(10))
	eitherOrder(t, "a date and an earlier sign", sign(10), date(20), date(20))
	eitherOrder(t, "two dates", date(10), date(20), date(10))
}

func TestAViewThatKnowsLessTakesNothingAway(t *testing.T) {
	flags := Entry{Gated: true, Real: true, Failed: true, Over: true, Scheduled: true, Tried: true, Unseen: true, Declined: 60}
	eitherOrder(t, "what became of it", flags, Entry{}, flags)

	short, long := Entry{Jobs: []Job{jobOf("audit", Cost{1, 0, Cent})}}, Entry{Jobs: []Job{jobOf("audit", Cost{9, 0, 9 * Cent})}}
	eitherOrder(t, "a job's length", short, long, long)

	worked := claimOn("llm", "audit", "", Dollar)
	granted, termless := worked, worked
	granted.Work, termless.Terms = 0, Terms{}
	eitherOrder(t, "a grant's terms", Entry{Claims: []Claim{granted}}, Entry{Claims: []Claim{termless}}, Entry{Claims: []Claim{worked}})
}

func TestWhatAnAttemptAddsToItsMonth(t *testing.T) {
	runner := Cost{Minutes: 5, Dollars: Dollar}
	jobs := []Job{jobOf("audit", runner)}
	for name, c := range map[string]struct {
		entry Entry
		want  Sums
	}{
		"a tick's run": {
			Entry{Gated: true, Scheduled: true, Tried: true, Real: true, Jobs: jobs},
			Sums{Runs: 1, Runner: runner, Gated: Dollar, Scheduled: Scheduled{Tries: 1, Dollars: Dollar}},
		},
		"a run by hand prices no saving": {
			Entry{Gated: true, Tried: true, Real: true, Jobs: jobs}, Sums{Runs: 1, Runner: runner, Gated: Dollar},
		},
		"nor does a tick from before the gate": {
			Entry{Scheduled: true, Tried: true, Real: true, Jobs: jobs}, Sums{Runs: 1, Runner: runner},
		},
		"a tick whose job ran only to skip": {
			Entry{Gated: true, Scheduled: true, Jobs: jobs}, Sums{Runner: runner, Gated: Dollar, Scheduled: Scheduled{Idle: Dollar}},
		},
		"a run with no runner to pay":       {Entry{Real: true}, Sums{Runs: 1}},
		"a run that failed":                 {Entry{Real: true, Failed: true}, Sums{Runs: 1, FailedRuns: 1}},
		"a failure with no work is no run":  {Entry{Failed: true, Jobs: jobs}, Sums{Runner: runner}},
		"a grant that its own if: declined": {Entry{Gated: true, Scheduled: true, Declined: 3600}, Sums{Scheduled: Scheduled{Declines: 1, Declined: 3600}}},
		"a grant that matched nothing":      {Entry{Unseen: true}, Sums{Unseen: 1}},
		"unless another gate saw its work":  {Entry{Unseen: true, Real: true}, Sums{Runs: 1}},
	} {
		l := newLedger()
		c.entry.Began = march.Unix()
		l.learn(t, march.Add(time.Hour), c.entry)
		if got := l.books.open(t, MonthOf(march)).Sums; got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

var (
	twoScopes      = []Claim{claimOn("", "audit", "api", 10*Dollar), claimOn("", "audit", "web", 10*Dollar)}
	wholeAndAScope = []Claim{claimOn("", "site", "", 10*Dollar), claimOn("", "audit", "api", 10*Dollar)}
)

func TestAReportReplacesOnlyTheEstimatesThatItSpeaksFor(t *testing.T) {
	for name, c := range map[string]struct {
		claims []Claim
		report Report
		// api is what counts as reported for that scope, or zero if nothing does.
		outside, api Amount
	}{
		"its own scope":                       {twoScopes, reportOn("api", 6*Dollar), 16 * Dollar, 6 * Dollar},
		"another scope":                       {twoScopes, reportOn("web", 6*Dollar), 16 * Dollar, 0},
		"no scope speaks for all of them":     {twoScopes, reportOn("", 6*Dollar), 6 * Dollar, 3 * Dollar},
		"but not beside a gate that has none": {wholeAndAScope, reportOn("", 6*Dollar), 16 * Dollar, 0},
	} {
		e := Entry{Claims: c.claims, Reports: []Report{c.report}}
		if api, reported := e.Reported("api"); e.Outside() != c.outside || api != c.api || reported != (c.api > 0) {
			t.Errorf("%s: it cost %s, and api reported %s (%t); want %s and %s", name, e.Outside(), api, reported, c.outside, c.api)
		}
	}
}

func TestTwoGatesOnOneJobCostTheDearerEstimate(t *testing.T) {
	dear, cheap := claimOn("", "audit", "", 10*Dollar), claimOn("", "audit*", "", 4*Dollar)
	cheap.Work = dear.Work
	for _, claims := range [][]Claim{{dear, cheap}, {cheap, dear}} {
		if e := (Entry{Claims: claims}); e.Outside() != 10*Dollar {
			t.Errorf("%+v cost %s", claims, e.Outside())
		}
	}
}

func TestEachLegOfTheLargestMatrixMayReport(t *testing.T) {
	for _, c := range []struct {
		scopes, legs int
		refused      bool
	}{{1, 256, false}, {1, 257, true}, {7, 256, false}, {8, 256, true}} {
		var e Entry
		for i := range c.scopes * c.legs {
			e.Reports = append(e.Reports, Report{Scope: Digest(i / c.legs), Key: Digest(i % c.legs)})
		}
		if e.Overreported() != c.refused {
			t.Errorf("%d scopes of %d legs: refused is %t", c.scopes, c.legs, !c.refused)
		}
	}
}
