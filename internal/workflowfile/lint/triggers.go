package lint

import (
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// mergeEvents can be required checks, which read a skipped job as passed.
var mergeEvents = []string{"pull_request", "pull_request_target", "merge_group"}

// levelOn is how bad it is that a job is skipped by accident on an event.
func levelOn(event string) Level {
	if slices.Contains(mergeEvents, event) {
		return Fault
	}
	return Warning
}

// unsurprisingEvents are the cron, a dispatch, and a call, which has its caller's event.
var unsurprisingEvents = []string{workflowfile.Schedule, workflowfile.Dispatch, workflowfile.Called}

// checkEvents finds an event that is gated though gated-events does not name it, and one that it names in vain.
func (g *gate) checkEvents() {
	const id = "events-gated"
	gated, gatedKnown := g.literal("gated-events")
	bypass, bypassKnown := g.literal("bypass-events")
	if !g.binds() || !gatedKnown || !bypassKnown {
		return
	}
	for _, event := range slices.Sorted(maps.Keys(g.workflow.Events)) {
		ask, err := request.Decide(request.Fields{"job": "*", "gated_events": gated, "bypass_events": bypass}, core.Caller{Event: event})
		switch entry := g.workflow.Events[event]; {
		case err != nil || ask.Bypasses() || slices.Contains(unsurprisingEvents, event):
		case gated == "" && g.throttles(event):
			g.report(entry, id, levelOn(event), "Since only bypass-events is given, the gate throttles %q too, and a job that it skips reads as passed. Add `gated-events: schedule` to the gate, or list the event there if this is meant.", event)
		case gated != "" && g.workflow.Play(workflowfile.Scenario{Event: event}).Runs(g.Job) == expr.No:
			g.report(g.Job.Get("if"), id, Warning, "The gate's job does not run on %q, so it cannot hold that back as gated-events asks. Add the event to its if.", event)
		}
	}
}

// throttles tells whether the gate is asked on an event, and a skip then stops a job or a step.
func (g *gate) throttles(event string) bool {
	plain := g.workflow.Play(workflowfile.Scenario{Event: event})
	force := expr.EvalText(g.Input("force").Text(), plain.Facts(g.Job))
	if !plain.StepRuns(g.Step).Can() || !force.Known() || strings.EqualFold(force.Text(), "true") {
		return false
	}
	due, skip := g.play(event, workflowfile.Answer(true), nil), g.play(event, workflowfile.Answer(false), nil)
	return slices.ContainsFunc(g.workflow.Jobs, func(job *workflowfile.Job) bool {
		return skip.Runs(job) == expr.No && due.Runs(job) != expr.No ||
			slices.ContainsFunc(job.Steps, func(step workflowfile.Step) bool {
				return skip.StepRuns(step) == expr.No && due.StepRuns(step) != expr.No
			})
	})
}

func (g *gate) checkCrons() {
	if crons := g.workflow.Crons; g.asks() && len(crons) > 1 && !g.given("tick") && !g.given("start-cron") && !g.Job.Mentions("event.schedule") {
		g.report(crons[1], "crons-share", Warning, "The crons share one clock, and each tick will take its own cron for the only one, so the work may run early. Give them all as `tick`, one a line.")
	}
}

func (g *gate) checkConcurrency() {
	w := g.workflow
	concurrency := w.Get("concurrency")
	cancels := concurrency.Get("cancel-in-progress")
	cancelsOn := func(event string) bool {
		return strings.EqualFold(expr.EvalText(cancels.Text(), w.EventFacts(event)).Text(), "true")
	}
	switch {
	case !g.binds(), concurrency.Get("group").Mentions("github.run_"): // No other run shares a group with the run's own id or number.
	case g.starts() && cancelsOn(workflowfile.Start):
		g.report(cancels, "tick-cancels", Warning, "A start will cancel work that is still running, and may then be told to skip. Make `cancel-in-progress` false for schedule and for workflow_dispatch.")
	case w.On(workflowfile.Schedule) && cancelsOn(workflowfile.Schedule):
		g.report(cancels, "tick-cancels", Warning, "A tick will cancel work that is still running, and may then be told to skip. Write `cancel-in-progress: ${{ github.event_name != 'schedule' }}`.")
	}
}
