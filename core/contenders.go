package core

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"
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

func (r Release) onBranch(run Run) bool {
	if run.Event == mergeGroup {
		run.Branch = QueueTarget(run.Branch)
	}
	return Gate{Branch: r.Branch}.counts(run)
}

func (r Release) covers(run Run) bool {
	return r.onBranch(run) && slices.Contains(r.Events, run.Event) && r.distance(run) >= 0
}

// order puts first the run that would decide: that of the nearest commit, and on it the latest.
func (r Release) order(a, b Run) int {
	return cmp.Or(cmp.Compare(r.distance(a), r.distance(b)), began(b).Compare(began(a)), cmp.Compare(b.ID, a.ID))
}

func began(run Run) time.Time { return cmp.Or(run.StartedAt, run.CreatedAt) }

// concluded tells whether the run's own conclusion is a verdict.
func (r Run) concluded() bool { return r.finished() && word(r.Conclusion) != cancelled }

// Contenders returns the finished runs of a page that may decide, in the order in which they would. [Release.Measure]
// also finds the reds that these can hide.
func (r Release) Contenders(check Check, page []Run) []Run {
	// A job that timed out shows as a cancelled run, so with a job the run's conclusion says nothing.
	runs := only(page, func(run Run) bool { return r.covers(run) && (run.concluded() || run.finished() && check.Job != "") })
	slices.SortStableFunc(runs, r.order)
	return runs
}

// Judge gives a contender's verdict, from its jobs if the check names one. It returns false if the run has none to give.
func (r Release) Judge(check Check, run Run, jobs []Job, now time.Time) (CheckResult, bool) {
	if check.Job == "" {
		return r.result(check, run, word(run.Conclusion), began(run), now), true
	}
	all := check.workIn(run, jobs)
	if (!run.listedWhole(jobs) || !every(all, work.ended)) && run.changedLately(now) {
		return Unmeasured(check, fmt.Errorf("GitHub does not list the finished jobs of run %d yet", run.ID)), true
	}
	// A green tick that skipped the work is no verdict.
	if !slices.ContainsFunc(all, func(w work) bool { return w.spent || w.failed() && w.conclusion != cancelled }) {
		return CheckResult{}, false
	}
	ran := latestToRun(all)
	conclusion := success
	if i := slices.IndexFunc(ran, func(w work) bool { return w.conclusion != success }); i >= 0 {
		conclusion = ran[i].conclusion
	}
	oldest := slices.MinFunc(ran, func(a, b work) int { return a.anchor.Compare(b.anchor) })
	return r.result(check, run, conclusion, oldest.anchor, now), true
}

func (c Check) gate() Gate { return Gate{Job: c.Job, Step: c.Step} }

// workIn has every job if the check names none.
func (c Check) workIn(run Run, jobs []Job) []work {
	if c.Job == "" {
		return listWork(run, jobs)
	}
	return c.gate().workIn(run, jobs)
}

// latestToRun returns the jobs that ran in the latest attempt in which one was spent or failed.
func latestToRun(jobs []work) []work {
	latest := newest(attemptsOf(only(jobs, work.tried)), 1)
	return only(jobs, func(w work) bool { return slices.Contains(latest, w.attempt) && !w.skipped() })
}

// hiddenRed is the conclusion of a job that failed or was cut short, and that no later attempt has mended; or "".
// A run that a newer one took the place of was not cut short by any fault of its commit.
func hiddenRed(jobs []work, superseded bool) string {
	for _, w := range jobs {
		red := w.failed() && w.conclusion != cancelled || w.cutShort && !superseded
		mended := func(later work) bool {
			return later.name == w.name && later.attempt > w.attempt && later.conclusion == success
		}
		if red && !slices.ContainsFunc(jobs, mended) {
			return w.conclusion
		}
	}
	return ""
}

func superseded(run Run, listed []Run) bool {
	return run.finished() && slices.ContainsFunc(listed, func(later Run) bool {
		before := run.UpdatedAt.Sub(later.CreatedAt)
		isLater := cmp.Or(later.CreatedAt.Compare(run.CreatedAt), cmp.Compare(later.ID, run.ID)) > 0
		return isLater && !later.Fork && later.Branch == run.Branch && before >= 0 && before <= supersededWithin
	})
}
