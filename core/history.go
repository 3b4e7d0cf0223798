package core

import (
	"slices"
	"strings"
	"time"
)

// Run is a workflow run as GitHub lists it. A zero field was absent or unreadable.
type Run struct {
	ID         int64
	Attempt    int
	Event      string
	Status     string
	Conclusion string
	Branch     string
	SHA        string
	// Actor is the login behind its first attempt.
	Actor string
	// Fork is true if the run's code came from another repository.
	Fork                            bool
	CreatedAt, StartedAt, UpdatedAt time.Time
}

// Job is one job of one attempt of a run.
type Job struct {
	Name                   string
	Attempt                int
	Status                 string
	Conclusion             string
	StartedAt, CompletedAt time.Time
	Steps                  []Step
	// Labels are the job's runs-on. They mean something only if it HadRunner.
	Labels    []string
	HadRunner bool
}

// Step is one step of a job.
type Step struct {
	Name                   string
	Status                 string
	Conclusion             string
	StartedAt, CompletedAt time.Time
}

const (
	success   = "success"
	failure   = "failure"
	skipped   = "skipped"
	cancelled = "cancelled"

	// clockSkew is how far ahead a time may be and still be evidence.
	clockSkew = 5 * time.Minute
	// listingLag is how long GitHub may take to list the jobs of a finished run.
	listingLag = time.Hour
	// longestSkip is how long a tick may last, or a job, that does nothing but ask and skip.
	longestSkip = 2 * time.Minute
	// longestSetUp is how long a job may take to reach its work. With no step named, one that fails later has spent it.
	longestSetUp = 10 * time.Minute
)

// word normalises a status or a conclusion.
func word(s string) string {
	if s = strings.ToLower(strings.TrimSpace(s)); s == "canceled" {
		return cancelled
	}
	return s
}

func (r Run) attempt() int { return max(r.Attempt, 1) }

func (r Run) finished() bool {
	status := word(r.Status)
	return status == "completed" || status == "" && word(r.Conclusion) != ""
}

func (r Run) awaitsApproval() bool { return word(r.Status) == "waiting" }

// long tells whether the run lasted longer than a skipped tick does.
func (r Run) long() bool { return !r.StartedAt.IsZero() && r.UpdatedAt.Sub(r.StartedAt) > longestSkip }

// newestAnchor is the latest anchor that any job of the run could give.
func (r Run) newestAnchor(now time.Time) time.Time {
	switch {
	case !r.StartedAt.IsZero():
		return r.StartedAt
	case r.finished() && !r.UpdatedAt.IsZero():
		return r.UpdatedAt
	}
	return now
}

func (r Run) changedLately(now time.Time) bool {
	return now.Sub(latest(r.UpdatedAt, latest(r.StartedAt, r.CreatedAt))) < listingLag
}

// mayGoOn tells whether a job of the attempt that shows no end may yet show one. A late webhook knows nothing of a
// re-run, and the list of jobs can lag behind its run.
func (r Run) mayGoOn(attempt int, now time.Time) bool {
	return !r.finished() || attempt > r.attempt() || r.changedLately(now)
}

// listedWhole tells whether the jobs show the run's latest attempt to its end.
func (r Run) listedWhole(jobs []Job) bool {
	latest := only(jobs, func(j Job) bool { return j.Attempt == 0 || j.Attempt >= r.Attempt })
	return len(latest) > 0 && every(latest, func(j Job) bool { return j.Attempt > r.attempt() || !j.unfinished() })
}

func (j Job) unfinished() bool {
	status := word(j.Status)
	return status != "" && status != "completed" && word(j.Conclusion) == ""
}

// lasted is zero if the job's times are unknown.
func (j Job) lasted() time.Duration {
	if j.StartedAt.IsZero() {
		return 0
	}
	return max(j.CompletedAt.Sub(j.StartedAt), 0)
}

// stepsExpired is true of a job that ran and lists no steps. GitHub drops them long before it drops the run.
func (j Job) stepsExpired() bool { return j.HadRunner && len(j.Steps) == 0 }

// cutShort tells whether the job was cancelled in the middle of a step, as by its time limit.
func (j Job) cutShort() bool {
	return word(j.Conclusion) == cancelled && slices.ContainsFunc(j.Steps, func(s Step) bool {
		conclusion := word(s.Conclusion)
		return s.started() && (conclusion == cancelled || conclusion == "")
	})
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func inFuture(t, now time.Time) bool { return t.After(now.Add(clockSkew)) }

// started tells whether the step began. Skipped steps carry timestamps too, so those alone prove nothing.
func (s Step) started() bool {
	status, conclusion := word(s.Status), word(s.Conclusion)
	switch {
	case status == "queued", status == "waiting", status == "pending", status == "requested":
		return false
	case conclusion == skipped, status == "" && conclusion == "":
		return false
	case conclusion == cancelled:
		return !s.StartedAt.IsZero() && s.CompletedAt.After(s.StartedAt)
	}
	return true
}

// anchorIn dates a job's work. A re-run resets the run's start, and copies untouched jobs with their old times.
func (j Job) anchorIn(r Run) time.Time {
	ofLatestAttempt := j.Attempt == 0 || r.Attempt == 0 || j.Attempt == r.Attempt
	switch {
	case !r.StartedAt.IsZero() && ofLatestAttempt && (j.StartedAt.IsZero() || !j.StartedAt.Before(r.StartedAt)):
		return r.StartedAt
	case !j.StartedAt.IsZero():
		return j.StartedAt
	}
	return r.CreatedAt
}
