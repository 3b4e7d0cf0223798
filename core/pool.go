package core

import "time"

// Pool allows Limit grants a Window, across all repositories.
type Pool struct {
	Limit  int           `json:"limit"`
	Window time.Duration `json:"window"`
}

// PoolUse is how much of a pool's current window is spent.
type PoolUse struct {
	Pool
	Name string    `json:"name"`
	Ends time.Time `json:"ends"`
	Used int       `json:"used"`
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
	if u.Window != pool.Window || ends.After(u.Ends) {
		u.Ends, u.Used = ends, 0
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
