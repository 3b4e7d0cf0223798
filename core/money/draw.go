package money

import (
	"cmp"
	"slices"
	"time"
)

// Draw is an attempt's share of one window of a budget.
type Draw struct {
	Pool string `cbor:"1,keyasint"`
	// Ends names the window, in seconds since the epoch. It is zero until the pool has been drawn on.
	Ends     int64  `cbor:"2,keyasint,omitzero"`
	Spent    Amount `cbor:"3,keyasint,omitzero"`
	Reserved Amount `cbor:"4,keyasint,omitzero"`
}

func (d Draw) compare(other Draw) int { return cmp.Compare(d.Pool, other.Pool) }

// plus adds what two entries of one attempt have drawn. A window that has been replaced holds nothing any more.
func (d Draw) plus(other Draw) Draw {
	switch {
	case d.Ends == other.Ends:
		d.Spent, d.Reserved = d.Spent+other.Spent, d.Reserved+other.Reserved
	case d.Ends < other.Ends:
		return other
	}
	return d
}

// Closed tells whether the draw's window has ended, so that its pool need not be read.
func (d Draw) Closed(now time.Time) bool { return d.Ends != 0 && d.Ends <= now.Unix() }

// DrawFunc changes a budget by the difference between what an attempt has drawn and what it owes. It returns the end of the
// window that the attempt draws on, or false if the pool is out of reach.
type DrawFunc func(entry *Entry, change Draw) (ends int64, reached bool)

// settle brings the pools up to date with the entry, and tells whether they all are.
func (e *Entry) settle(draw DrawFunc) (settled bool) {
	settled = true
	for _, pool := range e.pools() {
		owed, drawn := e.owes(pool), e.drawn(pool)
		change := Draw{pool, drawn.Ends, owed.Spent - drawn.Spent, owed.Reserved - drawn.Reserved}
		if change.Spent == 0 && change.Reserved == 0 && drawn.Ends != 0 {
			continue
		}
		var reached bool
		if owed.Ends, reached = draw(e, change); !reached {
			settled = false
			continue
		}
		e.Draws = union(e.Draws, []Draw{owed}, Draw.compare, func(_, owed Draw) Draw { return owed })
	}
	return settled
}

func (e *Entry) pools() []string {
	var pools []string
	for _, claim := range e.Claims {
		if pool := claim.Terms.Pool; pool != "" && !slices.Contains(pools, pool) {
			pools = append(pools, pool)
		}
	}
	return pools
}

func (e *Entry) drawn(pool string) Draw {
	if i := slices.IndexFunc(e.Draws, func(d Draw) bool { return d.Pool == pool }); i >= 0 {
		return e.Draws[i]
	}
	return Draw{}
}

// owes is the known cost of the pool's gates and, until its reservation ends, what is reserved for the rest.
func (e *Entry) owes(pool string) Draw {
	var claims []Claim
	var expected, runner Amount
	gates, scopes := map[Digest]bool{}, map[Digest]bool{wholeScope: !e.claimsWhole()}
	for _, claim := range e.Claims {
		if claim.Terms.Pool == pool {
			claims, expected = append(claims, claim), expected+claim.Runner
			gates[claim.Gate], scopes[claim.Scope] = true, true
		}
	}
	for _, job := range e.Jobs {
		if slices.ContainsFunc(job.Gates, func(gate Digest) bool { return gates[gate] }) {
			runner += job.Cost.Dollars
		}
	}
	spent, unspent := e.estimates(claims)
	owed := Draw{Pool: pool, Spent: runner + spent}
	for _, report := range e.Reports {
		if scopes[report.Scope] {
			owed.Spent += report.Dollars
		}
	}
	if e.ReservedUntil != 0 {
		owed.Reserved = unspent + max(expected-runner, 0)
	}
	return owed
}
