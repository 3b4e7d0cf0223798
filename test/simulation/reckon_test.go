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
	reportRepeated event = "report repeated"
	reportReplaced event = "report replaced"
	reportLate     event = "report after the webhook"
	reportRefused  event = "report with no grant"
	clockForgotten event = "clock forgotten"
	holdLapsed     event = "reservation left to the sweep"
	monthsJudged   event = "months of spend judged"
	budgetsJudged  event = "budgets judged"
)

var moneyEvents = []event{
	reportRepeated, reportReplaced, reportLate, reportRefused, clockForgotten, holdLapsed, monthsJudged, budgetsJudged,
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
	for b := range w.drawing(monthOf(w.now)) {
		if b.released == never && w.now > b.lastSign+holdTime+blur && b.end < w.now {
			if b.released = w.now; len(b.granted) > 0 {
				w.tally[holdLapsed]++
			}
		}
		b.untold = b.untold && b.released == never
	}
	if w.budgeted() {
		w.tally[budgetsJudged]++
		w.hold(w.judgeBudget)
	}
}

// reported asks for each year that is kept.
func (r *repo) reported() map[int]figures {
	months := map[int]figures{}
	for age := 0; age <= monthsKept; age += 12 {
		report, err := r.bookkeeper().Books().Report(background, books.Query{Month: money.Month(monthOf(r.now) - age), Repositories: func(name string) bool { return name == r.name }})
		if err != nil || len(report.Faults) > 0 {
			r.violate(ruleBooks, "there is no whole report: %v %v", err, report.Faults)
		}
		for _, m := range report.Months {
			months[int(m.Month)] = figures{m.Minutes, m.UnpricedMinutes, micros(m.RunnerDollars), micros(m.OutsideDollars)}
		}
	}
	return months
}

// judgeReport holds every month of the repository's report to the oracle's books.
func (r *repo) judgeReport() {
	got, least, most := r.reported(), map[int]figures{}, map[int]figures{}
	oldest := monthOf(r.now) - monthsKept
	for _, b := range r.billsSince(r.now - (monthsKept+3)*31*day) {
		first, last := b.months()
		for month := max(first, oldest); month <= last; month++ {
			if most[month] = most[month].plus(b.total(mayHave)); first == last {
				least[month] = least[month].plus(b.total(mustHave))
			}
		}
	}
	months := slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(most))
	slices.Sort(months)
	for _, month := range slices.Compact(months) {
		r.excused(costInDoubt, got[month] != most[month])
		if !got[month].covers(least[month]) || !most[month].covers(got[month]) {
			r.logBills(month)
			r.violate(ruleBooks, "%s reports %+v for %d-%02d, and spent from %+v to %+v", r.name, got[month], month/12, month%12+1, least[month], most[month])
		}
		if most[month] != (figures{}) {
			r.tally[monthsJudged]++
		}
	}
}

func (r *repo) logBills(month int) {
	for _, b := range r.bills {
		if monthOf(b.start) <= month && month <= monthOf(b.lastNews) && (b.total(mayHave) != figures{} || b.drawn != mustNot) {
			r.logf("%s: %v of %s cost from %+v to %+v; granted %t, released %t",
				r.name, b.attempt, show(b.start), b.total(mustHave), b.total(mayHave), len(b.granted) > 0, b.released != never)
		}
	}
}

// drawing yields the bills that may draw on a month's budget, and whether each surely does.
func (w *world) drawing(month int) func(func(*bill, bool) bool) {
	return func(yield func(*bill, bool) bool) {
		for _, r := range w.repos {
			for _, b := range r.billsSince(w.now - 70*day) {
				first, last := b.windows()
				draws := w.budgeted() && r.pooled && b.drawn != mustNot && first <= month && month <= last
				if draws && !yield(b, b.drawn == mustHave && first == last && !b.untold) {
					return
				}
			}
		}
	}
}

// leastDrawn leaves out what was reported for the scope "", if the store missed that scope's grant and so its pool.
func (b *bill) leastDrawn() micros {
	dollars := b.total(mustHave).dollars()
	for line, reported := range b.reports {
		if line.scope == "" && b.granted[""] == 0 && slices.Contains(b.run.scopes, "") && b.repo.excused(reportWithoutGrant, true) {
			dollars -= reported
		}
	}
	return dollars
}

// leastReserved is the estimates of the granted work that is still going, and has neither been counted nor reported on.
func (b *bill) leastReserved() (dollars micros) {
	r := b.repo
	for scope, at := range b.granted {
		going := b.done > r.now && r.now < b.asked.from+holdTime-blur && r.forgottenAt < at
		if going && b.estimated[scope] != mustHave && !b.replaced(scope, mustHave) {
			dollars += r.cost
		}
	}
	return dollars
}

// mostReserved is what one grant can reserve: its cost, and the runners of the dearest attempt so far.
func (r *repo) mostReserved() (dollars micros) {
	for _, run := range r.runs {
		for _, a := range run.attempts {
			var runners micros
			for _, j := range a.jobs {
				if j.stepName != "" && j.end <= r.now {
					runners += r.costOf(j).runner
				}
			}
			dollars = max(dollars, runners)
		}
	}
	return r.cost + dollars
}

func (b *bill) mayReserve(at instant) bool { return b.asked.to != 0 && b.released >= at }

// judgeBudget follows a sweep that met no fault.
func (w *world) judgeBudget() {
	pools, err := w.bookkeeper().PoolUses(background)
	if err != nil || len(pools) != 1 {
		w.violate(ruleLoud, "the pools are %v: %v", pools, err)
		return
	}
	var leastSpent, mostSpent, leastUsed, mostReserved micros
	for b, sure := range w.drawing(monthOf(w.now)) {
		if mostSpent += b.total(mayHave).dollars(); b.untold {
			mostSpent += b.everReported + b.repo.cost*micros(len(b.run.scopes)) // The pool may still have what was replaced.
		}
		if b.mayReserve(never) {
			mostReserved += b.repo.mostReserved() * micros(len(b.run.scopes))
		}
		if sure {
			leastSpent += b.leastDrawn()
			leastUsed += b.leastDrawn() + b.leastReserved()
		}
	}
	used, reserved := micros(pools[0].Dollars), micros(pools[0].Reserved)
	rule := ruleBooks
	switch spent := used - reserved; {
	case reserved > mostReserved:
		rule = ruleReserved
	case leastSpent <= spent && spent <= mostSpent && leastUsed <= used:
		if spent == mostSpent || w.excused(costInDoubt, true) {
			return
		}
	}
	for _, r := range w.repos {
		r.logBills(monthOf(w.now))
	}
	w.violate(rule, "the budget has %d spent and %d reserved, for %d to %d spent, at least %d used and at most %d reserved",
		used-reserved, reserved, leastSpent, mostSpent, leastUsed, mostReserved)
}

// checkBudget holds a new grant that is no bypass to fitting what was surely left.
func (h *hearing) checkBudget() {
	granted := slices.Contains(slices.Collect(maps.Values(h.billOf(h.asker).granted)), h.now)
	if !h.pooled || !granted || h.bypasses(h.asker.run, false) {
		return
	}
	if h.excused(faultMet, h.call.storeFailed || h.call.timedOut) || h.excused(chargeInDoubt, monthOf(h.call.began) != monthOf(h.now)) {
		return
	}
	var used micros
	for b, sure := range h.drawing(monthOf(h.now)) {
		// An ask that reserves nothing does not write the pool, so it need not see a bypass that came meanwhile.
		if sure && (b.asked.to < h.call.began || !b.repo.bypasses(b.run, false)) {
			used += b.leastDrawn() + b.leastReserved()
		}
	}
	if used > micros(h.pool.Budget) {
		h.violate(rulePool, "%v brings the month to %d of %d", h.asker, used, h.pool.Budget)
	}
}

// budgetMayBeSpent counts all that the attempts of the window can have cost or reserved at any time during the call.
func (v verdict) budgetMayBeSpent() bool {
	used := v.mostReserved() * micros(v.chosen+1)
	for month := monthOf(v.since); month <= monthOf(v.now); month++ {
		for _, r := range v.repos {
			for _, b := range r.billsSince(v.now - 70*day) {
				used += b.mostEverDrawn(month, v.since)
			}
		}
	}
	return used >= micros(v.pool.Budget)
}

// mostEverDrawn includes the re-runs that nobody has read, since the call's own look may have found them.
func (b *bill) mostEverDrawn(month int, since instant) (dollars micros) {
	r, scopes := b.repo, micros(len(b.run.scopes))
	if !r.pooled || !slices.ContainsFunc(b.run.scopes, b.mayHoldGrant) || month < monthOf(b.start) || monthOf(max(b.lastNews, min(b.done, r.now))) < month {
		return 0
	}
	for _, j := range b.jobs {
		if j.paid() && j.end <= r.now {
			dollars += r.costOf(j).runner
		}
	}
	if b.mayReserve(since) || b.untold && b.asked.to != 0 {
		dollars += r.mostReserved() * scopes
	}
	return dollars + b.everReported + r.cost*scopes
}
