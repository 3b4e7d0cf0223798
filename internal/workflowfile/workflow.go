// Package workflowfile reads a GitHub Actions workflow: its jobs, the names that GitHub will list them under, and which
// of them run in a given scenario. Nothing here or in the packages below does I/O.
//
// A gate is a step that uses the action. The work is the jobs that its `job` input names. A root is a job that needs none.
package workflowfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"duegate/core"
	"duegate/core/nearest"
	"duegate/internal/workflowfile/expr"
)

// Schedule is the event of a cron, Called that of a reusable workflow, and Dispatch that of a button or the API.
const (
	Schedule = "schedule"
	Called   = "workflow_call"
	Dispatch = "workflow_dispatch"
	// Start is no trigger: in a scenario it stands for a dispatch by duegate, which gives no inputs.
	Start = "start"
)

// Tick is the caller to suppose when a gate's inputs go through the service's parser.
var Tick = core.Caller{Event: Schedule, Branch: "main"}

const mostJobs = 1000

// Workflow is a parsed file.
type Workflow struct {
	Entry
	// Source is the file as UTF-8 with no byte-order mark. The nodes' positions are in it.
	Source []byte
	// Events holds the entry of each trigger, by name.
	Events map[string]Entry
	Crons  []Entry
	// Jobs are in the file's order.
	Jobs []*Job

	byID       map[string]*Job
	needsFirst []*Job
}

// Job is one job. Its entry's key is its id.
type Job struct {
	Entry
	ID    string
	Needs []*Job
	If    expr.Condition
	// Steps include those inside `parallel:`.
	Steps []Step
}

// Step is one step of a job.
type Step struct {
	Entry
	Job *Job
}

func newWorkflow(source []byte, root Entry) (*Workflow, error) {
	w := &Workflow{Entry: root, Source: source, Events: map[string]Entry{}, byID: map[string]*Job{}}
	for _, key := range []string{"jobs", "on"} {
		if !root.Get(key).Given() {
			return nil, fmt.Errorf("%w: it has no %q", ErrNoWorkflow, key)
		}
	}
	on, jobs := root.Get("on"), root.Get("jobs")
	for _, event := range on.Entries() {
		w.Events[event.Name()] = event
	}
	for _, event := range on.Items() {
		if event.Text() != "" {
			w.Events[event.Text()] = event
		}
	}
	for _, item := range on.Get(Schedule).Items() {
		if cron := item.Get("cron"); cron.Text() != "" {
			w.Crons = append(w.Crons, cron)
		}
	}

	entries := jobs.Entries()
	if len(entries) == 0 || len(entries) > mostJobs {
		return nil, Errorf(jobs.Line(), "jobs must hold 1 to %d jobs, each under its id", mostJobs)
	}
	for _, entry := range entries {
		if err := w.add(entry); err != nil {
			return nil, err
		}
	}
	placed := map[*Job]bool{}
	for _, job := range w.Jobs {
		if err := w.link(job, placed); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *Workflow) add(entry Entry) error {
	job := &Job{Entry: entry, ID: entry.Name(), If: expr.ParseCondition(entry.Get("if").Text())}
	switch {
	case len(entry.Entries()) == 0:
		return Errorf(entry.Line(), "the job %q has no keys, such as runs-on and steps", job.ID)
	case w.Job(job.ID) != nil:
		return Errorf(entry.Line(), "two jobs have the id %q", job.ID)
	}
	job.addSteps(entry.Get("steps"))
	w.Jobs, w.byID[strings.ToLower(job.ID)] = append(w.Jobs, job), job
	return nil
}

func (j *Job) addSteps(list Entry) {
	for _, step := range list.Items() {
		group := step.Get("parallel")
		if !group.Given() || len(step.Entries()) > 1 {
			j.Steps = append(j.Steps, Step{step, j})
		}
		j.addSteps(group)
	}
}

// link finds what a job needs, and places it after those. In placed, false marks a job that is being linked.
func (w *Workflow) link(job *Job, placed map[*Job]bool) error {
	if done, begun := placed[job]; done {
		return nil
	} else if begun {
		return Errorf(job.Get("needs").Line(), "the job %q needs itself, directly or through others", job.ID)
	}
	placed[job] = false
	for _, item := range job.Get("needs").Items() {
		need := w.Job(item.Text())
		if need == nil {
			return Errorf(item.Line(), "the job %q needs %q, which is no job's id; the nearest is %q", job.ID, item.Text(), nearest.Name(item.Text(), IDs(w.Jobs)))
		}
		if err := w.link(need, placed); err != nil {
			return err
		}
		job.Needs = append(job.Needs, need)
	}
	placed[job], w.needsFirst = true, append(w.needsFirst, job)
	return nil
}

// Job finds a job by its id, in any case.
func (w *Workflow) Job(id string) *Job { return w.byID[strings.ToLower(id)] }

// On tells whether the event starts the workflow.
func (w *Workflow) On(event string) bool { return w.Events[event].Given() }

// IDs lists the jobs' ids.
func IDs(jobs []*Job) []string {
	ids := make([]string, len(jobs))
	for i, job := range jobs {
		ids[i] = job.ID
	}
	return ids
}

// After is the set of jobs that need any of these, directly or through others.
func (w *Workflow) After(jobs ...*Job) map[*Job]bool {
	given, after := setOf(jobs), map[*Job]bool{}
	for _, job := range w.needsFirst {
		after[job] = slices.ContainsFunc(job.Needs, func(need *Job) bool { return given[need] || after[need] })
	}
	return after
}

// Before is the set of jobs that any of these needs, directly or through others.
func (w *Workflow) Before(jobs ...*Job) map[*Job]bool {
	given, before := setOf(jobs), map[*Job]bool{}
	for _, job := range slices.Backward(w.needsFirst) {
		for _, need := range job.Needs {
			before[need] = before[need] || given[job] || before[job]
		}
	}
	return before
}

func setOf(jobs []*Job) map[*Job]bool {
	set := make(map[*Job]bool, len(jobs))
	for _, job := range jobs {
		set[job] = true
	}
	return set
}

// Calls tells whether the job calls a reusable workflow.
func (j *Job) Calls() bool { return j.Get("uses").Given() }

// Uses lists the steps that use an action named duegate, or the one given, at any ref.
func (w *Workflow) Uses(action string) (steps []Step) {
	action, _, _ = strings.Cut(action, "@")
	for _, job := range w.Jobs {
		for _, step := range job.Steps {
			uses := step.Action()
			named := path.Base(uses) == "duegate" && !strings.HasPrefix(uses, "docker:")
			if named || uses != "" && strings.EqualFold(uses, action) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// Action is what the step uses, in lower case and without its ref.
func (s Step) Action() string {
	action, _, _ := strings.Cut(strings.TrimSpace(s.Get("uses").Text()), "@")
	return strings.ToLower(action)
}

// Input is the entry of one of a step's inputs.
func (s Step) Input(name string) Entry { return s.Get("with").Get(name) }

// If is the step's condition.
func (s Step) If() expr.Condition { return expr.ParseCondition(s.Get("if").Text()) }

// Expressions lists the expressions at or under the entry.
func (e Entry) Expressions() (nodes []*expr.Node) {
	for scalar := range e.Scalars() {
		text := scalar.Text()
		if scalar.Name() != "if" || expr.Has(text) {
			nodes = append(nodes, expr.In(text)...)
		} else if node, err := expr.Parse(text); err == nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// References lists the paths that the expressions at or under the entry read.
func (e Entry) References() (paths [][]string) {
	for _, node := range e.Expressions() {
		paths = append(paths, node.References()...)
	}
	return paths
}

// IsAllNeeds tells whether a reference takes a job's needs whole, as toJSON(needs) and needs.*.result do.
func IsAllNeeds(path []string) bool {
	return len(path) > 0 && path[0] == "needs" && (len(path) == 1 || path[1] == "*")
}

// IsScalar tells whether the value is text, a number, a boolean or null.
func (e Entry) IsScalar() bool { return e.Node().Kind == yaml.ScalarNode }
