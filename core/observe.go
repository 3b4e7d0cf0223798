package core

import (
	"slices"
	"time"
)

// Observation is what GitHub showed of one run. It keeps only what the workflow's gates need of the jobs.
type Observation struct {
	run       Run
	sightings []sighting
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
	o := Observation{run: run, whole: run.listedWhole(jobs)}
	for _, g := range w.Gates {
		o.sightings = append(o.sightings, sighting{g.Gate, g.workIn(run, jobs)})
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

// WantsJobs tells whether any gate has something to learn from the run's jobs.
func (w *Workflow) WantsJobs(run Run) bool {
	return slices.ContainsFunc(w.Gates, func(g *gateState) bool {
		note := g.note(run.ID)
		if !g.counts(run) || note.Examined >= run.attempt() {
			return false
		}
		for _, c := range g.Clocks {
			if g.countsFor(c, note) {
				return true
			}
		}
		return false
	})
}

// Awaits tells whether the run holds a grant that is not known to have finished.
func (w *Workflow) Awaits(run Run) bool {
	for _, g := range w.Gates {
		for _, c := range g.Clocks {
			if grant := c.grantOf(run.ID); grant != nil && !grant.finished() {
				return true
			}
		}
	}
	return false
}

// countsFor holds a run that asked to the scopes that it was granted, so that a gate never counts its own skips.
func (g *gateState) countsFor(c *clock, note runNote) bool {
	if note.has(asked) {
		return c.grantOf(note.ID) != nil
	}
	return g.trustsUnasked(c)
}

// Apply adds an observation to every gate.
func (w *Workflow) Apply(o Observation, now time.Time) {
	for _, g := range w.Gates {
		if g.note(o.run.ID).has(asked) {
			g.followGrants(o.run, now)
		}
		if jobs, read := o.jobsOf(g.Gate); read && g.counts(o.run) {
			w.refunds = append(w.refunds, g.examine(o, jobs, now)...)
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
			c.Grants = slices.DeleteFunc(c.Grants, grantFor(run.ID))
		case run.attempt() >= grant.Attempt:
			if !inFuture(run.StartedAt, now) {
				grant.Started = max(grant.Started, stampOf(run.StartedAt))
			}
			if run.finished() {
				grant.Ended = max(grant.Ended, run.attempt())
			}
			if run.finished() && !g.counts(run) && !grant.settled() {
				grant.Proof = proofOtherBranch
			}
		}
	}
}

func grantFor(run int64) func(grant) bool { return func(g grant) bool { return g.Run == run } }

// share is the part of a run's jobs that belongs to each scope.
type share struct {
	all     []work
	byScope map[string][]work
	// unmarked is true if the jobs stand for every scope that the run was granted.
	unmarked bool
	stepless bool
}

func (g Gate) shareOut(jobs []work, note runNote) share {
	s := share{all: jobs, byScope: map[string][]work{}, stepless: g.StepName() == ""}
	s.unmarked = note.has(asked) && !note.has(grantedWhole) && every(jobs, work.unmarked)
	for _, w := range jobs {
		for _, scope := range w.scopes {
			s.byScope[scope] = append(s.byScope[scope], w)
		}
	}
	return s
}

// of returns the jobs that count for a clock. A loop, or a job that may itself be the asker, ends green whatever it was
// told, so it counts only in the attempts that acted on the grant.
func (s share) of(scope string, c *clock, run int64) []work {
	jobs, g := s.byScope[scope], c.grantOf(run)
	switch {
	case g == nil:
		return jobs
	case s.unmarked:
		jobs = s.all
	case !s.stepless || c.Asker == askerSeparate:
		return jobs
	}
	return only(jobs, func(w work) bool { return g.covers(w.attempt) })
}

// examine applies a run's jobs to the gate's clocks, and returns the charges that they give back.
func (g *gateState) examine(o Observation, jobs []work, now time.Time) (refunds []Charge) {
	run, note := o.run, g.note(o.run.ID)
	shares := g.shareOut(jobs, note)
	// An older view of the run may still add outcomes, but must not overrule what a newer one settled.
	final := o.final(jobs, now) && run.attempt() >= note.Examined
	gateSkipped := slices.ContainsFunc(jobs, work.skipped)
	for scope, c := range g.Clocks {
		if !g.countsFor(c, note) {
			continue
		}
		grant := c.grantOf(run.ID)
		own := shares.of(scope, c, run.ID)
		for _, result := range o.outcomesOf(own, shares.unmarked, now) {
			if grant != nil {
				grant.credit(&result)
			}
			c.add(result)
		}
		if grant == nil || !final || run.attempt() < grant.Attempt {
			continue
		}
		if grant.Proof != proofSpent {
			grant.Proof = g.proofOf(own, shares.unmarked, gateSkipped)
		}
		if grant.Charge.Pool != "" && grant.costNothing(own, jobs) {
			refunds = append(refunds, grant.Charge)
		}
		grant.Charge = Charge{}
	}
	if final {
		edited := g.editNote(run.ID, run.newestAnchor(now))
		edited.Examined = run.attempt()
		edited.Flags = note.Flags&^(unusedWhole|unusedScoped) | g.unused(shares, note)
	}
	return refunds
}

// credit ties an outcome of the granted run to its grant.
func (g *grant) credit(o *outcome) {
	if o.Attempt >= g.Attempt {
		o.Fingerprint = g.Fingerprint
	}
	if o.Spent {
		g.Proof = proofSpent
	}
	g.Failed = g.Failed || o.failed()
}

// costNothing tells whether the granted work was seen not to begin.
// A skipped job's name may lack its marker, but so may that of a job that ran: with none of its own, all must be idle.
func (g *grant) costNothing(own, all []work) bool {
	granted := func(w work) bool { return w.attempt >= g.Attempt && !w.carried }
	jobs := only(own, granted)
	if len(jobs) == 0 {
		jobs = only(all, granted)
	}
	return len(jobs) > 0 && every(jobs, func(w work) bool { return w.skipped() || w.stepListed && !w.stepStarted && !w.spent })
}

// unused flags the work of a run that never asked for which there is no clock yet, or none that can trust it yet.
func (g *gateState) unused(shares share, note runNote) (flags noteFlags) {
	if note.has(asked) {
		return 0
	}
	for scope, jobs := range shares.byScope {
		if c := g.Clocks[scope]; (c == nil || !g.trustsUnasked(c)) && !every(jobs, work.skipped) {
			flags |= unusedFlag(scope)
		}
	}
	return flags
}
