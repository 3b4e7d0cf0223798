package dashboard

import (
	"fmt"
	"time"

	"duegate/core"
	"duegate/internal/cli"
)

// DescribePause says what a pause covers, until when, and why.
func DescribePause(pause core.Pause, now time.Time) string {
	return fmt.Sprintf("%s is paused until %s (%s): %s", pauseSubject(pause), moment(pause.Until), relative(pause.Until, now), cli.Plain(pause.Reason))
}

func pauseSubject(pause core.Pause) string {
	if pause.Repository == core.Everything {
		return "The whole fleet"
	}
	if pause.Workflow != "" {
		return cli.Plain(pause.Workflow + " of " + pause.Repository)
	}
	return cli.Plain(pause.Repository)
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// relative words a time by its distance from now: "3d ago", "in 5h".
func relative(t, now time.Time) string {
	distance := t.Sub(now).Abs()
	unit := core.Day
	switch {
	case distance < time.Minute:
		unit = time.Second
	case distance < time.Hour:
		unit = time.Minute
	case distance < 2*core.Day:
		unit = time.Hour
	}
	switch distance = distance.Round(unit); {
	case distance == 0:
		return "now"
	case t.After(now):
		return "in " + compact(distance)
	}
	return compact(distance) + " ago"
}

// compact writes a duration in the largest unit that divides it, as a setting would: 7d, 36h, 90m.
func compact(d time.Duration) string {
	switch d = d.Round(time.Second); {
	case d%core.Day == 0:
		return fmt.Sprintf("%dd", d/core.Day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return fmt.Sprintf("%ds", d/time.Second)
}

func since(t *time.Time, now time.Time) string {
	if t == nil {
		return "never"
	}
	return relative(*t, now)
}

const none = "-"

func lastFailed(clock core.Status, now time.Time) string {
	if clock.LastFailedAt == nil {
		return none
	}
	return relative(*clock.LastFailedAt, now)
}

// dueAt is now for a clock that has never run. It is nil for a retired one, which nothing will ask about again.
func dueAt(clock core.Status, now time.Time) *time.Time {
	switch {
	case clock.Health == core.HealthRetired:
		return nil
	case clock.NextDueAt == nil:
		return &now
	}
	return clock.NextDueAt
}

func nextDue(clock core.Status, now time.Time) string {
	if due := dueAt(clock, now); due != nil {
		return relative(*due, now)
	}
	return none
}

// cadence is the interval, and the one that stands in for it if there is one.
func cadence(clock core.Status) string {
	text := func(days float64) string {
		if days == 0 {
			return "tick"
		}
		return compact(time.Duration(days * float64(core.Day)))
	}
	if clock.EffectiveIntervalDays != clock.IntervalDays {
		return fmt.Sprintf("%s (now %s)", text(clock.IntervalDays), text(clock.EffectiveIntervalDays))
	}
	return text(clock.IntervalDays)
}
