package core

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/internal/list"

	"duegate/core/money"
)

// longestJob is GitHub's limit for a job on its own runners.
const longestJob = 6 * time.Hour

// grant is a "run" answer. A run has one a clock, however many of its attempts were granted.
type grant struct {
	Run int64 `cbor:"1,keyasint,omitzero"`
	// State is that of the latest granted attempt. Granting a later one makes it held again.
	State grantState `cbor:"2,keyasint,omitzero"`
	// Replies has at least one granted attempt.
	Replies replies `cbor:"3,keyasint,omitzero"`
	// At is when the latest was granted, and Started when the newest attempt that acted on it began, if that has been seen.
	At      stamp `cbor:"4,keyasint,omitzero"`
	Started stamp `cbor:"5,keyasint,omitzero"`
	// Spent and Failed are true once any attempt has shown them, and stay so.
	Spent  bool `cbor:"6,keyasint,omitzero"`
	Failed bool `cbor:"7,keyasint,omitzero"`
	// Skipped is true only if it is settled, and its job's own condition declined the run.
	Skipped bool `cbor:"8,keyasint,omitzero"`
	// Doubt is set if, and only if, it is lapsed or unproven.
	Doubt doubt `cbor:"9,keyasint,omitzero"`
	// Fingerprint is the input that the latest granted attempt asked with, if that is certain.
	Fingerprint string `cbor:"10,keyasint,omitzero"`
	// Charge is its draw on a pool, until that has been kept or given back.
	Charge money.Charge `cbor:"11,keyasint,omitzero"`
	// ForRequest is true if it was made since an operator last asked for a run.
	ForRequest bool `cbor:"12,keyasint,omitzero"`
	// Aside is true if its run does not count as the work. It holds no gate, and says nothing of the clock's health.
	Aside bool `cbor:"13,keyasint,omitzero"`
	// Event is what started a run that is not scheduled.
	Event string `cbor:"14,keyasint,omitzero"`
	// Forced is true if it took no turn in a select's line.
	Forced bool `cbor:"15,keyasint,omitzero"`
	// Terms are those of the latest granted attempt.
	Terms money.Terms `cbor:"40,keyasint,omitzero"`
	// Covers is the seconds that its tick covers in the books. They are withheld if its job declines the run.
	Covers int64 `cbor:"41,keyasint,omitzero"`
}

// grantState is how much is known of a granted attempt. docs/architecture.md draws the transitions.
type grantState uint8

const (
	// held: the attempt is not known to have ended.
	held grantState = iota
	// lapsed: it was held past its time, and a look could show nothing of it.
	lapsed
	// ended: the attempt is over, and its jobs have not been judged.
	ended
	// settled: its jobs showed whether the work was spent.
	settled
	// unproven: the attempt is over, and nothing shows that.
	unproven
)

// end is the transition for a run that is seen to have finished.
func (g *grant) end() {
	switch g.State {
	case held:
		g.State = ended
	case lapsed:
		g.State = unproven
	}
	if g.Spent {
		g.State = settled
	}
}

// giveUp is the transition for a grant that is no longer live, and whose jobs a look could not show.
func (g *grant) giveUp(why doubt) {
	switch {
	case g.State == lapsed && why != doubtUnreadable:
		g.Doubt = why
	case g.judged():
	case g.State == held:
		g.State, g.Doubt = lapsed, why
	default:
		g.State, g.Doubt = unproven, doubtUnreadable
	}
}

// judge is the transition for an attempt whose jobs have all ended. Work that was seen spent outweighs any finding.
func (g *grant) judge(f finding) {
	if g.Spent {
		f = finding{}
	}
	if g.State, g.Skipped, g.Doubt = settled, f.skipped, f.doubt; f.doubt != "" {
		g.State = unproven
	}
}

// spend is the transition for work that is seen spent, which may be while other legs go on.
func (g *grant) spend() {
	g.Spent, g.Skipped, g.Doubt = true, false, ""
	if g.over() {
		g.State = settled
	} else {
		g.State = held
	}
}

func (g grant) attempt() int { return g.Replies.Granted.latest() }
func (g grant) over() bool   { return g.State >= ended }

// judged tells whether the grant has shown its work, or has had its chance to.
func (g grant) judged() bool { return g.Spent || g.State != held && g.State != ended }

// when dates the grant as an anchor would be dated, if its run's start is known.
func (g grant) when() stamp { return cmp.Or(g.Started, g.At) }

func (g grant) live(seenUnfinished bool, interval time.Duration, now time.Time) bool {
	age := now.Sub(g.At.time())
	return !g.over() && (age < longestJob || seenUnfinished && age < interval)
}

func (g grant) counts() bool { return !g.Aside }

func (c *clock) countedGrants() []grant {
	if list.Every(c.Grants, grant.counts) {
		return c.Grants
	}
	return list.Only(c.Grants, grant.counts)
}

func (c *clock) grantOf(run int64) *grant {
	for i := len(c.Grants) - 1; i >= 0; i-- {
		if c.Grants[i].Run == run {
			return &c.Grants[i]
		}
	}
	return nil
}

// give stores a held grant as the clock's newest, in place of the one for an earlier attempt of the same run.
func (c *clock) give(g grant) {
	if old := c.grantOf(g.Run); old != nil {
		g.Spent, g.Failed = old.Spent, old.Failed
		c.withdraw(g.Run)
	}
	c.Grants = append(c.Grants, g)
}

func (c *clock) withdraw(run int64) {
	c.Grants = slices.DeleteFunc(c.Grants, func(g grant) bool { return g.Run == run })
}
