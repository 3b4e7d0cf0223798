package workflowfile

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile/expr"
)

// A job's results.
const (
	Success = "success"
	Failure = "failure"
	Skipped = "skipped"
)

// Scenario is what is supposed of a run. Nobody cancels it, and a job that runs succeeds unless Results says otherwise.
type Scenario struct {
	Event string
	// Payload holds the parts of github.event that are known, by their paths.
	Payload map[string]string
	// Results fixes the results of some jobs, whatever their conditions.
	Results map[*Job]string
	// Outputs holds what some steps put out, by name. Of any other output, nothing is known.
	Outputs map[Step]func(name string) expr.Value
}

// Run is a scenario played through a workflow.
type Run struct {
	Scenario
	workflow *Workflow
	jobs     map[*Job]*played
}

type played struct {
	// success and failure are the status functions, which look at every job above and not only at those in `needs`.
	success, failure, runs expr.Truth
	outputs                map[string]expr.Value
}

var unknown = expr.Hidden(expr.Unknown)

// Play works out which jobs run.
func (w *Workflow) Play(s Scenario) *Run {
	r := &Run{s, w, make(map[*Job]*played, len(w.Jobs))}
	for _, job := range w.needsFirst {
		p := &played{success: expr.Yes, failure: expr.No}
		for _, need := range job.Needs {
			above := r.jobs[need]
			p.success, p.failure = p.success.And(above.success).And(above.runs), p.failure.Or(above.failure)
			if s.Results[need] == Failure {
				p.success, p.failure = expr.No, expr.Yes
			}
		}
		r.jobs[job] = p
		if result, fixed := s.Results[job]; fixed {
			p.runs = expr.Of(result != Skipped).Truth()
		} else {
			p.runs = r.Holds(job)
		}
	}
	return r
}

// Runs tells whether a job runs.
func (r *Run) Runs(job *Job) expr.Truth { return r.jobs[job].runs }

// Holds tells whether a job's condition holds, even if the scenario fixes its result.
func (r *Run) Holds(job *Job) expr.Truth { return job.If.Holds(r.Facts(job)) }

// StepRuns tells whether a step runs, if those before it succeeded.
func (r *Run) StepRuns(step Step) expr.Truth {
	ofJob := r.Facts(step.Job)
	return r.Runs(step.Job).And(step.If().Holds(func(path []string) expr.Value {
		if path[0] == "success()" || path[0] == "failure()" {
			return expr.Of(path[0] == "success()")
		}
		return ofJob(path)
	}))
}

// Facts is what a job's expressions can see.
func (r *Run) Facts(job *Job) expr.Facts {
	return func(path []string) expr.Value {
		switch path[0] {
		case "always()":
			return expr.Of(true)
		case "cancelled()":
			return expr.Of(false)
		case "success()":
			return expr.Boolean(r.jobs[job].success)
		case "failure()":
			return expr.Boolean(r.jobs[job].failure)
		case "needs":
			return r.needs(job, path[1:])
		case "steps":
			return r.steps(job, path[1:])
		}
		if len(r.Payload) > 0 {
			if text, known := r.Payload[strings.TrimPrefix(strings.Join(path, "."), "github.event.")]; known {
				return expr.Of(text)
			}
		}
		return r.workflow.EventFacts(r.Event)(path)
	}
}

func (r *Run) needs(job *Job, path []string) expr.Value {
	if slices.Equal(path, []string{"*", "result"}) {
		results := make([]expr.Value, len(job.Needs))
		for i, need := range job.Needs {
			results[i] = r.result(need)
		}
		return expr.Of(results)
	}
	if len(path) < 2 || slices.Contains(path, "*") {
		return unknown
	}
	switch need := r.workflow.Job(path[0]); {
	case !slices.Contains(job.Needs, need):
		return expr.Of(nil)
	case path[1] == "result":
		return r.result(need)
	case path[1] == "outputs" && len(path) == 3:
		return r.output(need, path[2])
	}
	return unknown
}

func (r *Run) result(job *Job) expr.Value {
	switch runs := r.Runs(job); {
	case r.Results[job] != "":
		return expr.Of(r.Results[job])
	case runs == expr.Yes:
		return expr.Of(Success)
	case runs == expr.No:
		return expr.Of(Skipped)
	}
	return expr.Beginning("s", r.Runs(job)) // success or skipped
}

// output is one of a job's outputs, which are all text. Each is worked out once, since many jobs may pass it on.
func (r *Run) output(job *Job, name string) expr.Value {
	p, declared := r.jobs[job], job.Get("outputs").Get(name)
	switch {
	case p.runs == expr.No, !job.Calls() && !declared.Given():
		return expr.Of(nil)
	case p.runs != expr.Yes, job.Calls():
		return unknown
	}
	if p.outputs == nil {
		p.outputs = map[string]expr.Value{}
	}
	if _, found := p.outputs[name]; !found {
		p.outputs[name] = unknown
		if value := expr.EvalText(declared.Text(), r.Facts(job)); value.Known() {
			p.outputs[name] = expr.Of(value.Text())
		}
	}
	return p.outputs[name]
}

func (r *Run) steps(job *Job, path []string) expr.Value {
	if len(path) != 3 || path[1] != "outputs" || slices.Contains(path, "*") {
		return unknown
	}
	switch i := slices.IndexFunc(job.Steps, func(s Step) bool { return strings.EqualFold(s.Get("id").Text(), path[0]) }); {
	case i < 0:
		return expr.Of(nil)
	case r.Outputs[job.Steps[i]] != nil:
		return r.Outputs[job.Steps[i]](path[2])
	}
	return unknown
}

// Answer is what the action puts out when it says to run, or to skip.
func Answer(run bool) func(name string) expr.Value {
	return func(name string) expr.Value {
		switch {
		case name == "should_run":
			return expr.Of(expr.Of(run).Text())
		case name == "selected" && !run:
			return expr.Of("[]")
		case strings.Contains(name, "-"): // No output has a hyphen, though the inputs do.
			return expr.Of(nil)
		}
		return unknown
	}
}

// NoAnswer is what the action puts out when it breaks.
func NoAnswer(string) expr.Value { return expr.Of(nil) }
