package dashboard

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/show"
)

// ControlsTold is how many entries of the log a story draws on.
const ControlsTold = 50

// WriteWhy tells each clock's story.
func (f Fleet) WriteWhy(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, clock := range f.Clocks {
		if i > 0 {
			fmt.Fprintln(out)
		}
		tell(out, clock, f.Log, f.At)
	}
	return out.Flush()
}

// Event is one line of a clock's story.
type Event struct {
	At time.Time
	// Kind is granted, skipped, held, control, or a kind of mark in the picture of runs.
	Kind string
	Text string
	// RunID is the run that it tells of, if any.
	RunID int64
}

// tell writes a clock's story, and then what happens next.
func tell(w io.Writer, clock core.Status, log []logbook.Entry, now time.Time) {
	fmt.Fprintf(w, "%s is %s.\n", show.Plain(title(clock)), joinHealths(fleet.ShownAs(clock), " and "))
	for _, e := range Story(clock, log) {
		fmt.Fprintf(w, "  %s  %s\n", core.Moment(e.At), show.Plain(e.Text))
	}
	fmt.Fprintln(w, "  Next:", whatNext(clock, now))
	if clock.Hint != nil {
		fmt.Fprintln(w, " ", show.Plain(*clock.Hint))
	}
}

func title(clock core.Status) string {
	parts := []string{clock.Repository, clock.Workflow, "job " + strings.ReplaceAll(clock.Job, "\n", " + ")}
	if clock.Scope != "" {
		parts = append(parts, "scope "+clock.Scope)
	}
	if clock.Branch != evidence.AnyBranch {
		parts = append(parts, "on "+clock.Branch)
	}
	return strings.Join(parts, ", ") + ","
}

// Story has a clock's answers, runs and controls, and the starts that a pause held back, oldest first.
func Story(clock core.Status, log []logbook.Entry) (events []Event) {
	answered := map[int64]time.Time{}
	for _, s := range slices.Backward(clock.Answers) {
		kind := "skipped"
		if s.ShouldRun {
			kind = "granted"
		}
		events, answered[s.RunID] = append(events, Event{s.FirstAt, kind, answerSentence(s), s.RunID}), s.FirstAt
	}
	for i, run := range clock.Recent {
		// A run begins a little before it asks, but its end should be told after its answer.
		at := run.At
		if asked, found := answered[run.RunID]; found && asked.After(at) {
			at = asked
		}
		// Of the runs before the oldest answer that is kept, the last explains it.
		if i+1 == len(clock.Recent) || len(clock.Answers) == 0 || clock.Recent[i+1].At.After(events[0].At) {
			events = append(events, Event{at, kindOf(run), runSentence(run), run.RunID})
		}
	}
	for _, entry := range slices.Backward(log) {
		if entry.Touches(clock) {
			events = append(events, Event{At: entry.At, Kind: "control", Text: entry.Sentence()})
		}
	}
	for _, s := range clock.HeldStarts {
		text := "Its start was held back. "
		if s.Count > 1 {
			text = fmt.Sprintf("%d starts were held back, the last at %s. ", s.Count, core.Moment(s.LastAt))
		}
		events = append(events, Event{At: s.FirstAt, Kind: "held", Text: text + s.Reason})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
	return events
}

func answerSentence(s core.Stretch) string {
	told := "skip"
	if s.ShouldRun {
		told = "run"
	}
	if s.Count == 1 {
		return fmt.Sprintf("Run %d was told to %s. %s", s.RunID, told, s.Reason)
	}
	return fmt.Sprintf("%d asks were told to %s, the last by run %d at %s. %s", s.Count, told, s.RunID, core.Moment(s.LastAt), s.Reason)
}

func runSentence(run core.Attempt) string {
	did := "did the work"
	if run.Partial {
		did = "did only part of the work"
	}
	switch {
	case !run.Spent:
		return fmt.Sprintf("Run %d ended in %s, with no work seen.", run.RunID, run.Failure)
	case run.Failure != "":
		return fmt.Sprintf("Run %d %s, and ended in %s.", run.RunID, did, run.Failure)
	case run.Open:
		return fmt.Sprintf("Run %d has ended some of its jobs, and is still going.", run.RunID)
	}
	return fmt.Sprintf("Run %d %s, and succeeded.", run.RunID, did)
}

var states = map[core.Health]string{
	core.HealthSilent: "Its workflow has stopped asking", core.HealthMiswired: "It is not wired as duegate expects",
	core.HealthOverdue: "It has been due for too long", core.HealthDeclined: "Its own condition keeps skipping it",
	core.HealthFailing: "Its last run failed", fleet.Late: "It is being kept waiting", core.HealthPaused: "It is paused",
	core.HealthRetired: "It is retired",
}

// Verdict is one sentence on a clock's state, and what happens next.
func Verdict(clock core.Status, now time.Time) string {
	state := states[fleet.ShownAs(clock)[0]]
	switch {
	case state != "":
	case clock.LastRunAt != nil:
		state = "It last ran " + core.Span(now.Sub(*clock.LastRunAt)) + " ago"
	default:
		state = "It has not finished a run yet"
	}
	next := whatNext(clock, now)
	switch healths := fleet.ShownAs(clock); {
	case len(healths) > 1:
		state += ", and it is paused"
	case healths[0] == core.HealthOverdue: // That it is due has just been said.
		next = strings.NewReplacer("it is due, and ", "it ", "it is due, so ", "").Replace(next)
	}
	return state + "; " + next
}

func whatNext(clock core.Status, now time.Time) string {
	due := now
	if clock.NextDueAt != nil {
		due = *clock.NextDueAt
	}
	switch {
	case clock.UnderlyingHealth == core.HealthRetired:
		return "nothing asks about it any more."
	case clock.PoolPlace != nil && clock.Pause == nil:
		return "it is due, and runs once its pool has room for it."
	case clock.UnderWay.Open && clock.Pause == nil:
		return fmt.Sprintf("run %d is doing the work, and other ticks are told to skip until it ends.", clock.UnderWay.RunID)
	case clock.Started && clock.NextStartAt == nil:
		return "duegate starts no run until the workflow asks again."
	case clock.Started:
		return nextStart(*clock.NextStartAt, due, clock.Pause, now)
	case clock.Pause != nil && clock.Pause.Until.After(due):
		return fmt.Sprintf("the first tick after the pause ends, at %s, is told to run.", core.Moment(clock.Pause.Until))
	case due.After(now):
		return fmt.Sprintf("the first tick after %s, in %s, is told to run.", core.Moment(due), core.Span(due.Sub(now)))
	case clock.Pool == "":
		return "it is due, so the next tick is told to run, unless another run is doing the work."
	}
	return "it is due, so the next tick is told to run, unless another run is doing the work or its pool is spent."
}

// nextStart allows for a start that is another clock's, or only shows that the workflow still asks.
func nextStart(at, due time.Time, pause *core.Pause, now time.Time) string {
	text := fmt.Sprintf("duegate starts a run at %s, in %s", core.Moment(at), core.Span(at.Sub(now)))
	if !at.After(now) {
		text, at = fmt.Sprintf("duegate owes it the start of %s", core.Moment(at)), now
	}
	switch {
	case pause != nil && pause.Until.After(at):
		return fmt.Sprintf("%s, though the pause lasts until %s.", text, core.Moment(pause.Until))
	case due.After(at):
		return fmt.Sprintf("%s, though this clock is not due until %s.", text, core.Moment(due))
	}
	return text + "."
}
