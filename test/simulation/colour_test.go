package simulation

import (
	"slices"
	"time"

	"duegate/internal/action"
)

const (
	ruleGreen = "green over red"

	// askStep is the gate's step, in a job that has a post step to show.
	askStep = "Ask"
)

// tell notes what an answer leaves for the gate's post step, and whether it was right to say that the work is red.
func (v verdict) tell(gate *action.Gate, resultHolds bool) {
	if v.result() == failure {
		gate.Reds = append(gate.Reds, v.Scope)
		v.asker.overRed = v.asker.overRed || resultHolds
	}
}

// colour plays the post step, and tells whether it cancelled the run. Only GitHub's view changes: no work has failed.
func (r *repo) colour(a *attempt, asker *job) bool {
	ending, _ := action.EndingOf(a.gates)
	if ending == action.Green && a.overRed && len(a.told) == 0 && r.onSkip != "pass" {
		r.violate(ruleGreen, "%s: %v skipped work that duegate knew to be red, and ended green", r.name, a)
	}
	switch ending {
	case action.Green:
		return false
	case action.Red:
		r.tally[redTicks]++
	case action.Cancelled:
		r.tally[cancelledTicks]++
	}
	asker.colour = string(ending)
	return ending == action.Cancelled
}

// cancelTheRest lists the jobs that were waiting for the gate's. They never have a runner.
func (r *repo) cancelTheRest(a *attempt, asker *job) {
	asker.end += 5 * time.Second
	r.skipAll(a, asker.end)
	for _, j := range a.jobs[1:] {
		j.colour = cancelled
	}
}

// coloured tells whether GitHub shows the attempt as other than green by the gate's own doing.
func (a *attempt) coloured() bool {
	return slices.ContainsFunc(a.jobs, func(j *job) bool { return j.colour != "" })
}
