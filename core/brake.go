package core

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// doubt is why nothing shows whether a grant's work was spent.
type doubt string

const (
	doubtUnreadable     doubt = "unreadable"
	doubtApproval       doubt = "approval"
	doubtUnfinished     doubt = "unfinished"
	doubtOtherBranch    doubt = "other_branch"
	doubtNoJob          doubt = "no_job"
	doubtNoStep         doubt = "no_step"
	doubtFailedBlind    doubt = "failed_without_step"
	doubtFailedUnmarked doubt = "failed_unmarked"
)

// finding is what the jobs of a granted run showed, if they showed no work. The zero finding is a step that did not start.
type finding struct {
	skipped bool
	doubt   doubt
}

// findingOf judges by the jobs of the granted scope. A skipped job's name may lack its marker, so any of the gate's will do.
func (g *gateState) findingOf(jobs []evidence.Work, loop, gateSkipped bool) finding {
	ran := list.Only(jobs, func(w evidence.Work) bool { return !w.Skipped() && !w.NeverRan })
	switch {
	case len(jobs) == 0 && !gateSkipped:
		return finding{doubt: doubtNoJob}
	case list.Every(jobs, evidence.Work.Skipped):
		return finding{skipped: true}
	case g.Step != "" && len(ran) > 0 && !slices.ContainsFunc(ran, func(w evidence.Work) bool { return w.StepListed }):
		return finding{doubt: doubtNoStep}
	case loop && len(ran) > 0 && slices.ContainsFunc(jobs, evidence.Work.Failed):
		return finding{doubt: doubtFailedUnmarked}
	case g.Stepless() && slices.ContainsFunc(ran, evidence.Work.Failed):
		return finding{doubt: doubtFailedBlind}
	case slices.ContainsFunc(ran, func(w evidence.Work) bool { return w.Spent || w.StepStarted }):
		return finding{doubt: doubtUnreadable} // The work has no usable time, or no end.
	}
	return finding{}
}

// brake bounds the cost of a gate that cannot see its work. Without it, a wrong job name would be paid for on every tick.
type brake struct {
	// until is when it lets one run through, or zero if it is off.
	until time.Time
	later grant
}

func (b brake) on() bool { return !b.until.IsZero() }

// brake is on while the last two grants are unproven and newer than the anchor and any mend by hand.
func (c *clock) brake(p Policy, at cadence) brake {
	last, anchor := list.Newest(c.countedGrants(), 2), max(at.last.At, at.mended.At)
	if len(last) < 2 || !list.Every(last, func(g grant) bool { return g.Doubt != "" && g.when() > anchor }) {
		return brake{}
	}
	later := last[1]
	if last[0].when() > later.when() {
		later = last[0]
	}
	return brake{p.dueAfter(later.when().time(), p.Interval), later}
}

// remedy says what a granted run failed to show, and what to mend.
func (g *gateState) remedy(granted grant, scope string) string {
	switch granted.Doubt {
	case doubtUnreadable:
		return "the run could not be read or did not finish: check that duegate may read this repository's Actions"
	case doubtApproval:
		return "the job was still waiting for approval: approve or reject the run, or take the reviewers off its environment"
	case doubtUnfinished:
		return "the job had not finished in time: see whether it is stuck, or waits for a runner"
	case doubtNoJob:
		if scope != "" {
			return fmt.Sprintf("no job matched %s with this scope's \"(scoped: ...)\" marker: check `job` and the job's name", evidence.QuotePatterns(g.JobPattern()))
		}
		return fmt.Sprintf("no job matched %s: set `job` to the name that the run's page shows", evidence.QuotePatterns(g.JobPattern()))
	case doubtNoStep:
		return fmt.Sprintf("the job did not list a step named %s: set `step` to the costly step's exact name", evidence.QuotePatterns(g.Step))
	case doubtFailedBlind:
		return "the job failed, perhaps before its work: mend the job, and name its costly `step` so that failures can be judged"
	case doubtFailedUnmarked:
		return "the job that loops over the scopes failed, which proves nothing for any of them: mend it, or use a job a scope"
	case doubtOtherBranch:
		return fmt.Sprintf("GitHub lists the run under a branch other than %q: set `branch`", g.Branch)
	}
	if granted.Skipped {
		return "the job was skipped although it was told to run: check its `if:` and `needs:`"
	}
	return fmt.Sprintf("the step %s did not start although it was told to run: check its `if:`", evidence.QuotePatterns(g.StepName()))
}
