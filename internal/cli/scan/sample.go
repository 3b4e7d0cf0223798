package scan

import (
	"cmp"
	"math"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

const (
	inProgress = "in_progress"
	completed  = "completed"
	success    = "success"
	failure    = "failure"
	skipped    = "skipped"
	// longestSkip is how long a job may take to find that it has nothing to do.
	longestSkip = 2 * time.Minute
)

// sample is what the jobs of one run show.
type sample struct {
	cost money.Cost
	// unpriced has the labels of the jobs that have no price.
	unpriced []string
	// jobs are those that were paid for, the longest first.
	jobs []evidence.Job
	// runFailed is how the run itself ended.
	runFailed bool
	// lacksWork is true if the run did not reach the work: some gate refuses it already, or it died early.
	lacksWork bool
}

func sampleOf(run evidence.Run, jobs []evidence.Job, prices money.Prices, public bool) sample {
	s := sample{jobs: paidFor(jobs), runFailed: tick{Run: run}.failed()}
	slices.SortStableFunc(s.jobs, func(a, b evidence.Job) int { return cmp.Compare(jobLength(b), jobLength(a)) })
	for _, job := range s.jobs {
		cost := prices.Job(job.Labels, jobLength(job), public)
		if s.cost = s.cost.Plus(cost); cost.UnpricedMinutes > 0 {
			s.unpriced = append(s.unpriced, job.Labels...)
		}
	}
	return s
}

func (s sample) scaled(by float64) *sample {
	times := func(n int64) int64 { return int64(math.Round(float64(n) * by)) }
	s.cost = money.Cost{
		Minutes: times(s.cost.Minutes), UnpricedMinutes: times(s.cost.UnpricedMinutes), Dollars: money.Amount(times(int64(s.cost.Dollars))),
	}
	return &s
}

// paidFor leaves out the jobs that had no runner, and the copies that "Re-run failed jobs" makes of the others.
func paidFor(jobs []evidence.Job) (paid []evidence.Job) {
	type identity struct {
		name      string
		startedAt time.Time
	}
	attempts := map[identity]int{}
	for _, job := range jobs {
		id := identity{job.Name, job.StartedAt}
		if attempt, seen := attempts[id]; job.HadRunner && job.Conclusion != skipped && (!seen || attempt == job.Attempt) {
			attempts[id] = job.Attempt
			paid = append(paid, job)
		}
	}
	return paid
}

func jobLength(job evidence.Job) time.Duration { return span(job.StartedAt, job.CompletedAt) }

func span(from, to time.Time) time.Duration {
	if from.IsZero() {
		return 0
	}
	return max(to.Sub(from), 0)
}

func (s *sample) longestJob() evidence.Job {
	if len(s.jobs) == 0 {
		return evidence.Job{}
	}
	return s.jobs[0]
}

// markMissingWork takes the longest job of any sample for the work, and finds the brief samples that went without it.
func markMissingWork(sampled []*tick) {
	work := slices.MaxFunc(sampled, func(a, b *tick) int {
		return cmp.Compare(jobLength(a.longestJob()), jobLength(b.longestJob()))
	}).longestJob()
	for _, t := range sampled {
		if jobLength(t.longestJob()) <= longestSkip && jobLength(work) > longestSkip {
			t.lacksWork = !t.did(work)
		}
	}
}

// did is false if the job did not run, or if it skipped the step that takes its time.
func (s *sample) did(work evidence.Job) bool {
	var costly evidence.Step
	for _, step := range work.Steps {
		if span(step.StartedAt, step.CompletedAt) > span(costly.StartedAt, costly.CompletedAt) {
			costly = step
		}
	}
	return slices.ContainsFunc(s.jobs, func(job evidence.Job) bool {
		return job.Name == work.Name && !slices.ContainsFunc(job.Steps, func(step evidence.Step) bool {
			return step.Name == costly.Name && step.Conclusion == skipped
		})
	})
}

// failed takes in whatever did not succeed or skip, as the rules do: GitHub reports a timeout as cancelled.
func (t tick) failed() bool { return t.Conclusion != success && t.Conclusion != skipped }

// leftTheWorkOut believes only a sample that ended as the tick did: a brief failure is no skip, though it lasts as long.
func (t tick) leftTheWorkOut() bool {
	return t.Conclusion == skipped || t.lacksWork && t.runFailed == t.failed()
}
