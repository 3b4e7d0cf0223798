package dashboard

import (
	"cmp"
	"fmt"
	"slices"

	"duegate/core/money"
	"duegate/internal/show"
)

// share is how much of a pool is left, from 0 to 1, though its limit may be lowered or its budget overshot.
func share(pool money.PoolUse) float64 {
	if pool.Budget > 0 {
		return max(1-pool.Dollars.Dollars()/pool.Budget.Dollars(), 0)
	}
	return max(1-float64(pool.Used)/float64(pool.Limit), 0)
}

func spent(pool money.PoolUse) bool { return share(pool) == 0 }

// low is a budget that has had its first notice.
func low(pool money.PoolUse) bool { return pool.Budget > 0 && 5*pool.Dollars >= 4*pool.Budget }

func drawnOn(pool money.PoolUse) bool { return share(pool) < 1 }

// pressed is a pool that an operator must not miss. One may refuse a large job with most of its budget left.
func pressed(pool money.PoolUse) bool { return spent(pool) || low(pool) || pool.Refusing() }

// poolsByNeed has the pressed pools first, and otherwise those with the least share left.
func (f Fleet) poolsByNeed() []money.PoolUse {
	ease := func(pool money.PoolUse) float64 {
		if pressed(pool) {
			return share(pool) - 1
		}
		return share(pool)
	}
	return slices.SortedStableFunc(slices.Values(f.Pools), func(a, b money.PoolUse) int { return cmp.Compare(ease(a), ease(b)) })
}

// poolLine counts the jobs that wait. It is empty if none does.
func poolLine(pool money.PoolUse) string {
	text := show.Count(len(pool.Waiting), "job waits", "jobs wait")
	if pool.Budget > 0 {
		text += " for " + pool.Needed().String()
	}
	if served := len(pool.SetAside(money.WaiterID{})); served > 0 {
		text += fmt.Sprintf(", and room is set aside for %d", served)
	}
	return unlessNone(len(pool.Waiting), text)
}

func poolUse(pool money.PoolUse) string {
	window := compact(pool.Window)
	if pool.Monthly {
		window = "month"
	}
	if pool.Budget == 0 {
		return fmt.Sprintf("%d left, %d used of %d per %s", max(pool.Limit-pool.Used, 0), pool.Used, pool.Limit, window)
	}
	used := fmt.Sprintf("%s used", pool.Dollars-pool.Reserved)
	if pool.Reserved > 0 {
		used += fmt.Sprintf(" and %s reserved", pool.Reserved)
	}
	return fmt.Sprintf("%s left, %s of %s per %s", max(pool.Budget-pool.Dollars, 0), used, pool.Budget, window)
}
