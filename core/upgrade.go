package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/format1"
	"duegate/core/money"
)

// fromFormat1 gives an older record the meaning that it had. Its outcomes count no legs, so none of them is partial.
func fromFormat1(old format1.Workflow) *Workflow {
	w := &Workflow{Repository: old.Repository, File: old.File, LastScheduled: stamp(old.LastScheduled), SilentAt: stamp(old.SilentAt)}
	for _, gate := range old.Gates {
		w.Gates = append(w.Gates, gateFromFormat1(gate))
	}
	return w
}

func gateFromFormat1(old format1.Gate) *gateState {
	g := &gateState{
		Gate: evidence.Gate{Job: old.Job, Step: old.Step, Branch: old.Branch}, LastAsked: stamp(old.LastAsked), LastTicket: old.LastTicket,
		Clocks: map[string]*clock{},
	}
	// Format 1 took a run that had asked to be refused every scope that it was not granted.
	var answered runSpan
	for _, n := range old.Notes {
		if n.Flags&format1.Asked != 0 {
			answered = answered.with(n.ID)
		}
	}
	granted := map[int64]int{}
	for _, c := range old.Clocks {
		g.Clocks[c.Scope] = clockFromFormat1(c, answered)
		for _, grant := range c.Grants {
			granted[grant.Run] = max(granted[grant.Run], grant.Attempt, grant.Refused)
		}
	}
	hasScopes := slices.ContainsFunc(old.Clocks, func(c format1.Clock) bool { return c.Scope != "" })
	for _, n := range old.Notes {
		g.Runs = append(g.Runs, noteFromFormat1(n, granted[n.ID], hasScopes))
	}
	return g
}

func noteFromFormat1(old format1.Note, grantedIn int, hasScopes bool) runNote {
	n := runNote{
		ID: old.ID, At: stamp(old.At), Examined: old.Examined,
		Untaken: scopeKinds{Whole: old.Flags&format1.UnusedWhole != 0, Scoped: old.Flags&format1.UnusedScoped != 0},
	}
	if old.Flags&format1.Asked == 0 {
		return n
	}
	n.AskedScopes, n.AskedIn = hasScopes, max(grantedIn, 1)
	switch {
	case old.Flags&format1.GrantedWhole != 0:
		n.Given = grantedWhole
	case grantedIn > 0:
		n.Given = grantedScopes
	default:
		n.Given, n.AskedIn = refusedAll, mostAttempts // Which of its attempts asked was not kept.
	}
	return n
}

func clockFromFormat1(old format1.Clock, answered runSpan) *clock {
	c := &clock{
		Policy: Policy{Interval: old.Interval, Tick: old.Tick, LongestGap: old.LongestGap},
		Change: change{At: stamp(old.ChangedAt), Fingerprint: old.Fingerprint, Commit: old.Commit, Seen: stamp(old.ChangeSeen)},
		Reach:  old.Reach, FirstAsked: stamp(old.FirstAsked), LastAsked: stamp(old.LastAsked),
		LastScheduled: stamp(old.LastScheduled), LastIdle: stamp(old.LastIdle),
		LastCode: Code(old.LastCode), Asker: asker(old.Asker), Ticket: old.Ticket, Place: old.Place,
		refusals: refusals{AskedBy: runSpans{answered}, TrimmedTo: answered.To},
	}
	if old.Retries {
		c.Policy.Retry = &Retry{Interval: old.RetryInterval, Max: old.MaxRetries}
	}
	for _, rung := range old.Rungs {
		c.Policy.Idle = append(c.Policy.Idle, Rung(rung))
	}
	for _, g := range old.Grants {
		c.Grants = append(c.Grants, grantFromFormat1(g))
	}
	for _, o := range old.Outcomes {
		c.Outcomes = append(c.Outcomes, outcome{
			Run: o.Run, Attempt: o.Attempt, At: stamp(o.At), Created: stamp(o.Created), Spent: o.Spent, Failure: o.Failure,
			FailedAnew: o.FailedAnew, Open: o.Open, SHA: o.SHA, Fingerprint: o.Fingerprint,
		})
	}
	return c
}

func grantFromFormat1(old format1.Grant) grant {
	g := grant{
		Run: old.Run, At: stamp(old.At), Started: stamp(old.Started), Failed: old.Failed, Fingerprint: old.Fingerprint,
		Charge:  money.Charge{Pool: old.Pool, Ends: old.PoolEnds},
		Replies: replies{Granted: upTo(old.Attempt) &^ upTo(old.First-1), Refused: attempt(old.Refused)},
	}
	if old.Ended >= old.Attempt {
		g.end()
	}
	switch old.Proof {
	case "":
	case "spent":
		g.Spent = true
	case "skipped", "unspent":
		g.judge(finding{skipped: old.Proof == "skipped"})
	case string(doubtUnreadable):
		g.giveUp(doubtUnreadable)
	default:
		g.judge(finding{doubt: doubt(old.Proof)})
	}
	return g
}
