package money

import (
	"slices"
	"time"
)

// lineBytes bounds a pool's line, which is stored with it. That is about a thousand jobs; any more wait with no place.
const lineBytes = 250_000

// WaiterID names a clock across the fleet.
type WaiterID struct {
	RepositoryID int64  `json:"repository_id"`
	Workflow     string `json:"workflow"`
	Gate         Digest `json:"gate,string"`
	Scope        string `json:"scope,omitzero"`
}

// Waiter is a job that a pool has refused. Room is set aside for it before any that has waited less.
type Waiter struct {
	WaiterID
	// Repository and Job are for showing.
	Repository string `json:"repository"`
	Job        string `json:"job"`
	// Needs is what it would reserve of a budget.
	Needs Amount    `json:"needs,omitzero"`
	Since time.Time `json:"since"`
	// SureUntil is how long its place is safe. A refusal writes nothing here, so after that only its clock can tell.
	SureUntil time.Time `json:"sure_until"`
	// Turn is the last refill, plus a microsecond for each job that stood before it then. Jobs that one refill serves all fall
	// due again together. They rejoin by their turns, or the earliest crons would gain a run each time.
	Turn time.Time `json:"turn,omitzero"`
}

func withTurns(line []Waiter, refill time.Time) []Waiter {
	line = slices.Clone(line)
	for i := range line {
		line[i].Turn = refill.Add(time.Duration(i) * time.Microsecond)
	}
	return line
}

// PlaceOf counts from 1. It is zero for a job that does not wait.
func (u PoolUse) PlaceOf(id WaiterID) int {
	return 1 + slices.IndexFunc(u.Waiting, func(w Waiter) bool { return w.WaiterID == id })
}

// room is what a pool has left, in its own unit: runs or money.
type room struct {
	left   Amount
	budget bool
}

func (u PoolUse) room() room {
	if u.Budget > 0 {
		return room{max(u.Budget-u.Dollars, 0), true}
	}
	return room{Amount(max(u.Limit-u.Used, 0)), false}
}

// take is false if there is no room. A budget that is used up has none, even for work that is free.
func (r *room) take(needs Amount) bool {
	if !r.budget {
		needs = 1
	}
	fits := r.left > 0 && needs <= r.left
	if fits {
		r.left -= needs
	}
	return fits
}

// SetAside has the jobs before this one for which there is room. One that does not fit in what is left blocks nobody.
func (u PoolUse) SetAside(before WaiterID) []Waiter {
	served, _ := u.setAside(before)
	return served
}

func (u PoolUse) setAside(before WaiterID) (served []Waiter, rest room) {
	rest = u.room()
	for _, w := range u.Waiting {
		if w.WaiterID == before {
			break
		}
		if rest.take(w.Needs) {
			served = append(served, w)
		}
	}
	return served, rest
}

// Admits tells whether a job fits in what those before it leave.
func (u PoolUse) Admits(id WaiterID, needs Amount) bool {
	_, rest := u.setAside(id)
	return rest.take(needs)
}

// Refusing tells whether any job waits for which there is no room.
func (u PoolUse) Refusing() bool { return len(u.SetAside(WaiterID{})) < len(u.Waiting) }

// Needed is what all the jobs that wait would reserve.
func (u PoolUse) Needed() (sum Amount) {
	for _, w := range u.Waiting {
		sum += w.Needs
	}
	return sum
}

// Anonymous is the pool with nothing of the jobs in its line but their order and their needs.
func (u PoolUse) Anonymous() PoolUse {
	u.Waiting = slices.Clone(u.Waiting)
	for i, w := range u.Waiting {
		u.Waiting[i] = Waiter{WaiterID: WaiterID{Gate: Digest(i + 1)}, Needs: w.Needs}
	}
	return u
}

// Joined is the pool with a job in its line. One that waits already keeps its place.
func (u PoolUse) Joined(job Waiter) PoolUse {
	u.Waiting = slices.Clone(u.Waiting)
	if place := u.PlaceOf(job.WaiterID); place > 0 {
		u.Waiting[place-1].Needs = job.Needs
		return u
	}
	const fixedBytes = 220
	size := 0
	for _, w := range u.Waiting {
		size += fixedBytes + len(w.Repository) + len(w.Workflow) + len(w.Job) + len(w.Scope)
	}
	if size < lineBytes {
		u.Waiting = append(u.Waiting, job)
		slices.SortStableFunc(u.Waiting, func(a, b Waiter) int { return a.Since.Compare(b.Since) })
	}
	return u
}

// Without is the pool with a job gone from its line.
func (u PoolUse) Without(id WaiterID) PoolUse {
	if place := u.PlaceOf(id); place > 0 {
		u.Waiting = slices.Delete(slices.Clone(u.Waiting), place-1, place)
	}
	return u
}
