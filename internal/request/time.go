package request

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// epochSeconds may carry a fraction, or the offset that git's raw dates have.
	epochSeconds = regexp.MustCompile(`^@?(\d+)(\.\d+)?( [+-]\d{4})?$`)

	timeLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
		"2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC",
		"Mon Jan 2 15:04:05 2006 -0700", "Mon, 2 Jan 2006 15:04:05 -0700", "Mon, 2 Jan 2006 15:04:05 GMT", "Mon Jan 2 15:04:05 UTC 2006",
	}
	zonelessLayouts = []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02"}
)

// ParseTime reads RFC 3339, a date as git log prints it, or seconds since the epoch. A time with no offset is refused:
// guessing its zone could hide a change.
func ParseTime(text string) (time.Time, error) { return parseTime(text, timeLayouts) }

// ParseTimeAsUTC is ParseTime, but takes a time with no offset as UTC.
func ParseTimeAsUTC(text string) (time.Time, error) {
	return parseTime(text, append(zonelessLayouts, timeLayouts...))
}

func parseTime(text string, layouts []string) (time.Time, error) {
	const lastYear = 2200
	clean := strings.ToUpper(strings.Join(strings.Fields(trim(text)), " "))
	if parts := epochSeconds.FindStringSubmatch(clean); parts != nil {
		seconds, err := strconv.ParseInt(parts[1], 10, 64)
		// Fewer than nine digits is a year or a packed date far more often than a time in the early 1970s.
		if err != nil || len(parts[1]) < 9 || seconds > time.Date(lastYear, 1, 1, 0, 0, 0, 0, time.UTC).Unix() {
			return time.Time{}, fmt.Errorf("%s is out of range for seconds since the epoch", quote(text))
		}
		return time.Unix(seconds, 0).UTC(), nil
	}
	for _, layout := range layouts {
		t, err := time.Parse(layout, clean)
		if err != nil {
			continue
		}
		if t.Unix() < 0 || t.Year() >= lastYear {
			return time.Time{}, fmt.Errorf("%s is not between 1970 and %d", quote(text), lastYear)
		}
		return t.UTC(), nil
	}
	return time.Time{}, fmt.Errorf("%s is not a time with an offset, such as 2026-07-21T09:17:30Z, nor seconds since the epoch", quote(text))
}
