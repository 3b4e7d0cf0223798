package simulation

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
)

const (
	ruleFlatters = "flattering books"
	ruleRewrote  = "past month changed"

	// askMinute is what the minute of a run that only asks costs, in a private repository.
	askMinute micros = 2_000

	savingsJudged  event = "savings held close to the truth"
	withheldJudged event = "withheld sums held close to the truth"
	pastJudged     event = "past months held to what they were"
)

var (
	savingEvents = []event{savingsJudged, withheldJudged, pastJudged}

	savingCodes      = []core.Code{"not_due", "idle", "backing_off"}
	withholdingCodes = []core.Code{"paused", "pool_spent", "unproven", "contended"}
)

// tick is a scheduled attempt that asked. It stands for the time since the tick before.
type tick struct {
	*bill
	when span
	// heard has the answers that it acted on, and stored those that the store took.
	heard, stored []core.Code
	// troubled is true if any of its asks met a fault of the store, or went unanswered.
	troubled bool
	// unknownReply is true if the store took an answer that nobody saw.
	unknownReply bool
}

func (h *hearing) tickOf() *tick {
	if h.economy == nil || h.peek || !h.asker.run.scheduled || !h.stores(h.asker.run, false) {
		return &tick{}
	}
	b := h.billOf(h.asker)
	if b.tick == nil {
		b.tick = &tick{bill: b, when: span{h.call.began, h.now}}
		h.ticks = append(h.ticks, b.tick)
	}
	b.tick.when.to = h.now
	return b.tick
}

func (h *hearing) noteHeard(answer core.Selection) {
	t := h.tickOf()
	t.troubled = t.troubled || !h.call.stored || h.call.storeFailed || h.call.crashed
	for _, d := range answer.Decisions {
		t.heard = append(t.heard, d.Code)
	}
}

func anyOf(codes, wanted []core.Code) bool {
	return slices.ContainsFunc(codes, func(c core.Code) bool { return slices.Contains(wanted, c) })
}

func allOf(codes, wanted []core.Code) bool {
	return len(codes) > 0 && !slices.ContainsFunc(codes, func(c core.Code) bool { return !slices.Contains(wanted, c) })
}

func (t *tick) skipped() bool { return allOf(t.heard, savingCodes) }

// withheld is true if work that was due was not done, and none was.
func (t *tick) withheld() bool {
	return t.declined || anyOf(t.heard, withholdingCodes) && !anyOf(t.heard, runningCodes)
}

// account is the oracle's own month of one workflow, beside the plain cron that it replaced.
type account struct {
	// The time for which its ticks stand, and the parts of that which the gate skipped and withheld.
	covered, skipped, withheld time.Duration
	// worked has the scheduled attempts that began the work, and tried also those that paid for a runner and died first.
	worked, tried        []*bill
	skips, holds, grants int
	// blur is how far off those times may be.
	blur time.Duration
	// overhead is what asking cost.
	overhead micros
	// unheard is true if the store may not have each tick as it went, and unread if it may lack a scheduled attempt's cost.
	unheard, unread bool
	// mostSkipped and mostWithheld are the times by the ticks that were stored, each for as long as it may stand.
	mostSkipped, mostWithheld time.Duration
}

func (r *repo) accountOf(month int, bills []*bill) (a account) {
	shortest, gap := r.gaps()
	var last, lastSure *tick
	since := func(t, before *tick) time.Duration {
		switch {
		case before == nil && anyOf(t.heard, runningCodes):
			return max(shortest, r.baselinePeriod()) // The plain cron would have made that run too.
		case before == nil:
			return shortest
		}
		return min(max(t.when.from-before.when.from, 0), 2*gap)
	}
	for _, t := range r.ticks {
		first, final := monthOf(t.when.from), monthOf(t.when.to)
		if t.declined || t.troubled {
			first = monthOf(t.start) // Either bears on how the attempt's cost is booked, in the month of its start.
		}
		if first <= month && month <= final {
			doubtful := t.troubled || first != final || r.rerunCounts(t) || last != lastSure || last != nil && !r.follows(t, last)
			a.add(t, since(t, last), doubtful, max(2*gap, r.baselinePeriod()))
		}
		if t.number == 1 {
			if last = t; !t.troubled {
				lastSure = t
			}
		}
	}
	for _, b := range r.bills {
		if monthOf(b.asked.from) <= month && month <= monthOf(b.asked.to) && !r.target.Public {
			a.overhead += askMinute
		}
	}
	for _, b := range bills {
		first, last := b.months()
		a.addBill(b, first != last)
	}
	return a
}

// follows tells whether the record still had the last tick when the next one came.
func (r *repo) follows(t, last *tick) bool {
	forgot := slices.ContainsFunc(r.forgettings, func(at instant) bool { return last.when.from < at && at < t.when.to })
	return !forgot && last.when.to <= t.when.from && t.when.to-last.when.from < clockLife(r.longestInterval())
}

// rerunCounts tells whether the service may take a re-run's ask for a tick, having no note of the first.
func (r *repo) rerunCounts(t *tick) bool {
	first := r.billOf(t.run.attempts[0]).tick
	return t.number > 1 && (first == nil || first.troubled || r.bounds != core.Bounds{} || r.lastForgetting() > first.when.from ||
		t.start-first.start > r.shortestInterval())
}

func (a *account) add(t *tick, stands time.Duration, doubtful bool, longest time.Duration) {
	if a.unheard = a.unheard || doubtful; !doubtful {
		longest = stands + timeAllowed
	}
	if t.unknownReply || anyOf(t.stored, savingCodes) && (doubtful || t.skipped()) {
		a.mostSkipped += longest
	}
	if t.unknownReply || t.declined || anyOf(t.stored, withholdingCodes) || doubtful && anyOf(t.stored, runningCodes) {
		a.mostWithheld += longest
	}
	if t.number > 1 {
		return
	}
	switch a.covered, a.blur = a.covered+stands, a.blur+2*(t.when.to-t.when.from+blur); {
	case t.skipped():
		a.skipped, a.skips = a.skipped+stands, a.skips+1
	case t.withheld():
		a.withheld, a.holds = a.withheld+stands, a.holds+1
		a.unread = a.unread || t.declined && (!t.delivered || t.repo.manner == skipsCall || t.repo.mistake != "")
	case anyOf(t.heard, runningCodes):
		a.grants++
	}
}

func (a *account) addBill(b *bill, straddles bool) {
	if !b.run.scheduled && b.run.event != schedule {
		return
	}
	began := slices.ContainsFunc(b.jobs, func(j *job) bool { return j.paid() && j.stepAt != never })
	tried := slices.ContainsFunc(b.jobs, func(j *job) bool { return !j.idle && !j.carried && j.stepName != "" && j.conclusion != skipped })
	switch {
	case began:
		a.worked, a.tried = append(a.worked, b), append(a.tried, b)
	case tried:
		a.tried = append(a.tried, b)
	default:
		a.overhead += b.paid().dollars()
	}
	shown := !began || slices.Contains(slices.Collect(maps.Values(b.estimated)), mustHave)
	sure := shown && !straddles && b.done <= b.repo.now && b.total(mustHave) == b.paid()
	a.unread = a.unread || b.total(mayHave).outside != b.paid().outside || tried && !sure
}

func meanOf(bills []*bill) float64 {
	var sum micros
	for _, b := range bills {
		sum += b.paid().dollars()
	}
	return float64(sum) / float64(max(len(bills), 1))
}

// pricesOf bounds what a run of the plain cron would have cost: what the month's own did, or with none, what an earlier one did.
func (r *repo) pricesOf(a account, month int) (least, most float64) {
	if len(a.worked) > 0 && !r.excused(costInDoubt, a.unread) && !r.excused(tickUnheard, a.unheard) {
		return min(meanOf(a.worked), meanOf(a.tried)), max(meanOf(a.worked), meanOf(a.tried))
	}
	dearest := r.dearestRun(func(b *bill) bool { return monthOf(b.start) <= month && !b.run.otherWork })
	scopes := len(r.firstScopes)
	if r.selects() {
		scopes = r.limit
	}
	return 0, float64(dearest * micros(scopes)) // Each may have been dearest in a run of its own.
}

func (r *repo) baselinePeriod() time.Duration {
	shortest, _ := r.gaps()
	return cmp.Or(r.baseline, max(day, shortest))
}

func (r *repo) baselineRuns(d time.Duration) float64 { return float64(d) / float64(r.baselinePeriod()) }

// judgeSaving holds a month's saved and withheld to the runs that the plain cron would have made, and that were not made.
func (r *repo) judgeSaving(month int, got money.Figures, a account) (near bool) {
	least, most := r.pricesOf(a, month)
	spared := func(made int) float64 {
		return min(r.baselineRuns(a.skipped), r.baselineRuns(a.covered-a.withheld)-float64(made))
	}
	fewest, mostSpared := spared(max(len(a.tried), a.grants)), max(spared(len(a.worked)), 0)
	leastHeld, mostHeld := r.baselineRuns(a.withheld), r.baselineRuns(a.withheld)
	if r.baseline == 0 { // The cron that was replaced then fired no oftener than the ticks do.
		fewest, leastHeld = min(fewest, float64(a.skips)), min(leastHeld, float64(a.holds))
	}
	if r.excused(tickUnheard, a.unheard) || r.excused(costInDoubt, a.unread) {
		fewest, mostSpared, leastHeld, mostHeld = 0, r.baselineRuns(a.mostSkipped), 0, r.baselineRuns(a.mostWithheld)
	}
	saved, withheld := float64(got.SavedDollars), float64(got.WithheldDollars)
	// A run that is nearly whole counts, since a tick may be hours late. Ticks are timed to within seconds.
	whole := func(runs, slack float64) float64 { return math.Floor(runs + .25 + slack) }
	slack := r.baselineRuns(a.blur)
	switch {
	case saved > whole(mostSpared, slack)*most+1:
		r.violate(ruleFlatters, "%s reports %.0f saved in %s, where %.2f runs of at most %.0f were spared", r.name, saved, showMonth(month), mostSpared, most)
	case fewest > 0 && saved < max(whole(fewest, -slack), 0)*least-float64(a.overhead)-1:
		r.violate(ruleBooks, "%s reports %.0f saved in %s, where %.2f runs of at least %.0f were spared", r.name, saved, showMonth(month), fewest, least)
	case withheld > whole(mostHeld, slack)*most+1 || withheld < whole(leastHeld, -slack)*least-1:
		r.violate(ruleBooks, "%s reports %.0f withheld in %s, for %.2f to %.2f runs of %.0f to %.0f",
			r.name, withheld, showMonth(month), leastHeld, mostHeld, least, most)
	}
	return least > 0 && !a.unheard && !a.unread
}

// pastMonth is how a month that was over stood in a report.
type pastMonth struct {
	money.Figures
	at instant
	// bills may have been booked in it then. One that began just before it moves out once its jobs are read.
	bills []*bill
}

// judgePast lets a month that is over change only with news of one of its own attempts. It is true of one that has had none.
func (r *repo) judgePast(month int, got money.Figures, bills []*bill) (settled bool) {
	before, known := r.past[month]
	if month < monthOf(r.now-timeAllowed) {
		r.past[month] = pastMonth{got, r.now, bills}
	}
	if !known || slices.ContainsFunc(slices.Concat(bills, before.bills), func(b *bill) bool { return b.touched >= before.at }) {
		return false
	}
	if r.tally[pastJudged]++; got != before.Figures {
		r.violate(ruleRewrote, "%s reports %+v for %s, and reported %+v at %s", r.name, got, showMonth(month), before.Figures, show(before.at))
	}
	return true
}
