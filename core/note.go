package core

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/evidence"
)

// runNote is what a gate remembers of a run.
type runNote struct {
	ID int64 `cbor:"1,keyasint,omitzero"`
	// At is the latest time known of it.
	At stamp `cbor:"2,keyasint,omitzero"`
	// Examined is the latest finished attempt of which there is nothing more to learn.
	Examined int `cbor:"3,keyasint,omitzero"`
	// Given only rises. The next three fields are zero while it is neverAsked.
	Given given `cbor:"4,keyasint,omitzero"`
	// AskedIn is the latest attempt that asked.
	AskedIn int `cbor:"5,keyasint,omitzero"`
	// AskedScopes is true if it asked about a scope other than "", and Scheduled if any of its asks was scheduled.
	AskedScopes bool `cbor:"6,keyasint,omitzero"`
	Scheduled   bool `cbor:"7,keyasint,omitzero"`
	// Untaken is the work in it that no clock could take. A clock that later can must read the run again.
	Untaken scopeKinds `cbor:"8,keyasint,omitzero"`
}

// given is the most that a gate has told a run.
type given uint8

const (
	// neverAsked: no answer to it was stored, so its jobs alone speak for it.
	neverAsked given = iota
	// forgotten: its note may have been dropped. It is taken as refused, since a forgotten refusal must not become work.
	forgotten
	refusedAll
	grantedScopes
	// grantedWhole: it was granted the scope "", so its jobs with no marker stand for that alone.
	grantedWhole
)

func (n runNote) asked() bool { return n.Given != neverAsked }

// refusedEverything is false of a later attempt, whose answer may have been lost.
func (n runNote) refusedEverything(run evidence.Run) bool {
	return n.Given < grantedScopes && run.LatestAttempt() <= n.AskedIn
}

// scopeKinds tells the scope "" from all the others.
type scopeKinds struct {
	Whole  bool `cbor:"1,keyasint,omitzero"`
	Scoped bool `cbor:"2,keyasint,omitzero"`
}

func (k *scopeKinds) add(scope string) {
	k.Whole, k.Scoped = k.Whole || scope == "", k.Scoped || scope != ""
}

func (k scopeKinds) has(scope string) bool {
	return k.Whole && scope == "" || k.Scoped && scope != ""
}

func (g *gateState) findNote(run int64) (int, bool) {
	return slices.BinarySearchFunc(g.Runs, run, func(n runNote, id int64) int { return cmp.Compare(n.ID, id) })
}

func (g *gateState) note(run int64) runNote {
	if i, found := g.findNote(run); found {
		return g.Runs[i]
	}
	if g.Forgotten.contains(run) {
		return runNote{ID: run, Given: forgotten, AskedIn: mostAttempts, AskedScopes: true}
	}
	return runNote{ID: run}
}

func (g *gateState) editNote(run int64, at time.Time) *runNote {
	i, found := g.findNote(run)
	if !found {
		g.Runs = slices.Insert(g.Runs, i, g.note(run))
	}
	g.Runs[i].At = max(g.Runs[i].At, stampOf(at))
	return &g.Runs[i]
}

// reopen makes the runs that hold untaken work of these kinds count as unexamined.
func (g *gateState) reopen(kinds scopeKinds) {
	for i, n := range g.Runs {
		if n.Untaken.Whole && kinds.Whole || n.Untaken.Scoped && kinds.Scoped {
			g.Runs[i].Examined = 0
		}
	}
}

// examined tells whether there is nothing more to learn of the attempt that was granted.
func (g *gateState) examined(grant grant) bool {
	return g.note(grant.Run).Examined >= grant.attempt() || grant.Doubt == doubtOtherBranch
}

// askersAround returns the nearest runs on either side that asked. Where there is none, the span is open.
func (g *gateState) askersAround(run int64) runSpan {
	around := runSpan{To: lastRunID}
	i, found := g.findNote(run)
	for _, n := range slices.Backward(g.Runs[:i]) {
		if n.asked() {
			around.From = n.ID
			break
		}
	}
	if found {
		i++
	}
	if next := slices.IndexFunc(g.Runs[i:], runNote.asked); next >= 0 {
		around.To = g.Runs[i+next].ID
	}
	return around
}
