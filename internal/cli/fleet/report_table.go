package fleet

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
)

func writeReportTable(w io.Writer, report books.Report, baseline time.Duration) error {
	out := bufio.NewWriter(w)
	month := report.Month.Start().Format("January 2006")
	if len(report.Workflows) == 0 {
		fmt.Fprintf(out, "Nothing was counted in %s.\n", month)
	} else {
		fmt.Fprintf(out, "Spend in %s (UTC), estimated at list prices of %s\n\n", month, report.PricesDate)
		writeReportRows(out, report)
		writeReportNotes(out, report, baseline)
	}
	if len(report.Pools) > 0 {
		fmt.Fprintln(out)
	}
	for _, pool := range report.Pools {
		fmt.Fprintln(out, describePool(pool))
	}
	return out.Flush()
}

// writeReportRows puts the names last, so that a long one moves no figure.
func writeReportRows(w io.Writer, report books.Report) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "SPENT\tRUNNERS\tOUTSIDE\tSAVED\tRUNS\tFAILED\tTICKS\tSKIPS\tMINUTES\t  WORKFLOW")
	row := func(f money.Figures, name string) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t", dashboard.OrUnknown(f.Dollars, f), dashboard.OrUnknown(f.RunnerDollars, f), f.OutsideDollars, dashboard.OrUnknown(f.SavedDollars, f))
		for _, count := range []int64{f.Runs, f.FailedRuns, f.Ticks, f.Skips, f.Minutes} {
			fmt.Fprintf(table, "%s\t", humanize.Comma(count))
		}
		fmt.Fprintf(table, "  %s\n", name)
	}
	for _, r := range report.Workflows {
		row(r.Figures, cli.Plain(r.Repository+" "+r.Workflow))
	}
	row(report.Totals, "in all")
	_ = table.Flush() // The buffer under it keeps the error.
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
		cli.Count(int(report.Totals.UnpricedMinutes), "minute", "minutes"), dashboard.UnpricedRunners(report.Workflows))
}

func describePool(pool money.PoolUse) string {
	use := fmt.Sprintf("%d of %d runs left", max(pool.Limit-pool.Used, 0), pool.Limit)
	if pool.Budget > 0 {
		use = fmt.Sprintf("%s of %s left", max(pool.Budget-pool.Dollars, 0), pool.Budget)
	}
	if pool.Budget > 0 && pool.Dollars > 0 {
		use += fmt.Sprintf(" (%s spent, %s reserved)", pool.Dollars-pool.Reserved, pool.Reserved)
	}
	return fmt.Sprintf("The pool %s has %s, and refills at %s.", cli.Plain(pool.Name), use, pool.Ends.UTC().Format("2006-01-02 15:04 UTC"))
}
