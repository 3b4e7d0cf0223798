package dashboard

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"duegate/core"
	"duegate/internal/cli"
)

const (
	// longestCell keeps one long name from pushing every row off the screen.
	longestCell = 60
	gap         = "  "
)

// colours are SGR parameters.
var colours = map[core.Health]string{
	core.HealthSilent: "1;31", core.HealthMiswired: "1;35", core.HealthOverdue: "1;33", core.HealthFailing: "31",
	core.HealthPaused: "36", core.HealthRetired: "2", core.HealthOK: "32",
}

// WriteTable writes the clocks with their hints, then the pools, the pauses and the summary.
func (f Fleet) WriteTable(w io.Writer, colour bool) error {
	out := bufio.NewWriter(w)
	if len(f.Clocks) > 0 {
		f.writeClocks(out, colour)
		fmt.Fprintln(out)
	}
	for _, pool := range f.Pools {
		fmt.Fprintf(out, "The pool %s has spent %d of %d runs, and refills %s.\n", cli.Plain(pool.Name), pool.Used, pool.Limit, relative(pool.Ends, f.At))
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
		line, health := lines[i+1], string(clock.Health)
		if colour {
			line = "\x1b[" + colours[clock.Health] + "m" + health + "\x1b[0m" + strings.TrimPrefix(line, health)
		}
		fmt.Fprintln(w, line)
		if clock.Health.Unhealthy() && clock.Hint != nil {
			fmt.Fprintln(w, "  -> "+cli.Plain(*clock.Hint))
		}
	}
}

// WriteList writes the table of clocks alone, worst first.
func WriteList(w io.Writer, clocks []core.Status, now time.Time) error {
	clocks = slices.Clone(clocks)
	sortClocks(clocks)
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
		{"RAN", func(c core.Status) string { return since(c.LastRunAt, now) }},
		{"FAILED", func(c core.Status) string { return lastFailed(c, now) }},
		{"DUE", func(c core.Status) string { return nextDue(c, now) }},
	})
	lines := make([]string, len(clocks)+1)
	for _, column := range columns {
		cells := []string{column.title}
		for _, clock := range clocks {
			cells = append(cells, fit(column.cell(clock)))
		}
		for i, cell := range pad(cells) {
			lines[i] += cell + gap
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// nameColumns leaves out the step, the scope and the branch unless they tell some clocks apart.
func nameColumns(clocks []core.Status) []column {
	columns := []column{
		{"HEALTH", func(c core.Status) string { return string(c.Health) }},
		{"REPOSITORY", func(c core.Status) string { return c.Repository }},
		{"WORKFLOW", func(c core.Status) string { return c.Workflow }},
		{"JOB", func(c core.Status) string { return c.Job }},
	}
	if step := (column{"STEP", func(c core.Status) string { return orEmpty(c.Step) }}); step.splitsAJob(clocks) {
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
	runes := []rune(cli.Plain(text))
	switch {
	case len(runes) == 0:
		return none
	case len(runes) > longestCell:
		return string(runes[:longestCell/2-1]) + "…" + string(runes[len(runes)-longestCell/2:])
	}
	return string(runes)
}

// pad makes the cells equally wide on a terminal, where one character may take two places, or none.
func pad(cells []string) []string {
	widths := make([]int, len(cells))
	for i, cell := range cells {
		widths[i] = uniseg.StringWidth(cell)
	}
	widest := slices.Max(widths)
	for i := range cells {
		cells[i] += strings.Repeat(" ", widest-widths[i])
	}
	return cells
}
