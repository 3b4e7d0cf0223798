package money

import (
	"cmp"
	"slices"
	"time"
)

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

// PoolUse is how much of a pool's current window is spent, and who waits for it. Its lists are never changed in place.
type PoolUse struct {
	Pool
	Name string    `json:"name"`
	Ends time.Time `json:"ends"`
	// CarriedFrom is when the use began to add up, if the window has been redefined since.
	CarriedFrom time.Time `json:"carried_from,omitzero"`
	Used        int       `json:"used"`
	// Dollars is how much of a Budget is used, and Reserved the part of that whose cost is not known yet.
	Dollars  Amount `json:"dollars,omitzero"`
	Reserved Amount `json:"reserved,omitzero"`
	// PastDollars is how much was used in the last window that used any, which ended at PastEnds. A sweep may have missed it.
	PastDollars Amount    `json:"past_dollars,omitzero"`
	PastEnds    time.Time `json:"past_ends,omitzero"`
	// Waiting is the line, longest wait first.
	Waiting []Waiter `json:"waiting,omitzero"`
	// Closed has a budget's last window of each month that is kept, oldest first.
	Closed []ClosedWindow `json:"closed,omitzero"`
}

// ClosedWindow is a budget as it stood when a window ended.
type ClosedWindow struct {
	Pool
	Ends    time.Time `json:"ends"`
	Dollars Amount    `json:"dollars,omitzero"`
}

func (w ClosedWindow) month() Month { return MonthOf(w.Ends.Add(-time.Second)) }

// Charge is one grant's draw on one window of a pool of runs.
type Charge struct {
	Pool string    `cbor:"1,keyasint,omitzero"`
	Ends time.Time `cbor:"2,keyasint,omitzero"`
}

// Movement is the charge, or with -1 runs its refund.
func (c Charge) Movement(runs int, now time.Time) Movement {
	return Movement{Pool: c.Pool, At: now, Before: c.Ends.Unix(), Runs: runs}
}

// Movement is a change to a pool's use. It is worked out without the pool, so that a run's end need not read it.
type Movement struct {
	Pool string `json:"-"`
	// At is when it was learnt. It belongs to the last window that began before Before, in seconds since the epoch.
	At       time.Time `json:"at"`
	Before   int64     `json:"before"`
	Runs     int       `json:"runs,omitzero"`
	Spent    Amount    `json:"spent,omitzero"`
	Reserved Amount    `json:"reserved,omitzero"`
	// Released is what the attempt gave back at ReleasedAt. A window that had ended did not take it, so it pays for a later rise.
	Released   Amount `json:"released,omitzero"`
	ReleasedAt int64  `json:"released_at,omitzero"`
}

// At moves to the window that holds now. Windows are fixed, from the epoch: a rolling one would lose capacity whenever
// a cron fired earlier than the day before. A process whose clock lags does not reopen a window that has ended, and a
// window that is redefined keeps its use.
func (u PoolUse) At(pool Pool, now time.Time) PoolUse {
	window := int64(pool.Window)
	ends := time.Unix(0, (now.UnixNano()/window+1)*window).UTC()
	if pool.Monthly {
		ends = MonthOf(now).End()
	}
	switch {
	case !now.Before(u.Ends):
		u = u.refilled(pool, ends)
	case u.Window != pool.Window || u.Monthly != pool.Monthly:
		u.CarriedFrom, u.Ends = u.opened(), ends
	}
	u.Pool = pool
	return u
}

func (u PoolUse) refilled(pool Pool, ends time.Time) PoolUse {
	if u.Dollars > 0 {
		u.PastDollars, u.PastEnds = u.Dollars, u.Ends
	}
	if last := (ClosedWindow{u.Pool, u.Ends, u.Dollars}); u.Budget > 0 && !u.Ends.IsZero() {
		replaced := func(w ClosedWindow) bool { return w.month() == last.month() || !w.month().Kept(ends) }
		u.Closed = append(slices.DeleteFunc(slices.Clone(u.Closed), replaced), last)
	}
	u.Pool, u.Ends, u.CarriedFrom, u.Used, u.Dollars, u.Reserved = pool, ends, time.Time{}, 0, 0, 0
	u.Waiting = withTurns(u.Waiting, u.opened())
	return u
}

func (u PoolUse) opened() time.Time {
	if u.Monthly {
		return cmp.Or(u.CarriedFrom, (MonthOf(u.Ends) - 1).Start())
	}
	return cmp.Or(u.CarriedFrom, u.Ends.Add(-u.Window))
}

// After is the pool with some movements. Their order does not matter, since only their sum is kept from going below zero,
// as it would if the pool's record had been removed since a reservation.
func (u PoolUse) After(movements ...Movement) PoolUse {
	for _, m := range movements {
		u = u.At(u.Pool, m.At).moved(m)
	}
	u.Used, u.Reserved = max(u.Used, 0), max(u.Reserved, 0)
	u.Dollars = max(u.Dollars, u.Reserved)
	return u
}

// moved gives nothing back for a window that has ended. What such a movement adds counts in the window in which it is
// learnt, or a run that ended after midnight would cost no more than it had reserved.
func (u PoolUse) moved(m Movement) PoolUse {
	const slowRequest = time.Minute
	switch rise := m.Spent + m.Reserved; {
	case m.Before > u.opened().Unix():
		u.Used, u.Reserved, u.Dollars = u.Used+m.Runs, u.Reserved+m.Reserved, u.Dollars+rise
	case m.At.Add(slowRequest).After(u.opened()):
		if m.ReleasedAt >= u.opened().Unix() {
			rise -= m.Released
		}
		u.Dollars += max(rise, 0)
	}
	return u
}

// InMonth is a budget as it stood at the end of a month that is over. It returns false if nothing is known of that.
func (u PoolUse) InMonth(month Month) (PoolUse, bool) {
	i := slices.IndexFunc(u.Closed, func(w ClosedWindow) bool { return w.month() == month })
	if i < 0 {
		// A window of many weeks may have been open throughout.
		return PoolUse{Pool: u.Pool, Name: u.Name, Ends: u.Ends, Dollars: u.Dollars}, u.Budget > 0 && u.opened().Before(month.End())
	}
	return PoolUse{Pool: u.Closed[i].Pool, Name: u.Name, Ends: u.Closed[i].Ends, Dollars: u.Closed[i].Dollars}, true
}

// ExpiresAt is when the pool's record may go, if it is not written again.
func (u PoolUse) ExpiresAt() time.Time {
	if u.Budget > 0 || len(u.Waiting) > 0 {
		return MonthOf(u.Ends).ExpiresAt()
	}
	return u.Ends.Add(24 * time.Hour)
}
