package core

import (
	"slices"
	"strings"
	"time"
)

// work is what one job that matches a gate shows.
type work struct {
	name       string
	scopes     []string
	attempt    int
	conclusion string
	running    bool
	startedAt  time.Time
	anchor     time.Time
	// carried marks the copy of an earlier attempt's job that "Re-run failed jobs" makes.
	carried                 bool
	stepListed, stepStarted bool
	spent                   bool
	// neverRan marks a job that was cancelled while it waited for a runner.
	neverRan bool
}

func (w work) ended() bool    { return w.conclusion != "" }
func (w work) skipped() bool  { return w.conclusion == skipped }
func (w work) failed() bool   { return w.ended() && w.conclusion != success && !w.skipped() }
func (w work) unmarked() bool { return slices.Contains(w.scopes, "") }

// workIn picks the gate's jobs out of a run's.
func (g Gate) workIn(run Run, jobs []Job) []work {
	type identity struct {
		name, conclusion string
		startedAt        stamp
	}
	var found []work
	firstAttempt := map[identity]int{}
	id := func(w work) identity { return identity{w.name, w.conclusion, stampOf(w.startedAt)} }
	for _, job := range jobs {
		if !g.Matches(job.Name) {
			continue
		}
		w := g.judge(run, job)
		if first, seen := firstAttempt[id(w)]; !seen || w.attempt < first {
			firstAttempt[id(w)] = w.attempt
		}
		found = append(found, w)
	}
	for i, w := range found {
		found[i].carried = !w.startedAt.IsZero() && firstAttempt[id(w)] < w.attempt && !w.anchor.Equal(run.StartedAt)
	}
	return found
}

func (g Gate) judge(run Run, job Job) work {
	w := work{
		name: job.Name, scopes: scopesOf(job.Name), attempt: job.Attempt, conclusion: word(job.Conclusion),
		startedAt: job.StartedAt, anchor: job.anchorIn(run),
	}
	if w.attempt == 0 {
		w.attempt = run.attempt()
	}
	w.neverRan = w.conclusion == cancelled && len(job.Steps) == 0
	w.running = !w.ended() && word(job.Status) == "in_progress"
	for _, step := range job.Steps {
		if name := g.StepName(); name != "" && strings.TrimSpace(step.Name) == name {
			w.stepListed = true
			w.stepStarted = w.stepStarted || step.started()
		}
	}
	if w.conclusion == success {
		w.spent = g.Step == "" || w.stepStarted
	} else {
		w.spent = w.failed() && w.stepStarted
	}
	return w
}

// outcomesOf sums up a scope's jobs, attempt by attempt. An attempt that neither spent nor failed leaves none.
// Unmarked work stands for several scopes at once, so only its whole success shows that it reached each of them.
// That is known only when the attempt is over, since a job that waits for another is not listed yet.
func (seen Observation) outcomesOf(jobs []work, unmarked bool, now time.Time) []outcome {
	run := seen.run
	var outcomes []outcome
	for _, attempt := range attemptsOf(jobs) {
		o := outcome{Run: run.ID, Attempt: attempt, SHA: run.SHA, Created: stampOf(run.CreatedAt)}
		var spentAt, failedAt stamp
		for _, w := range jobs {
			if w.attempt != attempt {
				continue
			}
			o.Open = o.Open || !w.ended() && run.mayGoOn(attempt, now)
			if w.failed() && o.Failure == "" {
				o.Failure = w.conclusion
			}
			if w.carried || inFuture(w.anchor, now) {
				continue
			}
			if w.spent {
				spentAt = max(spentAt, stampOf(w.anchor))
			}
			if w.failed() {
				failedAt, o.FailedAnew = max(failedAt, stampOf(w.anchor)), true
			}
		}
		o.Spent = spentAt != 0 && (!unmarked || o.Failure == "" && !o.Open && seen.over(attempt, now))
		if o.At = failedAt; o.Spent {
			o.At = spentAt
		}
		if o.At != 0 {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func attemptsOf(jobs []work) []int {
	attempts := make([]int, len(jobs))
	for i, w := range jobs {
		attempts[i] = w.attempt
	}
	slices.Sort(attempts)
	return slices.Compact(attempts)
}

func only[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
