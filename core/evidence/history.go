package evidence

import (
	"slices"
	"strings"
	"time"

	"duegate/core/internal/list"
	"duegate/core/internal/times"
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

// The conclusions that the rules know by name.
const (
	Success   = "success"
	Failure   = "failure"
	Skipped   = "skipped"
	Cancelled = "cancelled"
)

const (
	// ClockSkew is how far ahead a time may be and still be evidence.
	ClockSkew = 5 * time.Minute
	// listingLag is how long GitHub may take to list the jobs of a finished run.
	listingLag = time.Hour
	// LongestSkip is how long a tick may last, or a job, that does nothing but ask and skip.
	LongestSkip = 2 * time.Minute
	// longestSetUp is how long a job may take to reach its work. With no step named, one that fails later has spent it.
	longestSetUp = 10 * time.Minute
)

// The events that the rules know by name.
const (
	Schedule   = "schedule"
	MergeGroup = "merge_group"
	// ByHand is the event of a run that a person starts, and Outside that of one which another system does.
	ByHand  = "workflow_dispatch"
	Outside = "repository_dispatch"
)

// Normal is a status or a conclusion in the spelling that the rules compare.
func Normal(s string) string {
	if s = strings.ToLower(strings.TrimSpace(s)); s == "canceled" {
		return Cancelled
	}
	return s
}

// LatestAttempt is at least 1, though GitHub may leave it out.
func (r Run) LatestAttempt() int { return max(r.Attempt, 1) }

// Finished tells whether the latest attempt is over.
func (r Run) Finished() bool {
	status := Normal(r.Status)
	return status == "completed" || status == "" && Normal(r.Conclusion) != ""
}

// AwaitsApproval tells whether the run waits for an environment's reviewers.
func (r Run) AwaitsApproval() bool { return Normal(r.Status) == "waiting" }

// Long tells whether the run lasted longer than a skipped tick does.
func (r Run) Long() bool { return !r.StartedAt.IsZero() && r.UpdatedAt.Sub(r.StartedAt) > LongestSkip }

// NewestAnchor is the latest anchor that any job of the run could give.
func (r Run) NewestAnchor(now time.Time) time.Time {
	switch {
	case !r.StartedAt.IsZero():
		return r.StartedAt
	case r.Finished() && !r.UpdatedAt.IsZero():
		return r.UpdatedAt
	}
	return now
}

// ChangedLately tells whether the list of its jobs may still be behind.
func (r Run) ChangedLately(now time.Time) bool {
	return now.Sub(times.Latest(r.UpdatedAt, times.Latest(r.StartedAt, r.CreatedAt))) < listingLag
}

// MayGoOn tells whether a job of the attempt that shows no end may yet show one. A late webhook knows nothing of a
// re-run, and the list of jobs can lag behind its run.
func (r Run) MayGoOn(attempt int, now time.Time) bool {
	return !r.Finished() || attempt > r.LatestAttempt() || r.ChangedLately(now)
}

// ListedWhole tells whether the jobs show the run's latest attempt to its end.
func (r Run) ListedWhole(jobs []Job) bool {
	latest := list.Only(jobs, func(j Job) bool { return j.Attempt == 0 || j.Attempt >= r.Attempt })
	return len(latest) > 0 && list.Every(latest, func(j Job) bool { return j.Attempt > r.LatestAttempt() || !j.Unfinished() })
}

// Unfinished tells whether the job is queued, waiting or running.
func (j Job) Unfinished() bool {
	status := Normal(j.Status)
	return status != "" && status != "completed" && Normal(j.Conclusion) == ""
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
	return Normal(j.Conclusion) == Cancelled && slices.ContainsFunc(j.Steps, func(s Step) bool {
		conclusion := Normal(s.Conclusion)
		return s.started() && (conclusion == Cancelled || conclusion == "")
	})
}

// InFuture tells whether a time is too far ahead to be evidence.
func InFuture(t, now time.Time) bool { return t.After(now.Add(ClockSkew)) }

// started tells whether the step began. Skipped steps carry timestamps too, so those alone prove nothing.
func (s Step) started() bool {
	status, conclusion := Normal(s.Status), Normal(s.Conclusion)
	switch {
	case status == "queued", status == "waiting", status == "pending", status == "requested":
		return false
	case conclusion == Skipped, status == "" && conclusion == "":
		return false
	case conclusion == Cancelled:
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
