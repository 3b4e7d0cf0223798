package dashboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/show"
)

// OrUnknown writes one of a row's amounts, so that minutes with no price, and work that the gate did not match, never read as free.
func OrUnknown(amount money.Amount, of money.Figures) string {
	return marked(amount.String(), amount, of)
}

// outsideOrUnknown needs no runner's price, but does need the gate to have seen the work.
func outsideOrUnknown(of money.Figures) string {
	of.UnpricedMinutes = 0
	return OrUnknown(of.OutsideDollars, of)
}

func marked(text string, amount money.Amount, of money.Figures) string {
	switch {
	case !of.Incomplete():
		return text
	case amount == 0 || of.Dollars == 0:
		return "unknown"
	}
	return text + "+?"
}

// UnpricedRunners lists the kinds of runner that had no price, each as its labels.
func UnpricedRunners(workflows []books.WorkflowSpend) string {
	const mostShown = 8
	found := map[string]bool{}
	for _, w := range workflows {
		for _, labels := range w.UnpricedLabels {
			found["["+show.Plain(labels)+"]"] = true
		}
	}
	runners := slices.Sorted(maps.Keys(found))
	if more := len(runners) - mostShown; more > 0 {
		runners = append(runners[:mostShown], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(runners, " ")
}

// SpendPanel is a report as the page shows it.
type SpendPanel struct {
	books.Report
	Title, Runners string
	Chart          chart
}

type spendRow struct {
	books.WorkflowSpend
	Counts string
}

// SpendPanel is nil while the books are empty.
func (f Fleet) SpendPanel() *SpendPanel {
	report := f.Spend
	if len(report.Months) == 0 {
		return nil
	}
	title := monthName(report.Month)
	if report.Month == money.MonthOf(f.At) {
		title += ", so far"
	}
	return &SpendPanel{
		Report: report, Title: title, Runners: UnpricedRunners(report.Workflows),
		Chart: newChart(report, money.MonthOf(f.At)),
	}
}

// Rows has the workflows, costliest first.
func (p SpendPanel) Rows() fold[spendRow] { //nolint:revive // Only the template calls it.
	rows := make([]spendRow, len(p.Workflows))
	for i, w := range p.Workflows {
		rows[i] = spendRow{w, show.Count(int(w.Runs), "run", "runs") + ", " + show.Count(int(w.Skips), "skip", "skips")}
		if w.WithheldDollars > 0 {
			rows[i].Counts += ", " + OrUnknown(w.WithheldDollars, w.Figures) + " withheld"
		}
		if w.BaselineDays != 1 {
			rows[i].Counts += "; against a run every " + compact(time.Duration(w.BaselineDays*float64(core.Day)))
		}
	}
	return folded(rows, func(spendRow) bool { return false })
}

func monthName(m money.Month) string { return m.Start().Format("January 2006") }

// A chart has the newest months, which the page draws in a box 100 high.
const (
	chartMonths = 12
	chartHeight = 100
)

// chart has a pair of bars for each month, to one scale.
type chart struct {
	// Zero is the axis's distance from the top. A negative saving hangs below it.
	Zero float64
	// Months has the newest first.
	Months []chartMonth
}

type chartMonth struct {
	Name, Story  string
	Spent, Saved bar
}

type bar struct {
	Top, Height float64
	Label       string
	Negative    bool
}

func newChart(report books.Report, thisMonth money.Month) chart {
	first := min(max(report.Months[0].Month, report.Month-chartMonths+1), report.Month)
	figures := make([]money.Figures, report.Month-first+1)
	highest, lowest := money.Cent, money.Amount(0)
	for _, m := range report.Months {
		if m.Month >= first && m.Month <= report.Month {
			figures[m.Month-first] = m.Figures
			highest, lowest = max(highest, m.Dollars, m.SavedDollars), min(lowest, m.SavedDollars)
		}
	}
	height := func(amount money.Amount) float64 {
		return chartHeight * amount.Dollars() / (highest - lowest).Dollars()
	}
	c := chart{Zero: height(highest)}
	for i, f := range slices.Backward(figures) {
		barOf := func(amount money.Amount) bar {
			label := marked(rounded(amount), amount, f)
			if label == "unknown" {
				return bar{Top: c.Zero, Label: "?"}
			}
			return bar{c.Zero - height(max(amount, 0)), height(max(amount, -amount)), label, amount < 0}
		}
		month := first + money.Month(i)
		name := monthName(month)
		if month == thisMonth {
			name += " so far"
		}
		story := fmt.Sprintf("%s: spent %s, saved %s", name, OrUnknown(f.Dollars, f), OrUnknown(f.SavedDollars, f))
		if f.WithheldDollars > 0 {
			story += ", withheld " + OrUnknown(f.WithheldDollars, f)
		}
		c.Months = append(c.Months, chartMonth{Name: month.Start().Format("Jan"), Story: story, Spent: barOf(f.Dollars), Saved: barOf(f.SavedDollars)})
	}
	return c
}

// rounded fits under a bar: $0.42, $37, $1.2k.
func rounded(amount money.Amount) string {
	switch {
	case amount < 0:
		return "-" + rounded(-amount)
	case amount > 0 && amount < 10*money.Dollar:
		return max(amount, money.Cent).String()
	case amount < 1000*money.Dollar:
		return fmt.Sprintf("$%.0f", amount.Dollars())
	}
	size, prefix := humanize.ComputeSI(amount.Dollars())
	if size < 10 {
		return fmt.Sprintf("$%.1f%s", size, prefix)
	}
	return fmt.Sprintf("$%.0f%s", size, prefix)
}
