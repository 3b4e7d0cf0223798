package simulation

import (
	"context"
	"encoding/json"
	"fmt"

	"duegate/core"
	"duegate/internal/store"
)

// What one clock and one gate may keep, however long they live.
const (
	mostGrants   = 120
	mostOutcomes = 60
	spareNotes   = 128
)

// record is the repository's stored document, which is empty if there is none. The store in memory never fails.
func (r *repo) record() store.Document {
	doc, _ := r.store.Get(context.Background(), r.key())
	return doc
}

func (r *repo) key() store.Key {
	return store.Key{Partition: fmt.Sprint("repository/", r.target.Repository.ID), Name: workflowFile}
}

// logRecords ends a history with what the store held.
func (w *world) logRecords() {
	for _, r := range w.repos {
		if workflow, err := core.DecodeWorkflow(r.record().Body, w.clock()); err == nil {
			text, _ := json.Marshal(workflow)
			w.logf("%s stores %s", r.name, text)
		}
	}
}

// auditStored opens the repository's record, and counts what it holds.
func (r *repo) auditStored() {
	doc := r.record()
	if doc.Version == "" {
		return
	}
	workflow, err := core.DecodeWorkflow(doc.Body, r.clock())
	if _, overridden := r.overrideAt(r.now); err != nil || doc.ExpiresAt.IsZero() && !overridden {
		r.violate(ruleBounded, "%s has no record that opens and expires: %v", r.name, err)
		return
	}
	r.tally[audited]++
	if most := r.bounds; most.Gates != 0 && len(workflow.Gates) > most.Gates || most.RecordBytes != 0 && len(doc.Body) > most.RecordBytes {
		r.violate(ruleBounded, "%s keeps %d gates in %d bytes", r.name, len(workflow.Gates), len(doc.Body))
	}
	for _, g := range workflow.Gates {
		allowed := spareNotes + r.runsInReach(instant(g.LastAsked)*1e9)
		for _, c := range g.Clocks {
			if allowed += len(c.Grants) + len(c.Outcomes); len(c.Grants) > mostGrants || len(c.Outcomes) > mostOutcomes {
				r.violate(ruleBounded, "%s keeps %d grants and %d outcomes for one clock", r.name, len(c.Grants), len(c.Outcomes))
			}
		}
		if len(g.Runs) > allowed {
			r.violate(ruleBounded, "%s keeps notes of %d runs, and needs at most %d", r.name, len(g.Runs), allowed)
		}
	}
}

// runsInReach counts the runs that a look could have listed at an instant, and those since.
func (r *repo) runsInReach(at instant) (count int) {
	for _, run := range r.runs {
		if run.latest(never).start >= at-r.longestEver()-2*day {
			count++
		}
	}
	return count
}
