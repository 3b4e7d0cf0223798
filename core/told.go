package core

import "math/bits"

// mostAttempts is more than GitHub allows a run.
const mostAttempts = 63

// attempts is a set of a run's attempts.
type attempts uint64

// upTo is the attempts from the first to this one.
func upTo(last int) attempts { return 1<<min(max(last, 0), mostAttempts) - 1 }

func attempt(number int) attempts { return upTo(number) &^ (upTo(number) >> 1) }

func (a attempts) has(number int) bool { return a&attempt(number) != 0 }
func (a attempts) latest() int         { return bits.Len64(uint64(a)) }

// answers are what one clock told the attempts of one run. An attempt is in both sets if it was granted, asked again, and was
// refused.
type answers struct {
	Granted attempts `cbor:"1,keyasint,omitzero"`
	Refused attempts `cbor:"2,keyasint,omitzero"`
}

// told is the answer that a job acted on.
type told uint8

const (
	toldUnknown told = iota
	toldToRun
	toldToSkip
)

// to gives the answer that an attempt acted on: that of the latest attempt, up to it, which may have asked.
// "Re-run failed jobs" reuses an answer without asking.
func (a answers) to(number int, mayHaveAsked attempts) told {
	asked := ((a.Granted | a.Refused | mayHaveAsked) & upTo(number)).latest()
	switch granted, refused := a.Granted.has(asked), a.Refused.has(asked); {
	case granted == refused:
		return toldUnknown
	case granted:
		return toldToRun
	}
	return toldToSkip
}

// answersTo is what the clock has stored of its answers to a run. Only a grant says which attempts got which.
func (c *clock) answersTo(note runNote) answers {
	if !note.asked() {
		return answers{}
	}
	if g := c.grantOf(note.ID); g != nil {
		return g.Told
	}
	if c.Answered.holds(note.ID) {
		return answers{Refused: upTo(note.AskedIn)}
	}
	return answers{}
}
