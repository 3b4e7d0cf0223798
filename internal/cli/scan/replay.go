package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/request"
)

const (
	// A replayed run has one job of one step, which stands for all its work.
	workName     = "work"
	replayBranch = "main"
	// trimEvery is how many ticks pass between the trimmings that storing a record brings.
	trimEvery = 100
)

// replay asks the rules about each tick in turn, and returns the cost of those that they refused. A tick that is told to
// run ends as it really did, and its webhook arrives.
//
// It drives core and not the service, which decodes and encodes a record for each ask: nine tenths of the time.
func replay(ctx context.Context, ticks []tick, p policy) (refused money.Cost, err error) {
	fields := p.fields(request.Fields{"job": workName, "step": workName, "tick": usualGap(ticks).String()})
	ask, err := request.Decide(fields, core.Caller{RunAttempt: 1, Event: schedule, Branch: replayBranch, Attested: true})
	if err != nil {
		return refused, err
	}
	past := &past{}
	for i, t := range ticks {
		past.advanceTo(t)
		ask.RunID, ask.SHA = t.ID, t.SHA
		switch answer := past.decide(ask); {
		case answer.Degraded:
			return refused, errors.New(answer.Reason) // The rules failed open, which says nothing of the policy.
		case answer.ShouldRun:
			past.running = append(past.running, t)
		default:
			refused = refused.Plus(t.cost)
		}
		if (i+1)%trimEvery == 0 {
			if _, err := past.workflow.Encode(past.now); err != nil || ctx.Err() != nil {
				return refused, errors.Join(err, ctx.Err())
			}
		}
	}
	return refused, nil
}

// usualGap stands in for the cron, which only the workflow's file has. It is the median, since ticks come late or not at all.
func usualGap(ticks []tick) time.Duration {
	if len(ticks) < 2 {
		return core.Day
	}
	gaps := make([]time.Duration, len(ticks)-1)
	for i := range gaps {
		gaps[i] = ticks[i+1].CreatedAt.Sub(ticks[i].CreatedAt)
	}
	slices.Sort(gaps)
	return max(gaps[len(gaps)/2].Round(time.Minute), time.Minute)
}

// end leaves out a wait for a runner or an approval, which would pass for work that holds the gate.
func (t tick) end() time.Time {
	return t.CreatedAt.Add(max(min(length(t.Run), time.Duration(t.cost.Minutes)*time.Minute), time.Second))
}

// outcome is how the one job and its step end. A failure before the work, as in checkout, has spent nothing.
func (t tick) outcome() (job, step string) {
	switch {
	case !t.failed() && t.leftTheWorkOut():
		return skipped, skipped
	case !t.failed():
		return success, success
	case t.leftTheWorkOut():
		return failure, skipped
	}
	return failure, failure
}

// past is a gate's state, and GitHub as it would have been, at one moment of a replay.
type past struct {
	workflow core.Workflow
	now      time.Time
	asking   tick
	// running has the ticks that were told to run, and have not ended.
	running []tick
}

// advanceTo delivers the webhooks of the runs that end before the next tick.
func (p *past) advanceTo(next tick) {
	slices.SortFunc(p.running, func(a, b tick) int { return a.end().Compare(b.end()) })
	for len(p.running) > 0 && !p.running[0].end().After(next.CreatedAt) {
		ended := p.running[0]
		p.now, p.running = ended.end(), p.running[1:]
		p.workflow.Apply(p.workflow.Observe(p.run(ended), p.jobs(ended)), p.now)
	}
	p.now, p.asking = next.CreatedAt, next
}

func (p *past) decide(ask core.Ask) core.Decision {
	inquiry := p.workflow.Ask(ask, p.now)
	for wanted := inquiry.Wants(); len(wanted) > 0; wanted = inquiry.Wants() {
		inquiry.Take(p.fetch(wanted[0]))
	}
	return inquiry.Decide().Decisions[0]
}

// fetch knows only the runs that are going on: every webhook arrives, so the rules have already examined the rest.
func (p *past) fetch(read core.Read) core.Fact {
	fact := core.Fact{Read: read}
	running := slices.IndexFunc(p.running, func(t tick) bool { return t.ID == read.ID })
	switch {
	case read.Kind == core.ReadPage:
		fact.Runs = []evidence.Run{p.run(p.asking)}
		for _, t := range p.running {
			fact.Runs = append(fact.Runs, p.run(t))
		}
	case read.Kind == core.ReadJobs && running >= 0:
		fact.Jobs = p.jobs(p.running[running])
	case read.OfHistory():
		fact.Fault = &core.Fault{Kind: core.FaultNotFound, Cause: "the run is over"}
	}
	return fact
}

func (p *past) run(t tick) evidence.Run {
	run := evidence.Run{
		ID: t.ID, Attempt: 1, Event: schedule, Status: inProgress, Branch: replayBranch, SHA: t.SHA,
		CreatedAt: t.CreatedAt, StartedAt: t.CreatedAt, UpdatedAt: p.now,
	}
	if !p.now.Before(t.end()) {
		run.Status, run.Conclusion = completed, t.Conclusion
	}
	return run
}

func (p *past) jobs(t tick) []evidence.Job {
	job := evidence.Job{Name: workName, Attempt: 1, Status: inProgress, StartedAt: t.CreatedAt}
	step := evidence.Step{Name: workName, Status: inProgress, StartedAt: t.CreatedAt}
	if !p.now.Before(t.end()) {
		job.Conclusion, step.Conclusion = t.outcome()
		job.Status, job.CompletedAt = completed, t.end()
		step.Status, step.CompletedAt = completed, t.end()
	}
	if job.Conclusion != skipped {
		job.Steps = []evidence.Step{step}
	}
	return []evidence.Job{job}
}
