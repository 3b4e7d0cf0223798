package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/show"
)

// A timeline is 220 units wide, as row.html draws it, and the snapshot's time is at the same place in every row.
const (
	leftEdge  = 6
	nowX      = 176
	rightEdge = 214
	markWidth = 7
)

// timeline is the picture of a clock's recent runs and its next one, each at its true time. Each picture has its own
// scale, since one fleet holds hourly jobs and monthly ones.
type timeline struct {
	// Label says in words what the picture shows, and Span how far back its left edge is.
	Label, Span string
	Marks       []mark
	// KnownX is where the runs that are kept begin. To its left the picture must not claim that nothing ran.
	KnownX int
	// ExpectedX is where the next run is expected, and LateX where a late one fell due. At most one is not 0.
	ExpectedX, LateX int
}

// mark is a run, or several of a kind that would overlap, from X to EndX.
type mark struct {
	Kind    string
	X, EndX int
	// Attempts are oldest first.
	Attempts []core.Attempt
}

// markKinds are in the order in which they are drawn, so that a success covers nothing.
var markKinds = []string{"ran", "partial", "running", "failed"}

func kindOf(a core.Attempt) string {
	switch {
	case a.Failure != "":
		return "failed"
	case a.Open:
		return "running"
	case a.Partial:
		return "partial"
	}
	return "ran"
}

// Newest is the attempt that the mark links to.
func (m mark) Newest() core.Attempt { return m.Attempts[len(m.Attempts)-1] }

// Title says what the mark stands for.
func (m mark) Title() string {
	title := core.Moment(m.Newest().At) + ": " + ending(m.Newest())
	if len(m.Attempts) == 1 {
		return title
	}
	return fmt.Sprintf("%d runs from %s. The last, %s", len(m.Attempts), core.Moment(m.Attempts[0].At), title)
}

func newTimeline(clock core.Status, now time.Time) timeline {
	span, outlook := spanOf(clock, now), clock.Outlook
	place := func(t time.Time) int {
		return min(nowX+int(math.Round(float64(t.Sub(now))/float64(span)*(nowX-leftEdge))), rightEdge)
	}
	t, known := timeline{Span: roughly(span), KnownX: 1}, span
	if since := clock.RecentSince; since.After(now.Add(-span)) {
		t.KnownX, known = place(since), now.Sub(since)
	}
	if clock.UnderWay.Open {
		clock.Recent = append(slices.Clip(clock.Recent), clock.UnderWay)
	}
	counts := []string{show.Count(len(clock.Recent), "run", "runs") + " in " + core.Span(known)}
	for _, kind := range markKinds {
		attempts := slices.DeleteFunc(slices.Clone(clock.Recent), func(a core.Attempt) bool { return kindOf(a) != kind })
		t.Marks = append(t.Marks, merged(attempts, place)...)
		if kind != "ran" && len(attempts) > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", len(attempts), kind))
		}
	}
	t.Label = strings.Join(counts, ", ")
	if !outlook.LateSince.IsZero() {
		t.LateX = place(outlook.LateSince)
	} else if !outlook.ExpectedAt.IsZero() {
		t.ExpectedX = max(place(outlook.ExpectedAt), nowX)
	}
	return t
}

// merged makes marks of attempts of one kind. One that would overlap the mark before it lengthens that instead.
func merged(attempts []core.Attempt, place func(time.Time) int) (marks []mark) {
	for _, attempt := range attempts {
		x := place(attempt.At)
		if len(marks) == 0 || x-marks[len(marks)-1].EndX >= markWidth {
			marks = append(marks, mark{Kind: kindOf(attempt), X: x})
		}
		last := &marks[len(marks)-1]
		last.EndX, last.Attempts = x, append(last.Attempts, attempt)
	}
	return marks
}

// spanOf is how far back a picture must reach to have room for the attempts, the wait and the next run.
func spanOf(clock core.Status, now time.Time) time.Duration {
	span := max(time.Hour, now.Sub(cmp.Or(clock.Outlook.LateSince, now)))
	if first := append(slices.Clip(clock.Recent), clock.UnderWay)[0]; !first.At.IsZero() {
		span = max(span, now.Sub(first.At))
	}
	const longest = 100 * 365 * core.Day // More would overflow.
	ahead := min(cmp.Or(clock.Outlook.ExpectedAt, now).Sub(now), longest/4)
	return max(span, ahead/(rightEdge-nowX)*(nowX-leftEdge))
}
