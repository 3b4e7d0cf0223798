package core

import (
	"maps"
	"math"
	"slices"
	"time"
)

// This is format 1: every stored field, in order. To change it, raise Format and keep a way to read this one.

func (c *coder) workflow(w *Workflow) {
	text(c, &w.Repository)
	text(c, &w.File)
	number(c, &w.LastScheduled)
	number(c, &w.SilentAt)
	list(c, &w.Gates, func(c *coder, g, _ **gateState) {
		if c.reading {
			*g = &gateState{}
		}
		c.gate(*g)
	})
}

func (c *coder) gate(g *gateState) {
	text(c, &g.Job)
	text(c, &g.Step)
	text(c, &g.Branch)
	number(c, &g.LastAsked)
	number(c, &g.LastTicket)
	list(c, &g.Runs, (*coder).note)

	scopes := slices.Sorted(maps.Keys(g.Clocks))
	if c.reading {
		g.Clocks = map[string]*clock{}
	}
	list(c, &scopes, func(c *coder, scope, _ *string) {
		if text(c, scope); c.reading {
			g.Clocks[*scope] = &clock{}
		}
		c.clock(g.Clocks[*scope])
	})
}

func (c *coder) note(n, previous *runNote) {
	offset(c, &n.ID, previous.ID)
	offset(c, &n.At, previous.At)
	number(c, &n.Examined)
	number(c, &n.Flags)
}

func (c *coder) clock(k *clock) {
	c.policy(&k.Policy)
	number(c, &k.Change.At)
	text(c, &k.Change.Fingerprint)
	text(c, &k.Change.Commit)
	number(c, &k.Change.Seen)
	number(c, &k.Reach)
	number(c, &k.FirstAsked)
	number(c, &k.LastAsked)
	offset(c, &k.LastScheduled, k.LastAsked)
	number(c, &k.LastIdle)
	text(c, &k.LastCode)
	text(c, &k.Asker)
	number(c, &k.Ticket)
	number(c, &k.Place)
	list(c, &k.Grants, (*coder).grant)
	list(c, &k.Outcomes, (*coder).outcome)
}

func (c *coder) policy(p *Policy) {
	number(c, &p.Interval)
	number(c, &p.Tick)
	number(c, &p.LongestGap)
	retries := p.Retry != nil
	if c.flag(&retries); retries {
		if c.reading {
			p.Retry = &Retry{}
		}
		number(c, &p.Retry.Interval)
		if number(c, &p.Retry.Max); p.Retry.Max < 0 || p.Retry.Max > math.MaxInt32 {
			c.fail()
		}
	}
	list(c, &p.Idle, func(c *coder, rung, _ *Rung) {
		number(c, &rung.Interval)
		number(c, &rung.After)
	})
}

func (c *coder) grant(g, previous *grant) {
	offset(c, &g.Run, previous.Run)
	number(c, &g.First)
	number(c, &g.Attempt)
	offset(c, &g.At, previous.At)
	offset(c, &g.Started, g.At)
	number(c, &g.Refused)
	number(c, &g.Ended)
	text(c, &g.Proof)
	c.flag(&g.Failed)
	text(c, &g.Fingerprint)
	if text(c, &g.Charge.Pool); g.Charge.Pool != "" {
		ends := g.Charge.Ends.UnixNano()
		number(c, &ends)
		g.Charge.Ends = time.Unix(0, ends).UTC()
	}
}

func (c *coder) outcome(o, previous *outcome) {
	offset(c, &o.Run, previous.Run)
	number(c, &o.Attempt)
	offset(c, &o.At, previous.At)
	offset(c, &o.Created, o.At)
	c.flag(&o.Spent)
	text(c, &o.Failure)
	c.flag(&o.FailedAnew)
	c.flag(&o.Open)
	text(c, &o.SHA)
	text(c, &o.Fingerprint)
}
