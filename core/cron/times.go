package cron

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"time"

	robfig "github.com/robfig/cron/v3"
)

// date is a day of the calendar, as one bit of each of a cron's three masks.
type date struct{ day, month, weekday uint64 }

func dateOf(t time.Time) date { return date{1 << t.Day(), 1 << t.Month(), 1 << t.Weekday()} }

// eightYears hold two leap days.
const eightYears = 8*365 + 2

var calendar = sync.OnceValue(func() []date {
	dates := make([]date, eightYears)
	for i := range dates {
		dates[i] = dateOf(time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC))
	}
	return dates
})

// star marks a field that was written as *.
const star = 1 << 63

// fires follows POSIX, in which a day and a weekday that are both restricted are alternatives.
func (d date) fires(spec *robfig.SpecSchedule) bool {
	both := (spec.Dom|spec.Dow)&star != 0
	day, weekday := spec.Dom&d.day != 0, spec.Dow&d.weekday != 0
	return spec.Month&d.month != 0 && (day && weekday || !both && (day || weekday))
}

// times yields, in order, the times of day at which any of the crons fires on the date.
func (d date) times(schedules ...Schedule) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		var minutesOf [24]uint64
		for _, s := range schedules {
			if !d.fires(s.spec) {
				continue
			}
			for hours := s.spec.Hour &^ star; hours != 0; hours &= hours - 1 {
				minutesOf[bits.TrailingZeros64(hours)] |= s.spec.Minute &^ star
			}
		}
		for hour, minutes := range minutesOf {
			for ; minutes != 0; minutes &= minutes - 1 {
				if !yield(time.Duration(60*hour+bits.TrailingZeros64(minutes)) * time.Minute) {
					return
				}
			}
		}
	}
}

// Gaps are the times between ticks, by the clock on the wall. All are zero if there are no ticks.
type Gaps struct {
	Shortest, Longest, Mean time.Duration
	// Middle has the others in order, as far as the first that is a day or more, since slack goes by no longer one.
	Middle []time.Duration
}

// mostMiddleGaps is more than any cron has that somebody meant. Each clock stores them.
const mostMiddleGaps = 12

// Gaps are those between the cron's times.
func (s Schedule) Gaps() Gaps { return GapsOf(s) }

// GapsOf walks the times of all the crons together, so that two which fire at one time fire once.
func GapsOf(schedules ...Schedule) Gaps {
	dates := calendar()
	if !slices.ContainsFunc(schedules, func(s Schedule) bool { return s.spec.Dom&s.spec.Month&star == 0 }) {
		dates = dates[:14] // Every week is like the next.
	}
	seen, previous, ticks := map[time.Duration]bool{}, time.Duration(-1), 0
	for day, d := range dates {
		for timeOfDay := range d.times(schedules...) {
			at := time.Duration(day)*24*time.Hour + timeOfDay
			if previous >= 0 {
				seen[at-previous] = true
			}
			previous, ticks = at, ticks+1
		}
	}
	found := summarise(slices.Sorted(maps.Keys(seen)))
	if ticks > 0 {
		found.Mean = (time.Duration(len(dates)) * 24 * time.Hour / time.Duration(ticks)).Round(time.Second)
	}
	return found
}

func summarise(sorted []time.Duration) (found Gaps) {
	for i, gap := range sorted {
		if i > 0 && i < len(sorted)-1 && sorted[i-1] < 24*time.Hour {
			found.Middle = append(found.Middle, gap)
		}
		found.Shortest, found.Longest = sorted[0], gap
	}
	found.Middle = found.Middle[max(len(found.Middle)-mostMiddleGaps, 0):]
	return found
}

// Next is the first of the cron's times after t, in UTC, or zero if it never fires. The library's own would leave out a
// time that the clocks skip, and give twice one that they repeat.
func (s Schedule) Next(t time.Time) time.Time {
	_, offset := t.In(s.zone).Zone()
	wall := t.UTC().Add(time.Duration(offset) * time.Second)
	for days := range eightYears {
		midnight := wall.Truncate(24*time.Hour).AddDate(0, 0, days)
		for timeOfDay := range dateOf(midnight).times(s) {
			if reading := midnight.Add(timeOfDay); reading.After(wall) && s.reaches(reading).After(t) {
				return s.reaches(reading)
			}
		}
	}
	return time.Time{}
}

// reaches is the moment at which the zone's clocks first reach or pass a reading, which is written as if in UTC.
//
// In Berlin, 02:30 is skipped on 29 March 2026, and is reached when the clocks jump to 03:00. On 25 October it comes twice,
// and is reached in summer time.
func (s Schedule) reaches(reading time.Time) time.Time {
	// No zone is a day ahead of UTC, so the walk begins in time.
	for from := reading.Add(-24 * time.Hour).In(s.zone); ; {
		_, offset := from.Zone()
		_, end := from.ZoneBounds()
		switch at := reading.Add(-time.Duration(offset) * time.Second); {
		case at.Before(from):
			return from.UTC()
		case !end.After(from) || at.Before(end):
			return at
		}
		from = end
	}
}
