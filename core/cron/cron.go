// Package cron reads crons of five fields, and says when they fire. It reads no clock.
package cron

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Neither Lambda nor a small container is sure to have the zones.

	robfig "github.com/robfig/cron/v3"
)

// Fields is how many a cron has, its zone aside.
const Fields = 5

// Schedule is a cron in a time zone.
type Schedule struct {
	spec *robfig.SpecSchedule
	zone *time.Location
	text string
}

// Parse reads a cron that is in UTC, or follows a zone such as CRON_TZ=Europe/Berlin. Its error completes "The text ...".
func Parse(text string) (Schedule, error) {
	s, fields := Schedule{zone: time.UTC}, strings.Fields(text)
	s.text = strings.Join(fields, " ")
	var err error
	if strings.HasPrefix(s.text, "CRON_TZ=") || strings.HasPrefix(s.text, "TZ=") {
		_, name, _ := strings.Cut(fields[0], "=")
		if s.zone, err = zoneNamed(name); err != nil {
			return Schedule{}, err
		}
		fields = fields[1:]
	}
	if len(fields) != Fields || strings.Contains(fields[0], "=") {
		return Schedule{}, errors.New("is not a cron of five fields")
	}
	fields[4] = sundayAsZero(fields[4])
	parsed, err := robfig.NewParser(robfig.Minute | robfig.Hour | robfig.Dom | robfig.Month | robfig.Dow).Parse(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, fmt.Errorf("is not a cron: %w", err)
	}
	s.spec = parsed.(*robfig.SpecSchedule) // Only a descriptor gives another type, and this parser takes none.
	return s, nil
}

// String is the cron as it was written, with single spaces.
func (s Schedule) String() string { return s.text }

var (
	// zonePattern leaves out the names that only some machines know, such as localtime and posix/Asia/Tokyo.
	zonePattern = regexp.MustCompile(`^[A-Z][\w+-]*(/[\w+-]+)*$`)
	zones       sync.Map
)

func zoneNamed(name string) (*time.Location, error) {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location), nil
	}
	if zonePattern.MatchString(name) && name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			zones.Store(name, zone)
			return zone, nil
		}
	}
	return nil, errors.New("names an unknown time zone: write it as in CRON_TZ=Europe/Berlin, minding the capitals")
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
