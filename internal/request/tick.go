package request

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"duegate/core"
	"duegate/core/cron"
)

const (
	longestTick = 2000
	// closestStarts is GitHub's own limit for a cron.
	closestStarts = 5 * time.Minute
)

// baseline reads what tick does. Of crons it takes the mean gap.
func (f *form) baseline() time.Duration {
	const name = "baseline"
	mean := f.gaps(name, cron.Gaps{}).Mean
	if f.given(name) && mean < closestStarts {
		f.fail(name, errors.New("is under five minutes, which no cron can be; the unit m is minutes, and a month is 1mo"))
	}
	return mean
}

func (f *form) tick() cron.Gaps {
	return f.gaps("tick", cron.Gaps{Shortest: core.Day, Longest: core.Day})
}

// gaps reads a duration, or the workflow's crons: one a line, or a list.
func (f *form) gaps(name string, found cron.Gaps) cron.Gaps {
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

func parseTick(lines []string) (cron.Gaps, error) {
	if len(lines) == 1 && len(strings.Fields(lines[0])) != cron.Fields && !strings.Contains(lines[0], "TZ=") {
		period, err := ParseDuration(lines[0])
		if err != nil {
			return cron.Gaps{}, fmt.Errorf("%s is neither a duration such as 1h nor a cron of five fields", quote(lines[0]))
		}
		return cron.Gaps{Shortest: period, Longest: period, Mean: period}, nil
	}
	schedules := make([]cron.Schedule, len(lines))
	for i, line := range lines {
		var err error
		if schedules[i], err = cron.Parse(line); err != nil {
			return cron.Gaps{}, fmt.Errorf("%s %w", quote(line), err)
		}
	}
	found := cron.GapsOf(schedules...)
	if found.Longest == 0 {
		return found, fmt.Errorf("the cron %s never fires", quote(strings.Join(lines, "\n")))
	}
	return found, nil
}

// startCron also stands in for a tick that is not given, where starts are off.
func (f *form) startCron(ask *core.Ask) {
	const name = "start_cron"
	text := f.text(name, longestName)
	if text == "" {
		return
	}
	schedule, gaps, err := ParseStartCron(text)
	if f.fail(name, err); !f.given("tick") {
		ask.Policy.SetTick(gaps)
	}
	ask.StartCron = schedule.String()
}

// ParseStartCron reads a cron that duegate could keep.
func ParseStartCron(text string) (cron.Schedule, cron.Gaps, error) {
	schedule, err := cron.Parse(text)
	if err != nil {
		return schedule, cron.Gaps{}, fmt.Errorf("%s %w", quote(text), err)
	}
	gaps := schedule.Gaps()
	switch {
	case gaps.Longest == 0:
		err = fmt.Errorf("the cron %s never fires", quote(text))
	case gaps.Shortest < closestStarts:
		err = fmt.Errorf("the cron %s has times only %s apart, and the least is %s", quote(text), core.Span(gaps.Shortest), core.Span(closestStarts))
	}
	return schedule, gaps, err
}
