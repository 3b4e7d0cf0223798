// Package adopt puts a gate into an existing workflow, and proves that it changed nothing else. When in doubt it refuses.
package adopt

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
)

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
