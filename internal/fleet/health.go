package fleet

import (
	"cmp"
	"slices"
	"strings"

	"duegate/core"
)

// Late is what people are shown for a clock whose health is ok, but whose work should have run by now: its pool has refused
// it, say, and it is not overdue yet. Programs still get ok.
const Late core.Health = "late"

// Shown lists what a clock can be shown as, worst first.
func Shown() []core.Health { return slices.Clone(shown) }

var shown = slices.Insert(core.Healths(), slices.Index(core.Healths(), core.HealthPaused), Late)

// ShownAs lists what a clock is shown and counted as, worst first: a pause does not hide a fault.
func ShownAs(clock core.Status) []core.Health { return shownAs(worstOf(clock), clock.Health) }

func shownAs(worst, health core.Health) []core.Health {
	if worst != Late && worst != health {
		return []core.Health{worst, health}
	}
	return []core.Health{worst}
}

func worstOf(clock core.Status) core.Health {
	switch {
	case NeedsAttention(clock):
		return clock.UnderlyingHealth
	case clock.Health == core.HealthOK && (!clock.Outlook.LateSince.IsZero() || !clock.RefusedAt.IsZero()):
		return Late
	}
	return clock.Health
}

// NeedsAttention looks through a pause, which mends nothing.
func NeedsAttention(clock core.Status) bool { return clock.UnderlyingHealth.Unhealthy() }

// Rank is 0 for the worst.
func Rank(clock core.Status) int { return slices.Index(shown, worstOf(clock)) }

// SortClocks puts the worst first, and the rest in order of name.
func SortClocks(clocks []core.Status) {
	slices.SortFunc(clocks, func(a, b core.Status) int {
		if worse := Rank(a) - Rank(b); worse != 0 {
			return worse
		}
		return compareNames(ClockOf(a), ClockOf(b))
	})
}

func compareNames(a, b Clock) int {
	if a.Repository != b.Repository {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Repository), strings.ToLower(b.Repository)), cmp.Compare(a.Repository, b.Repository))
	}
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Job, b.Job), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Step, b.Step))
}
