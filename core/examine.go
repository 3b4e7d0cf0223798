package core

import (
	"slices"
	"strings"
	"time"

	"duegate/core/money"
)

// apply gives each clock of the gate what the run's jobs show.
func (x examination) apply(witness func(*clock, []weighed)) {
	// An older view of the run may still add outcomes, but must not overrule what a newer one settled.
	final := x.final(x.jobs, x.now) && x.run.attempt() >= x.note.Examined
	var untaken scopeKinds
	for scope, c := range x.gate.Clocks {
		jobs, grant := x.weigh(scope, c), c.grantOf(x.run.ID)
		if witness != nil {
			witness(c, jobs)
		}
		x.learn(c, grant, jobs)
		if grant != nil && x.run.attempt() >= grant.attempt() {
			x.judgeGrant(c, grant, jobs, final)
		}
		x.judgeObedience(c, jobs)
		if slices.ContainsFunc(jobs, func(w weighed) bool { return w.weight == mayBeAsker && x.mayHoldWork(w.work) }) {
			untaken.add(scope)
		}
	}
	if !final {
		return
	}
	for scope, jobs := range x.byScope {
		if x.gate.Clocks[scope] == nil && !x.loop && slices.ContainsFunc(jobs, x.mayHoldWork) {
			untaken.add(scope)
		}
	}
	note := x.gate.editNote(x.run.ID, x.run.newestAnchor(x.now))
	note.Examined, note.Untaken = x.run.attempt(), untaken
}

// mayHoldWork leaves out the attempts that began after this view of the run, since each has its own examination.
func (x examination) mayHoldWork(w work) bool { return !w.skipped() && w.attempt <= x.run.attempt() }

// learn adds the run's outcomes to the clock, and ties them to its grant.
func (x examination) learn(c *clock, grant *grant, jobs []weighed) {
	for _, o := range x.outcomesOf(jobs) {
		if grant != nil {
			grant.credit(&o, jobs)
		}
		if c.add(o); o.Open || !x.run.finished() {
			x.gate.editNote(o.Run, time.Time{}) // With no note, it could fall among the forgotten before it ends.
		}
		x.gate.Loops = x.gate.Loops || x.loop && o.Spent
	}
	for _, w := range jobs {
		if w.weight == doubted && c.Policy.counts(x.run.Event, x.workflow.scheduled(x.run, x.note)) {
			c.Doubted = max(c.Doubted, stampOf(w.anchor))
		}
	}
}

func (g *grant) credit(o *outcome, jobs []weighed) {
	actedOnIt := every(jobs, func(w weighed) bool { return w.attempt != o.Attempt || w.told == toldToRun })
	if o.Attempt >= g.attempt() && actedOnIt {
		o.Fingerprint = g.Fingerprint
	}
	if o.Spent {
		g.spend()
	}
	g.Failed = g.Failed || o.failed()
}

// judgeGrant settles a grant whose jobs have ended. Its charge waits for the final view, since more jobs may be listed.
// Attempts after the granted one have no say, or the finding would turn on whether their jobs were listed yet. Nor have
// those before the first that was granted.
func (x examination) judgeGrant(c *clock, grant *grant, jobs []weighed, final bool) {
	own := workOf(only(jobs, func(w weighed) bool { return w.weight != wasRefused }))
	if !final && !x.neverCloses(*grant, own) {
		return
	}
	sofar := func(w work) bool { return w.attempt <= grant.attempt() }
	gateSkipped := slices.ContainsFunc(only(slices.Concat(x.jobs, x.skippedCalls(c)), sofar), work.skipped)
	granted := only(own, func(w work) bool { return sofar(w) && grant.covers(w.attempt) })
	grant.judge(x.gate.findingOf(granted, x.loop, gateSkipped))
	if final {
		x.settleCharge(c, grant, own)
	}
}

// neverCloses tells whether a run that GitHub still shows as going has ended all its listed jobs, the granted work among them.
func (x examination) neverCloses(grant grant, own []work) bool {
	granted := only(own, func(w work) bool { return w.attempt >= grant.attempt() && !w.carried })
	// A loop that succeeded counts only once its attempt is over. Freeing the gate before then would pay for it twice.
	awaitsClose := x.loop && legsOf(granted) > 0 && !slices.ContainsFunc(granted, work.failed)
	return x.whole && x.note.Examined < x.run.attempt() && len(granted) > 0 && every(granted, work.ended) && !awaitsClose
}

// isFor tells whether the job ran in the latest granted attempt.
func (g grant) isFor(w work) bool { return w.attempt == g.attempt() && !w.carried }

// settleCharge gives a charge back if the granted work was seen not to begin.
// A skipped job's name may lack its marker, but so may that of a job that ran: with none of its own, all must be idle.
func (x examination) settleCharge(c *clock, grant *grant, own []work) {
	jobs := only(own, grant.isFor)
	if len(jobs) == 0 {
		jobs = only(slices.Concat(x.jobs, x.skippedCalls(c)), grant.isFor)
	}
	idle := func(w work) bool { return w.skipped() || w.stepListed && !w.stepStarted && !w.spent }
	if grant.Charge.Pool != "" && len(jobs) > 0 && every(jobs, idle) {
		x.workflow.refunds = append(x.workflow.refunds, grant.Charge)
	}
	grant.Charge = money.Charge{}
}

// skippedCalls are the skipped calls of reusable workflows that hold the clock's work, by its patterns or by its past.
func (x examination) skippedCalls(c *clock) []work {
	return only(only(x.allJobs, work.skipped), func(w work) bool {
		call := segmentsOf(w.name)
		prefix := call.bare() + separator
		return x.gate.namesCaller(call) || slices.ContainsFunc(c.Outcomes, func(o outcome) bool {
			return slices.ContainsFunc(strings.Split(o.Callers, "\n"), func(callers string) bool {
				return strings.HasPrefix(callers+separator, prefix)
			})
		})
	})
}

// onlyWorkCouldAsk tells whether, at a gate with no step, the jobs that were going at the run's ask are all the gate's own.
func (x examination) onlyWorkCouldAsk() bool {
	going := only(x.allJobs, func(w work) bool { return w.ranAt(x.note.At.time()) })
	return x.gate.stepless() && len(going) > 0 && every(going, func(w work) bool { return x.gate.Matches(w.name) })
}

// judgeObedience notes whether the run did the work anyway, if this clock refused its latest ask.
func (x examination) judgeObedience(c *clock, jobs []weighed) {
	stored, asked := c.answersTo(x.note), x.note.AskedIn
	// A grant that has been trimmed looks like a refusal, and so does a note that was dropped.
	surelyRefused := x.note.Standing == refusedAll || x.note.Standing >= grantedScopes && x.run.ID > c.TrimmedTo
	if !surelyRefused || stored.to(asked, attempt(asked)) != toldToSkip {
		return
	}
	// The job of a loop, or one that asks, is busy whatever this scope was told. And a clock keeps its refusals by run, so a
	// re-run that was refused another scope may have been granted this one while the store was down.
	cannotTell := asked > 1 || x.loop && x.note.Standing == grantedScopes || c.Asker == askerSame || x.onlyWorkCouldAsk()
	worked := func(w weighed) bool {
		return w.attempt == asked && w.spent && !w.doubtful && w.lasted > longestSkip
	}
	if !cannotTell && slices.ContainsFunc(jobs, worked) {
		c.IgnoredBy = max(c.IgnoredBy, x.run.ID)
	}
	if x.final(x.jobs, x.now) {
		c.LastRefused = max(c.LastRefused, x.run.ID)
	}
}
