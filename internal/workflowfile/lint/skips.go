package lint

import (
	"cmp"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// The checks here are of how a tick that skips ends, and of who sees that.

const skipMisleads = "skip-misleads"

func (g *gate) cancels() bool { return g.binds() && g.isOneOf("on-skip", "cancel") }

// repeats is false if another gate of the job cancels, since that one then acts for the job.
func (g *gate) repeats() bool {
	return g.binds() && g.isOneOf("on-skip", "", "repeat") && !slices.ContainsFunc(g.others(), func(other *gate) bool { return other.Job == g.Job && other.cancels() })
}

// others are the workflow's other gates that are meant to be obeyed.
func (g *gate) others() []*gate {
	return slices.DeleteFunc(slices.Clone(g.all), func(other *gate) bool { return other == g || !other.binds() })
}

func (g *gate) checkReaders() {
	unchosen := g.repeats() && !g.given("on-skip")
	if !unchosen && !g.cancels() {
		return
	}
	for _, reader := range g.place.Of(g.workflow, func(name string) string { return g.Input(name).Text() }) {
		switch {
		case unchosen && reader.Mend == "":
			g.report(g.Entry, skipMisleads, Fault, "%s, and will take a tick that skipped for one that did the work. Give the gate `on-skip: cancel` and `actions: write`, or `on-skip: repeat` if that does no harm.", reader)
		case unchosen:
			g.report(g.Entry, skipMisleads, Fault, "%s, and will run after every tick that skipped. Give the gate `on-skip: cancel` and `actions: write`, and in %s %s.", reader, reader.File, reader.Mend)
		case reader.Mend != "":
			g.report(g.Input("on-skip"), skipMisleads, Warning, "%s, and will run after a tick that cancelled itself too. In %s, %s.", reader, reader.File, reader.Mend)
		}
	}
}

// checkCancel finds what stops a gate from cancelling its run, and what is lost when it does.
func (g *gate) checkCancel() {
	if !g.cancels() {
		return
	}
	at := g.Input("on-skip")
	if granted := g.permissions(); !g.hasOwnToken() && !g.leftToCaller() && !g.may("actions", "write") {
		g.report(cmp.Or(granted, g.Job.Entry), skipMisleads, Fault, "The job %q cannot cancel its run, so every tick that skips will fail. Add `actions: write` to its permissions.", g.Job.ID)
	}
	const mend = "Put the gates in one job, which cancels only if all of them say skip."
	others := g.others()
	if i := slices.IndexFunc(others, func(other *gate) bool { return other.Job != g.Job }); i >= 0 {
		g.report(at, skipMisleads, Fault, "When this gate says skip it cancels the whole run, though the gate in the job %q may have said run. %s", others[i].Job.ID, mend)
	} else if g.inMatrix() {
		g.report(at, skipMisleads, Fault, "When one leg of the job %q says skip it cancels the whole run, though another may have said run. Ask once for all legs, with mode select.", g.Job.ID)
	} else {
		for _, job := range g.runOnSkips() {
			g.report(cmp.Or(job.Get("if"), job.Entry), skipMisleads, Fault, "The job %q is meant to run on a skip, but the gate then cancels the run. Move it to another workflow, or into the gate's job as a step.", job.ID)
		}
	}
}

func (g *gate) inMatrix() bool { return g.Job.Get("strategy").Get("matrix").Given() }

// runOnSkips lists the jobs, other than the gate's and the work, that are meant to run when the gate says skip.
func (g *gate) runOnSkips() []*workflowfile.Job {
	// A job that ignores the gate by mistake has its own finding, whose mend is the opposite.
	if g.stopsTheRun() || slices.ContainsFunc(g.findings, func(f Finding) bool { return f.ID == gateIgnored }) {
		return nil
	}
	skip, due := g.play(g.mainEvent(), workflowfile.Answer(false), nil), g.play(g.mainEvent(), workflowfile.Answer(true), nil)
	before := g.workflow.Before(g.Job)
	return slices.DeleteFunc(slices.Clone(g.workflow.Jobs), func(job *workflowfile.Job) bool {
		meant := skip.Runs(job).Can() || skip.Runs(job) != expr.No && due.Runs(job) == expr.No
		return !meant || job == g.Job || before[job] || slices.Contains(g.work, job)
	})
}

// checkBelowARedGate plays a skip that repeats a failure. The gate's job is then red, and its answer stands.
func (g *gate) checkBelowARedGate() {
	if !g.repeats() || g.Job.Get("continue-on-error").Given() {
		return
	}
	if g.inMatrix() && !strings.EqualFold(g.Job.Get("strategy").Get("fail-fast").Text(), "false") {
		g.report(g.Job.Get("strategy"), skipMisleads, Warning, "A leg of the job %q that skips red work fails, and that cancels the legs which are at work. Add `fail-fast: false`.", g.Job.ID)
	}
	red := g.play(g.mainEvent(), workflowfile.Answer(false), map[*workflowfile.Job]string{g.Job: workflowfile.Failure})
	lost := slices.DeleteFunc(g.runOnSkips(), func(job *workflowfile.Job) bool { return red.Runs(job) != expr.No })
	for _, job := range lost {
		if job.If.NeedsSuccess() || !slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return slices.Contains(lost, need) }) {
			g.report(cmp.Or(job.Get("if"), job.Entry), skipMisleads, Fault, "The job %q is meant to run on a skip, but is lost while the work is red, since the gate's job then fails. Begin its if with `!cancelled() &&`, or give the gate `on-skip: pass`.", job.ID)
		}
	}
	green := g.play(g.mainEvent(), workflowfile.Answer(false), nil)
	for _, job := range g.workflow.Jobs {
		if red.Runs(job).Can() && green.Runs(job) == expr.No && !g.readsAnswer(job, job.Get("if")) {
			g.report(job.Get("if"), skipMisleads, Warning, "While the work is red the gate's job fails on each skip, and the job %q then runs as if the work had failed again. %s", job.ID, g.mend(job))
		}
	}
}
