package notice

import (
	"fmt"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
)

const (
	warnAt, usedUpAt = 80, 100
	// lateFor is how long after its end a window is still news: it may end between two sweeps, or while a destination is down.
	lateFor = core.Day
)

// Passing is how far one window of a budget has come: a share of its limit, or its first refusal.
type Passing struct {
	Percent int          `json:"percent"`
	Limit   money.Amount `json:"limit_dollars"`
	Used    money.Amount `json:"used_dollars"`
	Ends    time.Time    `json:"ends"`
	// Waiting counts the jobs in its line, and Needed what they would reserve, once it is refusing any.
	Waiting int          `json:"waiting,omitzero"`
	Needed  money.Amount `json:"waiting_dollars,omitzero"`
}

func passingOf(limit, used money.Amount, ends time.Time) Passing {
	p := Passing{Limit: limit, Used: used, Ends: ends.UTC()}
	for _, percent := range []int{warnAt, usedUpAt} {
		if limit > 0 && used*100 >= limit*money.Amount(percent) {
			p.Percent = percent
		}
	}
	return p
}

// covers tells whether hearing of p makes the other old news. A budget that has been changed is a new one.
func (p Passing) covers(other Passing) bool {
	return p.Ends.Equal(other.Ends) && p.Limit == other.Limit && p.Percent >= other.Percent && (p.Waiting > 0 || other.Waiting == 0)
}

func (p Passing) stale(now time.Time) bool { return now.Sub(p.Ends) > lateFor }

// BudgetNews compares a pool with what was told of it. A pool of runs has none.
//
// A pool of $300 a month is told of at $240 and at $300, and only once if it passes both between two sweeps, and when it first refuses a job. If a refund
// takes it back under $240, it is not told of again before $300, or the next month.
func BudgetNews(pool money.PoolUse, heard Heard, now time.Time) (news News) {
	tell := func(p Passing, hint string) {
		isNew := func(part Passing) bool {
			return !slices.ContainsFunc(heard.Passed, func(heard Passing) bool { return heard.covers(part) })
		}
		share, refusal := Passing{Percent: p.Percent, Limit: p.Limit, Ends: p.Ends}, Passing{Waiting: p.Waiting, Limit: p.Limit, Ends: p.Ends}
		if !p.stale(now) && (p.Percent > 0 && isNew(share) || p.Waiting > 0 && isNew(refusal)) {
			news.Notices = append(news.Notices, Notice{Kind: Budget, Clock: Clock{Subject: Subject{Pool: pool.Name}, Hint: hint}, Passing: p})
		}
	}
	// The pool does not remember what its budget was. If the window was told of under another, that stands.
	past := passingOf(pool.Budget, pool.PastDollars, pool.PastEnds)
	if !slices.ContainsFunc(heard.Passed, func(heard Passing) bool { return heard.Ends.Equal(past.Ends) && heard.Limit != past.Limit }) {
		tell(past, fmt.Sprintf("An estimated %s of %s was used in the window that ended at %s. It has refilled since. %s",
			past.Used, past.Limit, core.Moment(past.Ends), whereItWent))
	}
	current := passingOf(pool.Budget, pool.Dollars, pool.Ends)
	if pool.Budget > 0 && pool.Refusing() {
		current.Waiting, current.Needed = len(pool.Waiting), pool.Needed()
	}
	tell(current, budgetHint(pool))
	return news
}

const whereItWent = "`duegate report` shows where it went, and DUEGATE_POOLS sets the budget."

func budgetHint(pool money.PoolUse) string {
	use := fmt.Sprintf("An estimated %s of %s is used", pool.Dollars, pool.Budget)
	if pool.Reserved > 0 {
		use += fmt.Sprintf(", %s of it reserved for runs under way", pool.Reserved)
	}
	if n := len(pool.Waiting); n == 1 {
		use += fmt.Sprintf(". 1 job waits, for %s", pool.Needed())
	} else if n > 1 {
		use += fmt.Sprintf(". %d jobs wait, for %s in all", n, pool.Needed())
	}
	refused := "Its jobs are"
	if left := pool.Budget - pool.Dollars; left > 0 {
		refused = fmt.Sprintf("A job that needs more than the %s left is", left)
	}
	return fmt.Sprintf("%s. %s held back until it refills at %s. %s", use, refused, core.Moment(pool.Ends), whereItWent)
}
