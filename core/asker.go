package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// asker says whether the job that asks is also the job that works. It matters only to a gate with no step, for which
// such a job's skips look just like its work.
type asker string

const (
	askerUnknown  asker = ""
	askerSeparate asker = "separate"
	askerSame     asker = "same"
)

// trustsJobsAlone tells whether a run that the clock did not grant can be evidence for it.
func (g *gateState) trustsJobsAlone(c *clock) bool { return !g.Stepless() || c.Asker == askerSeparate }

// SkipLooksLikeWork tells whether a job that was chosen is known to end green when it is refused. A grant that reached the
// store would then make its skip count as a real run.
func (q *Inquiry) SkipLooksLikeWork() bool {
	return slices.ContainsFunc(q.selected, func(e *entry) bool { return e.clock.Asker == askerSame })
}

// wantsOwnJobs tells whether the look must read the asking run.
func (q *Inquiry) wantsOwnJobs(wanted readingList) bool {
	if q.look.askerSeen {
		return false
	}
	mayYield := q.gate.Step != "" && slices.ContainsFunc(q.look.read, func(o Observation) bool {
		jobs, _ := o.jobsOf(q.gate.Gate)
		return slices.ContainsFunc(jobs, func(w evidence.Work) bool { return q.mayBeAsking(o.run, w) })
	})
	return wanted.awaitsAsker || q.look.untrusted || mayYield || q.reservedEarlier() ||
		slices.ContainsFunc(q.entries, func(e *entry) bool { return q.earlierCharge(e) != nil })
}

// takeOwnJobs takes none if GitHub does not know the run, as when a person tries check by hand.
func (q *Inquiry) takeOwnJobs(fact Fact) *Fault {
	q.look.ownJobs = fact.Jobs
	q.settleOwnCharges()
	if fact.Fault == nil && q.lagging(fact.Jobs) {
		return &Fault{FaultPassing, "GitHub does not list the asking run's jobs yet"}
	}
	q.seeAsker(fact.Jobs)
	return nil
}

// lagging tells whether a list of the asking run's jobs is from before the asker began. It would make a job that both
// asks and works pass for a separate one, whose skips then count as work.
func (q *Inquiry) lagging(ownJobs []evidence.Job) bool {
	jobs := list.Only(ownJobs, func(j evidence.Job) bool { return j.Attempt == 0 || j.Attempt >= q.ask.RunAttempt })
	begun := slices.ContainsFunc(jobs, func(j evidence.Job) bool { return evidence.Normal(j.Status) == "in_progress" })
	return len(jobs) == 0 || !begun && slices.ContainsFunc(jobs, evidence.Job.Unfinished)
}

func (q *Inquiry) seeAsker(ownJobs []evidence.Job) {
	q.look.askerSeen, q.look.asking = true, list.Only(q.gate.WorkIn(evidence.Run{}, ownJobs), func(w evidence.Work) bool { return w.Running })
	q.learnAskers()
	for _, o := range q.look.read {
		q.examine(o)
	}
}

func (q *Inquiry) askerDoes(scope string) bool {
	return slices.ContainsFunc(q.look.asking, func(w evidence.Work) bool { return slices.Contains(w.Scopes, scope) })
}

func (q *Inquiry) learnAskers() {
	if !q.look.askerSeen || !q.gate.Stepless() {
		return
	}
	var trusting scopeKinds
	for _, e := range q.entries {
		switch {
		case q.askerDoes(e.Scope):
			e.clock.Asker = askerSame
		case e.clock.Asker == askerUnknown:
			e.clock.Asker = askerSeparate
			trusting.add(e.Scope)
		}
	}
	q.gate.reopen(trusting)
}

// earlierCharge is the asking run's grant, if an earlier attempt of it still has a charge that could come back.
func (q *Inquiry) earlierCharge(e *entry) *grant {
	g := e.clock.grantOf(q.ask.RunID)
	if g == nil || !e.open || g.attempt() >= q.ask.RunAttempt || !g.Charge.Ends.After(q.now) {
		return nil
	}
	return g
}

// settleOwnCharges keeps a re-run from being refused by its own charge. No look examines the asking run, so after a lost
// webhook nothing else would give that back.
func (q *Inquiry) settleOwnCharges() {
	jobs := list.Only(q.look.ownJobs, func(j evidence.Job) bool { return j.Attempt > 0 })
	if len(jobs) == 0 {
		return
	}
	q.enterEarlierAttempts(jobs)
	o := q.workflow.Observe(evidence.Run{ID: q.ask.RunID, Attempt: q.ask.RunAttempt - 1}, jobs)
	matching, _ := o.jobsOf(q.gate.Gate)
	x := q.workflow.examination(q.gate, o, matching, q.now)
	for _, e := range q.entries {
		if g := q.earlierCharge(e); g != nil {
			x.settleCharge(e.clock, g, workOf(x.weigh(e.Scope, e.clock)))
		}
	}
}
