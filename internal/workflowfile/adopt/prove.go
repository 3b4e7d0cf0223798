package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/lint"
	"duegate/internal/workflowfile/splice"
)

// prove reads the new text afresh, and holds it to the plan: nothing else has changed, a skip stops every old job,
// the gate otherwise stops and starts none, and lint finds no fault. Lint's warnings become notes.
func (p *plan) prove(text []byte) error {
	after, err := workflowfile.Read(text)
	if err == nil {
		err = p.compare(after)
	}
	if err != nil {
		return errors.New("its layout is one that adopt cannot edit safely: after the edit, " + err.Error())
	}
	if err := cmp.Or(p.proveASkipHolds(after), p.proveTheSameJobsRun(after)); err != nil {
		return err
	}
	for _, finding := range lint.Check(after, p.Action, p.Place) {
		if finding.Level == lint.Fault {
			return fmt.Errorf("the result would have the fault %s: %s", finding.ID, finding.Message)
		}
		if finding.ID != lint.StartUnsafe { // The plan has noted those.
			p.note("Warning, at line %d of the new file: %s [%s]", finding.Line, finding.Message, finding.ID)
		}
	}
	return nil
}

// answering supposes an event, and what the gate puts out if it runs.
func answering(gate *workflowfile.Job, event string, outputs func(string) expr.Value) workflowfile.Scenario {
	return workflowfile.Scenario{Event: event, Outputs: map[workflowfile.Step]func(string) expr.Value{gate.Steps[0]: outputs}}
}

// proveASkipHolds also plays the skip that repeats a failure, whose gate is red.
func (p *plan) proveASkipHolds(after *workflowfile.Workflow) error {
	gate := after.Job(p.gateID)
	for _, event := range p.asking {
		green, red := answering(gate, event, workflowfile.Answer(false)), answering(gate, event, workflowfile.Answer(false))
		red.Results = map[*workflowfile.Job]string{gate: workflowfile.Failure}
		for _, skip := range []*workflowfile.Run{after.Play(green), after.Play(red)} {
			for _, job := range p.workflow.Jobs {
				if skip.Runs(after.Job(job.ID)) != expr.No {
					return workflowfile.Errorf(job.Line(), "after the edit, the job %q could still run on a skip", job.ID)
				}
			}
		}
	}
	return nil
}

// proveTheSameJobsRun plays each event with a gate that says run or is skipped, and with one that fails.
func (p *plan) proveTheSameJobsRun(after *workflowfile.Workflow) error {
	gate := after.Job(p.gateID)
	for event := range after.Events {
		due, broken := answering(gate, event, workflowfile.Answer(true)), answering(gate, event, workflowfile.NoAnswer)
		broken.Results = map[*workflowfile.Job]string{gate: workflowfile.Failure}
		was := p.workflow.Play(workflowfile.Scenario{Event: event})
		for _, is := range []*workflowfile.Run{after.Play(due), after.Play(broken)} {
			for _, job := range p.workflow.Jobs {
				if differs(was.Runs(job), is.Runs(after.Job(job.ID))) {
					return workflowfile.Errorf(job.Line(), "after the edit, the gate could change whether the job %q runs on %s, though it did not say skip", job.ID, event)
				}
			}
		}
	}
	return nil
}

// differs lets an open question be settled: a search of the needs that was beyond the evaluator may now be spelt out.
func differs(was, is expr.Truth) bool {
	return was != is && (was == expr.Yes || was == expr.No || was == expr.Depends && is == expr.No)
}

func (p *plan) compare(after *workflowfile.Workflow) error {
	before := p.workflow
	if !slices.Equal(workflowfile.IDs(after.Jobs), append([]string{p.gateID}, workflowfile.IDs(before.Jobs)...)) {
		return errors.New("the jobs would not be the same")
	}
	var gate yaml.Node
	if err := yaml.Unmarshal([]byte(splice.Usual.Block(p.gateJob(), 0)), &gate); err != nil {
		return err
	}
	// The entries that were meant to change are checked here, and everything else is compared below.
	meant := map[*yaml.Node]bool{after.Jobs[0].Key: true}
	if !sameText(after.Jobs[0].Entry, workflowfile.Entry{Value: gate.Content[0]}.Get(p.gateID)) {
		return errors.New("the gate's job would not be whole")
	}
	for _, r := range p.changes {
		old, job, want := r.job, after.Job(r.job.ID), expr.ParseCondition(r.condition())
		if !slices.Equal(workflowfile.IDs(job.Needs), r.needs()) || job.If.Root == nil || want.Root == nil || job.If.Root.String() != want.Root.String() {
			return fmt.Errorf("the needs or the if of the job %q would not be as meant", old.ID)
		}
		for _, key := range []string{"needs", "if"} {
			meant[old.Get(key).Key], meant[job.Get(key).Key] = true, true
		}
	}
	if p.schedule != "" {
		if len(after.Crons) != 1 || after.Crons[0].Text() != p.schedule {
			return errors.New("the cron would not be the new one")
		}
		meant[before.Crons[0].Key], meant[after.Crons[0].Key] = true, true
	}
	if p.addsDispatch {
		added := after.Events[workflowfile.Dispatch]
		if !added.Given() || added.Text() != "" || len(added.Node().Content) > 0 {
			return errors.New("workflow_dispatch would not be as meant")
		}
		meant[added.Key] = true
	}
	if !same(before.Entry, after.Entry, meant) {
		return errors.New("more than needs and if would have changed")
	}
	return nil
}

// same compares two values with their aliases spelt out, less the entries of some keys.
func same(a, b workflowfile.Entry, except map[*yaml.Node]bool) bool {
	children := func(e workflowfile.Entry) []workflowfile.Entry {
		if e.Node().Kind == yaml.SequenceNode {
			return e.Items()
		}
		return slices.DeleteFunc(e.Entries(), func(child workflowfile.Entry) bool { return except[child.Key] })
	}
	return a.Name() == b.Name() && a.Node().Kind == b.Node().Kind && a.Node().Value == b.Node().Value && a.Node().Tag == b.Node().Tag &&
		slices.EqualFunc(children(a), children(b), func(a, b workflowfile.Entry) bool { return same(a, b, except) })
}

// sameText compares the keys and texts of two values' scalars. An input is the same as a number or in quotes.
func sameText(a, b workflowfile.Entry) bool {
	return slices.EqualFunc(slices.Collect(a.Scalars()), slices.Collect(b.Scalars()), func(a, b workflowfile.Entry) bool {
		return a.Name() == b.Name() && a.Text() == b.Text()
	})
}
