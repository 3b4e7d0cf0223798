package adopt

import (
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/cron"
)

const week = 7 * core.Day

// weekly thins a cron to about one of its own times a week. One that is no more frequent, or cannot be read, stays.
func weekly(text string) string {
	schedule, err := cron.Parse(text)
	if err != nil || schedule.Gaps().Longest == 0 || schedule.Gaps().Shortest >= week {
		return text
	}
	fields := strings.Fields(text)
	// GitHub is busiest at the top of the hour, and at midnight.
	minute := timesOf(fields[0] + " 0 * * *").Next(monday.Add(16 * time.Minute)).Minute()
	hour := timesOf("0 " + fields[1] + " * * *").Next(monday.Add(2 * time.Hour)).Hour()
	days, weekday := "*", strconv.Itoa(int(timesOf("0 1 * * "+fields[4]).Next(monday).Weekday()))
	if byDate := timesOf("0 1 " + fields[2] + " * *"); fields[4] == "*" && byDate.Gaps().Longest > core.Day {
		days, weekday = aWeekApart(byDate), "*"
	}
	return strings.Join([]string{strconv.Itoa(minute), strconv.Itoa(hour), days, fields[3], weekday}, " ")
}

// monday is the first of a month of 31 days.
var monday = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// timesOf takes a cron whose fields have been read before.
func timesOf(text string) cron.Schedule {
	schedule, _ := cron.Parse(text)
	return schedule
}

// aWeekApart lists some of a cron's days of the month.
func aWeekApart(schedule cron.Schedule) string {
	var days []string
	first := schedule.Next(monday)
	for at := first; at.Before(first.Add(3*week+time.Hour)) && at.Month() == first.Month(); at = schedule.Next(at.Add(week - time.Hour)) {
		days = append(days, strconv.Itoa(at.Day()))
	}
	return strings.Join(days, ",")
}
