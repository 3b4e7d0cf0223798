package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/splice"
)

// plan is what an adoption will change, apart from how the file spells it.
type plan struct {
	Options
	workflow *workflowfile.Workflow
	gateID   string
	inputs   []Input
	// schedule replaces the workflow's cron, unless it is blank.
	schedule     string
	addsDispatch bool
	// guarded are the old jobs that would run on a skip, and so must be told not to.
	guarded []*workflowfile.Job
	notes   []string
}

func newPlan(w *workflowfile.Workflow, options Options) (*plan, error) {
	p := &plan{Options: options, workflow: w, gateID: freeID(w), schedule: options.Cron}
	work, steps, err := p.chooseWork()
	if err != nil {
		return nil, err
	}
	patterns, err := p.jobPatterns(work)
	if err != nil {
		return nil, err
	}
	p.inputs = slices.Concat([]Input{{"url", "${{ vars.DUEGATE_URL }}"}, {"job", listOf(patterns)}, {"step", listOf(steps)}}, p.Policy)
	p.setDefault("gated-events", workflowfile.Schedule)
	if len(w.Crons) > 1 {
		p.setDefault("tick", strings.Join(p.crons(), "\n"))
	}
	if p.Starts {
		p.planStarts()
	}
	p.inputs = slices.DeleteFunc(p.inputs, func(input Input) bool { return input.Value == "" })

	p.guarded = p.runningOnASkip()
	p.noteCadence()
	return p, nil
}

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *plan) input(name string) string {
	for _, input := range p.inputs {
		if input.Name == name && input.Value != "" {
			return input.Value
		}
	}
	return ""
}

func (p *plan) setDefault(name, value string) {
	if p.input(name) == "" {
		p.inputs = append(p.inputs, Input{name, value})
	}
}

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

// runningOnASkip asks of each job whether it could run although every other old job was skipped. It asks for
// every event, so that the wiring stays right if gated-events is widened later.
func (p *plan) runningOnASkip() []*workflowfile.Job {
	skipped := map[*workflowfile.Job]string{}
	for _, job := range p.workflow.Jobs {
		skipped[job] = workflowfile.Skipped
	}
	running := map[*workflowfile.Job]bool{}
	for event := range p.workflow.Events {
		run := p.workflow.Play(workflowfile.Scenario{Event: event, Results: skipped})
		for _, job := range p.workflow.Jobs {
			running[job] = running[job] || run.Holds(job) != expr.No
		}
	}
	return slices.DeleteFunc(slices.Clone(p.workflow.Jobs), func(job *workflowfile.Job) bool { return !running[job] })
}

// gateJob has no `if`: if it were skipped, so would every job in a chain below it be.
func (p *plan) gateJob() splice.Entry {
	var with splice.Map
	for _, input := range p.inputs {
		with = append(with, splice.Entry{Key: input.Name, Value: input.Value})
	}
	return splice.Entry{Key: p.gateID, Value: splice.Map{
		{Key: "runs-on", Value: cmp.Or(p.RunsOn, "ubuntu-slim")},
		{Key: "permissions", Value: splice.Map{{Key: "id-token", Value: "write"}, {Key: "actions", Value: "read"}}},
		{Key: "outputs", Value: splice.Map{{Key: "run", Value: "${{ steps.due.outputs.should_run }}"}}},
		{Key: "steps", Value: splice.List{{{Key: "id", Value: "due"}, {Key: "uses", Value: p.Action}, {Key: "with", Value: with}}}},
	}}
}

// crons are those on which the gate will be asked, less any time zone.
func (p *plan) crons() []string {
	if fields := strings.Fields(p.Cron); len(fields) > 0 {
		return []string{strings.Join(fields[max(0, len(fields)-5):], " ")}
	}
	return p.ownCrons()
}

func (p *plan) ownCrons() []string {
	var crons []string
	for _, cron := range p.workflow.Crons {
		crons = append(crons, strings.Join(strings.Fields(cron.Text()), " "))
	}
	return crons
}

// noteCadence warns of a gate that would never say skip.
func (p *plan) noteCadence() {
	interval, warning := request.ParseInterval(p.input("interval"))
	tick, err := shortestGap(p.crons()...)
	if err == nil && warning == "" && interval <= tick && p.input("idle-interval") == "" && p.input("failure-interval") == "" && p.input("pool") == "" {
		p.note("The interval is no longer than the time between ticks, so the gate will skip a tick only after a run by another event. Give a longer --interval, or an --idle-interval.")
	}
}
