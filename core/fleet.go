package core

import (
	"maps"
	"strings"
	"time"
)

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

// Everything in place of a repository's name makes a pause cover the whole fleet.
const Everything = "*"

// Pause holds back every run but bypasses.
type Pause struct {
	// Repository is owner/name, or Everything.
	Repository string    `json:"repository"`
	Reason     string    `json:"reason"`
	Until      time.Time `json:"until"`
}

// Pauses are the fleet's pauses, by repository in lower case.
type Pauses map[string]Pause

// Set adds a pause, or replaces the one for its repository.
func (p Pauses) Set(pause Pause) { p[strings.ToLower(pause.Repository)] = pause }

// Lift removes the pause for exactly this repository, and tells whether there was one.
func (p Pauses) Lift(repository string) bool {
	_, found := p[strings.ToLower(repository)]
	delete(p, strings.ToLower(repository))
	return found
}

// Expire removes the pauses that have ended.
func (p Pauses) Expire(now time.Time) {
	maps.DeleteFunc(p, func(_ string, pause Pause) bool { return !pause.Until.After(now) })
}

// Covering returns the pause that holds the repository longest.
func (p Pauses) Covering(repository string, now time.Time) (Pause, bool) {
	pause := p[strings.ToLower(repository)]
	if all := p[Everything]; all.Until.After(pause.Until) {
		pause = all
	}
	return pause, pause.Until.After(now)
}
