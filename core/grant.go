package core

import (
	"fmt"
	"slices"
	"time"
)

// longestJob is GitHub's limit for a job on its own runners.
const longestJob = 6 * time.Hour

// grant is a "run" answer. A run has one a clock, however many of its attempts were granted.
type grant struct {
	Run int64
	// First and Attempt are the first and the latest attempt that were granted, and At is when the latest was.
	First   int
	Attempt int
	At      stamp
	Started stamp
	// Refused is the attempt in which the run asked again and was not granted, unless it has been granted since.
	Refused int
	// Ended is the latest attempt that is known to have finished.
	Ended       int
	Proof       proof
	Failed      bool
	Fingerprint string
	Charge      Charge
}

// proof is what a grant's run showed. It is empty until the run has been examined.
type proof string

const (
	proofSpent   proof = "spent"
	proofSkipped proof = "skipped"
	proofUnspent proof = "unspent"

	// The rest leave the grant unproven.
	proofUnreadable     proof = "unreadable"
	proofNoJob          proof = "no_job"
	proofNoStep         proof = "no_step"
	proofFailedBlind    proof = "failed_without_step"
	proofFailedUnmarked proof = "failed_unmarked"
	proofOtherBranch    proof = "other_branch"
)

func (g grant) finished() bool { return g.Ended >= g.Attempt }
func (g grant) settled() bool  { return g.Proof != "" && g.Proof != proofUnreadable }

func (g grant) unproven() bool {
	return g.Proof != "" && g.Proof != proofSpent && g.Proof != proofSkipped && g.Proof != proofUnspent
}

// covers tells whether an attempt acted on the grant. "Re-run failed jobs" reuses the last answer without asking.
func (g grant) covers(attempt int) bool {
	return attempt >= g.First && (g.Refused == 0 || attempt < g.Refused)
}

// when dates the grant as an anchor would be dated, if its run's start is known.
func (g grant) when() stamp {
	if g.Started != 0 {
		return g.Started
	}
	return g.At
}

func (g grant) live(seenUnfinished bool, interval time.Duration, now time.Time) bool {
	age := now.Sub(g.At.time())
	return !g.finished() && (age < longestJob || seenUnfinished && age < interval)
}

func (c *clock) grantOf(run int64) *grant {
	for i := len(c.Grants) - 1; i >= 0; i-- {
		if c.Grants[i].Run == run {
			return &c.Grants[i]
		}
	}
	return nil
}

// give stores a grant as the clock's newest, in place of one for an earlier attempt of the same run.
func (c *clock) give(g grant) {
	g.First = g.Attempt
	if old := c.grantOf(g.Run); old != nil {
		g.Attempt, g.Failed = max(g.Attempt, old.Attempt), old.Failed
		if old.Refused == 0 {
			g.First = min(g.First, old.First)
		}
		if old.Proof == proofSpent {
			g.Proof = proofSpent
		}
		c.Grants = slices.DeleteFunc(c.Grants, func(other grant) bool { return other.Run == g.Run })
	}
	c.Grants = append(c.Grants, g)
}

// refuse notes that a run was not told to run, in case an earlier answer had told it to.
func (c *clock) refuse(run int64, attempt int) {
	if g := c.grantOf(run); g != nil && g.Refused == 0 && attempt >= g.Attempt {
		g.Refused = attempt
	}
}

// proofOf judges a finished run that spent nothing that can be seen, by the jobs of the granted scope.
func (g Gate) proofOf(jobs []work, unmarked, gateSkipped bool) proof {
	ran := only(jobs, func(w work) bool { return !w.skipped() })
	failed := slices.ContainsFunc(ran, func(w work) bool { return w.failed() && !w.neverRan })
	switch {
	case len(jobs) == 0 && !gateSkipped:
		return proofNoJob
	case len(ran) == 0:
		return proofSkipped
	case g.Step != "" && !every(ran, func(w work) bool { return w.stepListed || w.neverRan }):
		return proofNoStep
	case failed && unmarked:
		return proofFailedUnmarked
	case failed && g.StepName() == "":
		return proofFailedBlind
	case slices.ContainsFunc(ran, func(w work) bool { return w.spent || w.stepStarted }):
		return proofUnreadable // The work has no usable time, or no end.
	}
	return proofUnspent
}

func (c *clock) lastTwoGrants() []grant { return c.Grants[max(len(c.Grants)-2, 0):] }

// brake returns the later of the last two grants if both are unproven and newer than the anchor.
// Without it, a wrong job name would be paid for on every tick.
func (c *clock) brake(anchor stamp) (grant, bool) {
	last := c.lastTwoGrants()
	if len(last) < 2 || !every(last, func(g grant) bool { return g.unproven() && g.when() > anchor }) {
		return grant{}, false
	}
	if last[0].when() > last[1].when() {
		return last[0], true
	}
	return last[1], true
}

// remedy says what a granted run failed to show, and what to mend.
func (g Gate) remedy(p proof, scope string) string {
	switch p {
	case proofNoJob:
		if scope != "" {
			return fmt.Sprintf("no job matched %q with this scope's \"(scoped: ...)\" marker: check `job` and the job's name", g.JobPattern())
		}
		return fmt.Sprintf("no job matched %q: set `job` to the name that the run's page shows", g.JobPattern())
	case proofNoStep:
		return fmt.Sprintf("the job did not list a step named %q: set `step` to the costly step's exact name", g.Step)
	case proofFailedBlind:
		return "the job failed, perhaps before its work: mend the job, and name its costly `step` so that failures can be judged"
	case proofFailedUnmarked:
		return "the job that loops over the scopes failed, which proves nothing for any of them: mend it, or use a job a scope"
	case proofOtherBranch:
		return fmt.Sprintf("GitHub lists the run under a branch other than %q: set `branch`", g.Branch)
	case proofSkipped:
		return "the job was skipped although it was told to run: check its `if:` and `needs:`"
	case proofUnspent:
		return fmt.Sprintf("the step %q did not start although it was told to run: check its `if:`", g.StepName())
	}
	return "the run could not be read or did not finish: check that duegate may read this repository's Actions"
}
