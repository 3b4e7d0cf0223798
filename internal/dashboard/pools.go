package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/fleet"
	"duegate/internal/show"
)

// Pool is a pool as a person is shown it.
type Pool struct {
	money.PoolUse
	// Refused counts the jobs that wait for it. A budget may refuse a costly job long before it is spent.
	Refused int
	// URL is its page in the console, if this is one.
	URL string
}

// Share is how much is left, from 0 to 1, though its limit may be lowered or its budget overshot.
func (pool Pool) Share() float64 {
	if pool.Budget > 0 {
		return max(1-pool.Dollars.Dollars()/pool.Budget.Dollars(), 0)
	}
	return max(1-float64(pool.Used)/float64(pool.Limit), 0)
}

// DrawnOn tells whether a refill would change anything.
func (pool Pool) DrawnOn() bool { return pool.Share() < 1 }

// State is empty for a pool that needs no attention. A budget is low once it has had its first notice.
func (pool Pool) State() string {
	switch {
	case pool.Share() == 0:
		return "Spent"
	case pool.Refused > 0 || pool.Refusing():
		return "Refusing"
	case pool.Budget > 0 && 5*pool.Dollars >= 4*pool.Budget:
		return "Low"
	}
	return ""
}

// PoolsByNeed has first the pools that refuse jobs, then those that need attention, each with the least share left first.
func (f Fleet) PoolsByNeed() []Pool {
	pools := make([]Pool, len(f.Pools))
	for i, use := range f.Pools {
		pools[i] = Pool{PoolUse: use, Refused: f.Refused[use.Name]}
	}
	slices.SortStableFunc(pools, func(a, b Pool) int {
		return cmp.Or(min(b.Refused, 1)-min(a.Refused, 1), min(len(b.State()), 1)-min(len(a.State()), 1), cmp.Compare(a.Share(), b.Share()))
	})
	return pools
}

// Use says how much is left and used.
func (pool Pool) Use() string {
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

// Line is [poolLine].
func (pool Pool) Line() string { return poolLine(pool.PoolUse) }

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

// LinkedPools is PoolsByNeed, with each one's page.
func (p Page) LinkedPools() []Pool {
	pools := p.PoolsByNeed()
	for i := range pools {
		pools[i].URL = p.Console.Pool(pools[i].Name)
	}
	return pools
}

// WaitingFor has the clocks that wait because a pool refused them, in the order of its line.
func (f Fleet) WaitingFor(pool string) (waiting []*fleet.Line) {
	for _, clock := range f.Outline() {
		if clock.Pool == pool && (clock.PoolPlace != 0 || clock.RefusedAt != 0) && clock.UnderlyingHealth != core.HealthRetired {
			waiting = append(waiting, clock)
		}
	}
	place := func(clock *fleet.Line) int { return cmp.Or(clock.PoolPlace, math.MaxInt) }
	since := func(clock *fleet.Line) fleet.Second { return cmp.Or(clock.LateSince, clock.RefusedAt) }
	slices.SortStableFunc(waiting, func(a, b *fleet.Line) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(since(a), since(b)))
	})
	return waiting
}
