package core

import "slices"

// WantsOwnJobs tells whether the look must learn if the asking job is itself the work: before a gate with no step
// trusts a run that never asked, and before another run's job that may only be asking is taken for work in flight.
func (q *Inquiry) WantsOwnJobs() bool {
	if q.look.ownJobsRead {
		return false
	}
	if q.gate.StepName() != "" {
		return q.gate.Step != "" && slices.ContainsFunc(q.look.read, func(o Observation) bool {
			jobs, _ := o.jobsOf(q.gate.Gate)
			return slices.ContainsFunc(jobs, func(w work) bool { return q.mayBeAsking(o.run, w) })
		})
	}
	recent, older := q.wanted(func(c *clock) bool { return c.Asker == askerUnknown })
	return slices.ContainsFunc(append(recent, older...), func(run Run) bool { return !q.gate.note(run.ID).has(asked) }) ||
		slices.ContainsFunc(q.entries, q.missesUnusedWork)
}

// missesUnusedWork tells whether a run that was examined for another clock holds work that this one could not yet trust.
func (q *Inquiry) missesUnusedWork(e *entry) bool {
	if !e.open || e.clock.Asker != askerUnknown {
		return false
	}
	want := q.interestOf(e)
	return slices.ContainsFunc(q.look.listed, func(run Run) bool {
		return q.gate.note(run.ID).has(unusedFlag(e.Scope)) && want.in(run, q.now)
	})
}

// Lagging tells whether a list of the asking run's jobs is from before the asker began. It would make a job that both
// asks and works pass for a separate one, whose skips then count as work.
func (q *Inquiry) Lagging(ownJobs []Job) bool {
	jobs := only(ownJobs, func(j Job) bool { return j.Attempt == 0 || j.Attempt >= q.ask.RunAttempt })
	begun := slices.ContainsFunc(jobs, func(j Job) bool { return word(j.Status) == "in_progress" })
	return len(jobs) == 0 || !begun && slices.ContainsFunc(jobs, Job.unfinished)
}

// SawOwnJobs takes the jobs of the asking run: none, if GitHub does not know that run.
func (q *Inquiry) SawOwnJobs(jobs []Job) {
	q.look.ownJobsRead = true
	q.look.ownJobs = only(q.gate.workIn(Run{}, jobs), func(w work) bool { return w.running })
	q.learnAskers()
}

func (q *Inquiry) askerDoes(scope string) bool {
	return slices.ContainsFunc(q.look.ownJobs, func(w work) bool { return slices.Contains(w.scopes, scope) })
}

func (q *Inquiry) learnAskers() {
	if !q.look.ownJobsRead || q.gate.StepName() != "" {
		return
	}
	var trusting noteFlags
	for _, e := range q.entries {
		switch {
		case q.askerDoes(e.Scope):
			e.clock.Asker = askerSame
		case e.clock.Asker == askerUnknown:
			e.clock.Asker = askerSeparate
			trusting |= unusedFlag(e.Scope)
		}
	}
	q.gate.reopen(trusting)
}

// mayBeAsking is true of a later run's job that has not reached its costly step and has no answer from this store.
func (q *Inquiry) mayBeAsking(run Run, w work) bool {
	return w.running && !w.stepStarted && run.ID > q.ask.RunID && !q.gate.note(run.ID).has(asked)
}

// runningJobs names, by scope, a run whose matching job is in progress and young enough to hold the gate.
func (q *Inquiry) runningJobs() map[string]int64 {
	if q.look == nil {
		return nil
	}
	running := map[string]int64{}
	for _, o := range q.look.read {
		all, _ := o.jobsOf(q.gate.Gate)
		if o.run.finished() || !slices.ContainsFunc(all, func(w work) bool { return w.running }) {
			continue
		}
		note := q.gate.note(o.run.ID)
		shares := q.gate.shareOut(all, note)
		for _, e := range q.entries {
			holds := func(w work) bool {
				began := latest(w.startedAt, w.anchor)
				young := q.now.Sub(began) < max(longestJob, q.ask.Policy.Interval) && !inFuture(began, q.now)
				// Two jobs that both ask and work would each wait for the other, so the earlier run goes first.
				yields := q.mayBeAsking(o.run, w) && q.askerDoes(e.Scope)
				return w.running && young && !yields
			}
			if q.gate.countsFor(e.clock, note) && slices.ContainsFunc(shares.of(e.Scope, e.clock, o.run.ID), holds) {
				running[e.Scope] = o.run.ID
			}
		}
	}
	return running
}
