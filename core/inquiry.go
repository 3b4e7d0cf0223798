package core

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core/internal/list"

	"duegate/core/money"
)

// Inquiry is an ask on its way to an answer. Three verbs drive it: fetch what it [Inquiry.Wants] and let it
// [Inquiry.Take] each fact, in any order, until it wants nothing; then [Inquiry.Decide]. It changes its workflow as it
// goes, and the caller stores that together with the [Effects], or stores neither.
type Inquiry struct {
	workflow *Workflow
	gate     *gateState
	// ask has the policy that applies, which is askedPolicy unless there is an override.
	ask         Ask
	askedPolicy Policy
	override    *Override
	now         time.Time
	entries     []*entry

	// pause is the one over this workflow, or nil.
	pause      *Pause
	pausesRead bool
	// look is nil until one has begun.
	look *look
	// pool is nil if the ask names none, or if it could not be read.
	pool                    *money.PoolUse
	poolRead, poolContended bool
	// poolShut is true if the pool is strict, and cannot be charged.
	poolShut bool
	// journalRoom is how many more scopes of the workflow may reserve money.
	journalRoom int

	// evidence is how the first candidate's clock weighed the jobs of each run that was read.
	evidence map[int64][]weighed
	selected []*entry
}

// entry is one candidate of the ask.
type entry struct {
	Candidate
	clock  *clock
	change change
	// open is true if the stored state could not answer, so that the look is for this candidate.
	open bool

	// The rest is set by Decide. hasGrant is true if the asking attempt had a live grant already.
	hasGrant bool
	cadence  cadence
	flight   flight
	brake    brake
	waits    poolPlace
	code     Code
}

// Ask begins an inquiry, and registers its gate and clocks.
func (w *Workflow) Ask(ask Ask, now time.Time) *Inquiry {
	ask.RunAttempt = min(max(ask.RunAttempt, 1), mostAttempts)
	ask, w.anyBotStarts = ask.withStartCron(), ask.StartCron != "" && !ask.Attested
	q := &Inquiry{workflow: w, gate: w.register(ask.Gate), ask: ask, now: now, evidence: map[int64][]weighed{}}
	q.recallInterval()
	q.askedPolicy, q.override = q.ask.Policy, w.OverrideAt(now)
	q.ask.Policy = q.override.applyTo(q.askedPolicy)
	var added scopeKinds
	for _, candidate := range ask.Candidates {
		c := q.gate.Clocks[candidate.Scope]
		if c == nil {
			c = &clock{FirstAsked: stampOf(now)}
			q.gate.Clocks[candidate.Scope] = c
			added.add(candidate.Scope)
		}
		e := &entry{Candidate: candidate, clock: c, change: ask.changeOf(candidate, c.Change, now)}
		e.open = q.callsForLook(e)
		q.entries = append(q.entries, e)
	}
	q.gate.reopen(added)
	return q
}

// recallInterval replaces an interval that could not be read with the newest that one of the ask's clocks has stored.
func (q *Inquiry) recallInterval() {
	if q.ask.IntervalFault == "" || !q.ask.Policy.NamesJob {
		return
	}
	var recalled *clock
	for _, candidate := range q.ask.Candidates {
		if c := q.gate.Clocks[candidate.Scope]; c != nil && (recalled == nil || c.LastScheduled > recalled.LastScheduled) {
			recalled = c
		}
	}
	if recalled != nil {
		q.ask.Policy.Interval = recalled.Policy.Interval
		q.ask.Warnings = append(list.Only(q.ask.Warnings, func(warning string) bool { return !strings.HasPrefix(warning, q.ask.IntervalFault) }),
			fmt.Sprintf("%s Using %s, as before.", q.ask.IntervalFault, Span(recalled.Policy.Interval)))
	}
}

func (q *Inquiry) bypassed(e *entry) bool { return e.Force || q.ask.Bypasses() }

func (q *Inquiry) cadenceOf(e *entry) cadence {
	return e.clock.cadence(q.ask.Policy, e.change, q.ask.RunID, q.now)
}

// Wants lists what to fetch next, most useful first: one read of the store, or any number of GitHub. The list changes
// with each fact that is taken. A bypass and a cached skip want nothing.
func (q *Inquiry) Wants() []Read {
	if q.look != nil && !q.look.closed {
		if reads := q.nextReads(); len(reads) > 0 {
			return reads
		}
		q.closeLook()
	}
	due := slices.ContainsFunc(q.entries, func(e *entry) bool { return !q.bypassed(e) && q.cadenceOf(e).skip == "" })
	switch {
	case due && !q.pausesRead:
		return []Read{{Kind: ReadPauses}}
	case q.pause != nil:
	case q.look == nil && slices.ContainsFunc(q.entries, func(e *entry) bool { return e.open }):
		q.look = newLook()
		return q.Wants()
	case due && q.ask.Pool != "" && !q.poolRead:
		return []Read{{Kind: ReadPool}}
	}
	return nil
}

// Take supplies a fact that was wanted.
func (q *Inquiry) Take(fact Fact) {
	switch fact.Kind {
	case ReadPauses:
		q.pause, q.pausesRead = q.workflow.pauseOver(q.ask.Repository, q.ask.Pool, fact.Pauses, q.now), true
	case ReadPool:
		q.pool, q.poolRead, q.poolContended = q.workflow.refunded(fact.Pool), true, fact.Fault.EndsLook()
		q.poolShut = q.ask.PoolRules.Strict && q.pool == nil
	default:
		q.takeHistory(fact)
	}
}

// Resume carries over what was fetched for the same ask on an older state, so that a conflict costs no second look.
func (q *Inquiry) Resume(earlier *Inquiry) {
	if q.pause, q.pausesRead = earlier.pause, earlier.pausesRead; earlier.look != nil {
		q.replay(earlier.look)
		if q.lostClockOf(earlier) {
			q.look.closed, q.look.gap = false, nil // It passed over the runs which that clock knew.
		}
	}
}

// lostClockOf tells whether a clock that the earlier inquiry found stored has since expired or been removed.
func (q *Inquiry) lostClockOf(earlier *Inquiry) bool {
	for i, e := range q.entries {
		if e.clock.LastAsked == 0 && earlier.entries[i].clock.FirstAsked < stampOf(earlier.now) {
			return true
		}
	}
	return false
}
