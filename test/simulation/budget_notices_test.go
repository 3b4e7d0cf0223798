package simulation

import (
	"slices"

	"duegate/core/money"
	"duegate/internal/notices/notice"
)

const (
	toldShare   event = "shares of a budget told"
	toldRefusal event = "first refusals of a budget told"
)

// budgetSighting is the budget as a sweep could have read it. Its figures are the pool's, which the oracle of budgets judges.
type budgetSighting struct {
	at instant
	money.PoolUse
	// starved is true if a job surely waited for more than was left, and mayWait counts all that may have waited.
	starved bool
	mayWait int
}

// budgetTelling is a notice of the budget that a destination has taken.
type budgetTelling struct {
	notice.Passing
	carrier  *sweep
	answered bool
}

func (p *post) sightBudget() {
	pools, err := p.bookkeeper().PoolUses(background)
	if !p.budgeted() || err != nil {
		return
	}
	s := budgetSighting{at: p.now, PoolUse: pools[0]}
	for _, r := range p.repos {
		for _, l := range r.ledgers {
			if r.lapse(l); l.wait.earliest != 0 {
				s.mayWait++
			}
			s.starved = s.starved || l.surelyWaits() && r.cost > micros(s.Budget-s.Dollars)
		}
	}
	p.budgets = append(p.budgets, s)
}

func (p *post) budgetsSince(from instant) []budgetSighting {
	i := len(p.budgets)
	for i > 0 && p.budgets[i-1].at >= from {
		i--
	}
	return p.budgets[i:]
}

// shareOf is the mark that a use has reached.
func shareOf(used, limit money.Amount) int {
	switch {
	case used >= limit:
		return 100
	case used*5 >= limit*4:
		return 80
	}
	return 0
}

// heardOf is the highest mark of a window that the destination has heard of, and whether it has heard of a refusal.
func (to *destination) heardOf(s notice.Passing, counts func(budgetTelling) bool) (share int, refusal bool) {
	for _, t := range to.budgets {
		if t.Ends.Equal(s.Ends) && counts(t) {
			share, refusal = max(share, t.Percent), refusal || t.Waiting > 0
		}
	}
	return share, refusal
}

// hearBudget holds a notice of the budget to be true when it was written, and to be news.
func (l line) hearBudget(n notice.Passing, written instant, answered bool) {
	p, to := l.post, l.to
	wasSo := func(s budgetSighting) bool {
		past := s.PastEnds.Equal(n.Ends) && s.PastDollars == n.Used && n.Waiting == 0
		return past || s.Ends.Equal(n.Ends) && s.Dollars == n.Used && n.Waiting <= s.mayWait && (n.Waiting > 0 || !s.starved)
	}
	isNews := func(counts func(budgetTelling) bool) bool {
		share, refusal := to.heardOf(n, counts)
		return n.Percent > share || n.Waiting > 0 && !refusal
	}
	recorded := func(t budgetTelling) bool { return t.answered && !t.carrier.hurt }
	switch {
	case n.Limit != p.pool.Budget || n.Percent != shareOf(n.Used, n.Limit) || !slices.ContainsFunc(p.budgetsSince(written-longestSweep), wasSo):
		p.violate(ruleFalseNotice, "destination %s hears that the budget is at %+v, which it was not", to.name, n)
	case !isNews(func(budgetTelling) bool { return true }) && !p.excused(replyUnheard, isNews(recorded)):
		p.violate(ruleToldTwice, "destination %s hears again that the budget is at %+v", to.name, n)
	case n.Waiting > 0:
		p.tally[toldRefusal]++
	default:
		p.tally[toldShare]++
	}
	to.budgets = append(to.budgets, budgetTelling{n, l.sweep, answered})
}

// checkBudgetTold wants a destination to have heard of what the budget showed all through a sweep. An issue belongs to a workflow.
func (s *sweep) checkBudgetTold(to *destination) {
	p := s.post
	seen := p.budgetsSince(s.began)
	if len(seen) == 0 || to.style == notice.PerWorkflow {
		return
	}
	share, refusal := to.heardOf(notice.Passing{Ends: seen[0].Ends}, func(budgetTelling) bool { return true })
	told := func(b budgetSighting) bool {
		return !b.Ends.Equal(seen[0].Ends) || share >= shareOf(b.Dollars, b.Budget) && (refusal || !b.starved)
	}
	if !told(seen[len(seen)-1]) && !p.excused(changedInSweep, slices.ContainsFunc(seen, told)) {
		p.violate(ruleUntold, "the budget is at %+v, and destination %s has heard of %d%% (of a refusal: %t)", seen[0], to.name, share, refusal)
	}
}
