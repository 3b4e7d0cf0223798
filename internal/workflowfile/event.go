package workflowfile

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile/expr"
)

// absentFromTicks are the parts of other events' payloads that conditions commonly read.
var absentFromTicks = []string{"action", "comment", "head_commit", "inputs", "issue", "label", "pull_request", "release", "review", "workflow_run"}

// EventFacts is what any expression of the workflow can see of the event.
func (w *Workflow) EventFacts(event string) expr.Facts {
	if event == Start {
		return w.startFacts
	}
	tick := event == Schedule
	return func(path []string) expr.Value {
		name := strings.Join(path, ".")
		switch {
		case path[0] == "inputs" && len(path) > 1 && event != Dispatch && !w.On(Called):
			return expr.Of(nil)
		case path[0] != "github":
			return unknown
		case name == "github.event_name":
			return expr.Of(event)
		case tick && name == "github.ref":
			return expr.Beginning("refs/heads/", expr.Depends)
		case tick && len(path) > 2 && path[1] == "event" && slices.Contains(absentFromTicks, path[2]):
			return expr.Of(nil)
		case len(path) > 1 && path[1] == "event":
			return unknown
		}
		return expr.Hidden(expr.Depends)
	}
}

// startFacts are a cron's, but for the event's name, the cron itself and the inputs.
func (w *Workflow) startFacts(path []string) expr.Value {
	switch name := strings.Join(path, "."); {
	case name == "github.event_name":
		return expr.Of(Dispatch)
	case name == "github.event.schedule":
		return expr.Of(nil)
	case w.On(Called): // The inputs are a caller's.
	case InputRead(path) != "":
		return defaultOf(w.DispatchInputs().Get(InputRead(path)), path[0] == "inputs")
	}
	return w.EventFacts(Schedule)(path)
}

// DispatchInputs is the mapping of the inputs that a dispatch takes.
func (w *Workflow) DispatchInputs() Entry { return w.Events[Dispatch].Get("inputs") }

// InputRead is the name of the input that a reference reads, or blank.
func InputRead(path []string) string {
	if object := strings.Join(path[:len(path)-1], "."); object == "inputs" || object == "github.event.inputs" {
		return path[len(path)-1]
	}
	return ""
}

// defaultOf is what an input holds when a dispatch omits it. A boolean is one only where typed: in the payload it is text.
func defaultOf(input Entry, typed bool) expr.Value {
	text := input.Get("default").Text()
	if !strings.EqualFold(input.Get("type").Text(), "boolean") {
		return expr.Of(text)
	}
	value := expr.Of(strings.EqualFold(text, "true"))
	if typed {
		return value
	}
	return expr.Of(value.Text())
}
