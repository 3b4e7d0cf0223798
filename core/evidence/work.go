package evidence

import (
	"slices"
	"time"

	"duegate/core/internal/list"
)

// Work is what one job that matches a gate shows.
type Work struct {
	Name       string
	Scopes     []string
	Attempt    int
	Conclusion string
	// Pending is true while it is queued, waiting or in progress, and running only in the last of these.
	Pending, Running bool
	AwaitsApproval   bool
	StartedAt        time.Time
	Lasted           time.Duration
	Anchor           time.Time
	// Carried marks the copy of an earlier attempt's job that "Re-run failed jobs" makes.
	Carried bool
	// MayHaveAsked is true if its attempt may have asked again: another job ran before it, or the run has no other.
	MayHaveAsked            bool
	StepListed, StepStarted bool
	Spent                   bool
	// Doubtful marks a green job that skipped a step, or whose steps have expired, where the gate names none: it may have
	// been told not to work.
	Doubtful, SkippedStep bool
	// NeverRan marks a job that failed or was cancelled before it had a runner.
	NeverRan bool
	CutShort bool
	// OwnColour marks a job that ended badly in the way that a tick does which skips, and then turns itself red or cancels its run.
	OwnColour, onlyPostFailed bool
	// Labels mean something only if it hadRunner.
	Labels    []string
	hadRunner bool
}

// Ended tells whether the job has a conclusion.
func (w Work) Ended() bool { return w.Conclusion != "" }

// Skipped tells whether its condition, or a job that it needs, kept it from running.
func (w Work) Skipped() bool { return w.Conclusion == Skipped }

// Failed is also true of a job that was cancelled or timed out.
func (w Work) Failed() bool { return w.Ended() && w.Conclusion != Success && !w.Skipped() }

// Tried tells whether it spent the work or failed.
func (w Work) Tried() bool { return w.Spent || w.Failed() }

// Unmarked tells whether its name has no scope's marker.
func (w Work) Unmarked() bool { return slices.Contains(w.Scopes, "") }

// RanAt tells whether the job was running at a time.
func (w Work) RanAt(t time.Time) bool {
	return !t.Before(w.StartedAt) && !t.After(w.StartedAt.Add(w.Lasted))
}

// WorkIn picks the gate's jobs out of a run's.
func (g Gate) WorkIn(run Run, jobs []Job) []Work {
	var found, others []Work
	for i, w := range ListWork(run, jobs) {
		if g.Matches(w.Name) {
			found = append(found, g.judge(w, jobs[i]))
		} else {
			others = append(others, w)
		}
	}
	for i, w := range found {
		found[i].MayHaveAsked = len(others) == 0 || slices.ContainsFunc(others, func(other Work) bool {
			return other.Attempt == w.Attempt && !other.Carried && !other.Skipped() && !other.StartedAt.After(w.StartedAt)
		})
	}
	g.markOwnColour(found)
	return found
}

// ListWork has what each job shows whatever the gate.
func ListWork(run Run, jobs []Job) []Work {
	type identity struct {
		name, conclusion string
		startedAt        int64
	}
	id := func(w Work) identity { return identity{w.Name, w.Conclusion, w.StartedAt.Unix()} }
	all := make([]Work, len(jobs))
	firstAttempt := map[identity]int{}
	for i, job := range jobs {
		w := Work{
			Name: job.Name, Attempt: job.Attempt, Conclusion: Normal(job.Conclusion), Pending: job.Unfinished(),
			StartedAt: job.StartedAt, Lasted: job.lasted(), Anchor: job.anchorIn(run), CutShort: job.cutShort(),
			Labels: job.Labels, hadRunner: job.HadRunner,
		}
		if w.Attempt == 0 {
			w.Attempt = run.LatestAttempt()
		}
		w.Running, w.AwaitsApproval = Normal(job.Status) == "in_progress", Normal(job.Status) == "waiting"
		w.NeverRan = w.Failed() && len(job.Steps) == 0
		if first, seen := firstAttempt[id(w)]; !seen || w.Attempt < first {
			firstAttempt[id(w)] = w.Attempt
		}
		all[i] = w
	}
	for i, w := range all {
		all[i].Carried = !w.StartedAt.IsZero() && firstAttempt[id(w)] < w.Attempt && !w.Anchor.Equal(run.StartedAt)
	}
	return all
}

// judge says whether a matching job was spent.
func (g Gate) judge(w Work, job Job) Work {
	w.Scopes = scopesOf(w.Name)
	for _, step := range job.Steps {
		if g.MatchesStep(step.Name) {
			w.StepListed, w.StepStarted = true, w.StepStarted || step.started()
		}
	}
	w.SkippedStep = slices.ContainsFunc(job.Steps, func(s Step) bool { return Normal(s.Conclusion) == Skipped })
	if w.Conclusion != Success {
		w.Spent, w.onlyPostFailed = w.Failed() && w.StepStarted, w.Failed() && job.onlyPostFailed()
		return w
	}
	w.Spent = g.Step == "" || w.StepStarted
	w.Doubtful = g.Stepless() && (w.SkippedStep || job.stepsExpired())
	return w
}

// PaidFor takes a job that failed late to have spent the work, where no step can tell. A release is not judged so.
func (g Gate) PaidFor(jobs []Work) []Work {
	for i, w := range jobs {
		jobs[i].Spent = w.Spent || g.Stepless() && w.Failed() && w.hadRunner && w.Lasted >= longestSetUp
	}
	return jobs
}

// AttemptsOf lists the attempts that have one of these jobs, in order.
func AttemptsOf(jobs []Work) []int {
	numbers := make([]int, len(jobs))
	for i, w := range jobs {
		numbers[i] = w.Attempt
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// LegsOf counts the jobs that spent the work.
func LegsOf(jobs []Work) int { return len(list.Only(jobs, func(w Work) bool { return w.Spent })) }

// Billed tells whether GitHub charges for the job's minutes.
func (w Work) Billed() bool { return w.hadRunner && w.Ended() && !w.Skipped() }
