package core

import (
	"slices"
	"time"
)

// work is what one job that matches a gate shows.
type work struct {
	name       string
	scopes     []string
	attempt    int
	conclusion string
	// pending is true while it is queued, waiting or in progress, and running only in the last of these.
	pending, running bool
	awaitsApproval   bool
	startedAt        time.Time
	lasted           time.Duration
	anchor           time.Time
	// carried marks the copy of an earlier attempt's job that "Re-run failed jobs" makes.
	carried bool
	// mayHaveAsked is true if its attempt may have asked again: another job ran before it, or the run has no other.
	mayHaveAsked            bool
	stepListed, stepStarted bool
	spent                   bool
	// doubtful marks a green job that skipped a step, or whose steps have expired, where the gate names none: it may have
	// been told not to work.
	doubtful, skippedStep bool
	// neverRan marks a job that failed or was cancelled before it had a runner.
	neverRan bool
	cutShort bool
	// labels mean something only if it hadRunner.
	labels    []string
	hadRunner bool
}

func (w work) ended() bool    { return w.conclusion != "" }
func (w work) skipped() bool  { return w.conclusion == skipped }
func (w work) failed() bool   { return w.ended() && w.conclusion != success && !w.skipped() }
func (w work) tried() bool    { return w.spent || w.failed() }
func (w work) unmarked() bool { return slices.Contains(w.scopes, "") }

func (w work) ranAt(t time.Time) bool {
	return !t.Before(w.startedAt) && !t.After(w.startedAt.Add(w.lasted))
}

// workIn picks the gate's jobs out of a run's.
func (g Gate) workIn(run Run, jobs []Job) []work {
	var found, others []work
	for i, w := range listWork(run, jobs) {
		if g.Matches(w.name) {
			found = append(found, g.judge(w, jobs[i]))
		} else {
			others = append(others, w)
		}
	}
	for i, w := range found {
		found[i].mayHaveAsked = len(others) == 0 || slices.ContainsFunc(others, func(other work) bool {
			return other.attempt == w.attempt && !other.carried && !other.skipped() && !other.startedAt.After(w.startedAt)
		})
	}
	return found
}

// listWork has what each job shows whatever the gate.
func listWork(run Run, jobs []Job) []work {
	type identity struct {
		name, conclusion string
		startedAt        stamp
	}
	id := func(w work) identity { return identity{w.name, w.conclusion, stampOf(w.startedAt)} }
	all := make([]work, len(jobs))
	firstAttempt := map[identity]int{}
	for i, job := range jobs {
		w := work{
			name: job.Name, attempt: job.Attempt, conclusion: word(job.Conclusion), pending: job.unfinished(),
			startedAt: job.StartedAt, lasted: job.lasted(), anchor: job.anchorIn(run), cutShort: job.cutShort(),
			labels: job.Labels, hadRunner: job.HadRunner,
		}
		if w.attempt == 0 {
			w.attempt = run.attempt()
		}
		w.running, w.awaitsApproval = word(job.Status) == "in_progress", word(job.Status) == "waiting"
		w.neverRan = w.failed() && len(job.Steps) == 0
		if first, seen := firstAttempt[id(w)]; !seen || w.attempt < first {
			firstAttempt[id(w)] = w.attempt
		}
		all[i] = w
	}
	for i, w := range all {
		all[i].carried = !w.startedAt.IsZero() && firstAttempt[id(w)] < w.attempt && !w.anchor.Equal(run.StartedAt)
	}
	return all
}

// judge says whether a matching job was spent.
func (g Gate) judge(w work, job Job) work {
	w.scopes = scopesOf(w.name)
	for _, step := range job.Steps {
		if g.MatchesStep(step.Name) {
			w.stepListed, w.stepStarted = true, w.stepStarted || step.started()
		}
	}
	if w.conclusion != success {
		w.spent = w.failed() && w.stepStarted
		return w
	}
	w.spent = g.Step == "" || w.stepStarted
	w.skippedStep = slices.ContainsFunc(job.Steps, func(s Step) bool { return word(s.Conclusion) == skipped })
	w.doubtful = g.stepless() && (w.skippedStep || job.stepsExpired())
	return w
}

// paidFor takes a job that failed late to have spent the work, where no step can tell. A release is not judged so.
func (g Gate) paidFor(jobs []work) []work {
	for i, w := range jobs {
		jobs[i].spent = w.spent || g.stepless() && w.failed() && w.hadRunner && w.lasted >= longestSetUp
	}
	return jobs
}

func attemptsOf(jobs []work) []int {
	numbers := make([]int, len(jobs))
	for i, w := range jobs {
		numbers[i] = w.attempt
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func legsOf(jobs []work) int { return len(only(jobs, func(w work) bool { return w.spent })) }
