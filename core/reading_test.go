package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
)

// reading is a run that a look has listed, and what a weekly clock knows. At first the run is a short tick of two days ago,
// and the anchor a long one of yesterday.
type reading struct {
	run, anchor evidence.Run
	note        runNote
	gate        evidence.Gate
	clock       *clock
	others      []evidence.Run
	// namesJob gives the defaults of a gate that names its job, and served a token that vouches for the ask.
	namesJob, served, peek bool
	// ending changes the anchor's outcome.
	ending func(*outcome)
}

func finishedRun(id int64, age, length time.Duration) evidence.Run {
	began := opening.Add(-age)
	return evidence.Run{ID: id, Attempt: 1, Event: evidence.Schedule, Status: "completed", Branch: "main", CreatedAt: began, StartedAt: began, UpdatedAt: began.Add(length)}
}

func workOfRun(run evidence.Run) outcome {
	return outcome{Run: run.ID, Attempt: 1, At: stampOf(run.StartedAt), Spent: true, Legs: 1, Scheduled: run.Event == evidence.Schedule}
}

func (r *reading) reason(t *testing.T) readReason {
	s := newStage(t)
	s.usual.Gate = r.gate
	if r.namesJob {
		s.countsOnlyTheCron()
	}
	if o := workOfRun(r.anchor); o.Run != 0 {
		r.ending(&o)
		r.clock.add(o)
	}
	g := s.w.register(r.gate)
	g.Clocks[""], g.Runs = r.clock, []runNote{r.note}
	q := s.inquire(evidence.Run{ID: 99, Event: evidence.Schedule})
	q.entries[0].open, q.ask.Attested, q.ask.Peek = true, r.served, r.peek
	q.look = newLook()
	for _, run := range append(r.others, r.anchor) {
		q.look.runs[run.ID] = run
	}
	return q.whyRead(r.run, q.interests())
}

func TestWhichRunsAreWorthReading(t *testing.T) {
	type edit = func(*reading)
	var (
		newer    = func(r *reading) { r.run = finishedRun(5, time.Hour, time.Minute) }
		long     = func(r *reading) { r.run.UpdatedAt = r.run.StartedAt.Add(time.Hour) }
		pushed   = func(r *reading) { r.anchor.Event = "push" }
		stepless = func(r *reading) { r.gate.Step = "" }
		examined = func(r *reading) { r.note.Examined = 1 }
		granted  = func(r *reading) {
			r.note.Given, r.note.AskedIn = grantedWhole, 1
			r.clock.give(grant{Run: r.run.ID, State: ended, Replies: replies{Granted: attempt(1)}})
		}
		knows = func(id int64, change func(*outcome)) edit {
			return func(r *reading) {
				o := workOfRun(r.run)
				o.Run = id
				change(&o)
				r.clock.add(o)
			}
		}
		ofFormat1  = func(o *outcome) { o.Legs, o.Scheduled = 0, false }
		open       = func(o *outcome) { o.Open = true }
		isAnchor   = func(r *reading) { r.run, r.note.ID = r.anchor, r.anchor.ID }
		namesJob   = func(r *reading) { r.namesJob = true }
		served     = func(r *reading) { r.served = true }
		unfinished = func(r *reading) { r.run.Status = "in_progress" }
		red        = func(r *reading) { r.ending = func(o *outcome) { o.Failure = evidence.Failure } }
		aged       = func(r *reading) {
			r.run, r.anchor = finishedRun(5, 9*Day, time.Minute), finishedRun(7, 8*Day, time.Hour)
		}
		byHand    = func(r *reading) { r.run.Event, r.namesJob = evidence.ByHand, true }
		handsWork = func(o *outcome) { o.Scheduled, o.Event = false, evidence.ByHand }
	)
	for name, c := range map[string]struct {
		edits []edit
		want  readReason
	}{
		"older than the anchor":   {nil, notNeeded},
		"older, and granted":      {[]edit{granted}, notNeeded},
		"older, and still going":  {[]edit{unfinished}, notNeeded},
		"older, with no creation": {[]edit{func(r *reading) { r.run.CreatedAt = time.Time{} }}, notNeeded},
		"older, with no step":     {[]edit{stepless}, notNeeded},
		"older, and half read":    {[]edit{knows(5, open)}, notNeeded},
		"the anchor itself":       {[]edit{isAnchor}, notNeeded},
		"before a half-read anchor": {[]edit{func(r *reading) {
			o := workOfRun(r.anchor)
			o.Open, r.anchor = true, evidence.Run{}
			r.clock.add(o)
		}}, notNeeded},

		"newer and long":                  {[]edit{newer, long}, mayMoveAnchor},
		"newer and granted, with no step": {[]edit{newer, granted, stepless}, mayMoveAnchor},
		"newer, but over an interval ago": {[]edit{func(r *reading) { r.run, r.anchor = finishedRun(5, 8*Day, time.Hour), evidence.Run{} }}, mayDateLastRun},
		"forgotten":                       {[]edit{newer, long, func(r *reading) { r.note.Given, r.note.AskedIn = forgotten, mostAttempts }}, wasRefusedRun},
		"refused before the clock existed": {[]edit{newer, long, func(r *reading) {
			r.note.Given, r.note.AskedIn, r.clock.FirstAsked = refusedAll, 1, stampOf(opening)
		}}, wasRefusedRun},

		"untaken work of a job that asks":    {[]edit{stepless, examined, func(r *reading) { r.note.Untaken.Whole, r.clock.Asker = true, askerSame }}, alreadyExamined},
		"a yardstick with uncounted legs":    {[]edit{pushed, examined, knows(5, ofFormat1)}, mayShowPartial},
		"a yardstick with counted legs":      {[]edit{pushed, examined, knows(5, open)}, alreadyExamined},
		"beside a run with uncounted legs":   {[]edit{pushed, examined, knows(4, ofFormat1)}, alreadyExamined},
		"uncounted legs that measure nobody": {[]edit{examined, knows(5, ofFormat1)}, alreadyExamined},
		"short, but a granted yardstick": {[]edit{pushed, granted, func(r *reading) {
			r.others = []evidence.Run{finishedRun(3, 9*Day, time.Hour)}
			r.clock.add(workOfRun(r.others[0]))
		}}, mayShowPartial},
		"long, and a later yardstick": {[]edit{pushed, long, func(r *reading) {
			r.others = []evidence.Run{finishedRun(3, 9*Day, time.Hour)}
			r.clock.add(workOfRun(r.others[0]))
		}}, mayShowPartial},

		"the anchor, granted":             {[]edit{isAnchor, granted}, mayHideFailure},
		"the anchor, with its end unseen": {[]edit{isAnchor, namesJob}, mayHideFailure},
		"the anchor, half read":           {[]edit{isAnchor, func(r *reading) { r.ending = open }}, mayHideFailure},

		"before a red anchor that is due":   {[]edit{aged, long, red, namesJob}, mayDateLastRun},
		"the same, but short":               {[]edit{aged, red, namesJob}, notNeeded},
		"the same, at the reference's gate": {[]edit{aged, long, red}, notNeeded},
		"before a green anchor that is due": {[]edit{aged, long, namesJob}, notNeeded},
		"older, in the service":             {[]edit{served}, notNeeded},
		"older and granted, in the service": {[]edit{served, granted}, forTheBooks},

		"by hand after a red":                {[]edit{newer, byHand, red}, mayMend},
		"by hand after a red, and going":     {[]edit{newer, byHand, red, unfinished}, otherWork},
		"by hand after a red that is mended": {[]edit{newer, knows(6, handsWork), byHand, red}, otherWork},
		"by hand, and granted":               {[]edit{byHand, granted}, otherWork},
		"by hand, and granted from a budget": {[]edit{byHand, granted, func(r *reading) { r.clock.Grants[0].Terms.Pool = "llm" }}, chargeMayReturn},
		"by hand, in the service":            {[]edit{byHand, served}, forTheBooks},
		"by hand, for a peek":                {[]edit{byHand, served, func(r *reading) { r.peek = true }}, otherWork},
		"by hand, and going":                 {[]edit{byHand, served, unfinished}, otherWork},
		"by hand, and in the books":          {[]edit{byHand, served, examined, knows(5, handsWork)}, alreadyExamined},
		"by hand, long ago":                  {[]edit{aged, byHand, served}, otherWork},
		"by hand, long ago, and granted":     {[]edit{aged, byHand, served, granted}, forTheBooks},
		"by hand, before the first ask":      {[]edit{byHand, served, func(r *reading) { r.clock.FirstAsked = stampOf(opening) }}, otherWork},
	} {
		r := &reading{
			run: finishedRun(5, 2*Day, time.Minute), anchor: finishedRun(7, Day, time.Hour), note: runNote{ID: 5, At: stampOf(opening)},
			gate: evidence.Gate{Job: "audit", Step: "Audit", Branch: "main"}, clock: &clock{FirstAsked: stampOf(opening.Add(-30 * Day))},
			ending: func(*outcome) {},
		}
		for _, change := range c.edits {
			change(r)
		}
		equal(t, name, r.reason(t), c.want)
	}
}

func TestAHalfReadFailureBehindANewerOneCallsForALook(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Retry = &Retry{Interval: Day, Max: 3}
	s.play(evidence.Schedule, evidence.Failure)
	s.deliver(s.unasked(evidence.Schedule, evidence.Failure))
	s.clock("").Outcomes[0].Open = true
	equal(t, "the source", s.tick().Source, FromGitHub)
}

func TestATickThatBeganBeforeAPushButAskedAfterItMayShowItPartial(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.wait(8 * Day)
	tick, push := s.begin(evidence.Schedule), s.begin("push")
	s.unlisted[tick.ID] = true
	s.ask(tick)
	s.deliver(s.end(push, did(push, "audit", evidence.Success)))
	equal(t, "the source", s.tick().Source, FromGitHub)
}

func TestNoGrantUndoesTheSkipOfAClockThatIsDue(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Retry = &Retry{Interval: Day, Max: 3}
	q := s.inquire(s.begin(evidence.Schedule))
	equal(t, "it may undo a skip", q.mayUndoSkip(grant{Run: 7, At: stampOf(s.now)}, q.cadenceOf(q.entries[0])), false)

	s = newStage(t)
	s.countsOnlyTheCron()
	s.play(evidence.Schedule, evidence.Failure)
	s.wait(8 * Day)
	q = s.inquire(s.begin(evidence.Schedule))
	equal(t, "a mend may undo one", q.mayUndoSkip(grant{Run: 7, At: stampOf(s.now), Event: evidence.ByHand}, q.cadenceOf(q.entries[0])), false)
}

func TestWhichGrantsMayShowThatAPushWasPartial(t *testing.T) {
	push, yardstick := finishedRun(7, Day, time.Hour), finishedRun(3, 5*Day, time.Hour)
	push.Event = "push"
	for name, c := range map[string]struct {
		run             int64
		age             time.Duration
		scheduled, want bool
	}{
		"a tick between it and its yardstick": {5, 3 * Day, true, true},
		"another push between them":           {5, 3 * Day, false, false},
		"a tick before the yardstick":         {2, 6 * Day, true, false},
		"a tick after the push":               {8, time.Hour, true, false},
		"a tick before the push was re-run":   {8, 3 * Day, true, true},
	} {
		s := newStage(t)
		g := s.w.register(s.usual.Gate)
		g.Clocks[""], g.Runs = &clock{Outcomes: []outcome{workOfRun(yardstick), workOfRun(push)}}, []runNote{{ID: c.run, Scheduled: c.scheduled}}
		q := s.inquire(evidence.Run{ID: 99, Event: evidence.Schedule})
		equal(t, name, q.mayUndoSkip(grant{Run: c.run, At: stampOf(opening.Add(-c.age))}, q.cadenceOf(q.entries[0])), c.want)
	}
}

func TestAReRunOfFailedJobsThatWasSeenHalfDoneMayYetBringARetry(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Retry = &Retry{Interval: time.Hour, Max: 3}
	run := s.begin(evidence.Schedule)
	s.ask(run)
	gate := asked(run, "gate")
	run = s.again(s.end(run, gate, failedEarly(run, "audit (a)")))
	s.show(run, copiedTo(run, gate), did(run, "audit (a)", evidence.Success))
	s.deliver(run)
	s.end(run, copiedTo(run, gate), did(run, "audit (a)", evidence.Success), did(run, "audit (b)", evidence.Failure))
	s.wait(2 * time.Hour)
	equal(t, "the code", s.tick().Code, Due)
}

func TestAHalfSeenTickDoesNotEndTheSearchForAYardstick(t *testing.T) {
	s := newStage(t)
	whole := s.begin(evidence.Schedule)
	s.end(whole, did(whole, "audit (1)", evidence.Success), did(whole, "audit (2)", evidence.Success))
	half := s.begin(evidence.Schedule)
	s.show(half, did(half, "audit (1)", evidence.Success), going(half, "audit (2)"))
	s.wait(time.Hour)
	s.tick()
	equal(t, "the outcomes known", len(s.clock("").Outcomes), 1)

	push := s.begin("push")
	s.deliver(s.end(push, did(push, "audit (1)", evidence.Success)))
	s.wait(time.Hour)
	decision := s.tick()
	equal(t, "the push is the last real run", *decision.LastRunID == push.ID, false)
	s.tick()
	s.wantReads()
}

func TestAHalfSeenTickKeepsItsGrantUntilItHasShownAllItsLegs(t *testing.T) {
	s := newStage(t)
	slow := s.begin(evidence.Schedule)
	s.ask(slow)
	s.show(slow, did(slow, "audit (1)", evidence.Success), going(slow, "audit (2)"))
	s.wait(time.Hour)
	s.tick()
	s.usual.Bypassing = Events{Names: []string{"push"}}
	for range keptHistory {
		s.play("push", evidence.Success)
	}
	s.w.trim(fullDepth(pageOfNotes), s.now)
	s.deliver(s.end(slow, did(slow, "audit (1)", evidence.Success), did(slow, "audit (2)", evidence.Success)))
	equal(t, "the last real run", *s.tick().LastRunID, slow.ID)
}
