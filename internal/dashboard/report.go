package dashboard

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/show"
)

// WriteReport writes the month's figures as a table, and then the pools.
func (f Fleet) WriteReport(w io.Writer) error {
	report := f.Spend
	out := bufio.NewWriter(w)
	month := monthName(report.Month)
	if len(report.Workflows) == 0 {
		fmt.Fprintf(out, "Nothing was counted in %s.\n", month)
	} else {
		fmt.Fprintf(out, "Spend in %s (UTC), estimated at list prices of %s\n\n", month, report.PricesDate)
		writeReportRows(out, report)
		writeReportNotes(out, report, f.Selector.Spend.Baseline)
	}
	if len(f.Pools) > 0 {
		fmt.Fprintln(out)
	}
	for _, pool := range f.Pools {
		fmt.Fprintln(out, describePool(pool))
	}
	return out.Flush()
}

// writeReportRows puts the names last, so that a long one moves no figure.
func writeReportRows(w io.Writer, report books.Report) {
	rows := [][]string{{"SPENT", "RUNNERS", "OUTSIDE", "SAVED", "RUNS", "FAILED", "TICKS", "SKIPS", "MINUTES", "WORKFLOW"}}
	row := func(f money.Figures, name string) {
		cells := []string{OrUnknown(f.Dollars, f), OrUnknown(f.RunnerDollars, f), f.OutsideDollars.String(), OrUnknown(f.SavedDollars, f)}
		for _, count := range []int64{f.Runs, f.FailedRuns, f.Ticks, f.Skips, f.Minutes} {
			cells = append(cells, humanize.Comma(count))
		}
		rows = append(rows, append(cells, name))
	}
	for _, r := range report.Workflows {
		row(r.Figures, show.Plain(r.Repository+" "+r.Workflow))
	}
	row(report.Totals, "in all")
	fmt.Fprintln(w, strings.Join(show.Table(rows, len(rows[0])-1), "\n"))
}

func writeReportNotes(w io.Writer, report books.Report, baseline time.Duration) {
	period := "day (or tick, if that is longer)"
	if baseline != 0 {
		period = strings.TrimPrefix(core.Span(baseline), "1 ")
	}
	fmt.Fprintf(w, "\nSaved is against one run every %s while the workflow was gated,\nat its mean cost, less a minute for each tick.\n", period)
	if report.Totals.UnpricedMinutes == 0 {
		return
	}
	fmt.Fprintf(w, "The cost of %s is unknown, and marked +? beside a known one. DUEGATE_PRICES can price these runners from now on: %s.\n",
		show.Count(int(report.Totals.UnpricedMinutes), "minute", "minutes"), UnpricedRunners(report.Workflows))
}

func describePool(pool money.PoolUse) string {
	use := fmt.Sprintf("%d of %d runs left", max(pool.Limit-pool.Used, 0), pool.Limit)
	if pool.Budget > 0 {
		use = fmt.Sprintf("%s of %s left", max(pool.Budget-pool.Dollars, 0), pool.Budget)
	}
	if pool.Budget > 0 && pool.Dollars > 0 {
		use += fmt.Sprintf(" (%s spent, %s reserved)", pool.Dollars-pool.Reserved, pool.Reserved)
	}
	return fmt.Sprintf("The pool %s has %s, and refills at %s.", show.Plain(pool.Name), use, core.Moment(pool.Ends))
}

// WriteCSV has no row of totals, so that a column's sum is right.
func (f Fleet) WriteCSV(w io.Writer) error {
	report := f.Spend
	rows := [][]string{{
		"month", "repository", "workflow", "runs", "failed_runs", "ticks", "skips", "minutes", "unpriced_minutes",
		"runner_dollars", "outside_dollars", "dollars", "saved_dollars", "baseline_days",
	}}
	for _, r := range report.Workflows {
		row := []string{report.Month.String(), textCell(r.Repository), textCell(r.Workflow)}
		for _, count := range []int64{r.Runs, r.FailedRuns, r.Ticks, r.Skips, r.Minutes, r.UnpricedMinutes} {
			row = append(row, strconv.FormatInt(count, 10))
		}
		rows = append(rows, append(row, r.RunnerDollars.Decimal(), r.OutsideDollars.Decimal(), r.Dollars.Decimal(), r.SavedDollars.Decimal(),
			strconv.FormatFloat(r.BaselineDays, 'f', -1, 64)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if name = show.Plain(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}
