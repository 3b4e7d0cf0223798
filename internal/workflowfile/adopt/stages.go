package adopt

import (
	"slices"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// stages guesses the work from the file: the jobs of a tick, less those that only prepare or report.
//
// A stage that is left out can fail unseen. A job that is wrongly put in is worse: its success stands for the work on
// a night when the work was skipped.
func stages(w *workflowfile.Workflow, tick *workflowfile.Run, running []*workflowfile.Job) []*workflowfile.Job {
	reports := map[*workflowfile.Job]bool{}
	for _, job := range w.Jobs {
		reports[job] = onlyReports(w, tick, job)
	}
	others := without(running, func(job *workflowfile.Job) bool { return reports[job] || actsOnAReport(tick, job, reports) })
	// Where there is no choice, the name does not matter.
	for _, jobs := range [][]*workflowfile.Job{running, others} {
		if len(jobs) == 1 {
			return jobs
		}
	}
	followed, steering := w.Before(others...), steeringJobs(w, others)
	found := without(others, func(job *workflowfile.Job) bool {
		prepares, works := job.Says(workflowfile.Prepares) || followed[job] && job.Says(workflowfile.Supplies), job.Says(workflowfile.Works)
		return prepares && !works || steering[job] && (prepares || !works)
	})
	// If a job between two stages fails, the later one is skipped, and the run must not read as a success.
	after, before := w.After(found...), w.Before(found...)
	return without(running, func(job *workflowfile.Job) bool {
		between := after[job] && before[job] && job.If.NeedsSuccess()
		return !between && !slices.Contains(found, job)
	})
}

// steeringJobs are those whose outputs say whether one of these jobs runs, where, or with which legs.
func steeringJobs(w *workflowfile.Workflow, jobs []*workflowfile.Job) map[*workflowfile.Job]bool {
	steering := map[*workflowfile.Job]bool{}
	for _, job := range jobs {
		for _, path := range slices.Concat(job.Get("if").References(), job.Get("strategy").References(), job.Get("runs-on").References()) {
			if len(path) > 2 && path[0] == "needs" && path[2] == "outputs" {
				steering[w.Job(path[1])] = true
			}
		}
	}
	return steering
}

// actsOnAReport is true of a job that follows a report and may well not run.
func actsOnAReport(tick *workflowfile.Run, job *workflowfile.Job, reports map[*workflowfile.Job]bool) bool {
	followsOne := slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return reports[need] })
	return followsOne && !tick.Runs(job).Can() && !job.Says(workflowfile.Works)
}

// onlyReports is true of a job that says so, or that follows others and runs even if they all failed.
func onlyReports(w *workflowfile.Workflow, tick *workflowfile.Run, job *workflowfile.Job) bool {
	failed := map[*workflowfile.Job]string{}
	for _, need := range job.Needs {
		if tick.Runs(need) != expr.No && (need.Says(workflowfile.Works) || !need.Says(workflowfile.Prepares, workflowfile.Supplies)) {
			failed[need] = workflowfile.Failure
		}
	}
	switch works := job.Says(workflowfile.Works); {
	case len(failed) == 0:
		return job.Says(workflowfile.Tells) && !works || len(job.Needs) > 0 && tick.Runs(job) == expr.No
	case job.Says(workflowfile.Tells, workflowfile.Reports):
		return true
	case works || !job.If.HasStatus():
		return false
	}
	runs := w.Play(workflowfile.Scenario{Event: workflowfile.Schedule, Results: failed}).Runs(job)
	return runs.Can() || runs == expr.Unknown && job.Get("if").Mentions("(needs)")
}

func without(jobs []*workflowfile.Job, unwanted func(*workflowfile.Job) bool) []*workflowfile.Job {
	return slices.DeleteFunc(slices.Clone(jobs), unwanted)
}
