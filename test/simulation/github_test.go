package simulation

import (
	"slices"
	"time"

	"duegate/core"
)

const (
	success   = "success"
	failure   = "failure"
	cancelled = "cancelled"
	skipped   = "skipped"

	pageSize = 100
)

// run, attempt and job are what really happened. Their times may lie ahead, and a view shows them as of any instant.
type run struct {
	id            int64
	event, branch string
	sha           string
	fork, forced  bool
	created       instant
	// gone is when GitHub stops showing the run.
	gone instant
	// changed has, by scope, the last change that the run's commit holds.
	changed  map[string]instant
	attempts []*attempt
	// known is true once an ask of the run has reached the store, and lastAsk is the latest attempt that asked.
	known   bool
	lastAsk int
}

type attempt struct {
	run        *run
	number     int
	start, end instant
	jobs       []*job
	// told has the scopes that the attempt works on, and unrecorded is true if the store lacks that answer.
	told       []string
	unrecorded bool
	// recorded is when a delivery that saw the whole attempt was accepted.
	recorded instant
}

type job struct {
	name string
	// serves has the scopes whose work the job is for. The gate's own job has none.
	serves             []string
	queued, start, end instant
	// stepAt is when the costly step begins, or never.
	stepAt          instant
	conclusion      string
	isWork, carried bool
}

func (j *job) failed() bool { return j.conclusion != success && j.conclusion != skipped }

func (r *run) counts() bool { return !r.fork && r.branch == mainBranch }

func (r *run) latest(at instant) *attempt {
	for _, a := range slices.Backward(r.attempts) {
		if a.start <= at {
			return a
		}
	}
	return r.attempts[0]
}

func (r *run) view(at instant) core.Run {
	a := r.latest(at)
	view := core.Run{
		ID: r.id, Attempt: a.number, Event: r.event, Status: "in_progress", Branch: r.branch, SHA: r.sha, Fork: r.fork,
		CreatedAt: wall(r.created), StartedAt: wall(a.start), UpdatedAt: wall(a.start),
	}
	if a.end <= at {
		view.Status, view.Conclusion, view.UpdatedAt = "completed", success, wall(a.end)
		if slices.ContainsFunc(a.jobs, (*job).failed) {
			view.Conclusion = failure
		}
	}
	return view
}

func (r *repo) viewJobs(run *run, at instant) []core.Job {
	var jobs []core.Job
	for _, a := range run.attempts {
		for _, j := range a.jobs {
			if max(a.start, j.queued) > at {
				continue
			}
			view := j.view(at)
			if view.Attempt = a.number; at-j.end > r.stepsKept {
				view.Steps = nil
				r.tally[stepsExpired]++
			}
			jobs = append(jobs, view)
		}
	}
	return jobs
}

func (j *job) view(at instant) core.Job {
	if at < j.start {
		return core.Job{Name: j.name, Status: "queued"}
	}
	view := core.Job{Name: j.name, Status: "in_progress", StartedAt: wall(j.start)}
	step := core.Step{Name: workStep, Status: "queued"}
	if j.stepAt <= at {
		step.Status, step.StartedAt = "in_progress", wall(j.stepAt)
	}
	if j.end <= at {
		view.Status, view.Conclusion = "completed", j.conclusion
		step.Status, step.Conclusion, step.CompletedAt = "completed", j.conclusion, wall(j.end)
		if j.stepAt == never {
			step.Conclusion, step.StartedAt = skipped, wall(j.end)
		}
	}
	if j.isWork && j.conclusion != skipped {
		view.Steps = []core.Step{step}
	}
	return view
}

// viewRuns is one page of the listing, newest first.
func (r *repo) viewRuns(page int, at instant) (runs []core.Run, more bool) {
	skip := (page - 1) * pageSize
	runs = make([]core.Run, 0, min(len(r.runs), pageSize))
	for _, run := range slices.Backward(r.runs) {
		switch {
		case r.now-run.created > r.retention+longestRerun+3*day:
			r.tally[historyExpired]++
			return runs, false
		case run.created > at || run.gone <= r.now:
		case skip > 0:
			skip--
		case len(runs) == pageSize:
			return runs, true
		default:
			runs = append(runs, run.view(at))
		}
	}
	return runs, false
}

func (r *repo) findRun(id int64) *run {
	for _, run := range slices.Backward(r.runs) {
		if run.id == id && r.now < run.gone {
			return run
		}
	}
	return nil
}

// longestRerun is how long after its creation GitHub lets a run be re-run.
const longestRerun = 30 * 24 * time.Hour
