package scan

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"duegate/internal/cli"
	"duegate/internal/show"
)

const (
	mostSuggestions = 3
	// mostNamed bounds a list of names in a sentence. The JSON has them all.
	mostNamed = 10
)

// WriteText writes the table, how to read it, and what to do next.
func (r Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	period := fmt.Sprintf("from %s to %s", r.Since.Format("2 Jan 2006"), r.Until.Format("2 Jan 2006"))
	scanned := cli.Count(r.Repositories, "repository", "repositories")
	switch {
	case len(r.Workflows) > 0:
		fmt.Fprintf(out, "Scheduled runs in %s, %s. Estimates for the whole period, at the list prices of %s.\n\n", scanned, period, r.PricesDate)
		r.writeTable(out)
	case len(r.Unread) == 0:
		fmt.Fprintf(out, "No scheduled runs in %s, %s.\n", scanned, period)
	default:
		fmt.Fprintf(out, "No scheduled runs could be read %s.\n", period)
	}
	if remarks := r.remarks(); len(remarks) > 0 {
		fmt.Fprintln(out)
		for _, remark := range remarks {
			fmt.Fprintln(out, cli.Plain(remark))
		}
	}
	if len(r.Workflows) > 0 {
		r.writeSuggestions(out)
	}
	return out.Flush()
}

// writeTable puts the names last, where no length or script can push the figures out of line.
func (r Report) writeTable(out io.Writer) {
	var rows [][]string
	row := func(name string, cells ...string) { rows = append(rows, append(cells, cli.Plain(name))) }
	titles := []string{"RUNS", "FAILED", "UNCHANGED", "MINUTES", "COST"}
	for _, p := range policies {
		titles = append(titles, strings.ToUpper(p.name))
	}
	row("WORKFLOW", titles...)
	for _, w := range r.Workflows {
		row(w.name()+w.tags(), w.cells(w.saving)...)
	}
	row("total", r.Totals.cells(func(p policy) string { return r.Totals.Savings[p.name].String() })...)
	fmt.Fprintln(out, strings.Join(show.Table(rows, len(titles)), "\n"))
	fmt.Fprintln(out, "\nThe figures after COST are what a gate would have saved, less its own minute on every tick:")
	for _, p := range policies {
		fmt.Fprintf(out, "  %-9s %s\n", p.name, p.meaning)
	}
}

func (f Figures) cells(saving func(policy) string) []string {
	var cells []string
	for _, n := range []int64{int64(f.Runs), int64(f.FailedRuns), int64(f.UnchangedRuns), f.Minutes} {
		cells = append(cells, humanize.Comma(n))
	}
	switch {
	case f.UnpricedMinutes == 0:
		cells = append(cells, f.Dollars.String())
	case f.Dollars == 0:
		cells = append(cells, "unknown")
	default:
		cells = append(cells, f.Dollars.String()+"+")
	}
	for _, p := range policies {
		cells = append(cells, saving(p))
	}
	return cells
}

func (w Workflow) saving(p policy) string {
	if w.mostlyUnpriced() {
		return humanize.Comma(w.SavedMinutes[p.name]) + " min"
	}
	return w.Savings[p.name].String()
}

// tags says what else a reader of the figures must know.
func (w Workflow) tags() string {
	var tags []string
	switch w.State {
	case stateActive, stateUnknown:
	case stateInactive:
		tags = append(tags, "disabled for inactivity")
	default:
		tags = append(tags, strings.ReplaceAll(w.State, "_", " "))
	}
	if w.SkippedRuns > 0 {
		tags = append(tags, fmt.Sprintf("%d skipped already", w.SkippedRuns))
	}
	switch _, worthIt := w.suggest(); {
	case w.Public && w.Dollars == 0 && w.UnpricedMinutes == 0:
		tags = append(tags, "public, so free")
	case !worthIt:
		tags = append(tags, "a gate is not worth it")
	}
	if tags == nil {
		return ""
	}
	return " (" + strings.Join(tags, "; ") + ")"
}

func (r Report) remarks() (remarks []string) {
	var labels, disabled, unread []string
	for _, w := range r.Workflows {
		labels = append(labels, w.UnpricedLabels...)
	}
	for _, place := range r.Disabled {
		disabled = append(disabled, place.name())
	}
	for _, u := range r.Unread {
		unread = append(unread, u.Repository)
	}
	if slices.Sort(labels); r.Totals.UnpricedMinutes > 0 {
		remarks = append(remarks, fmt.Sprintf("The dollars leave out %s on runners with no known price%s. Give dollars a minute, as in DUEGATE_PRICES='gpu-*=0.052,self-hosted=0.01'.",
			cli.Count(int(r.Totals.UnpricedMinutes), "minute", "minutes"), some(slices.Compact(labels))))
	}
	if disabled != nil {
		remarks = append(remarks, "Disabled by GitHub for inactivity, and not running until someone enables them"+some(disabled)+".")
	}
	if r.Archived > 0 {
		remarks = append(remarks, "Passed over "+cli.Count(r.Archived, "archived repository", "archived repositories")+".")
	}
	if unread != nil {
		remarks = append(remarks, "Not read, or not whole"+some(unread)+".")
	}
	return append(remarks, r.Notes...)
}

// some ends a sentence with the first few names.
func some(names []string) string {
	switch more := len(names) - mostNamed; {
	case len(names) == 0:
		return ""
	case more > 0:
		return fmt.Sprintf(": %s and %d more", strings.Join(names[:mostNamed], ", "), more)
	}
	return ": " + strings.Join(names, ", ")
}

func (r Report) writeSuggestions(out io.Writer) {
	suggestions := r.suggestions()
	if suggestions == nil {
		fmt.Fprintln(out, "\nA gate is not worth it for any of these.")
		return
	}
	fmt.Fprintln(out, "\nTo see the change, run this in the repository's checkout; --write makes it. --action is your copy of duegate.")
	for _, s := range suggestions[:min(len(suggestions), mostSuggestions)] {
		fmt.Fprintf(out, "  # %s: %s saves %s\n  %s\n", cli.Plain(s.Repository), s.policy.name, s.saving(s.policy), cli.Plain(s.command()))
	}
}

// WriteUnread tells each cause once, with its remedy and every repository that it kept from being read.
func (r Report) WriteUnread(w io.Writer) {
	var causes []Unread
	names := map[Unread][]string{}
	for _, u := range r.Unread {
		cause := Unread{Reason: u.Reason, Remedy: u.Remedy}
		if names[cause] == nil {
			causes = append(causes, cause)
		}
		names[cause] = append(names[cause], u.Repository)
	}
	for _, cause := range causes {
		fmt.Fprintf(w, "duegate: could not read %s: %s.\n  %s\n", cli.Plain(strings.Join(names[cause], ",")), cli.Plain(cause.Reason), cause.Remedy)
	}
}
