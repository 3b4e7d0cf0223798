package start

import (
	"time"

	"duegate/core/internal/times"
)

const (
	// searchAfter is how long GitHub has to list the run of a dispatch that is in doubt.
	searchAfter = 5 * time.Minute
	// mostSends is a start's dispatch, and one repeat. A client that retried freely once made fifty runs of one dispatch.
	mostSends = 2
	// clockSkew is how long before its claim a run may seem to have been created.
	clockSkew = time.Minute
	// unsentWait ends before the timer's next minute.
	unsentWait = 20 * time.Second
)

// Claim is a start whose dispatch has no sure outcome yet. It is stored before each send, so a crash leaves it in doubt.
type Claim struct {
	// At is when it was first sent, or tried.
	At time.Time `cbor:"1,keyasint,omitzero"`
	// Sends counts the dispatches that may have reached GitHub.
	Sends int `cbor:"2,keyasint,omitzero"`
	// CheckAt is when the timer comes back to it.
	CheckAt time.Time `cbor:"3,keyasint,omitzero"`
	// Deferred is true if that was the outcome of the try before, so that another refusal counts.
	Deferred bool `cbor:"4,keyasint,omitzero"`
}

// Outcome is what became of a dispatch.
type Outcome string

// The outcomes. One that was Unsent is known to have started nothing, and does not count as a send. Nor does one
// that was Deferred: GitHub refused it, but perhaps only because its token was new.
const (
	Accepted Outcome = "accepted"
	Refused  Outcome = "refused"
	Unknown  Outcome = "unknown"
	Unsent   Outcome = "unsent"
	Deferred Outcome = "deferred"
)

// Result is an outcome with what GitHub said.
type Result struct {
	Outcome Outcome
	// Run is zero unless GitHub named it, and RetryAt unless it asked for a rest.
	Run     int64
	RetryAt time.Time
	Message string
}

// Repeats tells whether what is due is an earlier start's, rather than a new time.
func (s *State) Repeats(now time.Time) bool { return s.Pending != nil && s.Next.After(now) }

// Claim takes the start that is due. All the times that have been missed make one, which replaces any that is pending.
func (s *State) Claim(now time.Time) Claim {
	now = whole(now)
	claim, deferred := Claim{At: now}, s.Repeats(now) && s.Pending.Deferred
	if s.Repeats(now) && s.Pending.Sends > 0 {
		claim = *s.Pending
	}
	claim.Sends, claim.CheckAt, claim.Deferred = claim.Sends+1, now.Add(searchAfter), false
	// A late start counts from when it was owed. Otherwise a timer that came back would end the silence, with no run to show.
	s.Served, s.Unanswered, s.Pending = times.Latest(s.Served, now), times.Earliest(s.Unanswered, times.Earliest(s.Next, now)), new(claim)
	claim.Deferred = deferred
	return claim
}

// PassOver leaves out what is due.
func (s *State) PassOver(now time.Time) {
	s.Served, s.Pending = times.Latest(s.Served, whole(now)), nil
}

// Settle notes the result of a claim's dispatch. The run may have asked first.
func (s *State) Settle(claim Claim, result Result, now time.Time) {
	switch result.Outcome {
	case Accepted:
		s.Run = max(s.Run, result.Run)
		s.forgive()
	case Refused:
		// From the whole minute, so that a daily cron's next time is not a few seconds too soon.
		s.Refusal, s.RefusedAt = result.Message, claim.CheckAt.Add(-searchAfter).Truncate(time.Minute)
	}
	if s.Pending == nil || !s.Pending.CheckAt.Equal(claim.CheckAt) {
		return
	}
	switch result.Outcome {
	case Accepted, Refused:
		s.Pending = nil
	case Unsent, Deferred:
		s.Pending.Deferred = claim.Deferred || result.Outcome == Deferred
		s.Pending.Sends, s.Pending.CheckAt = claim.Sends-1, whole(times.Latest(now.Add(unsentWait), result.RetryAt))
	}
}

// WantsRuns tells whether the workflow's runs must be listed first. Webhooks can be lost, so an earlier start that has
// not asked is looked for before there is another.
func (s *State) WantsRuns() bool { return !s.Unanswered.IsZero() }

// Listed notes a run that duegate started, which settles the claim that it is of.
func (s *State) Listed(run int64, createdAt time.Time) {
	if p := s.Pending; p != nil && p.Sends > 0 && run > max(s.Tick, s.Run) && !createdAt.Before(p.At.Add(-clockSkew)) {
		s.Run, s.Pending = run, nil
		s.forgive()
	}
}

// Searched ends a search for the pending start's run. It is sent again only if the runs could be listed, and only once.
func (s *State) Searched(listed bool, now time.Time) {
	switch {
	case !s.Repeats(now) || s.Pending.Sends == 0:
	case s.Pending.Sends >= mostSends:
		s.Pending = nil
	case !listed:
		s.Pending.CheckAt = whole(now).Add(searchAfter)
	}
}
