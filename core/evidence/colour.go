package evidence

import (
	"slices"
	"strings"
)

// A tick that skips may turn itself red, or cancel its run, in the action's post step. Where its answer was not stored,
// only its jobs can tell that from a failure of the work. Taken for one, each such tick would prolong a backoff.

// markOwnColour finds the gate's jobs that may have ended badly for no other reason.
func (g Gate) markOwnColour(found []Work) {
	for i, w := range found {
		// With no step named, a job that skipped none, or that took its time, may have done the work.
		heldBack := !w.StepStarted && (!g.Stepless() || w.SkippedStep && w.Lasted <= LongestSkip)
		// A run that was cancelled after some of its work was not cancelled by its gate.
		sawWork := func(other Work) bool { return other.Attempt == w.Attempt && other.Spent }
		waited := w.Conclusion == Cancelled && w.NeverRan && !w.hadRunner && w.Lasted <= LongestSkip
		// Once its steps have expired nothing tells, and to forget a failure costs only a run.
		faded := !g.Stepless() && w.NeverRan && w.hadRunner && w.Lasted < longestSetUp
		found[i].OwnColour = w.onlyPostFailed && heldBack || faded || waited && !slices.ContainsFunc(found, sawWork)
	}
}

// onlyPostFailed tells whether steps ended badly, and each of them is the post step of an earlier one. GitHub lists that as
// "Post" and the earlier step's name, which a step such as "Post to Slack" is not.
func (j Job) onlyPostFailed() (found bool) {
	for i, step := range j.Steps {
		conclusion := Normal(step.Conclusion)
		if conclusion == Success || !step.started() && conclusion != Cancelled {
			continue
		}
		name, isPost := strings.CutPrefix(step.Name, "Post ")
		if !isPost || !slices.ContainsFunc(j.Steps[:i], func(earlier Step) bool { return earlier.Name == name }) {
			return false
		}
		found = true
	}
	return found
}
