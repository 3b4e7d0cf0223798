package scan

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/money"
	"duegate/internal/request"
	"duegate/internal/store/memory"
)

// A replayed run has one job of one step, which stands for all its work.
const (
	workName     = "work"
	replayBranch = "main"
)

// replay asks the service about each tick in turn, on a store that forgets, and returns the cost of those that it refused.
// A tick that is told to run ends as it really did, and its webhook is delivered.
func replay(ctx context.Context, ticks []tick, p policy) (refused money.Cost, err error) {
	fields := p.fields(request.Fields{"job": workName, "step": workName, "tick": usualGap(ticks).String()})
	ask, err := request.Decide(fields, core.Caller{Repository: "replayed/workflow", RunAttempt: 1, Event: schedule, Branch: replayBranch, Attested: true})
	if err != nil {
		return refused, err
	}
	target := gate.Target{Repository: history.Repository{ID: 1, Name: ask.Repository}, File: "workflow.yml"}
	past := &past{}
	service := &gate.Service{Store: memory.New(), History: past, Now: func() time.Time { return past.now }, Sleep: gate.Sleep, Serial: true}
	for _, t := range ticks {
		for len(past.running) > 0 && !past.running[0].end().After(t.CreatedAt) {
			ended := past.running[0]
			past.now = ended.end()
			if _, err := service.Record(ctx, target, past.run(ended)); err != nil {
				return refused, err
			}
			past.running = past.running[1:]
		}
		past.now, past.asking = t.CreatedAt, t
		ask.RunID, ask.SHA = t.ID, t.SHA
		answer, err := service.Decide(ctx, target, ask)
		if err := errors.Join(err, answer.StoreFault, ctx.Err()); err != nil {
			return refused, err
		}
		if decision := answer.Decisions[0]; decision.Degraded {
			return refused, errors.New(decision.Reason) // The rules failed open, which says nothing of the policy.
		}
		if !answer.ShouldRun {
			refused = refused.Plus(t.cost)
			continue
		}
		past.running = append(past.running, t)
		slices.SortFunc(past.running, func(a, b tick) int { return a.end().Compare(b.end()) })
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

// past is GitHub as it would have been at one moment of a replay. It lists only the runs that are going on: every
// webhook arrives, so the service has already examined the rest.
type past struct {
	now    time.Time
	asking tick
	// running has the ticks that were told to run, in the order in which they end.
	running []tick
}

var errGone = &history.Error{Status: http.StatusNotFound, Message: "the run is over"}

func (p *past) run(t tick) core.Run {
	run := core.Run{
		ID: t.ID, Attempt: 1, Event: schedule, Status: "in_progress", Branch: replayBranch, SHA: t.SHA,
		CreatedAt: t.CreatedAt, StartedAt: t.CreatedAt, UpdatedAt: p.now,
	}
	if !p.now.Before(t.end()) {
		run.Status, run.Conclusion = completed, t.Conclusion
	}
	return run
}

func (p *past) Runs(context.Context, history.Repository, string, int) ([]core.Run, bool, error) {
	runs := []core.Run{p.run(p.asking)}
	for _, t := range p.running {
		runs = append(runs, p.run(t))
	}
	return runs, false, nil
}

func (p *past) Run(context.Context, history.Repository, int64) (core.Run, error) {
	return core.Run{}, errGone
}

func (p *past) Jobs(_ context.Context, _ history.Repository, id int64, _ int) ([]core.Job, bool, error) {
	i := slices.IndexFunc(p.running, func(t tick) bool { return t.ID == id })
	if i < 0 {
		return nil, false, errGone
	}
	t := p.running[i]
	job := core.Job{Name: workName, Attempt: 1, Status: "in_progress", StartedAt: t.CreatedAt}
	step := core.Step{Name: workName, Status: job.Status, StartedAt: t.CreatedAt}
	if !p.now.Before(t.end()) {
		job.Conclusion, step.Conclusion = t.outcome()
		job.Status, job.CompletedAt = completed, t.end()
		step.Status, step.CompletedAt = completed, t.end()
	}
	if job.Conclusion != skipped {
		job.Steps = []core.Step{step}
	}
	return []core.Job{job}, false, nil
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

func (p *past) DefaultBranch(context.Context, history.Repository) (string, error) {
	return replayBranch, nil
}
