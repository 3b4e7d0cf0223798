// Package adopt puts a gate into an existing workflow, and proves that it changed nothing else. When in doubt it refuses.
package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
)

// Options say what to gate, and how. Only Action is required.
type Options struct {
	// Action is OWNER/REPO@REF.
	Action string
	// Policy holds further inputs of the action, in the order in which they are written.
	Policy []Input
	// Jobs are the ids of the costly jobs, and Steps the names of their costly steps.
	Jobs, Steps []string
	// History holds the jobs of recent runs, from which to choose whatever Jobs and Steps leave open.
	History []core.Job
	// Cron replaces the workflow's own.
	Cron string
	// RunsOn is the gate's runner; by default ubuntu-slim.
	RunsOn string
}

// Input is one of the action's inputs.
type Input struct{ Name, Value string }

// Result is an adopted workflow.
type Result struct {
	// Text is the new file. It is the old one if that was AlreadyGated.
	Text         []byte
	AlreadyGated bool
	// Notes say what was chosen, and what its owner should know.
	Notes []string
}

// Refusal is an error that comes with the edits to make by hand.
type Refusal struct {
	Cause  error
	ByHand string
}

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

var actionName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+@[\w./+-]+$`)

// Check finds what is wrong with the options, whatever the file. An error is a request.Error, named after its flag.
func (o Options) Check() error {
	if !actionName.MatchString(o.Action) {
		return &request.Error{Field: "action", Cause: fmt.Errorf("%q is not of the form OWNER/REPO@REF, such as acme/duegate@v1", o.Action)}
	}
	for flag, values := range map[string][]string{"job": o.Jobs, "step": o.Steps} {
		if slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" }) {
			return &request.Error{Field: flag, Cause: errors.New("it is blank")}
		}
	}
	if o.Cron != "" {
		if _, err := shortestGap(o.Cron); err != nil {
			return &request.Error{Field: "cron", Cause: err}
		}
	}
	for _, input := range o.Policy {
		if err := input.check(); err != nil {
			return &request.Error{Field: input.Name, Cause: err}
		}
	}
	return nil
}

var byteOrderMark = []byte("\ufeff")

// File adopts a workflow. Its errors may have a line (see workflowfile.LineOf), and may be a Refusal.
func File(raw []byte, options Options) (Result, error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	w, err := workflowfile.Read(raw)
	if err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(w.Uses(options.Action), isGate) {
		return Result{Text: raw, AlreadyGated: true}, nil
	}
	if !bytes.Equal(bytes.TrimPrefix(raw, byteOrderMark), w.Source) {
		return Result{}, errors.New("it is saved as UTF-16: save it as UTF-8, and run adopt again")
	}
	if err := suitable(w, options); err != nil {
		return Result{}, err
	}
	p, err := newPlan(w, options)
	if err != nil {
		return Result{}, err
	}
	text, err := p.splice()
	if err == nil {
		err = p.prove(text)
	}
	if err != nil {
		return Result{}, &Refusal{err, p.byHand()}
	}
	return Result{Text: slices.Concat(raw[:len(raw)-len(w.Source)], text), Notes: p.notes}, nil
}

// IsOpen tells whether a file has no gate and could take one, so that its history is worth reading.
func IsOpen(raw []byte, options Options) bool {
	w, err := workflowfile.Read(raw)
	return err == nil && !slices.ContainsFunc(w.Uses(options.Action), isGate) && suitable(w, options) == nil
}

func isGate(step workflowfile.Step) bool {
	return slices.Contains([]string{"", "decide", "select"}, strings.ToLower(step.Input("mode").Text()))
}
