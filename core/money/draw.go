package money

import (
	"cmp"
	"slices"
	"time"
)

// Draw is an attempt's share of one window of a budget.
type Draw struct {
	Pool string `cbor:"1,keyasint"`
	// Before names the window, as in a [Movement].
	Before   int64  `cbor:"2,keyasint,omitzero"`
	Spent    Amount `cbor:"3,keyasint,omitzero"`
	Reserved Amount `cbor:"4,keyasint,omitzero"`
	// Peak is what it had drawn before that last fell, at FellAt. If its window had ended by then, the pool kept it all.
	Peak   Amount `cbor:"5,keyasint,omitzero"`
	FellAt int64  `cbor:"6,keyasint,omitzero"`
}

func (d Draw) compare(other Draw) int { return cmp.Compare(d.Pool, other.Pool) }

// plus adds what two entries of one attempt have drawn.
func (d Draw) plus(other Draw) Draw {
	return Draw{d.Pool, min(d.Before, other.Before), d.Spent + other.Spent, d.Reserved + other.Reserved, 0, 0}
}

// settle returns the difference between what the entry has drawn and what it owes, and takes that as drawn.
func (e *Entry) settle(now time.Time) (movements []Movement) {
	for _, pool := range e.pools() {
		owed, drawn := e.owes(pool), e.drawn(pool)
		owed.Before, owed.Peak, owed.FellAt = cmp.Or(drawn.Before, e.admitted(now)+1), drawn.Peak, drawn.FellAt
		before := drawn.Spent + drawn.Reserved
		m := Movement{
			Pool: pool, At: now, Before: owed.Before, Spent: owed.Spent - drawn.Spent, Reserved: owed.Reserved - drawn.Reserved,
			Released: max(drawn.Peak-before, 0), ReleasedAt: drawn.FellAt,
		}
		if m.Spent+m.Reserved < 0 {
			owed.Peak, owed.FellAt = before, now.Unix()
		}
		if m.Spent != 0 || m.Reserved != 0 {
			movements = append(movements, m)
		}
		e.Draws = union(e.Draws, []Draw{owed}, Draw.compare, func(_, owed Draw) Draw { return owed })
	}
	return movements
}

// admitted is when the attempt first draws on a budget: at its grant or, if it reserved nothing, now that a cost is learnt.
func (e *Entry) admitted(now time.Time) int64 {
	if e.ReservedUntil != 0 {
		return time.Unix(e.ReservedUntil, 0).Add(-LongestReservation).Unix()
	}
	return now.Unix()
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

// owes is the known cost of the pool's gates. The rest of its reservation stands until the attempt ends, since one leg's
// report says nothing of the others. It stands for good if all that the attempt cost is minutes with no price.
func (e *Entry) owes(pool string) Draw {
	var claims []Claim
	var reservation Amount
	gates, scopes := map[Digest]bool{}, map[Digest]bool{wholeScope: !e.claimsWhole()}
	for _, claim := range e.Claims {
		if claim.Terms.Pool == pool {
			claims, reservation = append(claims, claim), reservation+claim.Terms.Estimate+claim.Margin
			gates[claim.Gate], scopes[claim.Scope] = true, true
		}
	}
	var runners Cost
	for _, job := range e.Jobs {
		if slices.ContainsFunc(job.Gates, func(gate Digest) bool { return gates[gate] }) {
			runners = runners.Plus(job.Cost)
		}
	}
	outside := e.estimates(claims)
	for _, report := range e.Reports {
		if scopes[report.Scope] {
			outside += report.Dollars
		}
	}
	owed := Draw{Pool: pool, Spent: runners.Dollars + outside}
	switch {
	case e.ReservedUntil != 0:
		owed.Reserved = max(reservation-owed.Spent, 0)
	case runners.UnpricedMinutes > 0 && outside == 0:
		owed.Spent = max(owed.Spent, reservation)
	}
	return owed
}
