package adopt

import (
	"fmt"
	"slices"
	"strings"

	"duegate/internal/request"
	"duegate/internal/workflowfile"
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
	// runner is the gate's `runs-on`, as splice takes it.
	runner any
	// asking are the events on which the gate's answer may be to skip.
	asking  []string
	changes []*rewiring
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
	if len(w.Crons) > 1 {
		p.setDefault("tick", strings.Join(p.crons(), "\n"))
	}
	if p.Starts {
		p.planStarts()
	}
	p.keepBaseline()
	if err := p.planSkips(); err != nil {
		return nil, err
	}
	p.inputs = slices.DeleteFunc(p.inputs, func(input Input) bool { return input.Value == "" })

	p.runner, p.asking = p.chooseRunner(work), p.askingEvents()
	p.changes = p.rewire()
	p.noteWiring()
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

// keepBaseline tells the gate of a cron that is replaced, or a weekly job moved to daily ticks would seem to save six runs a week.
func (p *plan) keepBaseline() {
	if own := p.ownCrons(); p.schedule != "" && !slices.Equal(own, []string{p.schedule}) || !slices.Equal(own, p.crons()) {
		baseline := strings.Join(own, "\n")
		if _, err := request.Decide(request.Fields{"baseline": baseline}, workflowfile.Tick); err != nil {
			p.note("The gate has no baseline, since the old cron %q cannot be one. Savings will be measured against a daily run.", baseline)
			return
		}
		p.setDefault("baseline", baseline)
	}
}

// noteCadence warns of a gate that would find every tick due.
func (p *plan) noteCadence() {
	interval, warning := request.ParseInterval(p.input("interval"))
	tick, err := shortestGap(p.crons()...)
	otherwiseHeld := slices.ContainsFunc([]string{"idle-interval", "retry-interval", "failure-interval", "pool", "gated-events", "bypass-events", "counted-events"},
		func(name string) bool { return p.input(name) != "" })
	if err == nil && warning == "" && interval <= tick && !otherwiseHeld {
		p.note("The interval is no longer than the time between ticks, so the work will be due on every tick. Give a longer --interval, or an --idle-interval.")
	}
}
