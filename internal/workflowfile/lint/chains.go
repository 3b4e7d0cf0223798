package lint

import (
	"cmp"
	"maps"
	"slices"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// The checks here are of a gate's job that is skipped or fails. GitHub then skips every job below it that has no status
// function, even past one that ran.

const chainMend = " Write `!cancelled() && needs.%s.result == 'success'` in its if, with such a test for each job that it needs."

// strandedBy lists the jobs that run after a good gate, and are skipped in this run although every job that they need ran.
func (g *gate) strandedBy(run *workflowfile.Run) []*workflowfile.Job {
	due := g.play(run.Event, workflowfile.Answer(true), nil)
	return slices.DeleteFunc(slices.Clone(g.workflow.Jobs), func(job *workflowfile.Job) bool {
		needSkipped := slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return run.Runs(need) == expr.No })
		return len(job.Needs) == 0 || needSkipped || slices.Contains(job.Needs, g.Job) || run.Runs(job) != expr.No || due.Runs(job) == expr.No
	})
}

// checkFailsOpen plays a gate that broke before it answered. A select that broke has no scopes to give.
func (g *gate) checkFailsOpen() {
	const id = "fails-closed"
	if !g.binds() || g.mode != decide || g.isOneOf("on-error", "skip", "fail") {
		return
	}
	result := workflowfile.Failure
	if g.Job.Get("continue-on-error").Given() {
		result = workflowfile.Success
	}
	broken := g.play(g.mainEvent(), workflowfile.NoAnswer, map[*workflowfile.Job]string{g.Job: result})
	due, afterGate := g.play(g.mainEvent(), workflowfile.Answer(true), nil), g.workflow.After(g.Job)
	for _, job := range g.guarded() {
		first := !slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return afterGate[need] })
		if first && broken.Runs(job) == expr.No && due.Runs(job) != expr.No {
			g.report(job.Get("if"), id, Warning, "The job %q is skipped if the gate's job fails. Write `!cancelled() && %s` in its if.", job.ID, g.test())
		}
	}
	for _, job := range g.strandedBy(broken) {
		g.report(cmp.Or(job.Get("if"), job.Entry), id, Warning, "The job %q is skipped if the gate's job fails, although the jobs that it needs run."+chainMend, job.ID, job.Needs[0].ID)
	}
}

// checkGateSkipped plays each event on which the gate's job does not run. Merge events come first, as they do most harm.
func (g *gate) checkGateSkipped() {
	const id = "gate-skipped"
	if !g.binds() || !g.Job.Get("if").Given() {
		return
	}
	told := map[*workflowfile.Job]bool{}
	for _, event := range slices.Concat(mergeEvents, slices.Sorted(maps.Keys(g.workflow.Events))) {
		run := g.workflow.Play(workflowfile.Scenario{Event: event})
		if !g.workflow.On(event) || run.Runs(g.Job) != expr.No {
			continue
		}
		stranded := g.strandedBy(run)
		for _, job := range g.workflow.Jobs {
			switch at := cmp.Or(job.Get("if"), job.Entry); {
			case told[job]:
				continue
			case slices.Contains(stranded, job):
				g.report(at, id, levelOn(event), "On %s the gate's job is skipped, and so is the job %q, which then reads as passed."+chainMend, event, job.ID, job.Needs[0].ID)
			case slices.Contains(job.Needs, g.Job) && run.Runs(job) != expr.No && slices.ContainsFunc(job.References(), workflowfile.IsAllNeeds):
				g.report(at, id, Warning, "On %s the gate's job is skipped, and the job %q, which reads all of its needs at once, may take that for a failure. Remove the if of the gate's job.", event, job.ID)
			default:
				continue
			}
			told[job] = true
		}
	}
}
