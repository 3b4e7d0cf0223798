package simulation

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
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
		var record struct {
			Gates []struct {
				Clocks map[string]struct{ Grants, Outcomes []struct{} }
				Runs   []byte
			}
		}
		var text *gzip.Reader
		if err == nil {
			text, err = gzip.NewReader(bytes.NewReader(doc.Body))
		}
		if err == nil {
			err = json.NewDecoder(text).Decode(&record)
		}
		if err != nil || len(record.Gates) != 1 || len(record.Gates[0].Runs) == 0 || doc.ExpiresAt.IsZero() {
			r.violate(ruleBounded, "%s has no record of one gate, with runs and an expiry: %v", r.name, err)
			return
		}
		r.tally[audited]++
		allowed := spareNotes + r.runsInReach()
		for scope, c := range record.Gates[0].Clocks {
			if allowed += len(c.Grants); len(c.Grants) > mostGrants || len(c.Outcomes) > mostOutcomes {
				r.violate(ruleBounded, "%s keeps %d grants and %d outcomes for %q", r.name, len(c.Grants), len(c.Outcomes), scope)
			}
		}
		if notes := countNotes(record.Gates[0].Runs); notes > allowed {
			r.violate(ruleBounded, "%s keeps notes of %d runs, and needs at most %d", r.name, notes, allowed)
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

// countNotes relies on a note being four varints, each ending in a byte under 128.
func countNotes(packed []byte) (count int) {
	for _, b := range packed {
		if b < 128 {
			count++
		}
	}
	return count / 4
}
