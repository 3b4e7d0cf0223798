package core

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"

	"duegate/core/money"
)

// PriceBy sets what the jobs and ticks that the workflow sees from now on cost. Without it they cost GitHub's prices for a
// private repository.
func (w *Workflow) PriceBy(tariff money.Tariff) { w.tariff = tariff }

// runnerCost is what the runners of a real run cost. Unpriced has the labels of one that had no price.
type runnerCost struct {
	At       stamp        `cbor:"1,keyasint,omitzero"`
	Dollars  money.Amount `cbor:"2,keyasint,omitzero"`
	Run      int64        `cbor:"3,keyasint,omitzero"`
	Unpriced string       `cbor:"4,keyasint,omitzero"`
}

// outsideCost is what a run reported for one scope.
type outsideCost struct {
	Run     int64        `cbor:"1,keyasint,omitzero"`
	Dollars money.Amount `cbor:"2,keyasint,omitzero"`
}

func (g *gateState) digest() money.Digest {
	return money.DigestOf(strings.ToLower(g.Job), g.Step, g.Branch)
}

// enterCosts writes in the journal what each attempt of the run cost this gate.
func (x examination) enterCosts() {
	entries := make([]money.Entry, 0, 1)
	numbers := evidence.AttemptsOf(append(slices.Clip(x.jobs), evidence.Work{Attempt: x.run.LatestAttempt()}))
	for _, number := range numbers {
		entries = append(entries, x.entryOf(number))
	}
	sharers := 0
	for _, c := range x.gate.Clocks {
		if x.loop && c.grantOf(x.run.ID) != nil {
			sharers++
		}
	}
	for scope, c := range x.gate.Clocks {
		if len(x.byScope[scope]) == 0 && c.grantOf(x.run.ID) == nil {
			continue
		}
		jobs := x.weigh(scope, c)
		for i, number := range numbers {
			x.enterClock(&entries[i], scope, c, list.Only(jobs, func(w weighed) bool { return w.Attempt == number }), max(sharers, 1))
		}
	}
	for _, entry := range entries {
		x.workflow.Journal.Add(entry)
	}
	// An attempt in which none of the gate's jobs is listed is over all the same.
	x.workflow.Journal.Release(func(a money.Attempt) bool { return a.Run == x.run.ID && a.Number < x.run.LatestAttempt() })
}

// entryOf has an attempt's date and its runner cost.
func (x examination) entryOf(number int) money.Entry {
	jobs := list.Only(x.jobs, func(w evidence.Work) bool { return w.Attempt == number && !x.copied(w) })
	entry := money.Entry{
		Attempt: money.Attempt{Run: x.run.ID, Number: number}, Gated: x.note.asked(), Scheduled: x.workflow.scheduled(x.run, x.note),
		Over: number < x.run.LatestAttempt() || number == x.run.LatestAttempt() && x.final(x.jobs, x.now),
	}
	entry.Began, entry.Dated = x.began(number, jobs)

	// Jobs may share a name. Taken in the order in which they ended, each keeps its place as more of them do.
	billed := list.Only(jobs, evidence.Work.Billed)
	slices.SortStableFunc(billed, func(a, b evidence.Work) int {
		return cmp.Or(a.StartedAt.Add(a.Lasted).Compare(b.StartedAt.Add(b.Lasted)), cmp.Compare(a.Lasted, b.Lasted))
	})
	gates, namesakes := []money.Digest{x.gate.digest()}, map[string]int{}
	for _, w := range billed {
		namesakes[w.Name]++
		job := money.Job{ID: money.DigestOf(w.Name, strconv.Itoa(namesakes[w.Name])), Cost: x.workflow.tariff.Job(w.Labels, w.Lasted), Gates: gates}
		entry.AddJob(job, w.Labels)
		entry.Ended = max(entry.Ended, min(w.StartedAt.Add(w.Lasted).Unix(), x.now.Unix()))
	}
	return entry
}

// copied is true of a job that a re-run took over from an earlier attempt, even if that attempt's jobs are not listed.
func (x examination) copied(w evidence.Work) bool {
	endedBefore := !w.StartedAt.IsZero() && w.StartedAt.Add(w.Lasted+evidence.ClockSkew).Before(x.run.StartedAt)
	return w.Carried || w.Attempt > 1 && w.Attempt == x.run.LatestAttempt() && endedBefore
}

// began dates an attempt. GitHub shows the start of only the latest; for another, the earliest sign of it must do.
func (x examination) began(number int, jobs []evidence.Work) (seconds int64, dated bool) {
	if start := x.run.StartedAt; number == x.run.LatestAttempt() && !start.IsZero() && !evidence.InFuture(start, x.now) {
		return start.Unix(), true
	}
	earliest := x.now
	if created := x.run.CreatedAt; number == 1 && !created.IsZero() && created.Before(earliest) {
		earliest = created
	}
	for _, w := range jobs {
		if !w.StartedAt.IsZero() && w.StartedAt.Before(earliest) {
			earliest = w.StartedAt
		}
	}
	return earliest.Unix(), false
}

// enterClock adds what one attempt's jobs did for a clock. A loop's runners are shared by its scopes.
func (x examination) enterClock(entry *money.Entry, scope string, c *clock, jobs []weighed, sharers int) {
	number, grant, gated := entry.Attempt.Number, c.grantOf(x.run.ID), x.note.asked() || stamp(entry.Began) >= c.FirstAsked
	if entry.Gated = entry.Gated || gated; grant != nil && number == grant.attempt() && entry.Over {
		x.enterFruitless(entry, c, grant.Covers, workOf(jobs))
	}
	counts := c.Policy.counts(x.run.Event, entry.Scheduled)
	paid := list.Only(jobs, func(w weighed) bool { return w.evidence() || x.workedAnyway(c, w) || !counts && w.weight == doubted })
	if !slices.ContainsFunc(paid, func(w weighed) bool { return !x.copied(w.Work) && w.Ended() && !w.Skipped() }) {
		return
	}
	o, claim := x.outcomeOf(number, paid), x.gate.claimOf(scope, grant, number)
	if entry.Tried = entry.Tried || o.Spent || o.failed(); !grant.covers(number) && gated {
		claim = x.gate.ungrantedClaim(scope)
	}
	if o.Spent {
		entry.Real, entry.Failed = true, entry.Failed || o.failed()
		for _, w := range list.Only(paid, func(w weighed) bool { return w.Spent }) {
			claim.Work = max(claim.Work, money.DigestOf(w.Name))
		}
	}
	if last := x.runnerCostOf(o, paid, sharers); o.Spent && counts && (last.At > c.LastRunner.At || last.At == c.LastRunner.At && last.Dollars >= c.LastRunner.Dollars) {
		last.Unpriced = cmp.Or(last.Unpriced, c.LastRunner.unpricedAt(last.At))
		c.LastRunner = last
	}
	// If its grant has been dropped, the books may still have its terms, and need the claim to know that it worked.
	termsKnown := grant != nil && number >= grant.attempt()
	if claim.Terms != (money.Terms{}) || claim.Work != 0 && !termsKnown {
		entry.Claims = append(entry.Claims, claim)
	}
}

// enterFruitless notes a granted attempt that has ended with no try at the work: its job declined it, or was not found.
func (x examination) enterFruitless(entry *money.Entry, c *clock, covers int64, own []evidence.Work) {
	ofAttempt := func(w evidence.Work) bool { return w.Attempt == entry.Attempt.Number }
	listed := list.Only(x.allJobs, ofAttempt)
	if len(listed) == 0 || !list.Every(listed, evidence.Work.Ended) || slices.ContainsFunc(own, evidence.Work.Tried) {
		return
	}
	gateSkipped := slices.ContainsFunc(list.Only(slices.Concat(x.jobs, x.skippedCalls(c)), ofAttempt), evidence.Work.Skipped)
	switch x.gate.findingOf(own, x.loop, gateSkipped).doubt {
	case "":
		entry.Declined = max(entry.Declined, covers)
	case doubtNoJob, doubtNoStep:
		entry.Unseen = true
	}
}

func (r runnerCost) unpricedAt(at stamp) string {
	if r.At != at {
		return ""
	}
	return r.Unpriced
}

func (x examination) runnerCostOf(o outcome, jobs []weighed, sharers int) runnerCost {
	runners := runnerCost{At: o.At, Run: o.Run}
	for _, w := range list.Only(jobs, func(w weighed) bool { return w.Billed() }) {
		cost := x.workflow.tariff.Job(w.Labels, w.Lasted)
		if runners.Dollars += cost.Dollars; cost.UnpricedMinutes > 0 {
			runners.Unpriced = max(runners.Unpriced, money.JoinLabels(w.Labels))
		}
	}
	runners.Dollars /= money.Amount(sharers)
	return runners
}

// claimOf has the terms on which a granted attempt worked. "Re-run failed jobs" asks nothing, and so works on those of the
// run's grant. An attempt whose own grant has been replaced entered its terms when it got it.
func (g *gateState) claimOf(scope string, grant *grant, number int) money.Claim {
	claim := money.Claim{Gate: g.digest(), Scope: money.DigestOf(scope)}
	if grant.covers(number) && (number >= grant.attempt() || !grant.Replies.Granted.has(number)) {
		claim.Terms = grant.Terms
	}
	return claim
}

// ungrantedClaim has the terms of work that had no grant, such as a push's. It costs what the cron's does.
func (g *gateState) ungrantedClaim(scope string) money.Claim {
	c := g.Clocks[scope]
	claim := money.Claim{Gate: g.digest(), Scope: money.DigestOf(scope), Terms: c.Terms}
	if c.Terms.Pool != "" {
		claim.Margin = max(c.reservation(c.Terms.Estimate, c.Budget)-c.Terms.Estimate, 0)
	}
	return claim
}

// covers tells whether this attempt, or one before it, was granted.
func (g *grant) covers(number int) bool { return g != nil && g.Replies.Granted&upTo(number) != 0 }

// followReservations keeps the reservations of a run that is still going, and ends those of one whose jobs no gate will read.
func (w *Workflow) followReservations(run evidence.Run, now time.Time) {
	switch {
	case !run.Finished():
		w.Journal.KeepReserved(money.Attempt{Run: run.ID, Number: run.LatestAttempt()}, now)
	case !slices.ContainsFunc(w.Gates, func(g *gateState) bool { return g.MayCount(run) }):
		w.Journal.Release(func(a money.Attempt) bool { return a.Run == run.ID && a.Number <= run.LatestAttempt() })
	}
}
