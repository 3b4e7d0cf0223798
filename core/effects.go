package core

import (
	"time"

	"duegate/core/money"
)

// Effects are what must be committed together with a workflow that has changed.
type Effects struct {
	// Movements are the runs that grants take from their pools, and those that come back unspent.
	Movements []money.Movement
	// Admissions rest on what a pool had left, so they stand only if nobody has written that pool since it was read.
	Admissions []Admission
	// Costs is true if the journal has something new for the budgets or the books.
	Costs bool
	// Wake is when the timer must next visit the workflow, or zero.
	Wake time.Time
}

// Admission is a job that a pool has granted, and so leaves its line; or has refused, and so joins it.
type Admission struct {
	Pool    string
	Job     money.Waiter
	Granted bool
}

// ApplyTo changes the pool's line.
func (a Admission) ApplyTo(pool money.PoolUse) money.PoolUse {
	if a.Granted {
		return pool.Without(a.Job.WaiterID)
	}
	return pool.Joined(a.Job)
}

// Effects hands back what has followed from the changes since it was last called. It brings the next start up to date.
func (w *Workflow) Effects(now time.Time) Effects {
	effects := w.pending
	if w.pending, effects.Costs = (Effects{}), w.Journal.Changed() || !w.Gated(); w.Starts != nil {
		w.planStart(now)
		effects.Wake = w.Starts.Wake()
	}
	return effects
}

// refunded is a copy of a pool with the charges that a look has given back, since they may be what pays for this run.
func (w *Workflow) refunded(pool *money.PoolUse) *money.PoolUse {
	if pool == nil {
		return nil
	}
	copied := *pool
	for _, movement := range w.pending.Movements {
		if movement.Pool == pool.Name {
			copied = copied.After(movement)
		}
	}
	return &copied
}
