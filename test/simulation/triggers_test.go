package simulation

import (
	"fmt"
	"slices"
	"time"

	"duegate/internal/request"
)

// triggers is how a workflow is ticked, which of its events the user wants held back, and which do the cron's work.
type triggers struct {
	// tickEvent is a dispatch if an outside scheduler stands in for the cron.
	tickEvent string
	// held has the events that should wait for the interval, and alike the others on which the job does the same work.
	held, alike []string
	// inputs are what the user writes to say so.
	inputs request.Fields
	// With shortcut, the action answers for pushes and pull requests itself, and the service never hears them ask.
	shortcut bool
}

var byPeople = []string{push, pull, pullTarget, mergeQueue}

func newTriggers(w *world) triggers {
	cron, allButDispatch := []string{schedule}, append([]string{schedule}, byPeople...)
	t := triggers{tickEvent: schedule, held: cron, inputs: request.Fields{}}
	switch w.IntN(10) {
	case 0, 1, 2, 3:
		t.shortcut = w.chance(.4)
	case 4:
		t.inputs["gated_events"], t.shortcut = schedule, w.chance(.5)
	case 5:
		t.inputs["gated_events"], t.held = "all", allButDispatch
	case 6:
		t.inputs["bypass_events"], t.held = dispatch, allButDispatch
	case 7:
		t.inputs["gated_events"], t.held = "schedule, push", []string{schedule, push}
	case 8:
		t.inputs["bypass_events"], t.held, t.tickEvent = "none", slices.Concat(allButDispatch, []string{dispatch}), dispatch
	case 9:
		t.inputs["gated_events"], t.held, t.tickEvent = dispatch, []string{dispatch}, dispatch
	}
	switch w.IntN(8) {
	case 0:
		t.inputs["counted_events"], t.alike = push, []string{push}
	case 1:
		t.inputs["counted_events"], t.alike = "push, workflow_dispatch", []string{push, dispatch}
	case 2:
		t.inputs["counted_events"], t.alike = "all", append([]string{dispatch}, byPeople...)
	}
	return t
}

func (t triggers) String() string {
	return fmt.Sprintf("ticked by %s, held %v, alike %v, shortcut %t", t.tickEvent, t.held, t.alike, t.shortcut)
}

// doesOtherWork tells whether the job does something else on an event than on the cron, such as a dry run or a smoke test.
func (t triggers) doesOtherWork(event string) bool {
	return !slices.Contains(t.held, event) && !slices.Contains(t.alike, event)
}

func (s *setup) bypasses(run *run, peek bool) bool {
	return run.forced || !peek && !slices.Contains(s.triggers.held, run.event)
}

// twinGap is how long after the first of two crons the second fires.
const twinGap = time.Hour

// twinCrons are by the tick. A world's dawn is a Friday's midnight.
var twinCrons = map[time.Duration]string{
	6 * time.Hour: "0 0,6,12,18 * * *\n0 1,7,13,19 * * *",
	day:           "0 0 * * *\n0 1 * * *",
	7 * day:       "0 0 * * 5\n0 1 * * 5",
}
