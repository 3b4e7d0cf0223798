package core

import (
	"time"

	"duegate/core/money"
)

// Effects are what must be committed together with a workflow that has changed.
type Effects struct {
	// Charges are the runs that new grants take from their pools, and Refunds those that came back unspent.
	Charges, Refunds []money.Charge
	// Costs is true if the journal has something new for the budgets or the books.
	Costs bool
	// Wake is when the timer must next visit the workflow, or zero.
	Wake time.Time
}

// Effects hands back what has followed from the changes since it was last called. It brings the next start up to date.
func (w *Workflow) Effects(now time.Time) Effects {
	effects := Effects{Charges: w.charges, Refunds: w.refunds, Costs: w.Journal.Changed() || !w.Gated()}
	if w.charges, w.refunds = nil, nil; w.Starts != nil {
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
	for _, charge := range w.refunds {
		if charge.Pool == pool.Name {
			copied.Refund(charge)
		}
	}
	return &copied
}
