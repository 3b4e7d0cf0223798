package core

import (
	"fmt"
	"slices"
	"time"
)

// Override is an operator's interval for a workflow, in place of the one that its asks give.
type Override struct {
	Interval time.Duration `cbor:"1,keyasint,omitzero"`
	Reason   string        `cbor:"2,keyasint,omitzero"`
	// Until is zero if it lasts until it is cleared.
	Until time.Time `cbor:"3,keyasint,omitzero"`
	// By set it at Since. Formats before 3 have neither.
	By    string    `cbor:"4,keyasint,omitzero"`
	Since time.Time `cbor:"5,keyasint,omitzero"`
}

// OverrideAt is nil if there is none, or it has ended.
func (w *Workflow) OverrideAt(now time.Time) *Override {
	if o := w.Override; o != nil && (o.Until.IsZero() || o.Until.After(now)) {
		return o
	}
	return nil
}

// SetOverride replaces the workflow's override, or with nil clears it. It tells whether one was in force.
func (w *Workflow) SetOverride(o *Override, now time.Time) (replaced bool) {
	for _, g := range w.Gates {
		for _, c := range g.Clocks {
			if at, _ := w.storedCadence(c, now); at.skip != "" {
				c.LastIdle = max(c.LastIdle, stampOf(now)) // A shorter interval makes it due from now, and not overdue.
			}
			c.Reach = max(c.Reach, o.applyTo(c.Policy).Interval)
		}
	}
	replaced, w.Override = w.OverrideAt(now) != nil, o
	return replaced
}

func (o *Override) applyTo(p Policy) Policy {
	if o != nil {
		p.Interval = o.Interval
	}
	return p
}

// Sentence is empty for no override, and otherwise begins with a space.
func (o *Override) Sentence() string {
	if o == nil {
		return ""
	}
	until := ""
	if !o.Until.IsZero() {
		until = " until " + Moment(o.Until)
	}
	return fmt.Sprintf(" An operator has set the interval to %s%s: %s.", Span(o.Interval), until, o.Reason)
}

// storedCadence is where a clock stands between asks, under the policy that it has stored.
func (w *Workflow) storedCadence(c *clock, now time.Time) (cadence, brake) {
	p := w.OverrideAt(now).applyTo(c.Policy)
	at := c.cadence(p, c.Change, 0, now)
	return at, c.brake(p, at)
}

// Request makes the clocks that match due until a run that is granted from now on has done the work. It returns how many.
func (w *Workflow) Request(matches func(ClockID) bool, now time.Time) (requested int) {
	for _, g := range w.Gates {
		for scope, c := range g.Clocks {
			if !matches(g.clockID(scope)) {
				continue
			}
			c.Requested, requested = stampOf(now), requested+1
			for i := range c.Grants {
				c.Grants[i].ForRequest = false
			}
		}
	}
	return requested
}

// mayMeetRequest tells whether a grant's run could show that the work which an operator waits for has been done.
func (at cadence) mayMeetRequest(g grant) bool { return at.requested && g.ForRequest }

// requestOpen tells whether an operator is still waiting for a run.
func (c *clock) requestOpen(p Policy) bool {
	return c.Requested != 0 && !slices.ContainsFunc(c.Grants, func(g grant) bool {
		return g.ForRequest && c.track(p, 0).newest(func(o outcome) bool {
			return o.Run == g.Run && o.Attempt >= g.attempt() && o.anchors()
		}).Spent
	})
}
