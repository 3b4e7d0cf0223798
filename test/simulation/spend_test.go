package simulation

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/usecases"
)

// micros are millionths of a dollar.
type micros = int64

const dollar micros = 1_000_000

// runner is a runs-on, and what the contract says that a minute of it costs.
type runner struct {
	labels []string
	minute micros
	// A standard runner is free in a public repository.
	standard, unpriced bool
}

const ownPrices = "gpu-*=0.052,gpu-a100=9,windows-latest=0.004"

var runners = []runner{
	{labels: []string{"ubuntu-latest"}, minute: 6_000, standard: true},
	{labels: []string{"macos-15"}, minute: 62_000, standard: true},
	{labels: []string{"macos-15-xlarge"}, minute: 102_000},
	{labels: []string{"self-hosted", "gpu-a100"}, minute: 52_000},
	{labels: []string{"windows-latest"}, minute: 4_000},
	{labels: []string{"self-hosted", "ubuntu-latest"}, unpriced: true},
	{labels: []string{"ubuntu-latest-16-cores"}, unpriced: true},
}

// economy is what a world with money has. Its dice are its own, so that the other worlds play as they would without it.
type economy struct {
	dice
	prices  money.Prices
	forgets float64
	// news has, by month, the bills of which the store learnt anything in it.
	news map[int][]*bill
	// closed has what the budget of each month that is over was first reported to have used.
	closed map[int]money.Amount
}

// spending is a repository's part in that.
type spending struct {
	// runsOn has a runner for each leg.
	runsOn []runner
	cost   micros
	// reporting is the chance that a job reports what it cost.
	reporting float64
	// bills are in the order of their attempts' starts.
	bills []*bill
	// baseline is the period of the cron that the workflow had before, or zero if it does not say.
	baseline time.Duration
	ticks    []*tick
	past     map[int]pastMonth
	// forgettings are when the operator forgot a clock.
	forgettings []instant
}

func (s *spending) lastForgetting() instant {
	if len(s.forgettings) == 0 {
		return 0
	}
	return s.forgettings[len(s.forgettings)-1]
}

// addMoney gives one world in five prices, costs and reports, and most of those a budget in the place of their pool.
// The oracle's books go by name, so it passes over the worlds whose repositories swap theirs.
func (w *world) addMoney(seed uint64) {
	e := &economy{dice: newDice(seed, 13), news: map[int][]*bill{}, closed: map[int]money.Amount{}}
	if !e.chance(.2) && !(w.ops.notices && e.chance(.4)) || w.ops.steers {
		return
	}
	var err error
	if e.prices, err = money.ParsePrices(ownPrices); err != nil {
		w.violate(ruleLoud, "good prices were refused: %v", err)
	}
	w.economy, e.forgets = e, roll(e.dice, 0, .02, .06)
	if e.chance(.7) {
		w.pool = money.Pool{Budget: money.Amount(roll[micros](e.dice, 12, 40, 300) * dollar), Window: 30 * day, Monthly: true, Strict: e.chance(.8)}
	}
	// A tick that begins just before midnight asks just after it, and so at times in another month.
	w.now -= roll(e.dice, 0, 0, 4*time.Second)
	for _, r := range w.repos {
		r.cost, r.reporting = roll(e.dice, 0, 1_234_567, 2_500_000, 10*dollar), roll(e.dice, 0, .3, .9)
		r.target.Public, r.pooled = e.chance(.3), r.pooled || w.budgeted() && e.chance(.8)
		for range r.legs {
			r.runsOn = append(r.runsOn, roll(e.dice, runners...))
		}
		r.baseline, r.past = roll(e.dice, 0, 0, w.tick, 2*w.tick, max(r.interval, w.tick)), map[int]pastMonth{}
	}
	if w.budgeted() && e.chance(.3) {
		w.levelCosts()
	}
}

// levelCosts makes every job the same size, and the budget too small for all, so that only the line decides who runs.
func (w *world) levelCosts() {
	const cost = 10 * dollar
	w.pool.Budget = money.Amount(cost*micros(1+w.economy.IntN(4)) + 2*dollar)
	for _, r := range w.repos {
		r.cost, r.reporting, r.target.Public, r.pooled = cost, 0, true, true
		r.runsOn = slices.Repeat(runners[:1], r.legs)
	}
}

func (w *world) budgeted() bool { return w.pool.Budget > 0 }

func (r *repo) describeMoney() string {
	if r.economy == nil {
		return ""
	}
	return fmt.Sprintf("; money: cost %d, reporting %v, runners %v, public %t, budgeted %t of %d, strict %t, forgets %v, baseline %v",
		r.cost, r.reporting, r.runsOn, r.target.Public, r.budgeted() && r.pooled, r.pool.Budget, r.pool.Strict, r.economy.forgets, r.baseline)
}

func (w *world) pricesInForce() money.Prices {
	if w.economy == nil {
		return money.Prices{}
	}
	return w.economy.prices
}

func (r *repo) labelsOf(j *job) []string {
	if r.economy == nil {
		return nil
	}
	return r.runsOn[j.leg].labels
}

func (r *repo) addCost(fields map[string]any) {
	if r.cost != 0 {
		fields["cost"] = fmt.Sprintf("$%d.%06d", r.cost/dollar, r.cost%dollar)
	}
	if r.baseline != 0 {
		fields["baseline"] = minutes(r.baseline)
	}
}

// planReports has the jobs that work report what they cost: as they end or after the webhook, and some more than once.
func (r *repo) planReports(a *attempt) {
	e := r.economy
	if e == nil {
		return
	}
	r.billOf(a)
	for _, j := range a.jobs {
		if j.carried || j.stepAt == never || !e.chance(r.reporting) {
			continue
		}
		line, dollars := reportLine{scope: roll(e.dice, j.serves...)}, micros(0)
		if e.chance(.1) {
			line.scope = ""
		}
		for i := range roll(e.dice, 1, 1, 2, 3) {
			if i == 0 || e.chance(.7) {
				line.key, dollars = roll(e.dice, "", "", fmt.Sprint("leg ", j.leg)), roll(e.dice, 0, e.Int64N(dollar), e.Int64N(15*dollar))
			}
			line, dollars := line, dollars
			r.after(j.end-r.now+roll(e.dice, -time.Second, e.between(0, 5*time.Second), e.between(0, time.Hour)), func() { r.report(a, line, dollars) })
		}
	}
}

// report sends a cost as the action does: again if there is no answer.
func (r *repo) report(a *attempt, line reportLine, dollars micros) {
	for range 3 {
		ctx, c, service := r.newCall()
		c.landedUnheard = func() {}
		c.onLanding = func() {
			r.billOf(a).noteReport(line, dollars)
			r.watchRecord(nil)
		}
		owed := r.gated()
		caller := core.Caller{Repository: r.name, RunID: a.run.id, RunAttempt: a.number}
		_, err := service.Books().Spend(ctx, r.target, core.Spend{Caller: caller, Scope: line.scope, Key: line.key, Dollars: money.Amount(dollars)})
		c.expire()
		c.noteOverflow(err)
		r.logf("%s: %v reports %d under %q (met %q): error %v", r.name, a, dollars, line, c.met, err)
		switch refused := errors.Is(err, books.ErrNoGrant); {
		case err == nil && !c.stored:
			r.violate(ruleBooks, "%s: the report of %v was accepted and not stored", r.name, a)
		case refused && owed && r.gated(), err != nil && !refused && c.sound():
			r.violate(ruleBooks, "%s: the report of %v was refused: %v", r.name, a, err)
		case refused:
		case err != nil || c.meets(crash):
			r.sleep(time.Second + r.economy.between(0, 10*time.Second))
			continue
		}
		return
	}
}

// gated tells whether the store surely has a clock of the workflow, so that any of its runs may report.
func (r *repo) gated() bool {
	return slices.ContainsFunc(r.ledgers, func(l *ledger) bool {
		r.lapse(l)
		return l.exists && !l.vague
	})
}

// mindMoney sweeps about once a tick, which is hourly in the worlds that are short enough, and now and then forgets.
func (w *world) mindMoney() {
	for e := w.economy; e != nil && !w.over(); {
		w.sleep(e.between(0, 2*max(w.tick, time.Hour)))
		if e.chance(e.forgets) {
			roll(e.dice, w.repos...).forgetClocks()
		}
		if e.chance(.3) {
			w.sweepAndReckon(e.chance(.3))
			continue
		}
		ctx, c, service := w.repos[0].newCall()
		c.landedUnheard, c.onLanding = func() {}, w.watchRecords
		_, err := service.Fleet().Sweep(ctx, slog.New(slog.DiscardHandler))
		c.expire()
		w.logf("a sweep (met %q): error %v", c.met, err)
	}
}

func (w *world) watchRecords() {
	for _, r := range w.repos {
		r.watchRecord(nil)
	}
}

// forgetClocks forgets those of one scope, or all.
func (r *repo) forgetClocks() {
	scopes := roll(r.economy.dice, nil, []string{roll(r.economy.dice, r.scopes...)})
	goes := func(scope string) bool { return scopes == nil || slices.Contains(scopes, scope) }
	count, err := r.bookkeeper().Fleet().Forget(background, r.record().Key, func(id core.ClockID) bool { return goes(id.Scope) })
	if err != nil {
		r.violate(ruleLoud, "forget failed: %v", err)
	}
	for _, l := range r.ledgers {
		if goes(l.scope) {
			l.retained, l.vague = retained{}, false
		}
	}
	r.forgettings = append(r.forgettings, r.now)
	r.tally[clockForgotten] += count
	r.logf("%s: %d clocks are forgotten, of the scopes %q", r.name, count, scopes)
	r.watchRecord(nil)
}

// bookkeeper is the operator's service, with the settings that the books need.
func (w *world) bookkeeper() *usecases.Set {
	return &usecases.Set{
		DB: records.DB{Store: w.store, Now: w.clock, Bounds: w.bounds, Pools: map[string]money.Pool{poolName: w.pool}, Serial: true},
	}
}
