package core

import (
	"slices"
	"testing"

	"duegate/core/evidence"
	"duegate/core/money"
)

// report is a run's report of an outside cost. It returns the warnings.
func (s *stage) report(run evidence.Run, scope string, dollars money.Amount) []string {
	spend := Spend{Caller: Caller{RunID: run.ID, RunAttempt: run.Attempt}, Scope: scope, Dollars: dollars}
	return s.w.NoteSpend(spend, s.w.EnterSpend(spend, s.now), true)
}

func TestAWorkflowWithNoGateTakesNoReport(t *testing.T) {
	w := &Workflow{}
	equal(t, "the entry", w.EnterSpend(Spend{Dollars: money.Dollar}, opening), nil)
	equal(t, "empty", w.Empty(opening), true)
}

func TestAReportRestsOnTheGrantOfItsScopeOrOnAllOfTheRuns(t *testing.T) {
	for scope, want := range map[string][]string{"a": {"a"}, "": {"a", "b"}} {
		s := newStage(t)
		s.usePool(hundredADay)
		s.selects("a", "b")
		run := s.begin(evidence.Schedule)
		s.ask(run)
		s.usual.Pool = "a later tick's"
		s.ask(s.begin(evidence.Schedule))
		s.w.Journal = money.Journal{}
		s.report(run, scope, money.Dollar)
		claims := s.entry(run).Claims
		equal(t, "claims", len(claims), len(want))
		for _, claimed := range want {
			equal(t, claimed, slices.ContainsFunc(claims, func(c money.Claim) bool {
				return c.Scope == money.DigestOf(claimed) && c.Terms.Pool == "llm"
			}), true)
		}
	}
}

func TestAReportWithNoGrantDrawsOnItsScopesBudgetOrElseOnAnyOfTheWorkflows(t *testing.T) {
	for scope, want := range map[string]string{"b": "ml", "c": "web", "a": "ml", "unknown": "ml", "": "ml"} {
		s := newStage(t)
		for asked, pool := range map[string]string{"a": "", "b": "ml", "c": "web"} {
			s.selects(asked)
			if s.usual.Pool, s.usual.PoolRules = pool, (money.Pool{}); pool != "" {
				s.usual.PoolRules = hundredADay
			}
			s.play(evidence.Schedule, evidence.Success)
		}
		push := s.begin("push")
		s.report(push, scope, money.Dollar)
		if claims := s.entry(push).Claims; len(claims) != 1 || claims[0].Terms.Pool != want {
			t.Errorf("a report for %q claims %+v, want the pool %s", scope, claims, want)
		}
	}
}

func TestOnlyTheNewestCountedRunsReportIsReserved(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	s.usual.Policy.Interval = 0
	s.selects("a", "b")
	reserved := func(what string, want money.Amount) {
		t.Helper()
		equal(t, what, s.clock("a").lastOutside(), want*money.Dollar)
	}
	older, tick := s.play(evidence.Schedule, evidence.Success), s.play(evidence.Schedule, evidence.Success)
	s.report(tick, "a", 3*money.Dollar)
	reserved("after a tick's report", 3)
	s.report(older, "a", 50*money.Dollar)
	reserved("after an older tick's", 3)
	s.report(s.play(evidence.ByHand, evidence.Success), "a", 50*money.Dollar)
	reserved("after that of a run by hand", 3)
	s.report(s.begin("push"), "a", 50*money.Dollar)
	reserved("after that of a push with no grant", 3)

	going := s.begin(evidence.Schedule)
	s.ask(going)
	s.report(going, "b", 50*money.Dollar)
	reserved("after another scope's", 3)

	unasked := s.begin(evidence.Schedule)
	s.deliver(s.end(unasked, did(unasked, "audit (scoped: a)", evidence.Success)))
	s.report(unasked, "a", 4*money.Dollar)
	reserved("after that of a tick whose grant was lost", 4)
}

func TestOnlyAReportThatLeavesACostAtNothingIsWarnedOf(t *testing.T) {
	const warning = "replaces the gate's `cost` of $5.00"
	type report struct {
		scope   string
		dollars money.Amount
	}
	for name, c := range map[string]struct {
		scopes  []string
		cost    money.Amount
		reports []report
		want    string
	}{
		"$0 for its scope":              {[]string{"a"}, 5, []report{{"a", 0}}, warning},
		"$0 for all the scopes":         {[]string{"a"}, 5, []report{{"", 0}}, warning},
		"more than $0":                  {[]string{"a"}, 5, []report{{"a", 1}}, ""},
		"$0 with no cost":               {[]string{"a"}, 0, []report{{"a", 0}}, ""},
		"another scope's, after a $0":   {[]string{"a", "b"}, 5, []report{{"a", 0}, {"b", 1}}, ""},
		"the whole's, beside a scope's": {[]string{"", "a"}, 5, []report{{"", 1}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.selects(c.scopes...)
			s.usual.Cost = c.cost * money.Dollar
			run := s.begin(evidence.Schedule)
			s.ask(run)
			var warnings []string
			for _, r := range c.reports {
				warnings = s.report(run, r.scope, r.dollars*money.Dollar)
			}
			says(t, c.want, warnings...)
		})
	}
}

func TestAReportIsAddedToItsRunsLastOnlyIfTheBooksCannotShowThemBoth(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Interval = 0
	first, next := s.play(evidence.Schedule, evidence.Success), s.play(evidence.Schedule, evidence.Success)
	s.report(first, "", 50*money.Dollar)
	for _, step := range []struct {
		what     string
		complete bool
		want     money.Amount
	}{{"the next run's first", false, 3}, {"a further part", false, 6}, {"one that the books show to be a repeat", true, 3}} {
		spend := Spend{Caller: Caller{RunID: next.ID, RunAttempt: 1}, Dollars: 3 * money.Dollar}
		s.w.NoteSpend(spend, s.w.EnterSpend(spend, s.now), step.complete)
		equal(t, step.what, s.clock("").lastOutside(), step.want*money.Dollar)
	}
}

func TestWithoutTheBooksAScopeIsAddedOnlyItsOwnPartOfAReport(t *testing.T) {
	s := newStage(t)
	s.selects("a", "b")
	run := s.play(evidence.Schedule, evidence.Success)
	s.report(run, "a", 3*money.Dollar)
	for _, step := range []struct {
		scope string
		a, b  money.Amount
	}{{"b", 3, 50}, {"", 28, 75}} {
		spend := Spend{Caller: Caller{RunID: run.ID, RunAttempt: 1}, Scope: step.scope, Dollars: 50 * money.Dollar}
		s.w.NoteSpend(spend, s.w.EnterSpend(spend, s.now), false)
		equal(t, "a, after a report for "+step.scope, s.clock("a").lastOutside(), step.a*money.Dollar)
		equal(t, "b, after a report for "+step.scope, s.clock("b").lastOutside(), step.b*money.Dollar)
	}
}
