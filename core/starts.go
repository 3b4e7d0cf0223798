package core

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
	"duegate/core/internal/times"
	"duegate/core/money"

	"duegate/core/cron"
	"duegate/core/start"
)

// withStartCron makes the start_cron the tick, if there is one.
func (a Ask) withStartCron() Ask {
	if schedule, err := cron.Parse(a.StartCron); err == nil {
		a.Policy.SetTick(schedule.Gaps())
	}
	return a
}

// OwnBranch is the branch whose own code the run has. It is empty for a pull request, a tag and a merge queue.
func (c Caller) OwnBranch() string {
	if c.fromPullRequest() || c.OnPassingRef() || c.Ref != "" && c.Ref != "refs/heads/"+c.Branch {
		return ""
	}
	return c.Branch
}

// scheduled tells whether a run of the history was a tick, even if no answer to it was stored.
func (w *Workflow) scheduled(run evidence.Run, note runNote) bool {
	started := w.Starts.Owns(run.ID, run.Event, run.Actor) || w.anyBotStarts && start.ByBot(run.Event, run.Actor)
	return run.Event == evidence.Schedule || note.Scheduled || started
}

// rememberStarts comes before the ask is noted anywhere else.
func (q *Inquiry) rememberStarts() {
	w, s, ask := q.workflow, q.workflow.Starts, q.ask
	if ask.Select && ask.scheduled() {
		q.gate.SelectedBy = max(q.gate.SelectedBy, ask.RunID)
	}
	if s == nil {
		return
	}
	if s.Tick == 0 && len(w.Ticks) > 0 {
		s.Tick, s.TickAt = slices.Max(w.Ticks), w.LastScheduled.time()
	}
	heard := start.Ask{Run: ask.RunID, Cron: ask.StartCron, Branch: ask.OwnBranch(), Scheduled: ask.scheduled(), Started: ask.Started}
	if ask.Event == evidence.Schedule && heard.Branch != "" && ask.RunID >= s.Tick {
		s.Branch = heard.Branch // GitHub fires crons on the default branch alone.
	}
	s.Hear(heard, q.now)
}

// started tells whether the next start is expected to ask about the clock.
func (w *Workflow) started(g *gateState, c *clock) bool {
	switch s := w.Starts; {
	case !s.Kept():
		return false
	case s.Tick == 0:
		return g.Covers(s.Branch)
	default:
		return g.askedAbout(c, s.Tick) || g.askedAbout(c, s.Earlier)
	}
}

func (w *Workflow) startedClocks() iter.Seq2[*gateState, *clock] {
	return func(yield func(*gateState, *clock) bool) {
		for _, g := range w.Gates {
			for _, c := range g.Clocks {
				if w.started(g, c) && !yield(g, c) {
					return
				}
			}
		}
	}
}

// foreseeable tells whether the next tick's questions are known: they are those of the last, unless that was a select.
func (w *Workflow) foreseeable() bool {
	s := w.Starts
	selected := func(g *gateState) bool { return g.SelectedBy >= cmp.Or(s.Earlier, s.Tick) }
	return s.Tick != 0 && !s.Blind && !slices.ContainsFunc(w.Gates, selected)
}

// StartDue tells whether the timer has something to do for the workflow now.
func (w *Workflow) StartDue(now time.Time) bool {
	w.planStart(now)
	return w.Starts.Due(now)
}

func (w *Workflow) planStart(now time.Time) {
	s := w.Starts
	if !w.Gated() {
		s.Cron = ""
	}
	s.Plan(w.firstWanted, now)
	// A quarterly cron's clock must live to be started, and to be seen silent.
	for _, c := range w.startedClocks() {
		if until := s.SilentAt().Add(7 * Day); until.After(c.expiry()) && !s.Stopped() {
			c.KeptUntil = stampOf(until)
		}
	}
}

// firstWanted is a [start.Wanted]. An override counts only for the times before it ends.
func (w *Workflow) firstWanted(from time.Time) time.Time {
	override := w.OverrideAt(from)
	first := w.Starts.TimeFrom(times.Latest(from, w.refusedUntil(override)))
	if override != nil && !override.Until.IsZero() && !first.Before(override.Until) {
		return w.firstWanted(override.Until)
	}
	return first
}

// refusedUntil is how long what is stored proves that every clock would refuse a tick.
func (w *Workflow) refusedUntil(override *Override) time.Time {
	if !w.foreseeable() {
		return time.Time{}
	}
	var ends []time.Time
	for g, c := range w.startedClocks() {
		ends = append(ends, c.refusesUntil(w.nextPolicy(g, c, override)))
	}
	if len(ends) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(ends, time.Time.Compare)
}

// nextPolicy is what the next start is expected to ask with. A push may have given a rarer cron since the policy was
// stored, which would bring more slack.
func (w *Workflow) nextPolicy(g *gateState, c *clock, override *Override) Policy {
	p, s := override.applyTo(c.Policy), w.Starts
	p.Tick, p.MiddleGaps = max(p.Tick, s.ShortestGap), slices.Concat(p.MiddleGaps, s.MiddleGaps, []time.Duration{s.LongestGap})
	if g.Job != "" && !p.NamesJob {
		p.NamesJob, p.Uncounted = true, Events{AllBut: true} // An older format did not store which events count.
	}
	return p
}

// refusesUntil errs on the early side, since a start too many costs a minute and one too few is a silent skip. So it
// ignores idleness. And if a run has not reported yet, it assumes the ending that makes the next run due soonest.
func (c *clock) refusesUntil(p Policy) time.Time {
	p.Idle = nil
	at := c.cadence(p, change{}, 0, time.Time{})
	due, shortest := at.dueAt, p.Interval
	if p.Retry != nil {
		shortest = min(shortest, p.Retry.Interval)
	}
	proof, unscheduled := at.unscheduledProof()
	if at.requested || unscheduled && !at.finishedYardstick(proof).Spent && c.Sought != proof.Run {
		due = time.Time{}
	}
	if slices.ContainsFunc(c.Grants, func(g grant) bool { return g.awaited() && at.mayBeMendedBy(g.Event, g.when()) }) {
		due = time.Time{}
	}
	held := c.brake(p, at).until
	for _, g := range c.countedGrants() {
		if soonest := p.dueAfter(at.last.At.time(), shortest); g.awaited() && g.when() >= at.last.At && soonest.Before(due) {
			due = soonest
		}
		// Its webhook may be lost, so a grant holds no longer than its work would.
		if !g.over() {
			held = times.Latest(held, slices.MinFunc([]time.Time{g.At.time().Add(longestJob), p.dueAfter(g.when().time(), shortest)}, time.Time.Compare))
		}
	}
	return times.Latest(due, held)
}

// awaited tells whether the grant's run has more to show.
func (g grant) awaited() bool { return g.State == held || g.State == ended }

// PassOverStart leaves out the start that is due, if a pause or its pools would refuse its tick, and tells whether it did.
// These lie outside the workflow's record, so they are weighed when the time comes, and ending one needs no new plan.
// A job that waits for room takes its place in the line, as if it had asked. pools is nil for one that is not known.
func (w *Workflow) PassOverStart(pauses Pauses, pools func(name string) *money.PoolUse, now time.Time) bool {
	if w.Starts.Quiet(now) {
		return false
	}
	pause := w.pauseOver(w.Repository, "", pauses, now)
	paused, due := pause != nil, w.dueStarts(now)
	// A look at a run that has not reported may give its charge back.
	starved := func(d dueStart) bool {
		if d.Pool == "" || slices.ContainsFunc(list.Newest(d.countedGrants(), 1), grant.awaited) {
			return false
		}
		pool := pools(d.Pool)
		return pool != nil && !pool.Admits(w.waiterID(d.gate, d.scope), d.needs(*pool))
	}
	if !paused && (len(due) == 0 || !w.foreseeable() || !list.Every(due, starved)) {
		return false
	}
	for _, d := range due {
		if at, _ := w.storedCadence(d.clock, now); paused {
			d.notePause(at.dueAt, now)
			continue
		}
		job, pool := w.waiter(d.gate, d.scope, d.policy, now), *pools(d.Pool)
		job.Needs = d.needs(pool)
		d.Starved, d.Waits = stampOf(now), w.join(&pool, d.Pool, d.clock, job)
	}
	w.countWithheldStart(due, now)
	if paused {
		w.noteHeldStart(pause, now)
	}
	w.Starts.PassOver(now)
	return true
}

// dueStart is a clock whose next start might not be refused.
type dueStart struct {
	*clock
	gate   *gateState
	scope  string
	policy Policy
	dueAt  time.Time
}

func (d dueStart) needs(pool money.PoolUse) money.Amount {
	if pool.Budget == 0 {
		return 0
	}
	return d.reservation(d.Terms.Estimate, pool.Budget)
}

func (w *Workflow) dueStarts(now time.Time) (due []dueStart) {
	for _, g := range w.Gates {
		for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
			c := g.Clocks[scope]
			if p := w.nextPolicy(g, c, w.OverrideAt(now)); w.started(g, c) && !c.refusesUntil(p).After(now) {
				due = append(due, dueStart{c, g, scope, p, c.refusesUntil(p)})
			}
		}
	}
	return due
}

// nextStart is what the status shows. It is in the past while a start is owed.
func (w *Workflow) nextStart(pause *Pause) time.Time {
	switch s := w.Starts; {
	case !s.Kept():
		return time.Time{}
	case pause != nil:
		return s.First(w.firstWanted, pause.Until)
	case s.Pending != nil && s.Pending.Sends == 0:
		return s.Wake()
	default:
		return s.Next
	}
}
