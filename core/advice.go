package core

import (
	"fmt"
	"time"

	"duegate/core/internal/list"
)

// Advice is what to do about a clock's underlying health, in parts. It is zero for a clock that is ok.
type Advice struct {
	Text string
	// RunID is the run that Text names, or zero.
	RunID  int64
	Remedy Remedy `json:",omitzero"`
}

// Remedy is a step for which there is a command. Whoever shows the advice names it.
type Remedy string

// The remedies.
const (
	// RemedyForget removes the clock. Its text ends in a colon.
	RemedyForget       Remedy = "forget"
	RemedyCheckWebhook Remedy = "check_webhook"
)

// about words advice whose first value is a run.
func about(run int64, format string, values ...any) Advice {
	return Advice{Text: fmt.Sprintf(format, append([]any{run}, values...)...), RunID: run}
}

func (a Advice) dueFor(wait time.Duration) Advice {
	a.Text = fmt.Sprintf("Due for %s. %s", Span(wait), a.Text)
	return a
}

func (k checkup) orForget(text string) Advice { return Advice{Text: text, Remedy: RemedyForget} }

func (k checkup) overdueRemedy() Advice {
	c, cause, grants := k.clock, k.clock.cause(), k.clock.countedGrants()
	judged := list.Newest(list.Only(grants, grant.judged), 1)
	var text string
	switch {
	case c.Starved > cause.At:
		text = fmt.Sprintf("The pool %q has had no room when this job's start came: raise the pool, or run its jobs less often.", c.Pool)
	case c.Blocker != 0:
		return about(c.Blocker, "Run %d holds the gate: see whether it is stuck or awaits approval.")
	case cause.Code == InFlight: // Format 1 kept neither the run nor the pool.
		text = "A run holds the gate: look for one that is stuck or awaits approval."
	case cause.Code == PoolSpent:
		text = "Its pool"
		if c.Pool != "" {
			text = fmt.Sprintf("The pool %q", c.Pool)
		}
		text += " is spent, and has no room for this job yet: raise the pool, or run its jobs less often."
	case cause.Code == Contended:
		text = "The store is too slow for the runs that ask at once: spread their crons, or give the store more capacity."
	case cause.Code == Deferred:
		text = "It waits in the line: raise `limit`, or tick more often."
	case len(judged) > 0 && judged[0].Doubt == doubtApproval && judged[0].when() > k.last.At:
		return about(judged[0].Run, "In run %d, %s.", k.gate.remedy(judged[0], k.scope))
	case c.LastCode == Paused && (len(grants) == 0 || grants[len(grants)-1].Spent):
		text = "It should run on the first tick that is not paused."
	case len(grants) > 0:
		advice := about(grants[len(grants)-1].Run, "No real run has been recorded since: check run %d, and the webhook.")
		advice.Remedy = RemedyCheckWebhook
		return advice
	default:
		return Advice{Text: "No real run has been recorded since: check the workflow's runs, and the webhook.", Remedy: RemedyCheckWebhook}
	}
	return Advice{Text: text}
}
