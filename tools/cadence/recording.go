package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core"
)

// recording is the times at which a cron fired, oldest first. It spans some time.
type recording struct {
	name  string
	times []time.Time
	cron  string
	// inferred is set if the file did not name its cron.
	inferred bool
}

func (r recording) spanInDays() float64 { return inDays(r.times[len(r.times)-1].Sub(r.times[0])) }

func inDays(d time.Duration) float64 { return float64(d) / float64(core.Day) }

// readRecording reads a time from each line. A line that starts with # is a comment, or names the cron.
func readRecording(path string) (recording, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return recording{}, err
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	if strings.Contains(text, "\x00") {
		return recording{}, fmt.Errorf("%s is UTF-16 or binary: save it as UTF-8", path)
	}
	r := recording{name: filepath.Base(path)}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if comment, ok := strings.CutPrefix(line, "#"); ok || line == "" {
			if cron, ok := strings.CutPrefix(strings.ToLower(strings.TrimSpace(comment)), "cron:"); ok {
				r.cron = strings.Trim(cron, " \t\"'")
			}
			continue
		}
		at, ok := parseTime(line)
		if !ok {
			return recording{}, fmt.Errorf("%s:%d: %.40q is neither epoch seconds nor a time such as 2026-03-02T03:17:00Z", path, i+1, line)
		}
		r.times = append(r.times, at)
	}
	slices.SortFunc(r.times, time.Time.Compare)
	if len(r.times) == 0 || r.spanInDays() == 0 {
		return recording{}, fmt.Errorf("%s needs at least two different times", path)
	}
	if r.cron == "" {
		r.cron, r.inferred = inferCron(r.times), true
	}
	return r, nil
}

func parseTime(text string) (time.Time, bool) {
	// Milliseconds do not fit 33 bits, so they are refused and not read as a distant year.
	if seconds, err := strconv.ParseUint(text, 10, 33); err == nil {
		return time.Unix(int64(seconds), 0).UTC(), true
	}
	at, err := time.Parse(time.RFC3339, text)
	return at.UTC().Truncate(time.Second), err == nil
}

type schedule struct {
	period time.Duration
	cron   string
}

var usualSchedules = []schedule{
	{5 * time.Minute, "*/5 * * * *"}, {10 * time.Minute, "*/10 * * * *"}, {15 * time.Minute, "*/15 * * * *"},
	{30 * time.Minute, "*/30 * * * *"}, {time.Hour, "0 * * * *"}, {2 * time.Hour, "0 */2 * * *"},
	{3 * time.Hour, "0 */3 * * *"}, {4 * time.Hour, "0 */4 * * *"}, {6 * time.Hour, "0 */6 * * *"},
	{8 * time.Hour, "0 */8 * * *"}, {12 * time.Hour, "0 */12 * * *"}, {core.Day, "0 0 * * *"}, {7 * core.Day, "0 0 * * 0"},
}

// inferCron finds the period nearest the median gap, which late and dropped ticks hardly move. The cron's hour and
// minute cannot be known, and need not be: the service uses only its gaps.
func inferCron(times []time.Time) string {
	between := gaps(slices.CompactFunc(slices.Clone(times), time.Time.Equal))
	slices.Sort(between)
	median := between[len(between)/2]
	distance := func(s schedule) float64 { return math.Abs(math.Log(float64(s.period) / float64(median))) }
	return slices.MinFunc(usualSchedules, func(a, b schedule) int { return cmp.Compare(distance(a), distance(b)) }).cron
}

func gaps(times []time.Time) []time.Duration {
	var between []time.Duration
	for i := 1; i < len(times); i++ {
		between = append(between, times[i].Sub(times[i-1]))
	}
	return between
}
