package request

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/robfig/cron/v3"

	"duegate/core"
)

// gaps are the shortest and the longest time between ticks.
type gaps struct{ shortest, longest time.Duration }

const cronFields = 5

func parseTick(text string) (gaps, error) {
	fields := strings.Fields(text)
	if len(fields) != cronFields {
		period, err := ParseDuration(text)
		if err != nil {
			return gaps{}, fmt.Errorf("%s is neither a duration such as 1h nor a cron of five fields", quote(text))
		}
		return gaps{period, period}, nil
	}
	fields[4] = sundayAsZero(fields[4])
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	spec, ok := parsed.(*cron.SpecSchedule)
	if err != nil || !ok {
		return gaps{}, fmt.Errorf("%s is not a cron: %w", quote(text), err)
	}
	found, fires := cronGaps(spec)
	if !fires {
		return gaps{}, fmt.Errorf("the cron %s never fires", quote(text))
	}
	return found, nil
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

func cronGaps(spec *cron.SpecSchedule) (gaps, bool) {
	found := gaps{shortest: math.MaxInt64}
	note := func(gap time.Duration) { found = gaps{min(found.shortest, gap), max(found.longest, gap)} }

	first, last := time.Duration(-1), time.Duration(0)
	for hour := range 24 {
		for minute := 0; minute < 60 && spec.Hour&(1<<hour) != 0; minute++ {
			if spec.Minute&(1<<minute) == 0 {
				continue
			}
			at := time.Duration(60*hour+minute) * time.Minute
			if first < 0 {
				first = at
			} else {
				note(at - last)
			}
			last = at
		}
	}

	// As in POSIX, a day and a weekday that are both restricted are alternatives.
	const star = 1 << 63
	both := (spec.Dom|spec.Dow)&star != 0
	dates := calendar()
	if spec.Dom&spec.Month&star != 0 {
		dates = dates[:14] // Every week is like the next.
	}
	previous, recurs := -1, false
	for i, d := range dates {
		day, weekday := spec.Dom&d.day != 0, spec.Dow&d.weekday != 0
		if fires := day && weekday || !both && (day || weekday); !fires || spec.Month&d.month == 0 {
			continue
		}
		if previous >= 0 {
			note(time.Duration(i-previous)*core.Day + first - last)
			recurs = true
		}
		previous = i
	}
	return found, recurs && first >= 0
}
