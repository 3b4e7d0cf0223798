package core

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// examination is one gate's reading of one run's jobs.
type examination struct {
	Observation
	workflow *Workflow
	gate     *gateState
	note     runNote
	now      time.Time
	jobs     []evidence.Work
	byScope  map[string][]evidence.Work
	// loop is true if the jobs have no marker, and stand for the scopes that the run was granted.
	loop bool
}

func (w *Workflow) examination(g *gateState, o Observation, jobs []evidence.Work, now time.Time) examination {
	x := examination{Observation: o, workflow: w, gate: g, note: g.note(o.run.ID), now: now, jobs: jobs, byScope: map[string][]evidence.Work{}}
	x.loop = x.note.AskedScopes && x.note.Given != grantedWhole && list.Every(jobs, evidence.Work.Unmarked)
	for _, job := range jobs {
		for _, scope := range job.Scopes {
			x.byScope[scope] = append(x.byScope[scope], job)
		}
	}
	return x
}

// weighed is a job with what it means to one clock.
type weighed struct {
	evidence.Work
	reply  reply
	weight weight
}

// weight says whether a job is evidence for a clock, or why not.
type weight uint8

const (
	counts weight = iota
	// countsInDoubt: it is doubtful and has no grant, but it is older than any refusal, and was not seen to skip its work quickly.
	countsInDoubt
	wasRefused
	// colouredItself: it has no grant, and ended as a tick does that was told to skip and then failed or cancelled its run.
	colouredItself
	// mayBeLoop: it has no marker, and nothing says which scopes it served.
	mayBeLoop
	// mayBeAsker: it may be the job that asks, which ends green whatever it is told.
	mayBeAsker
	// doubted: it is doubtful and has no grant, and it may have been told to skip.
	doubted
	inTheFuture
)

func (w weighed) evidence() bool { return w.weight <= countsInDoubt }

// weigh picks a scope's jobs, and weighs each by the answer that it acted on.
func (x examination) weigh(scope string, c *clock) []weighed {
	jobs, grant := x.byScope[scope], c.grantOf(x.run.ID)
	if x.loop && grant != nil {
		jobs = x.jobs
	}
	stored, mayHaveAsked := c.repliesTo(x.note), x.mayHaveAsked(c, grant, jobs)
	all := make([]weighed, len(jobs))
	for i, w := range jobs {
		acted := stored.to(w.Attempt, mayHaveAsked)
		all[i] = weighed{w, acted, x.weightOf(w, acted, c)}
	}
	return all
}

// mayHaveAsked has the attempts that may have got an answer of their own, whether or not it was stored.
func (x examination) mayHaveAsked(c *clock, grant *grant, jobs []evidence.Work) attempts {
	// A job that was going when the grant was made may be the asker, so a re-run of it asks again.
	selfAsking := !x.gate.trustsJobsAlone(c) ||
		grant != nil && slices.ContainsFunc(jobs, func(w evidence.Work) bool { return w.RanAt(grant.At.time()) })
	asked := attempt(x.note.AskedIn)
	for _, w := range jobs {
		if !w.Carried && (selfAsking || w.MayHaveAsked) && !x.carriesAsker(grant, w.Attempt) {
			asked |= attempt(w.Attempt)
		}
	}
	return asked
}

// carriesAsker tells whether an attempt copied every job that was going when the grant was made, and so did not ask.
func (x examination) carriesAsker(grant *grant, number int) bool {
	if grant == nil {
		return false
	}
	askers := list.Only(x.allJobs, func(w evidence.Work) bool { return w.RanAt(grant.At.time()) })
	return len(askers) > 0 && list.Every(askers, func(asker evidence.Work) bool {
		return slices.ContainsFunc(x.allJobs, func(w evidence.Work) bool { return w.Attempt == number && w.Carried && w.Name == asker.Name })
	})
}

func (x examination) weightOf(w evidence.Work, acted reply, c *clock) weight {
	switch {
	case acted == toldToSkip:
		return wasRefused
	case evidence.InFuture(w.Anchor, x.now):
		return inTheFuture
	case acted == toldToRun:
		return counts
	case w.OwnColour:
		return colouredItself
	case x.loop || x.gate.Loops && !x.note.asked() && list.Every(x.jobs, evidence.Work.Unmarked):
		return mayBeLoop
	case !x.gate.trustsJobsAlone(c):
		return mayBeAsker
	case !w.Doubtful:
		return counts
	case w.SkippedStep && w.Lasted < time.Minute || stampOf(w.Anchor) >= min(c.FirstAsked, cmp.Or(x.workflow.DroppedSince, c.FirstAsked)):
		return doubted
	}
	return countsInDoubt
}

// outcomesOf sums up a scope's evidence, attempt by attempt. An attempt that neither spent nor failed leaves none.
func (x examination) outcomesOf(jobs []weighed) []outcome {
	var outcomes []outcome
	for _, number := range evidence.AttemptsOf(workOf(jobs)) {
		ofAttempt := list.Only(jobs, func(w weighed) bool { return w.Attempt == number && w.evidence() })
		if o := x.outcomeOf(number, ofAttempt); o.At != 0 {
			inDoubt := len(list.Only(jobs, func(w weighed) bool { return w.Attempt == number && w.weight == doubted }))
			if o.MaybeSpent = inDoubt > 0; o.Scheduled {
				o.Legs += inDoubt // Too small a yardstick would let a partial run pass for a whole one.
			}
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func (x examination) outcomeOf(number int, jobs []weighed) outcome {
	run := x.run
	o := outcome{Run: run.ID, Attempt: number, SHA: run.SHA, Created: stampOf(run.CreatedAt), Scheduled: x.workflow.scheduled(run, x.note)}
	if !o.Scheduled {
		o.Event = run.Event
	}
	var spentAt, failedAt stamp
	for _, w := range jobs {
		o.Open = o.Open || !w.Ended() && run.MayGoOn(number, x.now)
		if w.Failed() && !o.failed() {
			o.Failure, o.Red = w.Conclusion, red{Job: w.Name, Event: run.Event, Branch: run.Branch}
		}
		if w.Spent && !w.Carried {
			spentAt = max(spentAt, stampOf(w.Anchor))
		}
		if w.Failed() && !w.Carried {
			failedAt, o.FailedAnew = max(failedAt, stampOf(w.Anchor)), true
		}
	}
	// Only a loop's whole success shows that it reached each scope. That is known when the attempt is over, since a job
	// that waits for another is not listed yet.
	if spentAt == 0 || x.loop && (o.failed() || o.Open || !x.over(number, x.now)) {
		o.At = failedAt
		return o
	}
	spent := list.Only(jobs, func(w weighed) bool { return w.Spent })
	o.Spent, o.At, o.Legs, o.Callers = true, spentAt, len(spent), callersOf(spent)
	o.Doubtful = list.Every(spent, func(w weighed) bool { return w.weight == countsInDoubt })
	return o
}

func workOf(jobs []weighed) []evidence.Work {
	all := make([]evidence.Work, len(jobs))
	for i, w := range jobs {
		all[i] = w.Work
	}
	return all
}

func callersOf(jobs []weighed) string {
	const mostCallers = 8
	var callers []string
	for _, w := range jobs {
		if name := evidence.ParseJobName(w.Name).Callers(); name != "" {
			callers = append(callers, name)
		}
	}
	slices.Sort(callers)
	return strings.Join(list.Newest(slices.Compact(callers), mostCallers), "\n")
}
