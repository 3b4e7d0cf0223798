package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"duegate/core/evidence"
	"duegate/core/nearest"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// chooseWork settles which jobs, and which of their steps, will count as the work.
func (p *plan) chooseWork() (work []*workflowfile.Job, steps []string, err error) {
	w := p.workflow
	tick := w.Play(workflowfile.Scenario{Event: workflowfile.Schedule})
	running := without(w.Jobs, func(job *workflowfile.Job) bool { return tick.Runs(job) == expr.No })
	costs := costsIn(w, p.History.Jobs)
	for _, step := range p.Steps {
		steps = appendNew(steps, workflowfile.NameOf(step).Pattern())
	}
	switch {
	case len(running) == 0:
		err = errors.New("none of its jobs runs on a schedule, so there is nothing to gate")
	case len(p.Jobs) > 0:
		work, err = p.namedJobs(tick)
	default:
		work, err = p.everyStage(tick, running, slices.Concat(holdingSteps(running, steps), costs.heavy()))
	}
	if err == nil {
		err = checkSteps(work, steps)
	}
	if err != nil {
		return nil, nil, err
	}
	if steps == nil {
		steps = p.costlySteps(costs, work)
	}
	return work, steps, nil
}

// everyStage takes the stages that the file shows, and the jobs that are known to be costly whatever they are called.
func (p *plan) everyStage(tick *workflowfile.Run, running, costly []*workflowfile.Job) ([]*workflowfile.Job, error) {
	wanted := slices.Concat(stages(p.workflow, tick, running), costly)
	work := without(running, func(job *workflowfile.Job) bool { return !slices.Contains(wanted, job) })
	rest := quoteAll(workflowfile.IDs(without(running, func(job *workflowfile.Job) bool { return slices.Contains(work, job) })))
	if len(work) == 0 {
		return nil, fmt.Errorf("each of its jobs seems only to prepare or to report: name the costly one of %s with --job, or give --repo", rest)
	}
	source := "the file alone"
	if p.History.Jobs != nil {
		source = "the file and recent runs"
	}
	if rest != "" {
		rest = " Left out, as seeming only to prepare or to report: " + rest + "."
	}
	p.note("The work is %s, chosen from %s.%s Use --job to choose others.", quoteAll(workflowfile.IDs(work)), source, rest)
	return work, nil
}

// costlySteps chooses from the history, if there is any, and says which way it went.
func (p *plan) costlySteps(costs costs, work []*workflowfile.Job) []string {
	costliest := costs.costliest(work)
	if steps := costs.longestSteps(costliest); steps != nil {
		p.note("The costly steps were chosen from recent runs in %s: the longest of %s. Use --step to choose others.", p.History.Repository, costs.shares(costliest))
		return steps
	}
	why := cmp.Or(p.History.Lacking, "no runs were read")
	if p.History.Jobs != nil {
		why = "the recent runs in " + p.History.Repository + " do not show the costly steps"
	}
	p.note("No step is named, since %s. A job that fails is taken to have done its work only if it ran for ten minutes or more. Use --step to name the costly one.", why)
	if slices.ContainsFunc(work, (*workflowfile.Job).Calls) {
		p.note("Any job of a called workflow counts as the work, even one that only prepares. If it has such a job, name a step, or narrow the * in `job`.")
	}
	return nil
}

func (p *plan) namedJobs(tick *workflowfile.Run) (work []*workflowfile.Job, err error) {
	w := p.workflow
	for _, id := range p.Jobs {
		job := w.Job(strings.TrimSpace(id))
		if job == nil {
			meant := w.Job(nearest.Name(id, workflowfile.IDs(w.Jobs)))
			if i := slices.IndexFunc(w.Jobs, func(job *workflowfile.Job) bool { return strings.EqualFold(job.Title(), id) }); i >= 0 {
				meant = w.Jobs[i]
			}
			return nil, workflowfile.Errorf(meant.Line(), "no job has the id %q; the nearest is %q", id, meant.ID)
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
				quoteAll(workflowfile.IDs(work)), pattern, nearest.Name(pattern, offers))
		}
	}
	return nil
}

// holdingSteps lists the jobs that have any of the steps. A name that an expression may yield counts if no other matches.
func holdingSteps(jobs []*workflowfile.Job, patterns []string) (holders []*workflowfile.Job) {
	having := func(matches func(workflowfile.Name) bool) []*workflowfile.Job {
		return without(jobs, func(job *workflowfile.Job) bool {
			return !slices.ContainsFunc(job.Steps, func(step workflowfile.Step) bool { return matches(step.Listed()) })
		})
	}
	for _, pattern := range patterns {
		found := having(func(name workflowfile.Name) bool { return evidence.Gate{Step: pattern}.MatchesStep(name.Sample()) })
		if len(found) == 0 {
			found = having(func(name workflowfile.Name) bool { return name.MayBeStep(pattern) })
		}
		holders = append(holders, found...)
	}
	return holders
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
