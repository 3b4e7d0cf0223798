package money

import "time"

// Pool allows Limit grants a Window, across all repositories; or, if it has a Budget, that much money instead.
type Pool struct {
	Limit  int           `json:"limit"`
	Window time.Duration `json:"window"`
	Budget Amount        `json:"budget,omitzero"`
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
	Dollars  Amount `json:"dollars,omitzero"`
	Reserved Amount `json:"reserved,omitzero"`
	// PastDollars is how much was used in the last window that used any, which ended at PastEnds. A sweep may have missed it.
	PastDollars Amount    `json:"past_dollars,omitzero"`
	PastEnds    time.Time `json:"past_ends,omitzero"`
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
		ends = MonthOf(now).End()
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

// Charge takes a run, if the charge's window is the current one.
func (u *PoolUse) Charge(c Charge) {
	if c.Ends.Equal(u.Ends) {
		u.Used++
	}
}

// Refund gives a charge back, if its window is still the current one.
func (u *PoolUse) Refund(c Charge) {
	if c.Ends.Equal(u.Ends) && u.Used > 0 {
		u.Used--
	}
}

// Spent tells whether the window has nothing left.
func (u PoolUse) Spent() bool {
	if u.Budget > 0 {
		return u.Dollars >= u.Budget
	}
	return u.Used >= u.Limit
}

// Draw changes a budget for an attempt, and returns the end of the window that it draws on: the one in which it was
// granted or, if it never asked, in which it began. Once that has ended, nothing that is learnt of it touches the pool.
func (u *PoolUse) Draw(rules Pool, entry *Entry, change Draw, now time.Time) (ends int64) {
	if ends = change.Ends; ends == 0 {
		ends = u.windowOf(rules, entry, now)
	}
	if ends == u.Ends.Unix() {
		u.Reserved = max(u.Reserved+change.Reserved, 0)
		u.Dollars = max(u.Dollars+change.Spent+change.Reserved, u.Reserved)
	}
	return ends
}

// windowOf also moves the pool to its current window.
func (u *PoolUse) windowOf(rules Pool, entry *Entry, now time.Time) (ends int64) {
	if rules.Budget == 0 {
		return entry.Began // It is a budget no more, so the draw is on a window that has ended.
	}
	at := time.Unix(entry.Began, 0)
	if *u = u.At(rules, now); entry.ReservedUntil != 0 {
		at = time.Unix(entry.ReservedUntil, 0).Add(-LongestReservation) // The pool may have been out of reach since the grant.
	}
	return PoolUse{}.At(rules, at).Ends.Unix()
}
