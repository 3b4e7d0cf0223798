package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/core/start"
)

const hourly = "17 * * * *"

func keptStage(t *testing.T, cron string) *stage {
	s := newStage(t)
	s.usual.StartCron, s.w.Starts = cron, &start.State{Branch: "main"}
	return s
}

func (s *stage) nextStart() time.Time {
	s.w.planStart(s.now)
	return s.w.Starts.Next
}

func TestTheStartCronGivesTheTickAndItsLongestGap(t *testing.T) {
	for cron, want := range map[string][2]time.Duration{"": {Day, 2 * Day}, hourly: {time.Hour, 0}, "0 3 * * 1-5": {Day, 3 * Day}} {
		p := Ask{StartCron: cron, Policy: Policy{Tick: Day, LongestGap: 2 * Day}}.withStartCron().Policy
		equal(t, cron, [2]time.Duration{p.Tick, p.LongestGap}, want)
	}
}

func TestOnlyARunOfABranchsOwnCodeSpeaksForIt(t *testing.T) {
	for caller, want := range map[Caller]string{
		{Event: "push"}: "main", {Event: "push", Ref: "refs/heads/main"}: "main", {Event: "push", Ref: "refs/pull/1/merge"}: "", {Event: evidence.MergeGroup}: "",
	} {
		caller.Branch = "main"
		equal(t, caller.Event+" "+caller.Ref, caller.OwnBranch(), want)
	}
}

func TestWithoutTheServiceAnyAppsDispatchIsTakenForAStart(t *testing.T) {
	for name, c := range map[string]struct {
		ask   Ask
		actor string
		want  bool
	}{
		"an App's":       {Ask{StartCron: hourly}, "gate[bot]", true},
		"a person's":     {Ask{StartCron: hourly}, "ada", false},
		"with no cron":   {Ask{}, "gate[bot]", false},
		"in the service": {Ask{StartCron: hourly, Caller: Caller{Attested: true}}, "gate[bot]", false},
	} {
		w := &Workflow{}
		w.Ask(c.ask, opening)
		equal(t, name, w.scheduled(evidence.Run{Event: "workflow_dispatch", Actor: c.actor}, runNote{}), c.want)
	}
}

func TestOnlyTheNewestCronRunSaysWhichBranchIsTheDefault(t *testing.T) {
	s := keptStage(t, hourly)
	old := s.begin(evidence.Schedule)
	tick := s.play(evidence.Schedule, evidence.Success)
	for _, run := range []evidence.Run{s.again(old), s.begin("workflow_dispatch"), s.begin("push"), s.begin(evidence.Schedule)} {
		if run.Branch = "other"; run.Event == evidence.Schedule && run.Attempt == 1 {
			run.Branch = ""
		}
		s.ask(run)
		equal(t, fmt.Sprint("after run ", run.ID), [2]any{s.w.Starts.Branch, s.w.Starts.Tick}, [2]any{"main", tick.ID})
	}
}

func TestPushesAroundATickNeitherAddAClockToItNorMakeItASelect(t *testing.T) {
	s := keptStage(t, hourly)
	audit := s.usual
	push := func() {
		s.usual.Gate.Job, s.usual.Select = "lint", true
		s.play("push", evidence.Skipped)
		s.usual = audit
	}
	push()
	equal(t, "started, before any tick", s.status("lint", "").Started, true)
	s.play(evidence.Schedule, evidence.Success)
	push()
	equal(t, "started, after one", s.status("lint", "").Started, false)
	equal(t, "the next start", s.nextStart(), opening.Add(7*Day))
}

func TestATickWhoseClocksAreGoneHoldsNoStartBack(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.w.Forget(func(ClockID) bool { return true })
	s.usual.StartCron, s.w.Starts = hourly, &start.State{Branch: "main"}
	s.play("push", evidence.Success)
	equal(t, "the next start", s.nextStart(), opening.Add(time.Hour))
}

func TestAnOverrideMovesAStartThatFallsWithinIt(t *testing.T) {
	s := keptStage(t, hourly)
	s.play(evidence.Schedule, evidence.Success)
	s.w.SetOverride(&Override{Interval: Day, Until: s.now.Add(3 * Day)}, s.now)
	equal(t, "the next start", s.nextStart(), opening.Add(Day))
}

func TestAClockIsKeptLongerOnlyForAStartThatWillCome(t *testing.T) {
	const yearly = "0 0 1 1 *"
	for name, c := range map[string]struct {
		cron string
		mute []int64
		want bool
	}{"a rare cron": {yearly, nil, true}, "a frequent one": {hourly, nil, false}, "stopped": {yearly, []int64{8, 9}, false}} {
		s := keptStage(t, c.cron)
		s.play(evidence.Schedule, evidence.Success)
		s.now = s.nextStart()
		s.w.Starts.Claim(s.now)
		s.w.Starts.Mute, s.clock("").KeptUntil = c.mute, 0
		s.w.planStart(s.now)
		equal(t, name, s.clock("").KeptUntil != 0, c.want)
	}
}

func TestHowLongAClockIsSureToRefuse(t *testing.T) {
	at := stampOf(opening)
	tick := outcome{Run: 2, At: at, Spent: true, Legs: 1, Scheduled: true}
	push, earlierTick := tick, tick
	push.Scheduled, earlierTick.Run, earlierTick.At = false, 1, at-60
	week, retry := opening.Add(7*Day), opening.Add(time.Hour)
	for name, c := range map[string]struct {
		clock clock
		want  time.Time
	}{
		"a tick's work":                  {clock{Outcomes: []outcome{tick}, Sought: 1}, week},
		"a push's, which may be partial": {clock{Outcomes: []outcome{push}}, time.Time{}},
		"but has been looked into":       {clock{Outcomes: []outcome{push}, Sought: 2}, week},
		"or has its yardstick":           {clock{Outcomes: []outcome{earlierTick, push}}, week},
		"a held grant may fail":          {clock{Outcomes: []outcome{tick}, Grants: []grant{{Run: 2, At: at}}}, retry},
		"an ended one may have":          {clock{Outcomes: []outcome{tick}, Grants: []grant{{Run: 2, At: at, State: ended}}}, retry},
		"an older one has no say":        {clock{Outcomes: []outcome{tick}, Grants: []grant{{Run: 1, At: at - 60, State: ended}}}, week},
		"a request":                      {clock{Outcomes: []outcome{tick}, Grants: []grant{{Run: 2, At: at, State: ended}}, Requested: at + 60}, time.Time{}},
	} {
		equal(t, name, c.clock.refusesUntil(Policy{Interval: 7 * Day, Retry: &Retry{Interval: time.Hour, Max: 1}}), c.want)
	}
}

func TestASpentPoolLeavesOutOnlyAStartThatIsSureToBeRefused(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*stage)
		want   bool
	}{
		"its pool is spent":        {func(*stage) {}, true},
		"it has no pool":           {func(s *stage) { s.clock("").Pool = "" }, false},
		"a charge may come back":   {func(s *stage) { s.clock("").Grants[0].State = ended }, false},
		"a select may ask of more": {func(s *stage) { s.w.Gates[0].SelectedBy = s.w.Starts.Tick }, false},
		"it has long been quiet":   {func(s *stage) { s.wait(start.LongestQuiet) }, false},
	} {
		s := keptStage(t, hourly)
		s.usePool(money.Pool{Limit: 1, Window: 30 * Day})
		s.play(evidence.Schedule, evidence.Success)
		s.wait(7 * Day)
		c.change(s)
		equal(t, name, s.w.PassOverStart(nil, func(string) *money.PoolUse { return &money.PoolUse{} }, s.now), c.want)
	}
}

func TestTheNextStartIsShownOnTheClocksThatItMayAskAbout(t *testing.T) {
	s := keptStage(t, hourly)
	old := s.begin(evidence.Schedule)
	s.usual.Gate.Job = "unasked"
	s.ask(old)
	s.usual.Gate = evidence.Gate{Job: "elsewhere", Branch: "release"}
	s.ask(old)
	s.usual.Gate = evidence.Gate{Job: "audit", Branch: "release"}
	s.tick()
	next := s.nextStart()
	// A start that has been sent is no longer the next, though its run is still looked for.
	s.w.Starts.Pending = &start.Claim{Sends: 1, CheckAt: s.now}
	for job, want := range map[string]bool{"audit": true, "unasked": true, "elsewhere": false} {
		shown := s.status(job, "").NextStartAt
		equal(t, job, shown != nil && shown.Equal(next), want)
	}
}

func TestWhenStartsGoUnansweredEveryClockIsSilent(t *testing.T) {
	s := keptStage(t, hourly)
	s.usual.Gate.Job = "gone"
	s.play(evidence.Schedule, evidence.Skipped)
	s.usual.Gate.Job = "audit"
	s.play(evidence.Schedule, evidence.Skipped)
	s.now = s.nextStart()
	s.w.Starts.Claim(s.now)
	s.wait(2 * Day)
	says(t, "No run has asked since its start", s.status("audit", "").Advice.Text)
	equal(t, "the other clock", s.status("gone", "").Health, HealthSilent)
}

func TestOnlyABackstopThatGivesTheCronHearsWhyStartsFail(t *testing.T) {
	backstop := Ask{StartCron: hourly}
	for name, c := range map[string]struct {
		ask           Ask
		refusal, want string
	}{
		"the backstop":       {backstop, "disabled", "refused to start the workflow: disabled"},
		"with no refusal":    {backstop, "", ""},
		"another gate's ask": {Ask{}, "disabled", ""},
		"a start":            {Ask{StartCron: hourly, Caller: Caller{Started: true}}, "disabled", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := &Workflow{Starts: &start.State{Cron: hourly, Refusal: c.refusal}}
			says(t, c.want, w.Ask(c.ask, opening).startWarnings()...)
		})
	}
}
