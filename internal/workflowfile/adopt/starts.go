package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/dispatch"
)

// checkStarts finds what is wrong with the options of a workflow that duegate is to start.
func (o Options) checkStarts() error {
	if slices.ContainsFunc(o.Policy, func(input Input) bool { return input.Name == "tick" }) {
		return &request.Error{Field: "tick", Cause: errors.New("with --starts the cron is the tick: leave it out")}
	}
	if o.Cron == "" {
		return nil
	}
	if _, err := request.Decide(request.Fields{"start_cron": o.Cron}, workflowfile.Tick); err != nil {
		return &request.Error{Field: "cron", Cause: errors.Unwrap(err)}
	}
	return nil
}

// startable refuses a workflow whose dispatch would do other work than its cron, and lists every such place.
// A condition that it cannot resolve is refused too, since a job that stops running tells nobody.
func startable(w *workflowfile.Workflow) error {
	if len(w.Crons) > 1 {
		return workflowfile.Errorf(w.Crons[1].Line(), "it has several crons, and duegate keeps one for a workflow: merge them first, or leave --starts out")
	}
	if byCron := readsCron(w); byCron.Given() {
		return workflowfile.Errorf(byCron.Line(), "it reads github.event.schedule, which a start does not have: do without that first, or leave --starts out")
	}
	barring := slices.DeleteFunc(dispatch.Differences(w), func(d dispatch.Difference) bool { return !bars(d) })
	if len(barring) == 0 {
		return nil
	}
	var places strings.Builder
	for _, difference := range barring {
		fmt.Fprintln(&places, atLine(difference))
	}
	return &Refusal{
		Cause:  workflowfile.Errorf(barring[0].At.Line(), "a start is a workflow_dispatch, which would not do the same work as the cron"),
		ByHand: places.String() + "\nMend these and run adopt again, or leave --starts out.\n",
	}
}

func bars(d dispatch.Difference) bool { return d.Doubt == dispatch.Sure || d.At.Name() == "if" }

func atLine(d dispatch.Difference) string { return fmt.Sprintf("Line %d: %s", d.At.Line(), d.Message) }

// planStarts hands the cron to duegate, and leaves GitHub a weekly one.
func (p *plan) planStarts() {
	w, own := p.workflow, p.ownCrons()[0]
	p.setDefault("start-cron", cmp.Or(p.Cron, p.inOwnZone(own)))
	p.addsDispatch = !w.On(workflowfile.Dispatch)
	backstop := weekly(own)
	if given := p.crons()[0]; p.Cron == p.inOwnZone(given) { // In another zone, its times would be other times.
		backstop = weekly(given)
	}
	if p.schedule = backstop; backstop == own {
		p.schedule = ""
	}

	p.note("duegate will start it on %q, and GitHub keeps %q as a backstop. That needs a service with starts turned on, and DUEGATE_URL: until then only the backstop ticks.", p.input("start-cron"), backstop)
	p.note("Starts begin once the gate has asked on the default branch: after merging, run the workflow by hand, or wait for the backstop.")
	p.note("A start is a workflow_dispatch whose actor is the App's bot. GitHub may mail nobody when it fails, so set up duegate's notices. An action that checks its actor must be told of the bot.")
	for _, difference := range dispatch.Differences(w) {
		p.note("%s", atLine(difference))
	}
	for _, job := range w.Jobs {
		if job.Calls() {
			p.note("The job %q calls a workflow, which adopt has not read. See that it treats workflow_dispatch as it treats schedule.", job.ID)
		}
	}
}

// inOwnZone carries over the time zone of the workflow's schedule.
func (p *plan) inOwnZone(cron string) string {
	if zone := strings.TrimSpace(p.workflow.Events[workflowfile.Schedule].Items()[0].Get("timezone").Text()); zone != "" {
		return "CRON_TZ=" + zone + " " + cron
	}
	return cron
}
