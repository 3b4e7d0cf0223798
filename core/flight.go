package core

import (
	"duegate/core/evidence"
	"duegate/core/internal/times"
)

// flight is what other runs are doing about a clock's work. A zero field names no run.
type flight struct {
	// blocker holds the gate.
	blocker int64
	// abandoned is still shown as unfinished, but holds it no longer.
	abandoned int64
}

// goingRuns are the unfinished runs that the look read.
func (q *Inquiry) goingRuns() []examination {
	if q.look == nil {
		return nil
	}
	var going []examination
	for _, o := range q.look.read {
		if jobs, _ := o.jobsOf(q.gate.Gate); !o.run.Finished() && q.counts(o.run) {
			going = append(going, q.workflow.examination(q.gate, o, jobs, q.now))
		}
	}
	return going
}

func (q *Inquiry) flightOf(e *entry, going []examination) (f flight) {
	for _, x := range going {
		for _, w := range x.weigh(e.Scope, e.clock) {
			began := times.Latest(w.StartedAt, w.Anchor)
			switch {
			case !w.Pending || !w.evidence() || w.Attempt < x.run.LatestAttempt() || evidence.InFuture(began, q.now):
			case q.mayBeAsking(x.run, w.Work) && q.askerDoes(e.Scope):
				// Two jobs that both ask and work would each wait for the other, so the earlier run goes first.
			case q.now.Sub(began) < max(longestJob, q.ask.Policy.Interval):
				f.blocker = max(f.blocker, x.run.ID)
			case stampOf(began) >= e.cadence.last.At:
				f.abandoned = max(f.abandoned, x.run.ID)
			}
		}
	}
	for _, g := range e.clock.countedGrants() {
		switch {
		case g.Run == q.ask.RunID:
		case q.live(g):
			f.blocker = g.Run
		case q.seenUnfinished(g.Run) && g.when() > e.cadence.last.At:
			f.abandoned = g.Run
		}
	}
	return f
}

func (q *Inquiry) seenUnfinished(id int64) bool {
	if q.look == nil {
		return false
	}
	run, listed := q.look.runs[id]
	return listed && !run.Finished()
}

func (q *Inquiry) live(g grant) bool {
	return g.live(q.seenUnfinished(g.Run), q.ask.Policy.Interval, q.now)
}

// mayBeAsking is true of a later run's job that has not reached its costly step and has no answer from this store.
func (q *Inquiry) mayBeAsking(run evidence.Run, w evidence.Work) bool {
	return w.Pending && !w.StepStarted && run.ID > q.ask.RunID && !q.gate.note(run.ID).asked()
}
