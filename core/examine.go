package core

import (
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"

	"duegate/core/money"
)

// apply gives each clock of the gate what the run's jobs show.
func (x examination) apply(witness func(*clock, []weighed)) {
	// An older view of the run may still add outcomes, but must not overrule what a newer one settled.
	final := x.final(x.jobs, x.now) && x.run.LatestAttempt() >= x.note.Examined
	var untaken scopeKinds
	for scope, c := range x.gate.Clocks {
		jobs, grant := x.weigh(scope, c), c.grantOf(x.run.ID)
		if witness != nil {
			witness(c, jobs)
		}
		x.learn(c, grant, jobs)
		if grant != nil && x.run.LatestAttempt() >= grant.attempt() {
			x.judgeGrant(c, grant, jobs, final)
		}
		x.judgeObedience(c, jobs)
		if slices.ContainsFunc(jobs, func(w weighed) bool { return w.weight == mayBeAsker && x.mayBeWork(w.Work) }) {
			untaken.add(scope)
		}
	}
	if !final {
		return
	}
	for scope, jobs := range x.byScope {
		if x.gate.Clocks[scope] == nil && !x.loop && slices.ContainsFunc(jobs, x.mayBeWork) {
			untaken.add(scope)
		}
	}
	note := x.gate.editNote(x.run.ID, x.run.NewestAnchor(x.now))
	note.Examined, note.Untaken = x.run.LatestAttempt(), untaken
}

// mayBeWork leaves out the attempts that began after this view of the run, since each has its own examination.
func (x examination) mayBeWork(w evidence.Work) bool {
	return !w.Skipped() && w.Attempt <= x.run.LatestAttempt()
}

// learn adds the run's outcomes to the clock, and ties them to its grant.
func (x examination) learn(c *clock, grant *grant, jobs []weighed) {
	for _, o := range x.outcomesOf(jobs) {
		if grant != nil {
			grant.credit(&o, jobs)
		}
		if c.add(o); o.Open || !x.run.Finished() {
			x.gate.editNote(o.Run, time.Time{}) // With no note, it could fall among the forgotten before it ends.
		}
		x.gate.Loops = x.gate.Loops || x.loop && o.Spent
	}
	for _, w := range jobs {
		if w.weight == doubted && c.Policy.counts(x.run.Event, x.workflow.scheduled(x.run, x.note)) {
			c.Doubted = max(c.Doubted, stampOf(w.Anchor))
		}
	}
}

func (g *grant) credit(o *outcome, jobs []weighed) {
	actedOnIt := list.Every(jobs, func(w weighed) bool { return w.Attempt != o.Attempt || w.reply == toldToRun })
	if o.Attempt >= g.attempt() && actedOnIt {
		o.Fingerprint = g.Fingerprint
	}
	if o.Spent {
		g.spend()
	}
	g.Failed = g.Failed || o.failed()
}

// judgeGrant settles a grant whose jobs have ended. Its charge waits for the final view, since more jobs may be listed.
// Only the attempts from the first grant to the latest are judged. A later re-run may or may not be listed yet, and the
// finding must not depend on that.
func (x examination) judgeGrant(c *clock, grant *grant, jobs []weighed, final bool) {
	own := workOf(list.Only(jobs, func(w weighed) bool { return w.weight != wasRefused }))
	if !final && !x.neverCloses(*grant, own) {
		return
	}
	sofar := func(w evidence.Work) bool { return w.Attempt <= grant.attempt() }
	gateSkipped := slices.ContainsFunc(list.Only(slices.Concat(x.jobs, x.skippedCalls(c)), sofar), evidence.Work.Skipped)
	granted := list.Only(own, func(w evidence.Work) bool { return sofar(w) && grant.covers(w.Attempt) })
	grant.judge(x.gate.findingOf(granted, x.loop, gateSkipped))
	if final {
		x.settleCharge(c, grant, own)
	}
}

// neverCloses tells whether a run that GitHub still shows as going has ended all its listed jobs, the granted work among them.
func (x examination) neverCloses(grant grant, own []evidence.Work) bool {
	granted := list.Only(own, func(w evidence.Work) bool { return w.Attempt >= grant.attempt() && !w.Carried })
	// A loop that succeeded counts only once its attempt is over. Freeing the gate before then would pay for it twice.
	awaitsClose := x.loop && evidence.LegsOf(granted) > 0 && !slices.ContainsFunc(granted, evidence.Work.Failed)
	return x.whole && x.note.Examined < x.run.LatestAttempt() && len(granted) > 0 && list.Every(granted, evidence.Work.Ended) && !awaitsClose
}

// isFor tells whether the job ran in the latest granted attempt.
func (g grant) isFor(w evidence.Work) bool { return w.Attempt == g.attempt() && !w.Carried }

// settleCharge gives a charge back if the granted work was seen not to begin.
// A skipped job's name may lack its marker, but so may that of a job that ran: with none of its own, all must be idle.
func (x examination) settleCharge(c *clock, grant *grant, own []evidence.Work) {
	jobs := list.Only(own, grant.isFor)
	if len(jobs) == 0 {
		jobs = list.Only(slices.Concat(x.jobs, x.skippedCalls(c)), grant.isFor)
	}
	idle := func(w evidence.Work) bool { return w.Skipped() || w.StepListed && !w.StepStarted && !w.Spent }
	if grant.Charge.Ends.After(x.now) && len(jobs) > 0 && list.Every(jobs, idle) {
		x.workflow.pending.Movements = append(x.workflow.pending.Movements, grant.Charge.Movement(-1, x.now))
	}
	grant.Charge = money.Charge{}
}

// skippedCalls are the skipped calls of reusable workflows that hold the clock's work, by its patterns or by its past.
func (x examination) skippedCalls(c *clock) []evidence.Work {
	return list.Only(list.Only(x.allJobs, evidence.Work.Skipped), func(w evidence.Work) bool {
		call := evidence.ParseJobName(w.Name)
		prefix := call.Bare() + evidence.Separator
		return x.gate.NamesCaller(call) || slices.ContainsFunc(c.Outcomes, func(o outcome) bool {
			return slices.ContainsFunc(strings.Split(o.Callers, "\n"), func(callers string) bool {
				return strings.HasPrefix(callers+evidence.Separator, prefix)
			})
		})
	})
}
