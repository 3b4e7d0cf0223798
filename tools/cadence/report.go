package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// outcome is what a gate did in one replay.
type outcome struct {
	// Runs are the ticks at which it ran the work.
	Runs []time.Time `json:"runs"`
	// Calls counts its requests to the Actions API.
	Calls int `json:"calls"`
}

type result struct {
	gate string
	days int
	outcome
}

// report holds a recording's results, by interval and then by gate.
type report struct {
	recording
	results []*result
}

func (r report) ideal(res *result) float64 { return r.spanInDays() / float64(res.days) }

func (r report) ratio(res *result) float64 { return float64(len(res.Runs)) / r.ideal(res) }

func (r report) heading() string {
	return fmt.Sprintf("%s: %d ticks in %.0f days", r.name, len(r.times), r.spanInDays())
}

func intervalName(days int) string {
	if days == 1 {
		return "1 day"
	}
	return fmt.Sprintf("%d days", days)
}

// printTables writes Markdown, ready for the docs.
func printTables(w io.Writer, reports []report) {
	for _, r := range reports {
		source := "named in the file"
		if r.inferred {
			source = "inferred from the median gap"
		}
		fmt.Fprintf(w, "%s, cron `%s` (%s)\n\n", r.heading(), r.cron, source)
		fmt.Fprintln(w, "| Interval | Ideal | Gate | Runs | Runs ÷ ideal | Days between runs | API calls a tick |")
		fmt.Fprintln(w, "|---|--:|---|--:|--:|--:|--:|")
		for _, res := range r.results {
			apart := "none"
			if between := gaps(res.Runs); len(between) > 0 {
				apart = fmt.Sprintf("%.2f to %.2f", inDays(slices.Min(between)), inDays(slices.Max(between)))
			}
			fmt.Fprintf(w, "| %s | %.1f | %s | %d | %.3f | %s | %.2f |\n", intervalName(res.days), r.ideal(res),
				res.gate, len(res.Runs), r.ratio(res), apart, float64(res.Calls)/float64(len(r.times)))
		}
		fmt.Fprintln(w)
	}
}
