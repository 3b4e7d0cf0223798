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
	if r.anchor.ID != 0 {
		r.clock.add(workOfRun(r.anchor))
	}
	g := s.w.register(r.gate)
	g.Clocks[""], g.Runs = r.clock, []runNote{r.note}
	q := s.inquire(evidence.Run{ID: 99, Event: evidence.Schedule})
	q.entries[0].open = true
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
		ofFormat1 = func(o *outcome) { o.Legs, o.Scheduled = 0, false }
		open      = func(o *outcome) { o.Open = true }
	)
	for name, c := range map[string]struct {
		edits []edit
		want  readReason
	}{
		"older than the anchor":   {nil, notNeeded},
		"older, and granted":      {[]edit{granted}, notNeeded},
		"older, and still going":  {[]edit{func(r *reading) { r.run.Status = "in_progress" }}, notNeeded},
		"older, with no creation": {[]edit{func(r *reading) { r.run.CreatedAt = time.Time{} }}, notNeeded},
		"older, with no step":     {[]edit{stepless}, notNeeded},
		"older, and half read":    {[]edit{knows(5, open)}, notNeeded},
		"the anchor itself":       {[]edit{func(r *reading) { r.run, r.note.ID = r.anchor, r.anchor.ID }}, notNeeded},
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
	} {
		r := &reading{
			run: finishedRun(5, 2*Day, time.Minute), anchor: finishedRun(7, Day, time.Hour), note: runNote{ID: 5, At: stampOf(opening)},
			gate: evidence.Gate{Job: "audit", Step: "Audit", Branch: "main"}, clock: &clock{FirstAsked: stampOf(opening.Add(-30 * Day))},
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
