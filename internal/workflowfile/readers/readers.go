// Package readers finds what would take a workflow's skipped tick for a pass.
//
// A reading is a place in a file that reads some workflow's results: a workflow_run follower, a query for successful
// runs, or a download of another run's artifacts. It is a reader of each workflow that it may be about.
package readers

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// Reading is one place that reads a workflow's results.
type Reading struct {
	// File is its name, without its folder.
	File string
	Line int
	// readerOf completes the reading for one workflow, if it is about that.
	readerOf func(subject) (Reader, bool)
}

// Reader is a reading of one workflow's results.
type Reader struct {
	File string
	Line int
	// Does completes "it ...".
	Does string
	// Mend is the edit that a follower needs if even a cancelled tick sets it off. Otherwise it is blank.
	Mend string
}

func (r Reader) String() string { return fmt.Sprintf("%s:%d %s", r.File, r.Line, r.Does) }

// Place is where a workflow stands. The zero Place is a file with no name and no neighbours.
type Place struct {
	// File is its name, without its folder.
	File string
	// Beside has the readings of its folder.
	Beside []Reading
}

// subject is the workflow whose readers are sought.
type subject struct {
	*workflowfile.Workflow
	file string
	// events are those on which it may skip.
	events []string
}

// name is what GitHub calls the workflow.
func (s subject) name() string {
	if name := strings.TrimSpace(s.Get("name").Text()); name != "" {
		return name
	}
	return ".github/workflows/" + s.file
}

// signs has a part of the text of every reading.
var signs = []string{"workflow_run", "gh run", "/runs", "workflowruns", "download-artifact", "last-", "nx-set-shas"}

// MayHold is false of most files, which then need not be parsed.
func MayHold(raw []byte) bool {
	text, _ := request.DecodeText(raw) // What is not text holds nothing.
	text = bytes.ToLower(text)
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// In lists a file's readings.
func In(file string, w *workflowfile.Workflow) (readings []Reading) {
	if !MayHold(w.Source) {
		return nil
	}
	if trigger := w.Events[followed]; trigger.Given() {
		readings = append(readings, Reading{file, trigger.Line(), follower{w}.readerOf})
	}
	for _, job := range w.Jobs {
		for _, s := range job.Steps {
			if about := newStep(file, w, s).reading(); about != nil {
				readings = append(readings, Reading{file, s.Line(), about})
			}
		}
	}
	return readings
}

// Of lists the readers of the workflow at this place. input gives the text of its gate's inputs.
func (p Place) Of(w *workflowfile.Workflow, input func(name string) string) (readers []Reader) {
	// The folder's readings of this very file are left out, since w may be an edit of it.
	readings := append(In(p.File, w), slices.DeleteFunc(slices.Clone(p.Beside), func(r Reading) bool { return r.File == p.File })...)
	if len(readings) == 0 {
		return nil
	}
	s := subject{w, p.File, gatedEvents(w, input)}
	for _, reading := range readings {
		if reader, ok := reading.readerOf(s); ok {
			reader.File, reader.Line = reading.File, reading.Line
			readers = append(readers, reader)
		}
	}
	return readers
}

// gatedEvents takes a reusable workflow to be called from a cron.
func gatedEvents(w *workflowfile.Workflow, input func(string) string) (events []string) {
	fields := request.Fields{"job": "*", "gated_events": input("gated-events"), "bypass_events": input("bypass-events")}
	known := !expr.Has(input("gated-events") + input("bypass-events"))
	for event := range w.Events {
		if event == workflowfile.Called {
			event = workflowfile.Schedule
		}
		ask, _ := request.Decide(fields, core.Caller{Event: event})
		if !known || !ask.Bypasses() || event == workflowfile.Dispatch && input("start-cron") != "" {
			events = append(events, event)
		}
	}
	return events
}
