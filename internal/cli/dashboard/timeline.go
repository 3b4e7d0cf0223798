package dashboard

import (
	"fmt"
	"time"

	"duegate/core"
	"duegate/internal/cli"
)

// A timeline is 180 units wide, as page.html draws it, and now is at the same place in every row.
const (
	leftEdge    = 6
	nowX        = 138
	rightEdge   = 174
	markSpacing = 11
	mostMarks   = 12
)

// timeline is the picture of a clock's recent runs and next due time. Each has its own scale, since one fleet holds
// hourly jobs and monthly ones.
type timeline struct {
	// Label says in words what the picture shows.
	Label string
	Marks []mark
	// DueX is 0 if nothing is due.
	DueX int
	Late bool
}

type mark struct {
	X          int
	Failed     bool
	Title, URL string
}

func newTimeline(clock core.Status, now time.Time, runURL func(core.Attempt) string) timeline {
	attempts := clock.Recent[max(len(clock.Recent)-mostMarks, 0):]
	due := dueAt(clock, now)
	place := scale(attempts, due, now)
	t := timeline{Marks: make([]mark, len(attempts))}
	failures, room := 0, nowX-markSpacing/2
	// Runs that are close in time step aside, so that none hides a failure.
	for i := len(attempts) - 1; i >= 0; i-- {
		attempt := attempts[i]
		x := max(min(place(attempt.At), room), leftEdge+i*markSpacing)
		room = x - markSpacing
		ending := "succeeded"
		if attempt.Failure != "" {
			failures++
			ending = "ended in " + cli.Plain(attempt.Failure)
			if !attempt.Spent {
				ending += ", which did not reset the clock"
			}
		}
		t.Marks[i] = mark{x, attempt.Failure != "", fmt.Sprintf("%s: %s", moment(attempt.At), ending), runURL(attempt)}
	}
	t.Label = fmt.Sprintf("%s, %d failed", cli.Count(len(attempts), "recent run", "recent runs"), failures)
	if due != nil {
		if t.DueX, t.Late = place(*due), due.Before(now); due.After(now) {
			t.DueX = max(t.DueX, nowX+markSpacing/2)
		}
		t.Label += ", due " + relative(*due, now)
	}
	return t
}

// scale returns where a time belongs on an axis that has room for the attempts and the due time.
func scale(attempts []core.Attempt, due *time.Time, now time.Time) func(time.Time) int {
	past := time.Hour
	if len(attempts) > 0 {
		past = max(past, now.Sub(attempts[0].At))
	}
	if due != nil {
		past = max(past, now.Sub(*due), due.Sub(now)/(rightEdge-nowX)*(nowX-leftEdge))
	}
	return func(t time.Time) int {
		return nowX + int(float64(t.Sub(now))/float64(past)*(nowX-leftEdge))
	}
}
