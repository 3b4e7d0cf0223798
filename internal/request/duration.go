package request

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core"
)

const (
	// DefaultInterval applies when a request gives no interval, or an unreadable one.
	DefaultInterval = 7 * core.Day
	usingDefault    = " Using 7 days."
	// longestDuration keeps every sum of times far from overflow.
	longestDuration = 3650 * core.Day
	mostRungs       = 10
	month           = 30 * core.Day
	// shortestCron is how often GitHub will fire a workflow at most.
	shortestCron = 5 * time.Minute
)

var (
	namedDurations = map[string]time.Duration{"hourly": time.Hour, "daily": core.Day, "weekly": 7 * core.Day, "monthly": month}
	units          = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": core.Day, "day": core.Day, "days": core.Day,
		"w": 7 * core.Day, "wk": 7 * core.Day, "wks": 7 * core.Day, "week": 7 * core.Day, "weeks": 7 * core.Day,
		"mo": month, "mos": month, "month": month, "months": month,
	}
)

// ParseDuration reads a number of days, or text such as 36h, 1d12h, "3 days" or weekly. It is at most 3,650 days.
func ParseDuration(text string) (time.Duration, error) {
	d, _, err := parseDuration(text)
	return d, err
}

var capitalM = regexp.MustCompile(`^([\d.]+)\s*M$`)

// Unambiguous reads a duration that an operator types, and refuses 1M, which may mean a minute or a month. A workflow's
// 1M stays a minute, since refusing it would stop the job.
func Unambiguous(parse func(string) (time.Duration, error), text string) (time.Duration, error) {
	if match := capitalM.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
		return 0, fmt.Errorf("%s is ambiguous: write %smo for months, or %[2]sm for minutes", quote(match[0]), match[1])
	}
	return parse(text)
}

func parseDuration(text string) (d time.Duration, capped bool, err error) {
	nanoseconds, ok := nanosecondsIn(strings.ToLower(strings.TrimSpace(text)))
	switch {
	case !ok || math.IsInf(nanoseconds, -1):
		return 0, false, fmt.Errorf("%s is not a duration: use a number of days, or a form such as 36h, 2w or 1d12h", quote(text))
	case nanoseconds < 0:
		return 0, false, fmt.Errorf("%s is negative", quote(text))
	case nanoseconds > float64(longestDuration):
		return longestDuration, true, nil
	case nanoseconds > 0:
		// Rounding undoes the error in a decimal number of days, and must not make a positive interval zero.
		return max(time.Duration(nanoseconds).Round(time.Microsecond), time.Microsecond), false, nil
	}
	return 0, false, nil
}

func nanosecondsIn(text string) (float64, bool) {
	if named, ok := namedDurations[text]; ok {
		return float64(named), true
	}
	// ParseFloat alone would also take inf, nan and hexadecimal.
	if strings.Trim(text, digits+"+-e_") == "" {
		count, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return count * float64(core.Day), err == nil
	}
	total := 0.0
	for text != "" {
		var number, name string
		number, text = leading(text, digits)
		name, text = leading(text, "abcdefghijklmnopqrstuvwxyz")
		count, err := strconv.ParseFloat(number, 64)
		unit, known := units[name]
		if err != nil || !known {
			return 0, false
		}
		total += count * float64(unit)
	}
	return total, true
}

const digits = "0123456789."

// leading cuts the longest run of these characters, and the space after it, off the text.
func leading(text, characters string) (run, rest string) {
	rest = strings.TrimLeft(text, characters)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// ParseInterval never fails, since a mistyped repository variable must not stop the job. It warns instead.
func ParseInterval(text string) (interval time.Duration, warning string) {
	if strings.TrimSpace(text) == "" {
		return DefaultInterval, ""
	}
	interval, capped, err := parseDuration(text)
	switch {
	case err != nil:
		return DefaultInterval, fmt.Sprintf("The interval %v.", err) + usingDefault
	case capped:
		return interval, fmt.Sprintf("The interval %s is over 3,650 days. Using 3,650.", quote(text))
	case interval > 0 && interval < shortestCron:
		return interval, fmt.Sprintf("The interval %s is under five minutes. The unit m is minutes; a month is 1mo.", quote(text))
	}
	return interval, ""
}

var afterWord = regexp.MustCompile(`(?i)\s+after(\s+|$)`)

// parseLadder reads rungs such as "30d" or "2h after 1d".
func parseLadder(items []string) ([]core.Rung, error) {
	if len(items) == 0 || len(items) > mostRungs {
		return nil, fmt.Errorf("give 1 to %d rungs, such as \"2h after 1d, 1d after 7d\"", mostRungs)
	}
	var ladder []core.Rung
	for _, item := range items {
		parts := afterWord.Split(item, 2)
		var rung core.Rung
		var err error
		if rung.Interval, err = ParseDuration(parts[0]); err == nil && len(parts) == 2 {
			rung.After, err = ParseDuration(parts[1])
		}
		if err != nil {
			return nil, fmt.Errorf("in the rung %s, %w", quote(item), err)
		}
		if slices.ContainsFunc(ladder, func(r core.Rung) bool { return r.After == rung.After }) {
			return nil, errors.New("two rungs begin after the same time")
		}
		ladder = append(ladder, rung)
	}
	slices.SortFunc(ladder, func(a, b core.Rung) int { return cmp.Compare(a.After, b.After) })
	return ladder, nil
}

// quote shows a user's value in a message, shortened and with control characters escaped.
func quote(text string) string {
	const longest = 80
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "..."
	}
	return strconv.Quote(text)
}
