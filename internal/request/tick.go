package request

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/robfig/cron/v3"

	"duegate/core"
)

// gaps are the shortest and the longest time between ticks.
type gaps struct{ shortest, longest time.Duration }

const (
	cronFields  = 5
	longestTick = 2000
)

// tick reads a duration, or the workflow's crons: one a line, or a list.
func (f *form) tick() gaps {
	const name = "tick"
	found := gaps{core.Day, core.Day}
	value := f.value(name)
	if number, isNumber := value.(json.Number); isNumber {
		value = number.String()
	}
	lines, _, err := splitLines(value)
	switch {
	case err != nil:
	case utf8.RuneCountInString(strings.Join(lines, "\n")) > longestTick:
		err = fmt.Errorf("is longer than %d characters", longestTick)
	case len(lines) > 0:
		found, err = parseTick(lines)
	}
	f.fail(name, err)
	return found
}

func parseTick(lines []string) (gaps, error) {
	if len(lines) == 1 && len(strings.Fields(lines[0])) != cronFields {
		period, err := ParseDuration(lines[0])
		if err != nil {
			return gaps{}, fmt.Errorf("%s is neither a duration such as 1h nor a cron of five fields", quote(lines[0]))
		}
		return gaps{period, period}, nil
	}
	specs := make([]*cron.SpecSchedule, len(lines))
	for i, line := range lines {
		var err error
		if specs[i], err = parseCron(line); err != nil {
			return gaps{}, err
		}
	}
	found, fires := cronGaps(specs)
	if !fires {
		return gaps{}, fmt.Errorf("the cron %s never fires", quote(strings.Join(lines, "\n")))
	}
	return found, nil
}

func parseCron(text string) (*cron.SpecSchedule, error) {
	fields := strings.Fields(text)
	if len(fields) != cronFields {
		return nil, fmt.Errorf("%s is not a cron of five fields", quote(text))
	}
	fields[4] = sundayAsZero(fields[4])
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	spec, ok := parsed.(*cron.SpecSchedule)
	if err != nil || !ok {
		return nil, fmt.Errorf("%s is not a cron: %w", quote(text), err)
	}
	return spec, nil
}

var toSeven = regexp.MustCompile(`^([0-7])-7(?:/([1-7]))?$`)

// sundayAsZero rewrites day 7, which the parser refuses.
func sundayAsZero(field string) string {
	parts := strings.Split(field, ",")
	for i, part := range parts {
		if part == "7" {
			parts[i] = "0"
		} else if span := toSeven.FindStringSubmatch(part); span != nil {
			step := 1
			if span[2] != "" {
				step = int(span[2][0] - '0')
			}
			var days []string
			for day := int(span[1][0] - '0'); day <= 7; day += step {
				days = append(days, fmt.Sprint(day%7))
			}
			parts[i] = strings.Join(days, ",")
		}
	}
	return strings.Join(parts, ",")
}

// date is a day of the calendar, as one bit of each of a cron's three masks.
type date struct{ day, month, weekday uint64 }

// calendar covers eight years, and so two leap days.
var calendar = sync.OnceValue(func() []date {
	dates := make([]date, 8*365+2)
	for i := range dates {
		t := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC)
		dates[i] = date{1 << t.Day(), 1 << t.Month(), 1 << t.Weekday()}
	}
	return dates
})

// star marks a field that was written as *.
const star = 1 << 63

// fires follows POSIX, in which a day and a weekday that are both restricted are alternatives.
func (d date) fires(spec *cron.SpecSchedule) bool {
	both := (spec.Dom|spec.Dow)&star != 0
	day, weekday := spec.Dom&d.day != 0, spec.Dow&d.weekday != 0
	return spec.Month&d.month != 0 && (day && weekday || !both && (day || weekday))
}

// timetable has the minutes of each hour at which any cron fires on one day.
type timetable [24]uint64

func (d date) timetable(specs []*cron.SpecSchedule) (t timetable) {
	for _, spec := range specs {
		if !d.fires(spec) {
			continue
		}
		for hours := spec.Hour &^ star; hours != 0; hours &= hours - 1 {
			t[bits.TrailingZeros64(hours)] |= spec.Minute &^ star
		}
	}
	return t
}

// cronGaps walks the times of all the crons together, so that two which fire at one time fire once.
func cronGaps(specs []*cron.SpecSchedule) (found gaps, recurs bool) {
	dates := calendar()
	if !slices.ContainsFunc(specs, func(spec *cron.SpecSchedule) bool { return spec.Dom&spec.Month&star == 0 }) {
		dates = dates[:14] // Every week is like the next.
	}
	found.shortest = math.MaxInt64
	previous := time.Duration(-1)
	for day, d := range dates {
		for hour, minutes := range d.timetable(specs) {
			for ; minutes != 0; minutes &= minutes - 1 {
				at := time.Duration((24*day+hour)*60+bits.TrailingZeros64(minutes)) * time.Minute
				if previous >= 0 {
					found, recurs = gaps{min(found.shortest, at-previous), max(found.longest, at-previous)}, true
				}
				previous = at
			}
		}
	}
	return found, recurs
}
