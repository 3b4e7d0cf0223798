package simulation

import (
	"context"
	"fmt"
)

// What one clock and one gate may keep, however long they live.
const (
	mostGrants   = 100
	mostOutcomes = 36
	spareNotes   = 128
)

// auditStored opens the repository's record with a reader of its own, and counts what it holds.
func (r *repo) auditStored() {
	for doc, err := range r.store.List(context.Background(), fmt.Sprint("repository/", r.target.Repository.ID)) {
		var record census
		if err == nil {
			record, err = takeCensus(doc.Body)
		}
		if err != nil || record.notes == 0 || doc.ExpiresAt.IsZero() {
			r.violate(ruleBounded, "%s has no record of one gate, with runs and an expiry: %v", r.name, err)
			return
		}
		r.tally[audited]++
		allowed := spareNotes + r.runsInReach()
		for _, c := range record.clocks {
			if allowed += c.grants; c.grants > mostGrants || c.outcomes > mostOutcomes {
				r.violate(ruleBounded, "%s keeps %d grants and %d outcomes for one clock", r.name, c.grants, c.outcomes)
			}
		}
		if record.notes > allowed {
			r.violate(ruleBounded, "%s keeps notes of %d runs, and needs at most %d", r.name, record.notes, allowed)
		}
	}
}

// runsInReach counts the runs that a look could still have listed when the record was last asked about.
func (r *repo) runsInReach() (count int) {
	since := r.ledgers[r.scopes[0]].lastStored - r.idleInterval(never) - 2*day
	for _, run := range r.runs {
		if run.latest(never).start >= since {
			count++
		}
	}
	return count
}
