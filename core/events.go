package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// Events is a set of the events that start workflows. The zero value is empty.
type Events struct {
	// AllBut turns Names into the events that the set lacks.
	AllBut bool     `cbor:"1,keyasint,omitzero"`
	Names  []string `cbor:"2,keyasint,omitempty"`
}

// Has tells whether the set holds the event. An unknown event may be any, so only the empty set lacks it.
func (e Events) Has(event string) bool {
	if event == "" {
		return e.AllBut || len(e.Names) > 0
	}
	return slices.Contains(e.Names, event) != e.AllBut
}

// With is the set and these events.
func (e Events) With(events ...string) Events { return e.inverse().Without(events...).inverse() }

// Without is the set less these events.
func (e Events) Without(events ...string) Events {
	if e.AllBut {
		return Events{true, slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Names, events))))}
	}
	return Events{Names: list.Only(e.Names, func(name string) bool { return !slices.Contains(events, name) })}
}

func (e Events) inverse() Events { return Events{!e.AllBut, e.Names} }

// counts tells whether a run does the cron's work. Any other may run the same job to another end, as a dry run does.
func (p Policy) counts(event string, scheduled bool) bool {
	return scheduled || !p.Uncounted.Has(event)
}

// counts is [Policy.counts] for a run of the history.
func (q *Inquiry) counts(run evidence.Run) bool {
	return q.ask.Policy.counts(run.Event, q.workflow.scheduled(run, q.gate.note(run.ID)))
}

// askerCounts is [Policy.counts] for the asking run.
func (q *Inquiry) askerCounts() bool {
	return q.ask.scheduled() || q.counts(evidence.Run{ID: q.ask.RunID, Event: q.ask.Event, Actor: q.ask.Actor})
}
