package doctor

import (
	"fmt"
	"io"
	"strings"

	"duegate/internal/cli"
)

// Level is how much a finding matters.
type Level string

// The levels. Only a Fault makes doctor exit with 1.
const (
	OK      Level = "ok"
	Skipped Level = "skipped"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is one thing that a check saw.
type Finding struct {
	ID      string `json:"id"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	// Items are the things that the message is about: names, gates or clocks.
	Items []string `json:"items"`
	// Remedy is empty only when the level is OK.
	Remedy string `json:"remedy"`
}

// Report has the findings in the order of the checks.
type Report struct {
	Faults   int       `json:"faults"`
	Warnings int       `json:"warnings"`
	Skipped  int       `json:"skipped"`
	Findings []Finding `json:"findings"`
}

func newReport(findings []Finding) Report {
	counts := map[Level]int{}
	for _, finding := range findings {
		counts[finding.Level]++
	}
	return Report{counts[Fault], counts[Warning], counts[Skipped], findings}
}

func (e *exam) add(level Level, id, message, remedy string, items []string) {
	e.findings = append(e.findings, Finding{id, level, message, append([]string{}, items...), remedy})
}

func (e *exam) ok(id, message string)           { e.add(OK, id, message, "", nil) }
func (e *exam) skip(id, message, remedy string) { e.add(Skipped, id, message, remedy, nil) }

func (e *exam) warn(id, message, remedy string, items ...string) {
	e.add(Warning, id, message, remedy, items)
}

func (e *exam) fault(id, message, remedy string, items ...string) {
	e.add(Fault, id, message, remedy, items)
}

// WriteText writes the report for a person.
func (r Report) WriteText(w io.Writer) {
	const mostItems = 25
	width := 0
	for _, f := range r.Findings {
		width = max(width, len(f.ID))
	}
	for _, f := range r.Findings {
		line := func(level, id, text string) { fmt.Fprintf(w, "%-7s  %-*s  %s\n", level, width, id, cli.Plain(text)) }
		level := string(f.Level)
		if f.Level == Fault {
			level = strings.ToUpper(level)
		}
		line(level, f.ID, f.Message)
		for _, item := range f.Items[:min(len(f.Items), mostItems)] {
			line("", "", "- "+item)
		}
		if more := len(f.Items) - mostItems; more > 0 {
			line("", "", fmt.Sprintf("- and %d more, which --json lists", more))
		}
		if f.Remedy != "" {
			line("", "", "Remedy: "+f.Remedy)
		}
	}
	fmt.Fprintf(w, "\n%s, %s, %s skipped.\n", count(r.Faults, "fault"), count(r.Warnings, "warning"), count(r.Skipped, "check"))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
