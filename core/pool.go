package core

import (
	"time"

	"duegate/internal/rules/money"
)

// Pool allows Limit grants a Window, across all repositories; or, if it has a Budget, that much money instead.
type Pool struct {
	Limit  int           `json:"limit"`
	Window time.Duration `json:"window"`
	Budget money.Amount  `json:"budget,omitzero"`
	// Monthly makes the window the calendar month in UTC. Window is then 30 days, for whoever needs a length.
	Monthly bool `json:"monthly,omitzero"`
	// Strict refuses a grant that cannot be charged, where any other pool fails open.
	Strict bool `json:"strict,omitzero"`
}

// PoolUse is how much of a pool's current window is spent.
type PoolUse struct {
	Pool
	Name string    `json:"name"`
	Ends time.Time `json:"ends"`
	Used int       `json:"used"`
	// Dollars is how much of a Budget is used, and Reserved the part of that whose cost is not known yet.
	Dollars  money.Amount `json:"dollars,omitzero"`
	Reserved money.Amount `json:"reserved,omitzero"`
	// PastDollars is how much was used in the last window that used any, which ended at PastEnds. A sweep may have missed it.
	PastDollars money.Amount `json:"past_dollars,omitzero"`
	PastEnds    time.Time    `json:"past_ends,omitzero"`
}

// Charge is one grant's draw on one window of a pool.
type Charge struct {
	Pool string    `cbor:"1,keyasint,omitzero"`
	Ends time.Time `cbor:"2,keyasint,omitzero"`
}

// At moves to the window that holds now. Windows are fixed, from the epoch: a rolling one would lose capacity whenever
// a cron fired earlier than the day before. A process whose clock lags does not reopen a window that has ended.
func (u PoolUse) At(pool Pool, now time.Time) PoolUse {
	window := int64(pool.Window)
	ends := time.Unix(0, (now.UnixNano()/window+1)*window).UTC()
	if pool.Monthly {
		ends = money.MonthOf(now).End()
	}
	if u.Window != pool.Window || u.Monthly != pool.Monthly || ends.After(u.Ends) {
		if u.Dollars > 0 && !now.Before(u.Ends) {
			u.PastDollars, u.PastEnds = u.Dollars, u.Ends
		}
		u.Ends, u.Used, u.Dollars, u.Reserved = ends, 0, 0, 0
	}
	u.Pool = pool
	return u
}

// Refund gives a charge back, if its window is still the current one.
func (u *PoolUse) Refund(c Charge) {
	if c.Ends.Equal(u.Ends) && u.Used > 0 {
		u.Used--
	}
}
