package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/splice"
)

// freeID is a name for the gate's job that no other has, as its id or its name.
func freeID(w *workflowfile.Workflow) string {
	for n, id := 1, "gate"; ; n++ {
		if w.Job(id) == nil && !slices.ContainsFunc(w.Jobs, func(job *workflowfile.Job) bool { return strings.EqualFold(job.Title(), id) }) {
			return id
		}
		if id = "duegate"; n > 1 {
			id = fmt.Sprint("duegate-", n)
		}
	}
}

func (p *plan) gateJob() splice.Entry {
	var job, with splice.Map
	for _, input := range p.inputs {
		with = append(with, splice.Entry{Key: input.Name, Value: input.Value})
	}
	if condition := p.gateCondition(); condition != "" {
		job = splice.Map{{Key: "if", Value: condition}}
	}
	return splice.Entry{Key: p.gateID, Value: append(job, splice.Map{
		{Key: "runs-on", Value: p.runner},
		{Key: "permissions", Value: splice.Map{{Key: "id-token", Value: "write"}, {Key: "actions", Value: p.actionsPermission()}}},
		{Key: "outputs", Value: splice.Map{{Key: "run", Value: "${{ steps.due.outputs.should_run }}"}}},
		{Key: "steps", Value: splice.List{{{Key: "id", Value: "due"}, {Key: "uses", Value: p.Action}, {Key: "with", Value: with}}}},
	}...)}
}

// gateCondition keeps the gate off a runner on the events that it never holds back. It is blank if it must run on all.
func (p *plan) gateCondition() string {
	if !p.eventsAreKnown() || slices.ContainsFunc(p.changes, p.wouldSeeASkippedGate) {
		return ""
	}
	var tests []string
	for _, event := range p.asking {
		tests = append(tests, "github.event_name == '"+strings.ReplaceAll(event, "'", "''")+"'")
	}
	return strings.Join(tests, " || ")
}

// wouldSeeASkippedGate is true of a job that sums up its needs, which a skipped gate among them would turn red.
func (p *plan) wouldSeeASkippedGate(r *rewiring) bool {
	return slices.Contains(r.newNeeds, p.gateID) && r.seesNewNeeds()
}

func (p *plan) eventsAreKnown() bool {
	return !expr.Has(p.input("gated-events") + p.input("bypass-events"))
}

// askingEvents are the cron, a dispatch, which may be duegate's own, and the workflow's other events that may be gated.
func (p *plan) askingEvents() []string {
	events := []string{workflowfile.Schedule, workflowfile.Dispatch}
	fields := request.Fields{"job": "*", "gated_events": p.input("gated-events"), "bypass_events": p.input("bypass-events")}
	for _, event := range slices.Sorted(maps.Keys(p.workflow.Events)) {
		if ask, _ := request.Decide(fields, core.Caller{Event: event}); !p.eventsAreKnown() || !ask.Bypasses() {
			events = appendNew(events, event)
		}
	}
	return events
}

// noteWiring tells of the jobs that will see more needs than before.
func (p *plan) noteWiring() {
	for _, r := range p.changes {
		switch {
		case p.wouldSeeASkippedGate(r):
			p.note("The job %q reads all of its needs at once, and %s is now one of them. So the gate runs on every event, and that job sees it if it fails.", r.job.ID, p.gateID)
		case r.seesNewNeeds():
			p.note("The job %q reads all of its needs at once, and they now include %s.", r.job.ID, quoteAll(r.newNeeds))
		}
	}
}
