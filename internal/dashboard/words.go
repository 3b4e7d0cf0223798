package dashboard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/show"
)

// DescribePause says what a pause covers, until when, and why.
func DescribePause(pause core.Pause, now time.Time) string {
	return fmt.Sprintf("%s is paused until %s (%s): %s", pauseSubject(pause), core.Moment(pause.Until), relative(pause.Until, now), show.Plain(pause.Reason))
}

// pauseSubject begins a sentence.
func pauseSubject(pause core.Pause) string {
	name := show.Plain(logbook.PlaceName(pause))
	if pause.WholeFleet() || pause.Pool != "" {
		return "T" + name[1:]
	}
	return name
}

// relative words a time by its distance from now: "3d ago", "in 5h".
func relative(t, now time.Time) string {
	switch distance := t.Sub(now).Round(time.Second); {
	case distance > 0:
		return "in " + roughly(distance)
	case distance < 0:
		return roughly(-distance) + " ago"
	}
	return "now"
}

// roughly rounds a duration to one unit.
func roughly(d time.Duration) string {
	unit := core.Day
	switch {
	case d < time.Minute:
		unit = time.Second
	case d < time.Hour:
		unit = time.Minute
	case d < 2*core.Day:
		unit = time.Hour
	}
	return compact(d.Round(unit))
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

// lastRan is the newest attempt that moved the clock, or the zero Attempt.
func lastRan(clock core.Status) core.Attempt {
	return newestAttempt(clock, func(a core.Attempt) bool { return a.Spent && !a.Partial })
}

func newestAttempt(clock core.Status, kind func(core.Attempt) bool) core.Attempt {
	for _, attempt := range slices.Backward(clock.Recent) {
		if kind(attempt) {
			return attempt
		}
	}
	return core.Attempt{}
}

// ending says what became of an attempt.
func ending(a core.Attempt) string {
	text := "succeeded"
	switch {
	case a.Open && a.Failure != "":
		text = "still running when last seen, after a leg ended in " + show.Plain(a.Failure)
	case a.Open:
		text = "still running when last seen"
	case a.Failure != "":
		text = "ended in " + show.Plain(a.Failure)
	}
	switch {
	case a.Partial:
		return text + "; it had fewer legs than the cron's run, so it did not reset the clock"
	case !a.Spent && !a.Open:
		return text + "; no work was spent, so it did not reset the clock"
	}
	return text
}

// nextRun says when a clock's work is expected, in words that come before a time, or that stand alone if the time is zero.
func nextRun(clock core.Status, now time.Time) (words string, at time.Time) {
	switch outlook := clock.Outlook; {
	case !outlook.LateSince.IsZero():
		return "due", outlook.LateSince
	case outlook.ExpectedAt.IsZero():
		return "not expected", time.Time{}
	case outlook.ExpectedAt.After(now):
		return "", outlook.ExpectedAt
	}
	return "next tick", time.Time{}
}

// leeway owns up to an uneven cron, of which only the shortest and longest gaps are known.
func leeway(clock core.Status, now time.Time) string {
	if clock.Outlook.Leeway == 0 || !clock.Outlook.ExpectedAt.After(now) {
		return ""
	}
	return "or up to " + roughly(clock.Outlook.Leeway) + " later"
}

// lastAnswer is the newest answer's sentence. A clock that has no room for its answers, or is older than they are, has
// only a code.
func lastAnswer(clock core.Status) string {
	if len(clock.Answers) == 0 {
		return "The answer was “" + strings.ReplaceAll(string(clock.LastCode), "_", " ") + "”."
	}
	return show.Plain(clock.Answers[0].Reason)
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

func describeOverride(o core.Override) string {
	until := ""
	if !o.Until.IsZero() {
		until = " until " + core.Moment(o.Until)
	}
	return fmt.Sprintf("An operator has set its interval to %s%s: %s", core.Span(o.Interval), until, show.Plain(o.Reason))
}
