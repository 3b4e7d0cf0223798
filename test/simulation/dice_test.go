package simulation

import (
	"math/rand/v2"
	"time"
)

// dice draw from one stream of a seed. A feature has its own, so that the worlds without it play as if it did not exist.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64(most-least)+1))
}

func roll[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
