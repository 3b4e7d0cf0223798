package notice

import (
	"errors"
	"time"

	"duegate/core"
)

// patience is how long a repository's refusals raise the alarm, where they may never end.
const patience = core.Day

// Cause is why an issue could not be written.
type Cause string

// The causes.
const (
	Unanswered   Cause = "unanswered"
	Refused      Cause = "refused"
	NoRepository Cause = "no_repository"
)

// Setback is the memory that a workflow's issue could not be written: for this cause since Since, and last at Last.
type Setback struct {
	Cause Cause     `json:"cause"`
	Since time.Time `json:"since"`
	Last  time.Time `json:"last"`
}

// After is the setback once another try has failed.
func (s Setback) After(err error, now time.Time) Setback {
	cause := Unanswered
	if refusal, refused := errors.AsType[*Refusal](err); refused && refusal.NoRepository {
		cause = NoRepository
	} else if refused {
		cause = Refused
	}
	if s.Last = now.UTC().Truncate(time.Second); s.Cause != cause {
		s.Cause, s.Since = cause, s.Last
	}
	return s
}

func (s Setback) lasting() bool { return s.Last.Sub(s.Since) >= patience }

// Drops tells whether to give up a message that has just failed. That is never the news of a fault that somebody wants.
func (s Setback) Drops(message Message, filters Filters) bool {
	if s.Cause == Unanswered {
		return false
	}
	onlyCloses := len(message.Remaining) == 0
	return !filters.Cover(message.Notices[0].Repository) || onlyCloses && (s.Cause == NoRepository || s.lasting())
}

// WrittenOff tells whether the repository has been out of reach for so long that its alarm would only hide others.
func (s Setback) WrittenOff() bool { return s.Cause == NoRepository && s.lasting() }

// Rests tells whether to leave the workflow out of this sweep. One that is written off is tried daily, in case it is back.
func (s Setback) Rests(now time.Time) bool { return s.WrittenOff() && now.Sub(s.Last) < core.Day }
