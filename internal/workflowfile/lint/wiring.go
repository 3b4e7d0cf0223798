package lint

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

const gateIgnored = "gate-ignored"

// checkObeyed plays a skip. Neither the work nor a job that follows it should run.
func (g *gate) checkObeyed() {
	if !g.binds() {
		return
	}
	skip := g.play(g.mainEvent(), workflowfile.Answer(false), nil)
	afterGate := g.workflow.After(g.Job)
	informed, stops := sync.OnceValue(g.informed), g.stopsTheRun()
	var culprits []*workflowfile.Job
	for _, job := range g.workflow.Jobs {
		runs := skip.Runs(job)
		switch isWork := slices.Contains(g.work, job); {
		case afterGate[job] && g.checkAlwaysTrue(job), runs == expr.No, afterGate[job] && stops:
		case !runs.Can() && informed()[job]:
		case isWork && g.readsAnswerInside(job):
			g.checkSteps(skip, job)
		case isWork && job == g.Job:
			g.report(g.Input("job"), gateIgnored, Fault, "The gate's own job counts as the work, and no step of it obeys the answer. Name only the costly job, or guard the costly step.")
		case isWork:
			culprits = append(culprits, job)
			g.report(cmp.Or(job.Get("if"), job.Entry), gateIgnored, Fault, "The job %q can run although the gate said skip. %s", job.ID, g.mend(job))
		}
	}
	g.checkOthersObey(culprits)
}

// checkOthersObey judges the jobs that are not the work as if the culprits had obeyed.
func (g *gate) checkOthersObey(culprits []*workflowfile.Job) {
	if slices.Contains(g.work, g.Job) || g.stopsTheRun() {
		return
	}
	obeyed := map[*workflowfile.Job]string{}
	for _, job := range culprits {
		obeyed[job] = workflowfile.Skipped
	}
	skip, due := g.play(g.mainEvent(), workflowfile.Answer(false), obeyed), g.play(g.mainEvent(), workflowfile.Answer(true), nil)
	afterWork, guarded := g.workflow.After(g.work...), g.guarded()
	for _, job := range g.workflow.Jobs {
		orphaned := !slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return need != g.Job && skip.Runs(need) != expr.No })
		switch {
		case slices.Contains(g.work, job) || !skip.Runs(job).Can() || due.Runs(job) == expr.No:
		case g.asksForSkips(job, job.If.Root, skip, due):
		case slices.Contains(guarded, job):
			g.report(job.Get("if"), gateIgnored, Fault, "The job %q can run although the gate said skip. %s", job.ID, g.mend(job))
		case afterWork[job] && orphaned && !g.meantForSkips(job):
			g.report(job.Get("if"), gateIgnored, Fault, "The job %q runs although the gate said skip, with no work before it. %s", job.ID, g.mend(job))
		}
	}
}

// asksForSkips tells whether a part of a job's condition says outright that it runs on a skip, as in run == 'false'.
func (g *gate) asksForSkips(job *workflowfile.Job, part *expr.Node, skip, due *workflowfile.Run) bool {
	switch {
	case part == nil:
		return false
	case part.Is("&&") || part.Is("||") || part.Kind == expr.Group:
		return slices.ContainsFunc(part.Args, func(arg *expr.Node) bool { return g.asksForSkips(job, arg, skip, due) })
	}
	outright := strings.Contains(part.String(), "'skipped'") || slices.ContainsFunc(part.References(), func(path []string) bool {
		return len(path) > 1 && path[0] == "needs" && g.workflow.Job(path[1]) == g.Job
	})
	return outright && part.Eval(skip.Facts(job)).Truth() == expr.Yes && part.Eval(due.Facts(job)).Truth() == expr.No
}

// informed is the set of jobs that read the answer in their condition or matrix, and of those that follow them.
func (g *gate) informed() map[*workflowfile.Job]bool {
	readers := slices.DeleteFunc(slices.Clone(g.workflow.Jobs), func(job *workflowfile.Job) bool { return job == g.Job || !g.readsAnswer(job, job.Entry) })
	informed := g.workflow.After(readers...)
	for _, job := range readers {
		informed[job] = true
	}
	return informed
}

// stopsTheRun tells whether a step of the gate's job may act on a skip by failing the job or cancelling the run.
func (g *gate) stopsTheRun() bool {
	return slices.ContainsFunc(g.Job.Steps, func(step workflowfile.Step) bool {
		return g.readsAnswer(g.Job, step.Entry) && (step.Mentions("exit ") || step.Mentions("cancel") || step.Mentions("setfailed"))
	})
}

// readsAnswerInside tells whether a job takes the answer anywhere but in its own condition and outputs.
func (g *gate) readsAnswerInside(job *workflowfile.Job) bool {
	return slices.ContainsFunc(job.Entries(), func(entry workflowfile.Entry) bool {
		return entry.Name() != "if" && entry.Name() != "outputs" && g.readsAnswer(job, entry)
	})
}

// meantForSkips tells whether a job that runs on a skip knows of the gate, or is there to see that other jobs were skipped.
func (g *gate) meantForSkips(job *workflowfile.Job) bool {
	return g.readsAnswer(job, job.Entry) || job.Mentions("skipped") || job.Get("steps").Mentions("alls-green")
}

func (g *gate) mend(job *workflowfile.Job) string {
	if !slices.Contains(job.Needs, g.Job) {
		return "Add " + g.Job.ID + " to its needs, and `" + g.test() + "` to its if."
	}
	return "Make its whole condition depend on `" + g.test() + "`, with any || in parentheses, and see that the gate's job has that output."
}

// checkAlwaysTrue reports a test of the answer that GitHub reads as text.
func (g *gate) checkAlwaysTrue(job *workflowfile.Job) (found bool) {
	condition := job.Get("if")
	found = errors.Is(job.If.Fault, expr.ErrMixed) && condition.Mentions("needs."+strings.ToLower(g.Job.ID)+".outputs")
	if found {
		g.report(condition, gateIgnored, Fault, "The job %q runs although the gate said skip: text outside ${{ }} makes its condition always true. Put all of it inside.", job.ID)
	}
	return found
}

// checkSteps judges a job of the work that runs on a skip, and leaves the answer to its steps.
func (g *gate) checkSteps(skip *workflowfile.Run, job *workflowfile.Job) {
	guarded := slices.IndexFunc(job.Steps, func(step workflowfile.Step) bool {
		return g.readsAnswer(job, step.Get("if")) && skip.StepRuns(step) == expr.No
	})
	if guarded >= 0 && !g.given("step") {
		g.report(g.Input("job"), "step-needed", Fault, "The answer guards steps of the job %q, which is green on a skip too, so the run history cannot tell its work from a skip. Name the costly step, as in `step: %s`.",
			job.ID, job.Steps[guarded].Listed().Pattern())
	}
	counted, _ := g.reads("step")
	due := g.play(skip.Event, workflowfile.Answer(true), nil)
	for _, step := range job.Steps {
		switch name := step.Listed(); {
		case !skip.StepRuns(step).Can() || g.stopsTheRun():
		case g.readsAnswer(job, step.Get("if")) && due.StepRuns(step).Can():
			g.report(step.Get("if"), gateIgnored, Fault, "The step %q can run although the gate said skip. Compare the answer with 'false', in quotes, and put any || in parentheses.", name.Pattern())
		case guarded >= 0 && name.Whole() && counted.Step != "" && counted.MatchesStep(name.Sample()):
			g.report(step.Entry, gateIgnored, Fault, "The step %q counts as the work, and can run although the gate said skip. Guard it as the other steps are, or name one of those.", name.Pattern())
		}
	}
}

// guarded lists the jobs whose own conditions read the answer.
func (g *gate) guarded() []*workflowfile.Job {
	return slices.DeleteFunc(slices.Clone(g.workflow.Jobs), func(job *workflowfile.Job) bool {
		return !slices.Contains(job.Needs, g.Job) || !g.readsAnswer(job, job.Get("if"))
	})
}

// checkOtherNeeds spares a job that is there to report a failure.
func (g *gate) checkOtherNeeds() {
	if !g.binds() {
		return
	}
	beforeWork := g.workflow.Before(g.work...)
	due := g.play(g.mainEvent(), workflowfile.Answer(true), nil)
	for _, job := range g.guarded() {
		if !hasBareNotCancelled(job.If) || !beforeWork[job] && !slices.Contains(g.work, job) && reports(job) {
			continue
		}
		for _, need := range job.Needs {
			checked := slices.ContainsFunc(job.Get("if").References(), func(path []string) bool {
				return path[0] == "needs" && (len(path) == 1 || path[1] == "*" || g.workflow.Job(path[1]) == need)
			})
			if need == g.Job || checked || due.Runs(need) == expr.No || g.workflow.Before(g.Job)[need] {
				continue
			}
			if g.play(due.Event, workflowfile.Answer(true), map[*workflowfile.Job]string{need: workflowfile.Failure}).Runs(job) != expr.No {
				g.report(job.Get("if"), "needs-unchecked", Fault, "!cancelled() lets the job %q run although %q has failed. Add `&& needs.%s.result == 'success'`, or write (!cancelled()) in parentheses if that is meant.", job.ID, need.ID, need.ID)
				break
			}
		}
	}
}

// reports is true of a job that says so, or that looks at how the jobs before it ended.
func reports(job *workflowfile.Job) bool {
	return job.Says(workflowfile.Tells, workflowfile.Reports) || slices.ContainsFunc(job.References(), func(path []string) bool {
		return path[0] == "needs" && (len(path) == 1 || slices.Contains(path, "result"))
	})
}

func hasBareNotCancelled(condition expr.Condition) bool {
	return condition.Root != nil && slices.ContainsFunc(condition.Root.Conjuncts(), func(part *expr.Node) bool {
		return part.Is("!") && part.Args[0].Is("cancelled")
	})
}
