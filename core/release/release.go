// Package release is the release gate: it judges whether the workflows that guard a commit are green. Unlike a clock, it
// fails closed. What the service has recorded reaches it as a value, [core.Recorded].
package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
)

// Release asks whether the workflows that guard a commit are green.
type Release struct {
	Checks []Check
	Branch string
	Events []string
	// Commits has the release commit, then its first-parent ancestors.
	Commits []string
	// MaxAge is how old a success may be. Zero is any age.
	MaxAge time.Duration
}

// Check is one workflow of a release. With a Job, that job is judged and not its run.
type Check struct {
	File, Job, Step string
}

// Verdict is the answer of the release gate.
type Verdict string

// The verdicts. NotMeasured is never a pass, and says nothing against the commit.
const (
	Pass        Verdict = "pass"
	Refuse      Verdict = "refuse"
	NotMeasured Verdict = "not_measured"
)

// CheckResult is the verdict on one workflow. The nil fields are those of a deciding run, if there is none.
type CheckResult struct {
	File       string  `json:"file"`
	Verdict    Verdict `json:"verdict"`
	RunID      *int64  `json:"run_id"`
	Distance   *int    `json:"distance"`
	Conclusion *string `json:"conclusion"`

	reason string
}

// Verification is the verdict on a release.
type Verification struct {
	Verdict   Verdict       `json:"verdict"`
	Reason    string        `json:"reason"`
	Workflows []CheckResult `json:"workflows"`
}

func (r Release) distance(run evidence.Run) int {
	return slices.IndexFunc(r.Commits, func(commit string) bool { return strings.EqualFold(commit, run.SHA) })
}

func (r Release) result(check Check, run evidence.Run, conclusion string, at, now time.Time) CheckResult {
	distance := r.distance(run)
	result := CheckResult{File: check.File, Verdict: Refuse, RunID: &run.ID, Distance: &distance}
	if conclusion != "" {
		result.Conclusion = &conclusion
	}
	switch {
	case conclusion != evidence.Success:
		result.reason = fmt.Sprintf("run %d ended in %s", run.ID, cmp.Or(conclusion, "no conclusion"))
	case r.MaxAge > 0 && (at.IsZero() || evidence.InFuture(at, now)):
		result.reason = fmt.Sprintf("run %d succeeded, but has no believable time", run.ID)
	case r.MaxAge > 0 && now.Sub(at) > r.MaxAge:
		result.reason = fmt.Sprintf("run %d succeeded %s ago, which is more than %s", run.ID, core.Span(now.Sub(at)), core.Span(r.MaxAge))
	default:
		result.Verdict, result.reason = Pass, fmt.Sprintf("run %d succeeded", run.ID)
	}
	return result
}

// noRun is the result for a workflow whose whole history holds no candidate.
func (r Release) noRun(check Check) CheckResult {
	reason := fmt.Sprintf("no finished %s run on %s covers these commits", strings.Join(r.Events, " or "), r.Branch)
	if check.Job != "" {
		reason += fmt.Sprintf(" with a job %q that did its work", check.Job)
	}
	return CheckResult{File: check.File, Verdict: Refuse, reason: reason}
}

// Unmeasured is the result for a workflow that could not be read.
func Unmeasured(check Check, cause error) CheckResult {
	return CheckResult{File: check.File, Verdict: NotMeasured, reason: cause.Error()}
}

// Conclude joins the workflows' results. The reason speaks of those that decided.
func Conclude(results []CheckResult) Verification {
	has := func(v Verdict) bool {
		return slices.ContainsFunc(results, func(r CheckResult) bool { return r.Verdict == v })
	}
	verdict, lead := Pass, "Passed"
	switch {
	case has(NotMeasured):
		verdict, lead = NotMeasured, "Not measured"
	case has(Refuse) || len(results) == 0:
		verdict, lead = Refuse, "Refused"
	}
	var reasons []string
	for _, r := range results {
		if r.Verdict == verdict {
			reasons = append(reasons, r.File+": "+r.reason)
		}
	}
	return Verification{Verdict: verdict, Reason: lead + ". " + strings.Join(reasons, "; ") + ".", Workflows: results}
}
