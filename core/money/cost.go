package money

import (
	"strings"
	"time"
)

// longestJob is GitHub's limit for a whole run. A longer time is a junk timestamp, and could overflow a sum.
const longestJob = 35 * 24 * time.Hour

// Cost is what runners cost.
type Cost struct {
	// Minutes counts every minute, and UnpricedMinutes those of them that Dollars leaves out.
	Minutes         int64  `cbor:"1,keyasint,omitzero"`
	UnpricedMinutes int64  `cbor:"2,keyasint,omitzero"`
	Dollars         Amount `cbor:"3,keyasint,omitzero"`
}

// Plus adds two costs.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Minutes + other.Minutes, c.UnpricedMinutes + other.UnpricedMinutes, c.Dollars + other.Dollars}
}

// Job is the cost of a job that had a runner. Its length is rounded up to a minute, and is at least one: GitHub's times
// are whole seconds, and an end can even precede its start.
func (p Prices) Job(labels []string, length time.Duration, public bool) Cost {
	minutes := max(int64((min(length, longestJob)+time.Minute-1)/time.Minute), 1)
	minute, known := p.Minute(labels, public)
	if !known {
		return Cost{Minutes: minutes, UnpricedMinutes: minutes}
	}
	return Cost{Minutes: minutes, Dollars: minute * Amount(minutes)}
}

// Tariff is the prices as they apply to one repository.
type Tariff struct {
	Prices Prices
	Public bool
}

// Job is [Prices.Job].
func (t Tariff) Job(labels []string, length time.Duration) Cost {
	return t.Prices.Job(labels, length, t.Public)
}

// Knows tells whether a kind of runner, as [JoinLabels] names it, has a price.
func (t Tariff) Knows(labels string) bool {
	_, known := t.Prices.Minute(strings.Split(labels, ","), t.Public)
	return known
}
