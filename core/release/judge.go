package release

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// supersededWithin is how soon a run is cancelled once a newer one has taken its place.
const supersededWithin = 10 * time.Minute

var queuedFor = regexp.MustCompile(`^gh-readonly-queue/(.+)/pr-\d+-[0-9a-f]+$`)

// QueueTarget is the branch that a merge queue's own is queued for. Any other branch is its own target.
func QueueTarget(branch string) string {
	if match := queuedFor.FindStringSubmatch(branch); match != nil {
		return match[1]
	}
	return branch
}

func (r Release) onBranch(run evidence.Run) bool {
	if run.Event == evidence.MergeGroup {
		run.Branch = QueueTarget(run.Branch)
	}
	return evidence.Gate{Branch: r.Branch}.MayCount(run)
}

func (r Release) covers(run evidence.Run) bool {
	return r.onBranch(run) && slices.Contains(r.Events, run.Event) && r.distance(run) >= 0
}

// order puts first the run that would decide: that of the nearest commit, and on it the latest.
func (r Release) order(a, b evidence.Run) int {
	return cmp.Or(cmp.Compare(r.distance(a), r.distance(b)), began(b).Compare(began(a)), cmp.Compare(b.ID, a.ID))
}

func began(run evidence.Run) time.Time { return cmp.Or(run.StartedAt, run.CreatedAt) }

// concluded tells whether the run's own conclusion is a verdict.
func concluded(run evidence.Run) bool {
	return run.Finished() && evidence.Normal(run.Conclusion) != evidence.Cancelled
}

// verdictOn gives a contender's verdict, from its jobs if the check names one. It returns false if the run has none to give.
func (r Release) verdictOn(check Check, run evidence.Run, jobs []evidence.Job, now time.Time) (CheckResult, bool) {
	if check.Job == "" {
		return r.result(check, run, evidence.Normal(run.Conclusion), began(run), now), true
	}
	all := check.workIn(run, jobs)
	if (!run.ListedWhole(jobs) || !list.Every(all, evidence.Work.Ended)) && run.ChangedLately(now) {
		return Unmeasured(check, fmt.Errorf("GitHub does not list the finished jobs of run %d yet", run.ID)), true
	}
	// A green tick that skipped the work is no verdict.
	if !slices.ContainsFunc(all, func(w evidence.Work) bool { return w.Spent || w.Failed() && w.Conclusion != evidence.Cancelled }) {
		return CheckResult{}, false
	}
	ran := latestToRun(all)
	conclusion := evidence.Success
	if i := slices.IndexFunc(ran, func(w evidence.Work) bool { return w.Conclusion != evidence.Success }); i >= 0 {
		conclusion = ran[i].Conclusion
	}
	oldest := slices.MinFunc(ran, func(a, b evidence.Work) int { return a.Anchor.Compare(b.Anchor) })
	return r.result(check, run, conclusion, oldest.Anchor, now), true
}

func (c Check) gate() evidence.Gate { return evidence.Gate{Job: c.Job, Step: c.Step} }

// workIn has every job if the check names none.
func (c Check) workIn(run evidence.Run, jobs []evidence.Job) []evidence.Work {
	if c.Job == "" {
		return evidence.ListWork(run, jobs)
	}
	// Only a named step that never began shows surely enough that a job which ended badly was a tick that skipped.
	return list.Only(c.gate().WorkIn(run, jobs), func(w evidence.Work) bool { return !w.OwnColour || !w.StepListed })
}

// latestToRun returns the jobs that ran in the latest attempt in which one was spent or failed.
func latestToRun(jobs []evidence.Work) []evidence.Work {
	latest := list.Newest(evidence.AttemptsOf(list.Only(jobs, evidence.Work.Tried)), 1)
	return list.Only(jobs, func(w evidence.Work) bool { return slices.Contains(latest, w.Attempt) && !w.Skipped() })
}

// hiddenRed is the conclusion of a job that failed or was cut short, and that no later attempt has mended; or "".
// A run that a newer one took the place of was not cut short by any fault of its commit.
func hiddenRed(jobs []evidence.Work, superseded bool) string {
	for _, w := range jobs {
		red := w.Failed() && w.Conclusion != evidence.Cancelled || w.CutShort && !superseded
		mended := func(later evidence.Work) bool {
			return later.Name == w.Name && later.Attempt > w.Attempt && later.Conclusion == evidence.Success
		}
		if red && !slices.ContainsFunc(jobs, mended) {
			return w.Conclusion
		}
	}
	return ""
}

func superseded(run evidence.Run, listed []evidence.Run) bool {
	return run.Finished() && slices.ContainsFunc(listed, func(later evidence.Run) bool {
		before := run.UpdatedAt.Sub(later.CreatedAt)
		isLater := cmp.Or(later.CreatedAt.Compare(run.CreatedAt), cmp.Compare(later.ID, run.ID)) > 0
		return isLater && !later.Fork && later.Branch == run.Branch && before >= 0 && before <= supersededWithin
	})
}
