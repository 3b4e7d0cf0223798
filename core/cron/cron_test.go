package cron_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/cron"
)

func parse(t *testing.T, text string) cron.Schedule {
	t.Helper()
	schedule, err := cron.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return schedule
}

func TestNextGivesEachTimeOnce(t *testing.T) {
	const layout = "2006-01-02T15:04"
	// The first time of each row is where the walk begins. All are in UTC.
	for text, times := range map[string]string{
		"17 3 * * *":                               "2026-03-02T03:17 2026-03-03T03:17",
		"0 0 29 2 *":                               "2096-03-01T00:00 2104-02-29T00:00",
		"0 0 13 * 7":                               "2026-03-08T00:00 2026-03-13T00:00 2026-03-15T00:00",
		"TZ=Asia/Tokyo 0 9 * * *":                  "2026-03-01T12:00 2026-03-02T00:00",
		"CRON_TZ=Asia/Kolkata\t0 2 * * mon":        "2026-03-01T00:00 2026-03-01T20:30 2026-03-08T20:30",
		"CRON_TZ=Europe/Berlin 30 2 * * *":         "2026-03-28T01:30 2026-03-29T01:00 2026-03-30T00:30",
		"CRON_TZ=Europe/Berlin 0,30 2,3 * * *":     "2026-03-28T23:00 2026-03-29T01:00 2026-03-29T01:30 2026-03-30T00:00",
		"CRON_TZ=Europe/Berlin 30 2 * 10 *":        "2026-10-24T00:30 2026-10-25T00:30 2026-10-26T01:30",
		"CRON_TZ=Europe/Berlin 45 * * * *":         "2026-10-25T01:10 2026-10-25T02:45",
		"CRON_TZ=America/Santiago 0 0 * * *":       "2026-09-05T04:00 2026-09-06T04:00 2026-09-07T03:00",
		"CRON_TZ=Australia/Lord_Howe 15 2 * * *":   "2026-10-02T15:45 2026-10-03T15:30 2026-10-04T15:15",
		"CRON_TZ=Pacific/Kiritimati 0 0 1 1 *":     "2026-06-01T00:00 2026-12-31T10:00",
		"CRON_TZ=America/New_York 0 20,21 31 12 *": "2040-12-30T00:00 2041-01-01T01:00 2041-01-01T02:00",
	} {
		schedule, want := parse(t, text), strings.Fields(times)
		at, _ := time.Parse(layout, want[0])
		got := []string{want[0]}
		for range want[1:] {
			at = schedule.Next(at)
			got = append(got, at.Format(layout))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestADailyCronFiresOnceEveryDayOfTheYear(t *testing.T) {
	for _, zone := range []string{"UTC", "Europe/Berlin", "America/New_York", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca"} {
		for _, timeOfDay := range []string{"0 0", "30 1", "0 2", "30 2", "0 3", "59 23"} {
			schedule, fired := parse(t, "CRON_TZ="+zone+" "+timeOfDay+" * * *"), 0
			first := schedule.Next(time.Date(2026, 1, 10, 0, 0, 0, 0, time.UTC))
			for at := first; at.Before(first.AddDate(0, 0, 365).Add(-2 * time.Hour)); at = schedule.Next(at) {
				fired++
			}
			if fired != 365 {
				t.Errorf("%s fired %d times", schedule, fired)
			}
		}
	}
}

func TestWhatIsNoCron(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                 "five fields",
		"@daily":                           "five fields",
		"0 0 0 * * *":                      "five fields",
		"CRON_TZ=UTC":                      "five fields",
		"TZ=UTC CRON_TZ=UTC 0 0 * *":       "five fields",
		"61 * * * *":                       "61",
		"CRON_TZ= 0 9 * * *":               "time zone",
		"CRON_TZ=Local 0 9 * * *":          "time zone",
		"CRON_TZ=Mars/Base 0 9 * * *":      "time zone",
		"CRON_TZ=Europe/../UTC 0 9 * * *":  "time zone",
		"CRON_TZ=right/Etc/UTC 0 9 * * *":  "time zone",
		"CRON_TZ=Europe/Berlin 0 24 * * *": "24",
	} {
		if _, err := cron.Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", text, err, cause)
		}
	}
}

func TestSevenIsSundayInASpanToo(t *testing.T) {
	for field, want := range map[string]string{
		"7": "Sun", "7-7": "Sun", "5-7": "Fri Sat Sun", "2,6-7": "Tue Sat Sun", "0-7": "Mon Tue Wed Thu Fri Sat Sun",
		"1-7/2": "Mon Wed Fri Sun", "2-7/2": "Tue Thu Sat",
	} {
		schedule, monday := parse(t, "0 12 * * "+field), time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
		var days []string
		for at := schedule.Next(monday); at.Before(monday.AddDate(0, 0, 7)); at = schedule.Next(at) {
			days = append(days, at.Format("Mon"))
		}
		if got := strings.Join(days, " "); got != want {
			t.Errorf("%s fires on %s, want %s", field, got, want)
		}
	}
}

func TestGapsAreThoseBetweenACronsTimes(t *testing.T) {
	const h, day = time.Hour, 24 * time.Hour
	for text, want := range map[string]cron.Gaps{
		"0 3 * * 1":       {Shortest: 7 * day, Longest: 7 * day, Mean: 7 * day},
		"0 3,4,7 * * *":   {Shortest: h, Middle: []time.Duration{3 * h}, Longest: 20 * h, Mean: 8 * h},
		"0 3 * * 1,2,4":   {Shortest: day, Longest: 4 * day, Mean: 56 * h},
		"0 3,4 * * 1,2,4": {Shortest: h, Middle: []time.Duration{23 * h, 47 * h}, Longest: 95 * h, Mean: 28 * h},
		"0 3 1 * *":       {Shortest: 28 * day, Longest: 31 * day, Mean: (365*day + 6*h) / 12},
		"0 3 30 2 *":      {},
	} {
		if got := parse(t, text).Gaps(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
