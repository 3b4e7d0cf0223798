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

// replies are what one clock told the attempts of one run. An attempt is in both sets if it was granted, asked again, and was
// refused.
type replies struct {
	Granted attempts `cbor:"1,keyasint,omitzero"`
	Refused attempts `cbor:"2,keyasint,omitzero"`
}

// reply is the answer that a job acted on.
type reply uint8

const (
	toldUnknown reply = iota
	toldToRun
	toldToSkip
)

// to gives the answer that an attempt acted on: that of the latest attempt, up to it, which may have asked.
// "Re-run failed jobs" reuses an answer without asking.
func (a replies) to(number int, mayHaveAsked attempts) reply {
	asked := ((a.Granted | a.Refused | mayHaveAsked) & upTo(number)).latest()
	switch granted, refused := a.Granted.has(asked), a.Refused.has(asked); {
	case granted == refused:
		return toldUnknown
	case granted:
		return toldToRun
	}
	return toldToSkip
}
