package core

import (
	"slices"
	"time"

	"duegate/core/evidence"
)

// Recorded is what a workflow's record can tell the release gate that GitHub may not.
type Recorded struct {
	Reds []RecordedRed
	// Scheduled tells whether a run was a tick, as a dispatch may have been.
	Scheduled func(evidence.Run) bool
	// YardstickLife is how long a scheduled run's legs say what a whole run is.
	YardstickLife time.Duration
}

// RecordedRed is a run whose latest recorded outcome is a failure. The run may have been deleted since.
type RecordedRed struct {
	Run  evidence.Run
	Gate evidence.Gate
	// Job is the one that failed.
	Job string
}

// Recorded sums up the workflow for the release gate.
func (w *Workflow) Recorded() Recorded {
	recorded := Recorded{YardstickLife: Policy{}.yardstickLife(), Scheduled: func(run evidence.Run) bool {
		return w.scheduled(run, runNote{}) || slices.ContainsFunc(w.Gates, func(g *gateState) bool { return g.note(run.ID).Scheduled })
	}}
	for _, g := range w.Gates {
		for _, c := range g.Clocks {
			recorded.YardstickLife = max(recorded.YardstickLife, c.Policy.yardstickLife())
			recorded.Reds = append(recorded.Reds, c.reds(g.Gate)...)
		}
	}
	return recorded
}

// reds leaves out a run that was cancelled before its work, as when a newer one took its place.
func (c *clock) reds(gate evidence.Gate) (reds []RecordedRed) {
	for i, o := range c.Outcomes {
		rerun := slices.ContainsFunc(c.Outcomes[i+1:], func(later outcome) bool { return later.Run == o.Run })
		if o.failed() && (o.Spent || o.Failure != evidence.Cancelled) && !rerun {
			run := evidence.Run{ID: o.Run, Event: o.Red.Event, Branch: o.Red.Branch, SHA: o.SHA, Conclusion: o.Failure, StartedAt: o.At.time()}
			reds = append(reds, RecordedRed{run, gate, o.Red.Job})
		}
	}
	return reds
}
