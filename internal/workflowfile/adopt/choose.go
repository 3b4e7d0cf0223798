package adopt

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"duegate/core"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// chooseWork settles which jobs, and which of their steps, will count as the work.
func (p *plan) chooseWork() (work []*workflowfile.Job, steps []string, err error) {
	w := p.workflow
	tick := w.Play(workflowfile.Scenario{Event: workflowfile.Schedule})
	running := slices.DeleteFunc(slices.Clone(w.Jobs), func(job *workflowfile.Job) bool { return tick.Runs(job) == expr.No })
	costs := costsIn(w, p.History)
	for _, step := range p.Steps {
		steps = appendNew(steps, workflowfile.NameOf(step).Pattern())
	}
	switch holders := holdingSteps(running, steps); {
	case len(running) == 0:
		err = errors.New("none of its jobs runs on a schedule, so there is nothing to gate")
	case len(p.Jobs) > 0:
		work, err = p.namedJobs(tick)
	case p.History != nil:
		if work, err = costs.costliest(); err == nil {
			p.note("The work is %s. Use --job to choose others.", costs.shares(work))
		}
	case len(holders) > 0:
		work = holders
		p.note("The work is %s, where the step is. Use --job to choose others.", quoteAll(workflowfile.IDs(work)))
	default:
		if work, err = lastWorkers(w, tick, running); err == nil {
			p.note("The work is %s, chosen from the file alone. Use --job or --repo to choose better.", quoteAll(workflowfile.IDs(work)))
		}
	}
	if err == nil {
		err = checkSteps(work, steps)
	}
	if err != nil {
		return nil, nil, err
	}
	if steps == nil {
		steps = costs.longestSteps(work)
	}
	if steps == nil {
		p.note("No step is named, so only a success counts, and a run that fails is repeated on the next tick. Use --step to name the costly one.")
	}
	if steps == nil && slices.ContainsFunc(work, (*workflowfile.Job).Calls) {
		p.note("Any job of a called workflow counts as the work, even one that only prepares. If it has such a job, name a step, or narrow the * in `job`.")
	}
	return work, steps, nil
}

func (p *plan) namedJobs(tick *workflowfile.Run) (work []*workflowfile.Job, err error) {
	w := p.workflow
	for _, id := range p.Jobs {
		job := w.Job(strings.TrimSpace(id))
		if job == nil {
			nearest := w.Job(workflowfile.Nearest(id, workflowfile.IDs(w.Jobs)))
			if i := slices.IndexFunc(w.Jobs, func(job *workflowfile.Job) bool { return strings.EqualFold(job.Title(), id) }); i >= 0 {
				nearest = w.Jobs[i]
			}
			return nil, workflowfile.Errorf(nearest.Line(), "no job has the id %q; the nearest is %q", id, nearest.ID)
		}
		if tick.Runs(job) == expr.No {
			return nil, workflowfile.Errorf(job.Line(), "the job %q does not run on a tick that goes well, so it would never hold the gate back: name another", job.ID)
		}
		if !slices.Contains(work, job) {
			work = append(work, job)
		}
	}
	return work, nil
}

// checkSteps refuses a --step that the work does not have. The steps of a called workflow cannot be seen.
func checkSteps(work []*workflowfile.Job, patterns []string) error {
	if slices.ContainsFunc(work, (*workflowfile.Job).Calls) {
		return nil
	}
	var steps []workflowfile.Step
	var offers []string
	for _, job := range work {
		for _, step := range job.Steps {
			steps, offers = append(steps, step), append(offers, step.Listed().Pattern())
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(steps, func(step workflowfile.Step) bool { return step.Listed().MayBeStep(pattern) }) {
			return workflowfile.Errorf(work[0].Line(), "no step of %s is named %q (case matters); the nearest is %q",
				quoteAll(workflowfile.IDs(work)), pattern, workflowfile.Nearest(pattern, offers))
		}
	}
	return nil
}

// holdingSteps lists the jobs that have any of the steps.
func holdingSteps(jobs []*workflowfile.Job, patterns []string) []*workflowfile.Job {
	named := core.Gate{Job: "*", Step: strings.Join(patterns, "\n")}
	return slices.DeleteFunc(slices.Clone(jobs), func(job *workflowfile.Job) bool {
		return !slices.ContainsFunc(job.Steps, func(step workflowfile.Step) bool {
			return named.MatchesStep(step.Listed().Sample())
		})
	})
}

// lastWorkers guesses the work from the file: the last jobs of each chain that neither prepare nor report.
// To take a later job errs towards running, since it succeeds only if those before it did.
func lastWorkers(w *workflowfile.Workflow, tick *workflowfile.Run, running []*workflowfile.Job) ([]*workflowfile.Job, error) {
	reports := map[*workflowfile.Job]bool{}
	for _, job := range w.Jobs {
		reports[job] = onlyReports(w, tick, job)
	}
	others := slices.DeleteFunc(slices.Clone(running), func(job *workflowfile.Job) bool { return reports[job] })
	// Where there is no choice, the name does not matter.
	for _, jobs := range [][]*workflowfile.Job{running, others} {
		if len(jobs) == 1 {
			return jobs, nil
		}
	}
	workers := slices.DeleteFunc(others, func(job *workflowfile.Job) bool {
		return !job.Says(workflowfile.Works) && (job.Says(workflowfile.Prepares) || actsOnAReport(tick, job, reports))
	})
	if len(workers) == 0 {
		return nil, fmt.Errorf("each of its jobs seems only to prepare or to report: name the costly one of %s with --job, or give --repo", quoteAll(workflowfile.IDs(running)))
	}
	before := w.Before(workers...)
	return slices.DeleteFunc(workers, func(job *workflowfile.Job) bool { return before[job] }), nil
}

// actsOnAReport is true of a job that follows only reports, or that follows one and may well not run.
func actsOnAReport(tick *workflowfile.Run, job *workflowfile.Job, reports map[*workflowfile.Job]bool) bool {
	others := slices.DeleteFunc(slices.Clone(job.Needs), func(need *workflowfile.Job) bool { return reports[need] })
	return len(others) < len(job.Needs) && (len(others) == 0 || !tick.Runs(job).Can())
}

// onlyReports is true of a job that says so, or that follows others and runs even if they all failed.
func onlyReports(w *workflowfile.Workflow, tick *workflowfile.Run, job *workflowfile.Job) bool {
	failed := map[*workflowfile.Job]string{}
	for _, need := range job.Needs {
		if tick.Runs(need) != expr.No && (need.Says(workflowfile.Works) || !need.Says(workflowfile.Prepares)) {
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

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
