package simulation

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/evidence"
)

const pageSize = 100

func (r *run) view(at instant) evidence.Run {
	a := r.latest(at)
	view := evidence.Run{
		ID: r.id, Attempt: a.number, Event: r.event, Status: "in_progress", Branch: r.branch, SHA: r.sha, Fork: r.fork,
		CreatedAt: wall(r.created), StartedAt: wall(a.start), UpdatedAt: wall(a.start),
	}
	if a.done <= at {
		view.UpdatedAt = wall(a.done)
	}
	if a.end <= at {
		view.Status, view.Conclusion, view.UpdatedAt = "completed", success, wall(a.end)
		for _, j := range a.jobs {
			if (j.failed() || j.colour != "") && view.Conclusion != failure {
				view.Conclusion = cmp.Or(j.colour, j.conclusion)
			}
		}
	}
	return view
}

func (r *repo) viewJobs(run *run, at instant) []evidence.Job {
	var jobs []evidence.Job
	for _, a := range run.attempts {
		for _, j := range a.jobs {
			if max(a.start, j.queued) > at {
				continue
			}
			view := j.view(at)
			view.Labels = r.labelsOf(j)
			if r.spareStep && view.Steps != nil && j.end <= at {
				view.Steps = append(view.Steps, evidence.Step{Name: "Upload logs", Status: "completed", Conclusion: skipped})
			}
			if view.Attempt = a.number; at-a.done > r.stepsKept {
				view.Steps = nil
				r.tally[stepsExpired]++
			}
			jobs = append(jobs, view)
		}
	}
	return jobs
}

func (j *job) view(at instant) evidence.Job {
	if at < j.start {
		if j.start-j.queued > day {
			return evidence.Job{Name: j.name, Status: "waiting"}
		}
		return evidence.Job{Name: j.name, Status: "queued"}
	}
	view := evidence.Job{Name: j.name, Status: "in_progress", StartedAt: wall(j.start), HadRunner: j.conclusion != skipped && !j.noRunner}
	step := evidence.Step{Name: j.stepName, Status: "queued"}
	if j.stepAt <= at {
		step.Status, step.StartedAt = "in_progress", wall(j.stepAt)
	}
	if j.end <= at {
		view.Status, view.Conclusion, view.CompletedAt = "completed", j.conclusion, wall(j.end)
		step.Status, step.Conclusion, step.CompletedAt = "completed", j.conclusion, wall(j.end)
		if j.stepAt == never && !j.oneScript {
			step.Conclusion, step.StartedAt = skipped, wall(j.end)
		}
	}
	if j.stepName != "" && view.HadRunner {
		view.Steps = []evidence.Step{step}
	}
	if j.colour != "" && j.end <= at {
		if view.Conclusion = j.colour; view.HadRunner {
			view.Steps = slices.Concat([]evidence.Step{{Name: askStep, Status: "completed", Conclusion: success}}, view.Steps,
				[]evidence.Step{{Name: "Post " + askStep, Status: "completed", Conclusion: j.colour, StartedAt: wall(j.end - time.Second), CompletedAt: wall(j.end)}})
		}
	}
	return view
}

// viewRuns is one page of the listing, newest first.
func (r *repo) viewRuns(page int, at instant) (runs []evidence.Run, more bool) {
	skip := (page - 1) * pageSize
	runs = make([]evidence.Run, 0, min(len(r.runs), pageSize))
	for _, run := range slices.Backward(r.runs) {
		switch {
		case r.now-run.created > r.retention+longestRerun+12*day:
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
