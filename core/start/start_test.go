package start

import (
	"testing"
	"time"
)

const hourly = "0 * * * *"

var three = time.Date(2026, time.March, 2, 3, 0, 0, 0, time.UTC)

// ticked keeps an hourly cron. Its last tick was run 10, at 03:00.
func ticked() *State {
	s := &State{Branch: "main"}
	s.Hear(tick(10), three)
	return s
}

func tick(run int64) Ask { return Ask{Run: run, Cron: hourly, Branch: "main", Scheduled: true} }

func started(run int64) Ask {
	ask := tick(run)
	ask.Started = true
	return ask
}

// dueAt stands for clocks that would refuse every hourly tick before a time.
func dueAt(due time.Time) Wanted {
	return func(t time.Time) time.Time {
		if t.Before(due) {
			return due
		}
		return t.Add(time.Hour - 1).Truncate(time.Hour)
	}
}

func TestARunIsDuegatesIfGitHubNamedItOrItsBotDispatchedIt(t *testing.T) {
	for name, c := range map[string]struct {
		named, run int64
		actor      string
		want       bool
	}{
		"the one that GitHub named": {11, 11, "", true},
		"its bot's":                 {11, 12, "duegate[bot]", true},
		"a person's":                {11, 12, "octocat", false},
		"one with no id":            {0, 0, "octocat", false},
	} {
		if got := (&State{Run: c.named, Bot: "duegate[bot]"}).Owns(c.run, "workflow_dispatch", c.actor); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAPullRequestGivesNoCronEvenWhileTheDefaultBranchIsUnknown(t *testing.T) {
	var s State
	if s.Hear(Ask{Run: 1, Cron: hourly}, three); s.Kept() {
		t.Errorf("it keeps %q", s.Cron)
	}
}

func TestRemovingTheInputEndsTheStarts(t *testing.T) {
	for _, inDoubt := range []bool{false, true} {
		s := ticked()
		if s.Hear(Ask{Run: 11, Branch: "main", Scheduled: true}, three); inDoubt {
			s.Claim(three)
		}
		if s.Plan(dueAt(three), three); s.Kept() || !s.Wake().IsZero() {
			t.Errorf("a start in doubt is %t: it keeps %q, and wakes at %s", inDoubt, s.Cron, s.Wake())
		}
	}
}

func TestRerunningAnOldTickAnswersNoStart(t *testing.T) {
	s, four := ticked(), three.Add(time.Hour)
	s.Claim(four)
	if s.Hear(tick(9), four); s.Tick != 10 || !s.TickAt.Equal(three) || s.Pending == nil || !s.InQuestion() {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyANewTickEndsBlindnessAndOnlyAnAwaitedStartKeepsTheTickBefore(t *testing.T) {
	for name, c := range map[string]struct {
		awaited bool
		ask     Ask
		blind   bool
		earlier int64
	}{
		"the start that was awaited":    {true, started(11), false, 10},
		"a start that was one too many": {false, started(11), false, 0},
		"the backstop":                  {true, tick(11), false, 0},
		"the last tick's second gate":   {false, started(10), true, 9},
		"a push":                        {true, Ask{Run: 11, Cron: hourly, Branch: "main"}, true, 9},
	} {
		s := ticked()
		if s.Blind, s.Earlier = true, 9; c.awaited {
			s.Claim(three)
		}
		if s.Hear(c.ask, three); s.Blind != c.blind || s.Earlier != c.earlier {
			t.Errorf("%s: blind is %t, and the earlier tick %d", name, s.Blind, s.Earlier)
		}
	}
}

func TestOnlyAStartedRunsAskEndsARefusal(t *testing.T) {
	for ask, refused := range map[Ask]bool{started(11): false, tick(11): true} {
		s := ticked()
		s.Settle(s.Claim(three), Result{Outcome: Refused, Message: "no permission"}, three)
		if s.Hear(ask, three); (s.Refusal != "") != refused {
			t.Errorf("after %+v the refusal is %q", ask, s.Refusal)
		}
	}
}

func TestARunCountsAsMuteOnceIfItIsNewerThanTheLastAsk(t *testing.T) {
	s := ticked()
	for _, step := range []struct {
		run           int64
		news, stopped bool
	}{{10, false, false}, {9, false, false}, {11, true, false}, {11, false, false}, {12, true, true}, {13, false, true}} {
		if news := s.Finished(step.run); news != step.news || s.Stopped() != step.stopped {
			t.Errorf("run %d: news is %t, and stopped %t", step.run, news, s.Stopped())
		}
	}
	if (&State{}).Finished(11) {
		t.Error("with no cron, a run's end is news")
	}
}

func TestWhichTimeIsStartedNext(t *testing.T) {
	const week = 7 * day
	for name, c := range map[string]struct {
		// since is what has happened since the tick of 03:00. The other times count from then too.
		since          func(*State)
		now, due, want time.Duration
	}{
		"the first at which it is due":     {func(*State) {}, 0, week, week},
		"one after eight days, due or not": {func(*State) {}, 0, 30 * day, 8 * day},
		"which count only from a tick":     {func(s *State) { s.TickAt = time.Time{} }, 0, 30 * day, 30 * day},
		"none that went by with no plan":   {func(*State) {}, 150 * time.Minute, 0, 3 * time.Hour},
		"any, while a start has not asked": {func(s *State) { s.Claim(three) }, 0, week, time.Hour},
		"one that is owed, even after a push": {func(s *State) {
			s.Plan(dueAt(three), three)
			s.Hear(Ask{Run: 11, Cron: hourly, Branch: "main"}, three.Add(90*time.Minute))
		}, 90 * time.Minute, 0, time.Hour},
	} {
		s := ticked()
		c.since(s)
		if s.Plan(dueAt(three.Add(c.due)), three.Add(c.now)); s.Next.Sub(three) != c.want {
			t.Errorf("%s: it starts after %s, want %s", name, s.Next.Sub(three), c.want)
		}
	}
}

func TestAWorkflowIsQuietEightDaysAfterATick(t *testing.T) {
	s := ticked()
	if s.Quiet(three.Add(7*day)) || !s.Quiet(three.Add(8*day)) {
		t.Error("it is quiet after seven days, or not after eight")
	}
	if (&State{Cron: hourly}).Quiet(three) {
		t.Error("it is quiet before its first tick")
	}
}

func TestWithNoStartPlannedSilenceCountsFromTheLastTimeServed(t *testing.T) {
	if got, want := ticked().SilentAt(), three.Add(day+2*time.Hour); !got.Equal(want) {
		t.Errorf("it is silent at %s, want %s", got, want)
	}
}
