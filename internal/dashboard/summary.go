package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/show"
)

// Tally is how many clocks have a health.
type Tally struct {
	Health core.Health
	Clocks int
}

// Tallies has every health, worst first. A paused clock that has a fault is counted under both.
func (f Fleet) Tallies() []Tally {
	counts := map[core.Health]int{}
	for _, clock := range f.Outline() {
		for _, health := range clock.ShownAs() {
			counts[health]++
		}
	}
	var tallies []Tally
	for _, health := range fleet.Shown() {
		tallies = append(tallies, Tally{health, counts[health]})
	}
	return tallies
}

func (f Fleet) count(kind func(*fleet.Line) bool) (n int) {
	for _, clock := range f.Outline() {
		if kind(clock) {
			n++
		}
	}
	return n
}

// clocks words a number of clocks, and names the filter that they passed: "3 clocks of acme/api".
func (f Fleet) clocks(n int) string {
	text := show.Count(n, "clock", "clocks")
	if n == 0 {
		text = "No clock"
	}
	return strings.TrimSpace(text + " " + f.only())
}

func needAttention(n int) string {
	if n > 1 {
		return " need attention"
	}
	return " needs attention"
}

// Size counts the clocks and their repositories, in words.
func (f Fleet) Size() string {
	repositories := map[string]bool{}
	for _, clock := range f.Outline() {
		repositories[strings.ToLower(clock.Repository)] = true
	}
	return show.Count(f.Total(), "clock", "clocks") + " in " + show.Count(len(repositories), "repository", "repositories")
}

// Headline has what an operator must not miss, in short sentences.
func (f Fleet) Headline() string {
	var verdict string
	switch unhealthy := f.count(func(clock *fleet.Line) bool { return clock.UnderlyingHealth.Unhealthy() }); {
	case len(f.Selector.Healths) > 0 && f.Total() > 0:
		verdict = "Showing only " + f.clocks(f.Total())
	case unhealthy == 0 && len(f.Faults) > 0 && f.only() == "":
		// Nothing vouches for the clocks that could not be read.
	case f.Total() == 0:
		verdict = strings.TrimSpace("There is no clock " + f.only())
	default:
		verdict = f.clocks(unhealthy) + needAttention(unhealthy)
	}
	return sentences(f.wholePause(), verdict, f.refusing(), f.leftOut(), f.unread())
}

// Summary counts the clocks by health, in a sentence or a few.
func (f Fleet) Summary() string {
	return sentences(f.wholePause(), f.counts(), f.pausedFaults(), f.refusing(), f.leftOut(), f.unread()) + "."
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ". ")
}

func (f Fleet) counts() string {
	only := f.only()
	switch {
	case f.Total() > 0:
	case only != "":
		return "There is no clock " + only
	case len(f.Faults) > 0:
		return "No clock could be read"
	default:
		return "There are no clocks yet. One appears when a workflow first asks"
	}
	var parts []string
	for _, t := range f.Tallies() {
		if t.Clocks > 0 {
			parts = append(parts, show.Count(t.Clocks, string(t.Health), string(t.Health)))
		}
	}
	if only != "" {
		only = " (only those " + only + ")"
	}
	return f.Size() + only + ": " + strings.Join(parts, ", ")
}

func (f Fleet) wholePause() string {
	if slices.ContainsFunc(f.Pauses, core.Pause.WholeFleet) {
		return "The fleet is paused"
	}
	return ""
}

func (f Fleet) pausedFaults() string {
	n := f.count(func(clock *fleet.Line) bool { return len(clock.ShownAs()) > 1 })
	return unlessNone(n, show.Count(n, "paused clock", "paused clocks")+" also"+needAttention(n))
}

func (f Fleet) refusing() string {
	jobs, name := 0, ""
	for pool, refused := range f.Refused {
		jobs, name = jobs+refused, pool
	}
	if len(f.Refused) > 1 {
		return fmt.Sprintf("%d pools are refusing %s", len(f.Refused), show.Count(jobs, "job", "jobs"))
	}
	return unlessNone(jobs, fmt.Sprintf("The pool %s is refusing %s", name, show.Count(jobs, "job", "jobs")))
}

func (f Fleet) leftOut() string {
	return unlessNone(f.LeftOut, show.Count(f.LeftOut, "other", "others")+needAttention(f.LeftOut))
}

func (f Fleet) unread() string {
	return unlessNone(len(f.Faults), show.Count(len(f.Faults), "record", "records")+" could not be read")
}

func unlessNone(n int, sentence string) string {
	if n == 0 {
		return ""
	}
	return sentence
}
