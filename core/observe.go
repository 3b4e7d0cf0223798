package core

import (
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// Observation is what GitHub showed of one run. It keeps only what the workflow's gates need of the jobs.
type Observation struct {
	run       evidence.Run
	sightings []sighting
	// allJobs has those of no gate too: the job that asked, and a skipped call of a reusable workflow, under its caller's name.
	allJobs []evidence.Work
	// whole is true if the jobs showed the latest attempt to its end.
	whole bool
}

type sighting struct {
	gate evidence.Gate
	jobs []evidence.Work
}

// Listed is the observation of a run whose jobs were not read.
func Listed(run evidence.Run) Observation { return Observation{run: run} }

// Observe is the observation of a run with the jobs of all its attempts.
func (w *Workflow) Observe(run evidence.Run, jobs []evidence.Job) Observation {
	o := Observation{run: run, whole: run.ListedWhole(jobs), allJobs: evidence.ListWork(run, jobs)}
	for _, g := range w.Gates {
		o.sightings = append(o.sightings, sighting{g.Gate, g.PaidFor(g.WorkIn(run, jobs))})
	}
	return o
}

func (o Observation) jobsOf(gate evidence.Gate) ([]evidence.Work, bool) {
	for _, s := range o.sightings {
		if s.gate.Same(gate) {
			return s.jobs, true
		}
	}
	return nil, false
}

// over tells whether the attempt has ended and all its jobs are listed.
func (o Observation) over(attempt int, now time.Time) bool {
	ended := o.run.Finished() && (o.whole || !o.run.ChangedLately(now))
	return attempt < o.run.LatestAttempt() || attempt == o.run.LatestAttempt() && ended
}

// final tells whether reading the jobs again could show nothing more.
func (o Observation) final(jobs []evidence.Work, now time.Time) bool {
	lagging := !o.whole || !list.Every(jobs, func(w evidence.Work) bool { return w.Ended() || w.Attempt > o.run.LatestAttempt() })
	return o.run.Finished() && (!lagging || !o.run.ChangedLately(now)) &&
		list.Every(jobs, func(w evidence.Work) bool { return !evidence.InFuture(w.Anchor, now) })
}

// WantsJobs tells whether any gate has something to learn from the jobs of a finished run.
func (w *Workflow) WantsJobs(run evidence.Run) bool {
	return slices.ContainsFunc(w.Gates, func(g *gateState) bool {
		note := g.note(run.ID)
		switch {
		case !g.MayCount(run) || note.Examined >= run.LatestAttempt():
			return false
		case note.refusedEverything(run):
			return run.Long() // Its job may ignore the gate.
		}
		return note.asked() || g.anyClock(g.trustsJobsAlone)
	})
}

// Awaits tells whether the mere end of the run is news: it frees a grant, or shows that a job obeys the gate again.
func (w *Workflow) Awaits(run evidence.Run) bool {
	return slices.ContainsFunc(w.Gates, func(g *gateState) bool {
		skippedTick := g.skippedTick(run)
		return g.anyClock(func(c *clock) bool {
			grant := c.grantOf(run.ID)
			return grant != nil && !grant.over() || skippedTick && c.ignored()
		})
	})
}

func (g *gateState) anyClock(is func(*clock) bool) bool {
	for _, c := range g.Clocks {
		if is(c) {
			return true
		}
	}
	return false
}

// skippedTick is true of an unexamined run that was refused everything, and ended too soon to have done the work anyway.
func (g *gateState) skippedTick(run evidence.Run) bool {
	note := g.note(run.ID)
	return note.Given == refusedAll && note.refusedEverything(run) && run.Finished() && !run.Long() && note.Examined < run.LatestAttempt()
}

// Apply adds an observation to every gate.
func (w *Workflow) Apply(o Observation, now time.Time) { w.apply(o, now, nil) }

// apply shows the witness, if there is one, how each clock weighed the run's jobs.
func (w *Workflow) apply(o Observation, now time.Time, witness func(*clock, []weighed)) {
	w.followReservations(o.run, now)
	for _, g := range w.Gates {
		if g.note(o.run.ID).Given >= grantedScopes {
			g.followGrants(o.run, now)
		}
		if jobs, read := o.jobsOf(g.Gate); read && g.MayCount(o.run) {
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
func (g *gateState) followGrants(run evidence.Run, now time.Time) {
	for _, c := range g.Clocks {
		grant := c.grantOf(run.ID)
		switch {
		case grant == nil:
		case run.Fork:
			c.withdraw(run.ID)
		case run.LatestAttempt() >= grant.attempt():
			// A re-run that is refused, or may yet be, must not put off the brake.
			actedOnIt := run.LatestAttempt() == grant.attempt() || run.Finished() && !grant.Replies.Refused.has(run.LatestAttempt())
			if actedOnIt && !evidence.InFuture(run.StartedAt, now) {
				grant.Started = max(grant.Started, stampOf(run.StartedAt))
			}
			if run.Finished() {
				grant.end()
			}
			if run.Finished() && !g.MayCount(run) {
				grant.judge(finding{doubt: doubtOtherBranch})
			}
		}
	}
}

func (g *gateState) closeSkippedTick(run evidence.Run, now time.Time) {
	for _, c := range g.Clocks {
		if c.askedBy(run.ID) {
			c.noteJudged(run.ID)
		}
	}
	g.editNote(run.ID, run.NewestAnchor(now)).Examined = run.LatestAttempt()
}
