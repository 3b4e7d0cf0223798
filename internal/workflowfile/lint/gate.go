package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/readers"
)

// The action's modes that gate a job.
const (
	decide    = "decide"
	selecting = "select"
)

// gate is one step that uses the action, with what the checks share.
type gate struct {
	workflowfile.Step
	workflow *workflowfile.Workflow
	place    readers.Place
	// all are the workflow's gates, with this one.
	all []*gate
	// mode is blank if it is an expression.
	mode string
	// candidates are the jobs that the `job` input may name, and work those that it surely does.
	candidates, work []*workflowfile.Job
	// held and gap are heldSteps and longestGap, worked out once.
	held     func() []workflowfile.Step
	gap      func() time.Duration
	findings []Finding
}

func newGate(w *workflowfile.Workflow, step workflowfile.Step) *gate {
	g := &gate{Step: step, workflow: w}
	if mode, known := g.literal("mode"); known {
		g.mode = cmp.Or(strings.ToLower(mode), decide)
	}
	g.held, g.gap = sync.OnceValue(g.heldSteps), sync.OnceValue(g.longestGap)
	g.findWork()
	return g
}

// literal is an input's text, which is blank if it is not given, and whether it is free of expressions.
func (g *gate) literal(name string) (text string, known bool) {
	text = strings.TrimSpace(g.Input(name).Text())
	return text, !expr.Has(text)
}

func (g *gate) given(name string) bool {
	text, _ := g.literal(name)
	return text != ""
}

func (g *gate) isOneOf(name string, words ...string) bool {
	text, _ := g.literal(name)
	return slices.Contains(words, strings.ToLower(text))
}

// asks tells whether the step asks if work is due.
func (g *gate) asks() bool { return g.mode == decide || g.mode == selecting }

// binds tells whether the answer is meant to be obeyed, which a peek's is not.
func (g *gate) binds() bool { return g.asks() && g.isOneOf("peek", "", "false") }

// mainEvent is the event that the gate is there to throttle. A reusable workflow is taken to be called from a cron.
func (g *gate) mainEvent() string {
	if w := g.workflow; !w.On(workflowfile.Schedule) && !w.On(workflowfile.Called) && len(w.Events) > 0 {
		events := slices.Sorted(maps.Keys(w.Events))
		gated := strings.ToLower(g.Input("gated-events").Text())
		return events[max(0, slices.IndexFunc(events, func(event string) bool { return strings.Contains(gated, event) }))]
	}
	return workflowfile.Schedule
}

// play supposes that the gate put out these outputs and its job succeeded, unless the results say otherwise.
func (g *gate) play(event string, outputs func(string) expr.Value, results map[*workflowfile.Job]string) *workflowfile.Run {
	fixed := map[*workflowfile.Job]string{g.Job: workflowfile.Success}
	maps.Copy(fixed, results)
	return g.workflow.Play(workflowfile.Scenario{
		Event: event, Results: fixed, Outputs: map[workflowfile.Step]func(string) expr.Value{g.Step: outputs},
	})
}

// verdicts are the outputs that tell a run from a skip.
var verdicts = []string{"should_run", "selected", "decisions", "code", "answer_file"}

// readsAnswer tells whether an entry of a job reads the gate's answer, or something that may have been made from it.
func (g *gate) readsAnswer(job *workflowfile.Job, entry workflowfile.Entry) bool {
	if job != g.Job && !entry.Mentions("needs") { // Most jobs need no parsing.
		return false
	}
	return slices.ContainsFunc(entry.References(), func(path []string) bool {
		switch {
		case job == g.Job && path[0] == "steps":
			return g.mayCarryAnswer(path)
		case path[0] != "needs":
			return false
		case len(path) < 4 || path[1] == "*":
			return !slices.Contains(path, "result")
		case g.workflow.Job(path[1]) != g.Job:
			return false
		}
		return slices.ContainsFunc(g.Job.Get("outputs").Get(path[3]).References(), g.mayCarryAnswer)
	})
}

// mayCarryAnswer takes a reference in the gate's own job. A later step may pass the answer on under another name.
func (g *gate) mayCarryAnswer(path []string) bool {
	if len(path) < 4 || path[0] != "steps" {
		return path[0] == "env" || path[0] == "steps"
	}
	i := slices.IndexFunc(g.Job.Steps, func(s workflowfile.Step) bool { return strings.EqualFold(s.Get("id").Text(), path[1]) })
	if i >= 0 && g.Job.Steps[i] == g.Step {
		return slices.Contains(verdicts, path[3])
	}
	return i > slices.Index(g.Job.Steps, g.Step)
}

// test is the clause that makes a job obey the gate, for a message.
func (g *gate) test() string {
	output, name, skip := "should_run", "run", "'false'"
	if g.mode == selecting {
		output, name, skip = "selected", "selected", "'[]'"
	}
	for _, declared := range g.Job.Get("outputs").Entries() {
		if declared.Mentions(output) {
			name = declared.Name()
			break
		}
	}
	return "needs." + g.Job.ID + ".outputs." + name + " != " + skip
}
