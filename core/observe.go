package core

import (
	"slices"
	"time"
)

// Observation is what GitHub showed of one run. It keeps only what the workflow's gates need of the jobs.
type Observation struct {
	run       Run
	sightings []sighting
	// allJobs has those of no gate too: the job that asked, and a skipped call of a reusable workflow, under its caller's name.
	allJobs []work
	// whole is true if the jobs showed the latest attempt to its end.
	whole bool
}

type sighting struct {
	gate Gate
	jobs []work
}

// Listed is the observation of a run whose jobs were not read.
func Listed(run Run) Observation { return Observation{run: run} }

// Observe is the observation of a run with the jobs of all its attempts.
func (w *Workflow) Observe(run Run, jobs []Job) Observation {
	o := Observation{run: run, whole: run.listedWhole(jobs), allJobs: listWork(run, jobs)}
	for _, g := range w.Gates {
		o.sightings = append(o.sightings, sighting{g.Gate, g.paidFor(g.workIn(run, jobs))})
	}
	return o
}

func (o Observation) jobsOf(gate Gate) ([]work, bool) {
	for _, s := range o.sightings {
		if s.gate.same(gate) {
			return s.jobs, true
		}
	}
	return nil, false
}

// over tells whether the attempt has ended and all its jobs are listed.
func (o Observation) over(attempt int, now time.Time) bool {
	ended := o.run.finished() && (o.whole || !o.run.changedLately(now))
	return attempt < o.run.attempt() || attempt == o.run.attempt() && ended
}

// final tells whether reading the jobs again could show nothing more.
func (o Observation) final(jobs []work, now time.Time) bool {
	lagging := !o.whole || !every(jobs, func(w work) bool { return w.ended() || w.attempt > o.run.attempt() })
	return o.run.finished() && (!lagging || !o.run.changedLately(now)) &&
		every(jobs, func(w work) bool { return !inFuture(w.anchor, now) })
}

// WantsJobs tells whether any gate has something to learn from the jobs of a finished run.
func (w *Workflow) WantsJobs(run Run) bool {
	return slices.ContainsFunc(w.Gates, func(g *gateState) bool {
		note := g.note(run.ID)
		switch {
		case !g.counts(run) || note.Examined >= run.attempt():
			return false
		case note.refusedEverything(run):
			return run.long() // Its job may ignore the gate.
		}
		return note.asked() || g.anyClock(g.trustsJobsAlone)
	})
}

// Awaits tells whether the mere end of the run is news: it frees a grant, or shows that a job obeys the gate again.
func (w *Workflow) Awaits(run Run) bool {
	return slices.ContainsFunc(w.Gates, func(g *gateState) bool {
		skippedTick := g.skippedTick(run)
		return g.anyClock(func(c *clock) bool {
			grant := c.grantOf(run.ID)
			return grant != nil && !grant.over() || skippedTick && c.ignored()
		})
	})
}

func (g *gateState) anyClock(holds func(*clock) bool) bool {
	for _, c := range g.Clocks {
		if holds(c) {
			return true
		}
	}
	return false
}

// skippedTick is true of an unexamined run that was refused everything, and ended too soon to have done the work anyway.
func (g *gateState) skippedTick(run Run) bool {
	note := g.note(run.ID)
	return note.Standing == refusedAll && note.refusedEverything(run) && run.finished() && !run.long() && note.Examined < run.attempt()
}

// Apply adds an observation to every gate.
func (w *Workflow) Apply(o Observation, now time.Time) { w.apply(o, now, nil) }

// apply shows the witness, if there is one, how each clock weighed the run's jobs.
func (w *Workflow) apply(o Observation, now time.Time, witness func(*clock, []weighed)) {
	w.followHolds(o.run, now)
	for _, g := range w.Gates {
		if g.note(o.run.ID).Standing >= grantedScopes {
			g.followGrants(o.run, now)
		}
		if jobs, read := o.jobsOf(g.Gate); read && g.counts(o.run) {
			x := w.examination(g, o, jobs, now)
			x.apply(witness)
			x.enterCosts()
		}
		if g.skippedTick(o.run) {
			g.closeSkippedTick(o.run, now)
		}
	}
}

// followGrants notes what a run's own fields say of its grants.
func (g *gateState) followGrants(run Run, now time.Time) {
	for _, c := range g.Clocks {
		grant := c.grantOf(run.ID)
		switch {
		case grant == nil:
		case run.Fork:
			c.withdraw(run.ID)
		case run.attempt() >= grant.attempt():
			if !inFuture(run.StartedAt, now) {
				grant.Started = max(grant.Started, stampOf(run.StartedAt))
			}
			if run.finished() {
				grant.end()
			}
			if run.finished() && !g.counts(run) {
				grant.judge(finding{doubt: doubtOtherBranch})
			}
		}
	}
}

func (g *gateState) closeSkippedTick(run Run, now time.Time) {
	for _, c := range g.Clocks {
		if c.Answered.holds(run.ID) {
			c.LastRefused = max(c.LastRefused, run.ID)
		}
	}
	g.editNote(run.ID, run.newestAnchor(now)).Examined = run.attempt()
}

// ignored tells whether the newest refused run that could be judged did the work anyway.
func (c *clock) ignored() bool { return c.IgnoredBy != 0 && c.IgnoredBy >= c.LastRefused }
