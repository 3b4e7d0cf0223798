package core

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/core/start"
)

// Workflow is everything known of one workflow file. It is stored as one document, so a skip costs one read.
type Workflow struct {
	// Repository is the name that it last asked under.
	Repository string `cbor:"1,keyasint,omitzero"`
	File       string `cbor:"2,keyasint,omitzero"`
	// LastScheduled is its newest scheduled ask, and SilentAt is when the lack of another would be a fault.
	LastScheduled stamp `cbor:"3,keyasint,omitzero"`
	SilentAt      stamp `cbor:"4,keyasint,omitzero"`
	// Gates has the most recently asked first.
	Gates []*gateState `cbor:"5,keyasint,omitempty"`
	// Ticks are its last three scheduled runs, oldest first, and LastRun is the run that asked last.
	Ticks   []int64 `cbor:"6,keyasint,omitempty"`
	LastRun int64   `cbor:"7,keyasint,omitzero"`
	// DroppedSince is the earliest first ask of any clock that is gone. A run since then may have been refused by it.
	DroppedSince stamp `cbor:"8,keyasint,omitzero"`
	// Override may have ended.
	Override *Override `cbor:"9,keyasint,omitzero"`
	// Starts is nil until an ask has given a start_cron.
	Starts *start.State `cbor:"60,keyasint,omitzero"`
	// HeldStarts are oldest first.
	HeldStarts []stretch `cbor:"70,keyasint,omitempty"`

	// RepositoryID is part of the record's key, so whoever opens the record sets it.
	RepositoryID int64 `cbor:"-"`
	// Journal is what its books do not have yet.
	Journal money.Journal `cbor:"40,keyasint,omitzero"`

	// LastTick is the time that its newest tick covers in the books.
	LastTick coveredTick `cbor:"41,keyasint,omitzero"`
	// CrowdedUntil is how long it reads as unhealthy, since a live clock was dropped for lack of room.
	CrowdedUntil stamp `cbor:"42,keyasint,omitzero"`

	// pending has the movements and admissions that are yet to be handed back.
	pending Effects
	// anyBotStarts is for check, which has no App to tell the service's bot by.
	anyBotStarts bool
	tariff       money.Tariff
}

type gateState struct {
	evidence.Gate `cbor:"1,keyasint,omitzero"`
	LastAsked     stamp             `cbor:"2,keyasint,omitzero"`
	LastTicket    int64             `cbor:"3,keyasint,omitzero"`
	Clocks        map[string]*clock `cbor:"4,keyasint,omitempty"`
	// Runs is in the order of their ids.
	Runs []runNote `cbor:"5,keyasint,omitempty"`
	// Forgotten spans every note that has been dropped.
	Forgotten runSpan `cbor:"6,keyasint,omitzero"`
	// Loops is true once one job has served several scopes, so that a job with no marker may not be the whole work.
	Loops bool `cbor:"7,keyasint,omitzero"`
	// SelectedBy is the newest scheduled run whose ask was a select.
	SelectedBy int64 `cbor:"60,keyasint,omitzero"`
}

// clock is the state of one gate and scope.
type clock struct {
	Policy Policy `cbor:"1,keyasint,omitzero"`
	Change change `cbor:"2,keyasint,omitzero"`
	// Reach is the longest interval that applied to the newest ask, which may not be in the stored policy.
	Reach         time.Duration `cbor:"3,keyasint,omitzero"`
	FirstAsked    stamp         `cbor:"4,keyasint,omitzero"`
	LastAsked     stamp         `cbor:"5,keyasint,omitzero"`
	LastScheduled stamp         `cbor:"6,keyasint,omitzero"`
	LastIdle      stamp         `cbor:"7,keyasint,omitzero"`
	LastCode      Code          `cbor:"8,keyasint,omitzero"`
	Asker         asker         `cbor:"9,keyasint,omitzero"`
	// Ticket is the clock's place in the line, or zero if it is not waiting.
	Ticket int64 `cbor:"10,keyasint,omitzero"`
	// Place is where it stood in the last selection that granted it.
	Place int `cbor:"11,keyasint,omitzero"`
	// Grants and Outcomes are oldest first.
	Grants   []grant   `cbor:"12,keyasint,omitempty"`
	Outcomes []outcome `cbor:"13,keyasint,omitempty"`
	refusals
	// Doubted is the anchor that the newest doubtful job would have given, had it counted.
	Doubted stamp `cbor:"17,keyasint,omitzero"`
	// Sought is the unscheduled run for which a look last sought a yardstick.
	Sought int64 `cbor:"18,keyasint,omitzero"`
	// DeniedLooks counts the newest looks that GitHub denied, and Denial is what it said to the last of them.
	DeniedLooks int    `cbor:"19,keyasint,omitzero"`
	Denial      string `cbor:"20,keyasint,omitzero"`
	// PausedFor is how much of its wait had been spent paused, as of LastPaused.
	LastPaused stamp         `cbor:"21,keyasint,omitzero"`
	PausedFor  time.Duration `cbor:"22,keyasint,omitzero"`
	// Answers are oldest first.
	Answers []stretch `cbor:"24,keyasint,omitempty"`
	// Requested is when an operator asked for a run, until it is known to have been done.
	Requested stamp `cbor:"25,keyasint,omitzero"`
	// Followed is the anchor's run, once a look has shown that there is no more to see of how it ended.
	Followed int64 `cbor:"26,keyasint,omitzero"`
	// Cause is why it waits: the newest answer to a run that counts, a pause aside. Formats before 3 have only LastCode.
	Cause answerAt `cbor:"27,keyasint,omitzero"`
	// Pool is the one that came with Policy, and Blocker the run that held the gate if Cause is InFlight.
	Pool    string `cbor:"30,keyasint,omitzero"`
	Blocker int64  `cbor:"31,keyasint,omitzero"`
	// Starved is when a start was last left out for its spent pool, and KeptUntil how long a rare cron needs it to live.
	Starved   stamp `cbor:"60,keyasint,omitzero"`
	KeptUntil stamp `cbor:"61,keyasint,omitzero"`
	// LastRunner and LastOutside are what its newest counted run cost, which is what a grant reserves.
	LastRunner  runnerCost  `cbor:"40,keyasint,omitzero"`
	LastOutside outsideCost `cbor:"41,keyasint,omitzero"`
	// Terms came with Policy, and Budget is their pool's. They price the work of a run that has no grant.
	Terms  money.Terms  `cbor:"42,keyasint,omitzero"`
	Budget money.Amount `cbor:"43,keyasint,omitzero"`
	// Waits is its place in its pool's line when it was last refused. Turn is the one that it was last served by, until it rejoins.
	Waits poolPlace `cbor:"44,keyasint,omitzero"`
	Turn  time.Time `cbor:"45,keyasint,omitzero"`
}

type answerAt struct {
	Code Code  `cbor:"1,keyasint,omitzero"`
	At   stamp `cbor:"2,keyasint,omitzero"`
}

func (c *clock) cause() answerAt { return cmp.Or(c.Cause, answerAt{c.LastCode, c.LastAsked}) }

// register finds or adds a gate, and makes it the most recently asked.
func (w *Workflow) register(gate evidence.Gate) *gateState {
	g := &gateState{}
	if i := slices.IndexFunc(w.Gates, func(g *gateState) bool { return g.Same(gate) }); i >= 0 {
		g = w.Gates[i]
		w.Gates = slices.Delete(w.Gates, i, i+1)
	}
	if g.Gate = gate; g.Clocks == nil {
		g.Clocks = map[string]*clock{}
	}
	w.Gates = slices.Insert(w.Gates, 0, g)
	return g
}

// Gated tells whether any tick of the workflow has asked.
func (w *Workflow) Gated() bool { return len(w.Gates) > 0 }
