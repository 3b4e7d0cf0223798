package dashboard

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/advice"
	"duegate/internal/fleet"
	"duegate/internal/show"
)

// longestCell keeps one long name from pushing every row off the screen.
const longestCell = 60

// colours are SGR parameters.
var colours = map[core.Health]string{
	core.HealthSilent: "1;31", core.HealthMiswired: "1;35", core.HealthOverdue: "1;33", core.HealthDeclined: "33",
	core.HealthFailing: "31", fleet.Late: "33", core.HealthPaused: "36", core.HealthRetired: "2", core.HealthOK: "32",
}

// WriteTable writes the clocks with their hints, then the pools, the pauses and the summary.
func (f Fleet) WriteTable(w io.Writer, colour bool) error {
	out := bufio.NewWriter(w)
	if len(f.Clocks) > 0 {
		f.writeClocks(out, colour)
		fmt.Fprintln(out)
	}
	for _, pool := range f.PoolsByNeed() {
		refill := ""
		if pool.DrawnOn() {
			refill = ", and refills " + relative(pool.Ends, f.At)
		}
		fmt.Fprintln(out, sentences(fmt.Sprintf("The pool %s has %s%s", show.Plain(pool.Name), pool.Use(), refill), pool.Line())+".")
	}
	for _, pause := range f.Pauses {
		fmt.Fprintln(out, DescribePause(pause, f.At))
	}
	fmt.Fprintln(out, f.Summary())
	return out.Flush()
}

func (f Fleet) writeClocks(w io.Writer, colour bool) {
	lines := clockLines(f.Clocks, f.At)
	fmt.Fprintln(w, lines[0])
	for i, clock := range f.Clocks {
		line, health := lines[i+1], healthCell(clock)
		if colour {
			line = "\x1b[" + colours[fleet.ShownAs(clock)[0]] + "m" + health + "\x1b[0m" + strings.TrimPrefix(line, health)
		}
		fmt.Fprintln(w, line)
		for _, note := range notes(clock, f.At) {
			fmt.Fprintln(w, "  "+note)
		}
	}
}

// notes say, under a clock's line, what its columns do not. A command has a line to itself, to be copied whole.
func notes(clock core.Status, now time.Time) (lines []string) {
	if fleet.NeedsAttention(clock) || clock.UnderlyingHealth == core.HealthRetired {
		lines = append(lines, "-> "+show.Plain(advice.Text(clock)))
	}
	if command := advice.Command(clock); command != "" {
		lines = append(lines, "   "+show.Plain(command))
	}
	if pause := clock.Pause; pause != nil && !pause.WholeFleet() { // The fleet's is told once, below.
		lines = append(lines, fmt.Sprintf("Paused until %s (%s): %s", core.Moment(pause.Until), relative(pause.Until, now), show.Plain(pause.Reason)))
	}
	if clock.Override != nil {
		lines = append(lines, describeOverride(*clock.Override))
	}
	for _, note := range clock.Notes {
		lines = append(lines, show.Plain(note))
	}
	if skipNeedsTelling(clock) {
		lines = append(lines, fmt.Sprintf("Skipped %s. %s", since(clock.LastAskedAt, now), lastAnswer(clock)))
	}
	return lines
}

// skipNeedsTelling is true if the newest answer was a skip that neither the columns nor a pause explain.
func skipNeedsTelling(clock core.Status) bool {
	return len(clock.Answers) > 0 && !clock.Answers[0].ShouldRun && clock.Answers[0].Code != core.NotDue && !clock.HeldByPause
}

func healthCell(clock core.Status) string { return joinHealths(fleet.ShownAs(clock), ", ") }

func ranCell(clock core.Status, now time.Time) string {
	if run := clock.UnderWay; run.Open && clock.LastRunAt == nil {
		return relative(run.At, now) + ", still running"
	}
	if lastRan(clock).Open {
		return since(clock.LastRunAt, now) + ", still running"
	}
	return since(clock.LastRunAt, now)
}

func nextRunCell(clock core.Status, now time.Time) string {
	words, at := nextRun(clock, now)
	if at.IsZero() {
		return words + startCell(clock, now)
	}
	return strings.TrimSpace(words+" "+relative(at, now)+" "+leeway(clock, now)) + startCell(clock, now)
}

// WriteList writes the table of clocks alone, worst first.
func WriteList(w io.Writer, clocks []core.Status, now time.Time) error {
	clocks = slices.Clone(clocks)
	fleet.SortClocks(clocks)
	_, err := fmt.Fprintln(w, strings.Join(clockLines(clocks, now), "\n"))
	return err
}

type column struct {
	title string
	cell  func(core.Status) string
}

// clockLines returns the header, and a line for each clock.
func clockLines(clocks []core.Status, now time.Time) []string {
	columns := slices.Concat(nameColumns(clocks), []column{
		{"EVERY", cadence},
		{"ASKED", func(c core.Status) string { return since(c.LastAskedAt, now) }},
		{"RAN", func(c core.Status) string { return ranCell(c, now) }},
		{"FAILED", func(c core.Status) string { return lastFailed(c, now) }},
		{"NEXT RUN", func(c core.Status) string { return nextRunCell(c, now) }},
	})
	rows := make([][]string, len(clocks)+1)
	for _, column := range columns {
		rows[0] = append(rows[0], column.title)
		for i, clock := range clocks {
			rows[i+1] = append(rows[i+1], fit(column.cell(clock)))
		}
	}
	return show.Table(rows, 0)
}

// nameColumns leaves out the step, the scope and the branch unless they tell some clocks apart.
func nameColumns(clocks []core.Status) []column {
	columns := []column{
		{"HEALTH", healthCell},
		{"REPOSITORY", func(c core.Status) string { return c.Repository }},
		{"WORKFLOW", func(c core.Status) string { return c.Workflow }},
		{"JOB", func(c core.Status) string { return show.Patterns(c.Job) }},
	}
	if step := (column{"STEP", func(c core.Status) string { return show.Patterns(c.Step) }}); step.splitsAJob(clocks) {
		columns = append(columns, step)
	}
	if slices.ContainsFunc(clocks, func(c core.Status) bool { return c.Scope != "" }) {
		columns = append(columns, column{"SCOPE", func(c core.Status) string { return c.Scope }})
	}
	if branch := (column{"BRANCH", func(c core.Status) string { return c.Branch }}); branch.splitsAJob(clocks) {
		columns = append(columns, branch)
	}
	return columns
}

func (c column) splitsAJob(clocks []core.Status) bool {
	seen := map[[3]string]string{}
	for _, clock := range clocks {
		job, cell := [3]string{clock.Repository, clock.Workflow, strings.ToLower(clock.Job)}, c.cell(clock)
		if other, found := seen[job]; found && other != cell {
			return true
		}
		seen[job] = cell
	}
	return false
}

// fit shortens a name in the middle, since paths and matrix jobs differ at their ends.
func fit(text string) string {
	runes := []rune(show.Plain(text))
	switch {
	case len(runes) == 0:
		return none
	case len(runes) > longestCell:
		return string(runes[:longestCell/2-1]) + "…" + string(runes[len(runes)-longestCell/2:])
	}
	return string(runes)
}
