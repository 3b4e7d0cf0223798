package simulation

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
)

const (
	ruleBooks    = "wrong books"
	ruleReserved = "reservation left behind"

	monthsKept = 25
)

const (
	reportRepeated  event = "report repeated"
	reportReplaced  event = "report replaced"
	reportLate      event = "report after the webhook"
	reportUngranted event = "report with no grant"
	clockForgotten  event = "clock forgotten"
	holdLapsed      event = "reservation left to the sweep"
	monthsJudged    event = "months of spend judged"
	budgetsJudged   event = "budgets judged"
)

var moneyEvents = []event{
	reportRepeated, reportReplaced, reportLate, reportUngranted, clockForgotten, holdLapsed, monthsJudged, budgetsJudged,
}

var background = context.Background()

// closeBooks waits until every reservation must have lapsed.
func (w *world) closeBooks() {
	if w.economy == nil || w.violation != "" {
		return
	}
	w.now += holdTime + time.Hour
	w.sweepAndReckon(true)
	for _, r := range w.repos {
		if workflow, err := core.DecodeWorkflow(r.record().Body, r.clock()); err == nil && len(workflow.Journal.Entries) > 0 {
			r.violate(ruleReserved, "%s still has %d attempts that are in no book", r.name, len(workflow.Journal.Entries))
		}
	}
}

// sweepAndReckon makes a sweep that meets no fault, and judges the budget. The report must be right before it, too.
func (w *world) sweepAndReckon(withReport bool) {
	for _, r := range w.repos {
		if withReport {
			r.judgeReport()
		}
	}
	if _, err := w.bookkeeper().Fleet().Sweep(background, slog.New(slog.DiscardHandler)); err != nil {
		w.violate(ruleLoud, "the sweep failed: %v", err)
	}
	w.logf("a sweep with no fault")
	w.watchRecords()
	var drawing []*bill
	if w.budgeted() {
		drawing = w.drawingNow()
	}
	for _, r := range w.repos {
		for _, b := range r.bills {
			if b.released == never && w.now > b.lastSign+holdTime+blur && b.end < w.now {
				if b.released = w.now; len(b.granted) > 0 {
					w.tally[holdLapsed]++
				}
			}
			b.untold = b.untold && b.released == never
		}
	}
	pools, err := w.bookkeeper().PoolUses(background)
	if err != nil || len(pools) != 1 {
		w.violate(ruleLoud, "the pools are %v: %v", pools, err)
	} else if w.budgeted() {
		w.tally[budgetsJudged]++
		w.holdWith(drawing, func() { w.judgeBudget(pools[0], drawing) })
		if withReport {
			w.judgePastBudget()
		}
	}
}

// holdWith is hold, for a check whose failure these bills explain.
func (w *world) holdWith(bills []*bill, check func()) {
	if w.tracing && w.failsAnyway(check) {
		for _, b := range bills {
			w.logf("%s: %v of %s cost %+v, of which the books have from %+v to %+v; granted %t; %+v",
				b.repo.name, b.attempt, show(b.start), b.paid(), b.total(mustHave), b.total(mayHave), len(b.granted) > 0, b.drawing)
		}
	}
	w.hold(check)
}

// reported asks for each year that is kept.
func (r *repo) reported() map[int]money.Figures {
	months := map[int]money.Figures{}
	for age := 0; age <= monthsKept; age += 12 {
		report, err := r.bookkeeper().Books().Report(background, books.Query{Month: money.Month(monthOf(r.now) - age), Repositories: func(name string) bool { return name == r.name }})
		if err != nil || len(report.Faults) > 0 {
			r.violate(ruleBooks, "there is no whole report: %v %v", err, report.Faults)
		}
		for _, m := range report.Months {
			months[int(m.Month)] = m.Figures
		}
	}
	return months
}

// judgeReport holds every month of the repository's report to the oracle's books.
func (r *repo) judgeReport() {
	got, bills := r.reported(), map[int][]*bill{}
	for _, b := range r.billsSince(r.now - (monthsKept+3)*31*day) {
		first, last := b.months()
		for month := max(first, monthOf(r.now)-monthsKept); month <= last; month++ {
			bills[month] = append(bills[month], b)
		}
	}
	months := slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(bills))
	slices.Sort(months)
	for _, month := range slices.Compact(months) {
		if r.judgePast(month, got[month], bills[month]) {
			continue
		}
		r.tally[monthsJudged]++
		r.holdWith(bills[month], func() { r.judgeSpent(month, got[month], bills[month]) })
		account, near := r.accountOf(month, bills[month]), false
		r.holdWith(bills[month], func() { near = r.judgeSaving(month, got[month], account) })
		if near && got[month].SavedDollars > 0 {
			r.tally[savingsJudged]++
		}
		if near && got[month].WithheldDollars > 0 {
			r.tally[withheldJudged]++
		}
	}
}

// judgeSpent wants what was paid. Failing that, it wants all that the service could read, and no more than that shows.
func (r *repo) judgeSpent(month int, row money.Figures, bills []*bill) {
	var paid, least, most figures
	for _, b := range bills {
		first, last := b.months()
		if most = most.plus(b.total(mayHave)); first == last {
			least = least.plus(b.total(mustHave))
		}
		if first == month {
			paid = paid.plus(b.paid())
		}
	}
	got := figures{row.Minutes, row.UnpricedMinutes, micros(row.RunnerDollars), micros(row.OutsideDollars)}
	short := !got.covers(paid) && !r.excused(costInDoubt, got.covers(least))
	if over := !paid.covers(got) && !r.excused(costSeeming, most.covers(got)); short || over {
		r.violate(ruleBooks, "%s reports %+v for %s, and paid %+v, of which it could see from %+v to %+v", r.name, got, showMonth(month), paid, least, most)
	}
}

func showMonth(month int) string { return money.Month(month).String() }
