package lint

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile"
)

// checkFailureHidden finds continue-on-error on the work.
func (g *gate) checkFailureHidden() {
	const id = "failure-hidden"
	if !g.binds() {
		return
	}
	for _, job := range g.work {
		if forgiven, is := forgives(job.Entry); is {
			g.report(forgiven, id, Warning, "The run stays green when the job %q fails, so whoever reads its result is told nothing. Remove continue-on-error.", job.ID)
		}
		for i, step := range job.Steps {
			if forgiven, is := forgives(step.Entry); is && g.isTheWork(step) && !failsLater(step, job.Steps[i+1:]) {
				g.report(forgiven, id, Warning, "The job %q stays green when its step %q fails, so duegate takes that for a success: it will not retry it, or tell anybody. Remove continue-on-error, or fail the job in a later step.", job.ID, step.Listed().Pattern())
			}
		}
	}
}

func forgives(parent workflowfile.Entry) (workflowfile.Entry, bool) {
	entry := parent.Get("continue-on-error")
	return entry, strings.EqualFold(strings.Trim(entry.Text(), "${} \n"), "true")
}

// isTheWork is true of a step that the gate names. If it names none, it is true of any that does not seem to be a chore.
func (g *gate) isTheWork(step workflowfile.Step) bool {
	if g.given("step") {
		_, wanted := g.reads("step")
		return slices.ContainsFunc(wanted, step.Listed().MayBeStep)
	}
	chore := step.Says(workflowfile.Tells, workflowfile.Reports, workflowfile.Prepares, workflowfile.Supplies) || strings.Contains(step.Action(), "-artifact") || usesACache(step)
	return !chore && step.If().NeedsSuccess() && step != g.Step
}

// failsLater tells whether a later step looks at how this one ended, and may fail the job.
func failsLater(step workflowfile.Step, later []workflowfile.Step) bool {
	outcome := "steps." + strings.ToLower(step.Get("id").Text()) + ".outcome"
	return slices.ContainsFunc(later, func(other workflowfile.Step) bool {
		return other.Mentions(outcome) && (other.Mentions("exit ") || other.Mentions("setfailed"))
	})
}
