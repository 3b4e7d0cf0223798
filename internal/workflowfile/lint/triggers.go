package lint

import (
	"maps"
	"slices"
	"strings"

	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

var (
	// mergeEvents can be required checks, which read a skipped job as passed.
	mergeEvents = []string{"pull_request", "pull_request_target", "merge_group"}
	// unsurprisingEvents are the cron, the dispatch that is bypassed by default, and a call, which has its caller's event.
	unsurprisingEvents = []string{workflowfile.Schedule, workflowfile.Dispatch, workflowfile.Called}
)

func (g *gate) checkEvents() {
	bypass, known := g.literal("bypass-events")
	ask, err := request.Decide(request.Fields{"bypass_events": bypass}, workflowfile.Tick)
	if !g.binds() || g.given("gated-events") || !known || err != nil {
		return
	}
	for _, event := range slices.Sorted(maps.Keys(g.workflow.Events)) {
		const mend = " Add `gated-events: schedule` to the gate, or list the event there if this is meant."
		switch entry := g.workflow.Events[event]; {
		case slices.Contains(unsurprisingEvents, event) || ask.Bypassing.Has(event) || !g.throttles(event):
		case slices.Contains(mergeEvents, event):
			g.report(entry, "events-gated", Fault, "The gate throttles %q too, and a job that it skips reads as a check that passed."+mend, event)
		default:
			g.report(entry, "events-gated", Warning, "The gate throttles %q too, so some of those runs will do nothing."+mend, event)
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
