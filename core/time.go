package core

import (
	"fmt"
	"time"
)

// Day is 24 hours. Intervals know nothing of time zones.
const Day = 24 * time.Hour

// stamp is a stored time, in seconds since the epoch as GitHub reports them. Zero is unknown.
type stamp int64

func stampOf(t time.Time) stamp { return stamp(max(t.Unix(), 0)) }

func (s stamp) time() time.Time {
	if s == 0 {
		return time.Time{}
	}
	return time.Unix(int64(s), 0).UTC()
}

// orNull is a time as answers show it: nil if unknown, and rounded up, so that a clock is due at the time it names.
func orNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	whole := t.Add(time.Second - 1).Truncate(time.Second).UTC()
	return &whole
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func days(d time.Duration) float64 { return float64(d) / float64(Day) }

// Span words a duration for a person, in its largest unit: "6.5 days", "1 hour".
func Span(d time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case d >= Day:
		unit, name = Day, "day"
	case d >= time.Hour:
		unit, name = time.Hour, "hour"
	case d >= time.Minute:
		unit, name = time.Minute, "minute"
	}
	tenths := max(d, 0).Round(unit/10) / (unit / 10)
	switch {
	case tenths == 10:
		return "1 " + name
	case tenths%10 == 0:
		return fmt.Sprintf("%d %ss", tenths/10, name)
	}
	return fmt.Sprintf("%d.%d %ss", tenths/10, tenths%10, name)
}

// Moment words a time for a person.
func Moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
