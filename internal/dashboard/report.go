package dashboard

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/show"
)

func (f Fleet) byPool() bool { return f.Selector.Spend != nil && f.Selector.Spend.ByPool }

// WriteReport writes the month's figures as a table, and then the pools.
func (f Fleet) WriteReport(w io.Writer) error {
	report := f.Spend
	out := bufio.NewWriter(w)
	month := monthName(report.Month)
	if len(report.Workflows) == 0 {
		fmt.Fprintf(out, "Nothing was counted in %s.\n", month)
	} else {
		fmt.Fprintf(out, "Spend in %s (UTC), estimated at list prices of %s\n\n", month, report.PricesDate)
		writeReportRows(out, report, f.byPool())
		writeReportNotes(out, report, f.Selector.Spend.Baseline)
	}
	if len(f.Pools) > 0 {
		fmt.Fprintln(out)
	}
	for _, pool := range f.Pools {
		fmt.Fprintln(out, describePool(pool, f.At))
	}
	return out.Flush()
}

// writeReportRows puts the names last, so that a long one moves no figure.
func writeReportRows(w io.Writer, report books.Report, byPool bool) {
	rows := [][]string{{"SPENT", "RUNNERS", "OUTSIDE", "SAVED", "WITHHELD", "RUNS", "FAILED", "TICKS", "SKIPS", "MINUTES", "WORKFLOW"}}
	row := func(f money.Figures, name string) {
		cells := []string{OrUnknown(f.Dollars, f), OrUnknown(f.RunnerDollars, f), outsideOrUnknown(f), OrUnknown(f.SavedDollars, f), OrUnknown(f.WithheldDollars, f)}
		for _, count := range []int64{f.Runs, f.FailedRuns, f.Ticks, f.Skips, f.Minutes} {
			cells = append(cells, humanize.Comma(count))
		}
		rows = append(rows, append(cells, show.Plain(name)))
	}
	if byPool {
		rows[0][len(rows[0])-1] = "POOL"
		for _, r := range report.ByPool() {
			row(r.Figures, cmp.Or(r.Pool, "(no pool)"))
		}
	} else {
		for _, r := range report.Workflows {
			row(r.Figures, r.Repository+" "+r.Workflow)
		}
	}
	row(report.Totals, "in all")
	fmt.Fprintln(w, strings.Join(show.Table(rows, len(rows[0])-1), "\n"))
}

func writeReportNotes(w io.Writer, report books.Report, baseline time.Duration) {
	against := "each gate's baseline, or else one run every day (or tick, if that is longer)"
	if baseline != 0 {
		against = "one run every " + strings.TrimPrefix(core.Span(baseline), "1 ")
	}
	fmt.Fprintf(w, "\nSaved is against %s,\nat the mean cost of scheduled runs, less a minute for each tick.\n", against)
	fmt.Fprintln(w, "Withheld is work that was due and did not run, which is no saving.")
	if minutes := int(report.Totals.UnpricedMinutes); minutes > 0 {
		fmt.Fprintf(w, "The cost of %s is unknown, and marked +? beside a known one. DUEGATE_PRICES can price these runners: %s.\n",
			show.Count(minutes, "minute", "minutes"), UnpricedRunners(report.Workflows))
	}
	if runs := int(report.Totals.UnseenRuns); runs > 0 {
		fmt.Fprintf(w, "The cost of %s is unknown, since the gate matched nothing there: check its job and step.\n", show.Count(runs, "granted run", "granted runs"))
	}
}

func describePool(pool money.PoolUse, now time.Time) string {
	if !pool.Ends.After(now) {
		return fmt.Sprintf("The pool %s used %s of %s in the window that ended at %s.", show.Plain(pool.Name), pool.Dollars, pool.Budget, core.Moment(pool.Ends))
	}
	use := fmt.Sprintf("%d of %d runs left", max(pool.Limit-pool.Used, 0), pool.Limit)
	if pool.Budget > 0 {
		use = fmt.Sprintf("%s of %s left", max(pool.Budget-pool.Dollars, 0), pool.Budget)
	}
	if pool.Budget > 0 && pool.Dollars > 0 {
		use += fmt.Sprintf(" (%s spent, %s reserved)", pool.Dollars-pool.Reserved, pool.Reserved)
	}
	return sentences(fmt.Sprintf("The pool %s has %s, and refills at %s", show.Plain(pool.Name), use, core.Moment(pool.Ends)), poolLine(pool)) + "."
}

// WriteCSV has no row of totals, so that a column's sum is right. New columns come last, so that none moves.
func (f Fleet) WriteCSV(w io.Writer) error {
	month := f.Spend.Month.String()
	figures := []string{"runs", "failed_runs", "ticks", "skips", "minutes", "unpriced_minutes", "runner_dollars", "outside_dollars", "dollars", "saved_dollars"}
	out := csv.NewWriter(w)
	row := func(cells ...[]string) { _ = out.Write(slices.Concat(cells...)) } // The writer keeps its error.
	if f.byPool() {
		row([]string{"month", "pool"}, figures, []string{"withheld_dollars", "unseen_runs"})
		for _, r := range f.Spend.ByPool() {
			row([]string{month, textCell(r.Pool)}, figureCells(r.Figures), []string{dollarCell(r.WithheldDollars, r.Figures), fmt.Sprint(r.UnseenRuns)})
		}
	} else {
		row([]string{"month", "repository", "workflow"}, figures, []string{"baseline_days", "withheld_dollars", "unseen_runs", "pool"})
		for _, r := range f.Spend.Workflows {
			row([]string{month, textCell(r.Repository), textCell(r.Workflow)}, figureCells(r.Figures),
				[]string{strconv.FormatFloat(r.BaselineDays, 'f', -1, 64), dollarCell(r.WithheldDollars, r.Figures), fmt.Sprint(r.UnseenRuns), textCell(r.Pool)})
		}
	}
	out.Flush()
	return out.Error()
}

func figureCells(f money.Figures) (cells []string) {
	for _, count := range []int64{f.Runs, f.FailedRuns, f.Ticks, f.Skips, f.Minutes, f.UnpricedMinutes} {
		cells = append(cells, strconv.FormatInt(count, 10))
	}
	for _, amount := range []money.Amount{f.RunnerDollars, f.OutsideDollars, f.Dollars, f.SavedDollars} {
		cells = append(cells, dollarCell(amount, f))
	}
	return cells
}

// dollarCell is a number, so that it can be summed, unless it is a zero that only means that the gate saw nothing.
func dollarCell(amount money.Amount, of money.Figures) string {
	if amount == 0 && of.UnseenRuns > 0 {
		return "unknown"
	}
	return amount.Decimal()
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if name = show.Plain(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}
