package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Release asks whether the workflows that guard a commit are green. Unlike an [Ask], it fails closed.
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

func (r Release) distance(run Run) int {
	return slices.IndexFunc(r.Commits, func(commit string) bool { return strings.EqualFold(commit, run.SHA) })
}

// Contenders returns the runs of a page that may decide, in the order in which they would: nearest commit, then latest.
func (r Release) Contenders(check Check, page []Run) []Run {
	runs := only(page, func(run Run) bool {
		// A job that timed out shows as a cancelled run, so with a job the run's conclusion says nothing.
		abandoned := check.Job == "" && word(run.Conclusion) == cancelled
		return run.finished() && !abandoned && Gate{Branch: r.Branch}.counts(run) &&
			slices.Contains(r.Events, run.Event) && r.distance(run) >= 0
	})
	slices.SortStableFunc(runs, func(a, b Run) int {
		return cmp.Or(cmp.Compare(r.distance(a), r.distance(b)), began(b).Compare(began(a)), cmp.Compare(b.ID, a.ID))
	})
	return runs
}

func began(run Run) time.Time { return cmp.Or(run.StartedAt, run.CreatedAt) }

// Judge gives a contender's verdict, from its jobs if the check names one. It returns false if the run has none to give.
func (r Release) Judge(check Check, run Run, jobs []Job, now time.Time) (CheckResult, bool) {
	if check.Job == "" {
		return r.result(check, run, word(run.Conclusion), began(run), now), true
	}
	all := Gate{Job: check.Job, Step: check.Step}.workIn(run, jobs)
	if (!run.listedWhole(jobs) || !every(all, work.ended)) && run.changedLately(now) {
		return Unmeasured(check, fmt.Errorf("GitHub does not list the finished jobs of run %d yet", run.ID)), true
	}
	// A green tick that skipped the work is no verdict.
	if !slices.ContainsFunc(all, func(w work) bool { return w.spent || w.failed() && w.conclusion != cancelled }) {
		return CheckResult{}, false
	}
	attempts := attemptsOf(only(all, func(w work) bool { return w.spent || w.failed() }))
	ran := only(all, func(w work) bool { return w.attempt == attempts[len(attempts)-1] && !w.skipped() })
	conclusion := success
	if i := slices.IndexFunc(ran, func(w work) bool { return w.conclusion != success }); i >= 0 {
		conclusion = ran[i].conclusion
	}
	oldest := slices.MinFunc(ran, func(a, b work) int { return a.anchor.Compare(b.anchor) })
	return r.result(check, run, conclusion, oldest.anchor, now), true
}

func (r Release) result(check Check, run Run, conclusion string, at, now time.Time) CheckResult {
	distance := r.distance(run)
	result := CheckResult{File: check.File, Verdict: Refuse, RunID: &run.ID, Distance: &distance, Conclusion: unlessZero(conclusion)}
	switch {
	case conclusion != success:
		result.reason = fmt.Sprintf("run %d ended in %s", run.ID, cmp.Or(conclusion, "no conclusion"))
	case r.MaxAge > 0 && (at.IsZero() || inFuture(at, now)):
		result.reason = fmt.Sprintf("run %d succeeded, but has no believable time", run.ID)
	case r.MaxAge > 0 && now.Sub(at) > r.MaxAge:
		result.reason = fmt.Sprintf("run %d succeeded %s ago, which is more than %s", run.ID, Span(now.Sub(at)), Span(r.MaxAge))
	default:
		result.Verdict, result.reason = Pass, fmt.Sprintf("run %d succeeded", run.ID)
	}
	return result
}

// NoRun is the result for a workflow whose whole history holds no candidate.
func (r Release) NoRun(check Check) CheckResult {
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
