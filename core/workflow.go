package core

import (
	"cmp"
	"slices"
	"time"
)

// Workflow is everything known of one workflow file. It is stored as one document, so a skip costs one read.
type Workflow struct {
	// Repository is the name that it last asked under.
	Repository string
	File       string
	// LastScheduled is its newest scheduled ask, and SilentAt is when the lack of another would be a fault.
	LastScheduled stamp
	SilentAt      stamp
	// Gates has the most recently asked first.
	Gates []*gateState

	refunds []Charge
}

type gateState struct {
	Gate
	LastAsked  stamp
	LastTicket int64
	Clocks     map[string]*clock
	// Runs is in the order of their ids.
	Runs []runNote
}

// runNote is what a gate remembers of a run.
type runNote struct {
	ID int64
	At stamp
	// Examined is the latest finished attempt whose jobs have been applied.
	Examined int
	Flags    noteFlags
}

type noteFlags uint8

const (
	asked noteFlags = 1 << iota
	// grantedWhole: the run was granted the scope "", so its unmarked jobs stand for that alone.
	grantedWhole
	// unusedWhole and unusedScoped: the run held work that no clock could take yet, so a new clock must read it again.
	unusedWhole
	unusedScoped
)

func unusedFlag(scope string) noteFlags {
	if scope == "" {
		return unusedWhole
	}
	return unusedScoped
}

func (n runNote) has(flag noteFlags) bool { return n.Flags&flag != 0 }

func (g *gateState) findNote(run int64) (int, bool) {
	return slices.BinarySearchFunc(g.Runs, run, func(n runNote, id int64) int { return cmp.Compare(n.ID, id) })
}

func (g *gateState) note(run int64) runNote {
	if i, found := g.findNote(run); found {
		return g.Runs[i]
	}
	return runNote{}
}

func (g *gateState) editNote(run int64, at time.Time) *runNote {
	i, found := g.findNote(run)
	if !found {
		g.Runs = slices.Insert(g.Runs, i, runNote{ID: run})
	}
	g.Runs[i].At = max(g.Runs[i].At, stampOf(at))
	return &g.Runs[i]
}

// examined tells whether there is nothing more to learn of the attempt that was granted.
func (g *gateState) examined(grant grant) bool {
	return g.note(grant.Run).Examined >= grant.Attempt || grant.Proof == proofOtherBranch
}

// reopen makes the runs whose work went unused count as unexamined.
func (g *gateState) reopen(unused noteFlags) {
	for i, n := range g.Runs {
		if n.has(unused) {
			g.Runs[i].Examined = 0
		}
	}
}

// trustsUnasked tells whether runs that never asked can be evidence for the clock.
func (g *gateState) trustsUnasked(c *clock) bool {
	return g.StepName() != "" || c.Asker == askerSeparate
}

// counts tells whether the run can be evidence at all: a fork or another branch must not silence the job.
func (g Gate) counts(run Run) bool { return !run.Fork && g.covers(run.Branch) }

// register finds or adds a gate, and makes it the most recently asked.
func (w *Workflow) register(gate Gate) *gateState {
	g := &gateState{Clocks: map[string]*clock{}}
	if i := slices.IndexFunc(w.Gates, func(g *gateState) bool { return g.same(gate) }); i >= 0 {
		g = w.Gates[i]
		w.Gates = slices.Delete(w.Gates, i, i+1)
	}
	g.Gate = gate
	w.Gates = slices.Insert(w.Gates, 0, g)
	return g
}

// Gated tells whether any tick of the workflow has asked.
func (w *Workflow) Gated() bool { return len(w.Gates) > 0 }

// TakeRefunds returns the pool charges that observations have given back. They must be stored with the workflow.
func (w *Workflow) TakeRefunds() []Charge {
	refunds := w.refunds
	w.refunds = nil
	return refunds
}
