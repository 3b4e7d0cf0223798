// Package lint finds the mistakes in a workflow's gates. It reports only what the files show: where a value is
// an expression that it cannot resolve, it says nothing.
package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/readers"
)

// Level is how bad a finding is.
type Level string

// A fault fails the lint, and a warning does not.
const (
	Fault   Level = "fault"
	Warning Level = "warning"
)

// Finding says what will happen, and the mend.
type Finding struct {
	Line    int    `json:"line"`
	ID      string `json:"id"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

// checks are made of each gate.
var checks = []func(*gate){
	(*gate).checkInputs, (*gate).checkPermissions,
	(*gate).checkJobNames, (*gate).checkStepNames, (*gate).checkMarker,
	(*gate).checkObeyed, (*gate).checkFailsOpen, (*gate).checkGateSkipped, (*gate).checkOtherNeeds,
	(*gate).checkEvents, (*gate).checkCrons, (*gate).checkConcurrency, (*gate).checkStarts,
	(*gate).checkCaches, (*gate).checkArtifacts, (*gate).checkInputElsewhere, (*gate).checkFailureHidden,
	(*gate).checkReaders, (*gate).checkCancel, (*gate).checkBelowARedGate,
}

// Check lists the findings by line. A gate uses an action named duegate, or the one given.
func Check(w *workflowfile.Workflow, action string, place readers.Place) []Finding {
	var gates []*gate
	for _, step := range w.Uses(action) {
		gates = append(gates, newGate(w, step))
	}
	var findings []Finding
	for _, g := range gates {
		g.all, g.place = gates, place
		for _, check := range checks {
			check(g)
		}
		findings = append(findings, g.findings...)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings)
}

// CountGates leaves out the steps that only report a cost or show the status.
func CountGates(w *workflowfile.Workflow, action string) int {
	return len(slices.DeleteFunc(w.Uses(action), func(step workflowfile.Step) bool {
		mode, _ := (&gate{Step: step}).literal("mode")
		return strings.EqualFold(mode, "spend") || strings.EqualFold(mode, "status")
	}))
}

// Unreadable is the finding for a file that could not be read as a workflow.
func Unreadable(err error) Finding {
	return Finding{max(workflowfile.LineOf(err), 1), "unreadable", Fault, fmt.Sprintf("The file was not checked, because %v.", err)}
}

// report puts a finding at an entry, or at the gate's step if the entry is absent.
func (g *gate) report(at workflowfile.Entry, id string, level Level, format string, args ...any) {
	g.findings = append(g.findings, Finding{cmp.Or(at.Line(), g.Line()), id, level, fmt.Sprintf(format, args...)})
}
