// Package start holds the rules by which duegate keeps a workflow's cron. Like core, it does no I/O and reads no clock.
//
// A time is one of the cron's. A start is what duegate does about a time that it does not leave out: a claim, which is
// stored, and then a dispatch. core knows the clocks, and so which times to leave out. This package knows the rest: whose
// cron counts, what became of a dispatch, when to give up, and how many an installation may have.
package start

import (
	"slices"
	"strings"
	"time"

	"duegate/core/cron"
	"duegate/core/internal/times"
)

const (
	day = 24 * time.Hour
	// LongestQuiet is how long a workflow goes without a tick, so that a changed setting is seen.
	LongestQuiet = 8 * day
	// mostMute is how many started runs in a row may finish without asking.
	mostMute = 2
)

// State is stored in the workflow's record. Its times are whole seconds.
type State struct {
	// Cron is empty if none has been given, or it has ended. GivenBy is the newest run that gave or ended it.
	Cron    string `cbor:"1,keyasint,omitzero"`
	GivenBy int64  `cbor:"3,keyasint,omitzero"`
	// The gaps are between its times.
	ShortestGap time.Duration   `cbor:"20,keyasint,omitzero"`
	MiddleGaps  []time.Duration `cbor:"22,keyasint,omitempty"`
	LongestGap  time.Duration   `cbor:"2,keyasint,omitzero"`
	// Branch is the default branch as last seen, Owner the installation's account, and Bot the App's login.
	Branch string `cbor:"4,keyasint,omitzero"`
	Owner  int64  `cbor:"5,keyasint,omitzero"`
	Bot    string `cbor:"6,keyasint,omitzero"`

	// Tick is the newest scheduled run on Branch, which last asked at TickAt. Blind is true if one of its clocks has been
	// dropped since, so that nothing shows what the next tick would be told.
	Tick   int64     `cbor:"7,keyasint,omitzero"`
	TickAt time.Time `cbor:"8,keyasint,omitzero"`
	Blind  bool      `cbor:"9,keyasint,omitzero"`
	// Earlier is the tick before Tick, if duegate started Tick. A run may ask about several clocks, and one of Tick's asks
	// may have been lost. That clock would never be started again, so Earlier's clocks are started too.
	Earlier int64 `cbor:"21,keyasint,omitzero"`

	// Every time up to Served has had its start, or was left out. Next is the first after it that should have one, or zero.
	Served time.Time `cbor:"10,keyasint,omitzero"`
	Next   time.Time `cbor:"11,keyasint,omitzero"`
	// Pending is the newest start, until its dispatch is known to have been accepted or refused, or has been sent twice.
	Pending *Claim `cbor:"12,keyasint,omitzero"`
	// Run is the newest that a dispatch is known to have started.
	Run int64 `cbor:"13,keyasint,omitzero"`
	// Unanswered is when the first start since the newest tick was owed.
	Unanswered time.Time `cbor:"14,keyasint,omitzero"`

	// Refusal is what GitHub said at RefusedAt, until a start gets through.
	Refusal   string    `cbor:"15,keyasint,omitzero"`
	RefusedAt time.Time `cbor:"16,keyasint,omitzero"`
	// Heard is the newest run that has asked, and Mute the started runs after it that finished without asking.
	Heard int64   `cbor:"17,keyasint,omitzero"`
	Mute  []int64 `cbor:"18,keyasint,omitempty"`

	// Entry names the workflow's document in the index, whose time is never later than [State.Wake].
	Entry string `cbor:"19,keyasint,omitzero"`
}

// Kept tells whether there is a cron to keep. The state may be nil.
func (s *State) Kept() bool { return s != nil && s.Cron != "" }

// Indexed is Entry, of a state that may be nil.
func (s *State) Indexed() string {
	if s == nil {
		return ""
	}
	return s.Entry
}

// Stopped tells whether starts wait for an ask, since the gate may have been removed and each would then be paid for.
func (s *State) Stopped() bool { return len(s.Mute) >= mostMute }

// ByBot tells whether a run was dispatched by some App.
func ByBot(event, actor string) bool {
	return event == "workflow_dispatch" && strings.HasSuffix(strings.ToLower(actor), "[bot]")
}

// Owns tells whether a run is known to be one that duegate started. The state may be nil.
func (s *State) Owns(run int64, event, actor string) bool {
	return s != nil && (s.Run != 0 && run == s.Run || ByBot(event, actor) && strings.EqualFold(actor, s.Bot))
}

// Ask is what an ask means for starts.
type Ask struct {
	Run int64
	// Cron is empty if it gave none.
	Cron string
	// Branch is empty unless the run has a branch's own code, as a pull request's or a tag's has not.
	Branch string
	// Scheduled is true of a tick, and Started of one that duegate started.
	Scheduled, Started bool
}

// Hear notes an ask. Runs are ordered by their ids, so that re-running an old one brings back no old cron.
func (s *State) Hear(ask Ask, now time.Time) {
	s.Heard, s.Mute = max(s.Heard, ask.Run), nil
	if ask.Branch == "" || ask.Branch != s.Branch {
		return
	}
	if ask.Scheduled && ask.Run > s.Tick {
		if s.Blind, s.Earlier = false, 0; ask.Started && !s.Unanswered.IsZero() {
			s.Earlier = s.Tick
		}
	}
	if ask.Scheduled && ask.Run >= s.Tick {
		s.Tick, s.TickAt, s.Pending, s.Unanswered = ask.Run, whole(now), nil, time.Time{}
	}
	if ask.Started {
		s.forgive()
	}
	// A run with several gates need give the cron to only one of them.
	gives, ends := ask.Cron != "" && ask.Run >= s.GivenBy, ask.Cron == "" && ask.Scheduled && ask.Run > s.GivenBy
	if !gives && !ends {
		return
	}
	if s.GivenBy = ask.Run; ask.Cron == s.Cron {
		return
	}
	s.Cron, s.Served = ask.Cron, times.Latest(s.Served, whole(now))
	if schedule, err := cron.Parse(s.Cron); err == nil {
		gaps := schedule.Gaps()
		s.ShortestGap, s.MiddleGaps, s.LongestGap = gaps.Shortest, gaps.Middle, gaps.Longest
	}
}

func (s *State) forgive() { s.Refusal, s.RefusedAt = "", time.Time{} }

// Finished notes the end of a run that duegate started, and tells whether that is news.
func (s *State) Finished(run int64) bool {
	if !s.Kept() || s.Stopped() || run <= s.Heard || slices.Contains(s.Mute, run) {
		return false
	}
	s.Mute = append(s.Mute, run)
	return true
}

// TimeFrom is the first of the cron's times that is not before t, or zero if there is none.
func (s *State) TimeFrom(t time.Time) time.Time {
	schedule, err := cron.Parse(s.Cron)
	if err != nil {
		return time.Time{}
	}
	return schedule.Next(t.Add(-time.Nanosecond))
}

// Wanted gives the first of the cron's times, from t on, at which a tick might not be refused.
type Wanted func(t time.Time) time.Time

// Plan sets Next. The times that have gone by before the old plan's were left out, and stay so: a job on a 03:00 cron
// whose interval is shortened at 14:00 starts at 03:00. A time that is owed stays owed, however long the timer was away.
func (s *State) Plan(wanted Wanted, now time.Time) {
	if now = whole(now); s.Next.IsZero() || s.Next.After(now) {
		s.Served = times.Latest(s.Served, now)
	} else {
		s.Served = times.Latest(s.Served, s.Next.Add(-time.Second))
	}
	if s.Next = s.First(wanted, time.Time{}); s.Next.IsZero() {
		s.Pending = nil
	}
}

// First is the next start, if every tick before heldUntil would be refused.
func (s *State) First(wanted Wanted, heldUntil time.Time) time.Time {
	if !s.Kept() || s.Stopped() {
		return time.Time{}
	}
	from := s.Served.Add(time.Second)
	if s.Refusal != "" {
		from = times.Latest(from, s.RefusedAt.Add(day))
	}
	if s.InQuestion() {
		wanted = s.TimeFrom
	}
	first := wanted(times.Latest(from, heldUntil))
	if s.TickAt.IsZero() {
		return first
	}
	return times.Earliest(first, s.TimeFrom(times.Latest(from, s.TickAt.Add(LongestQuiet))))
}

// InQuestion tells whether starts may not be getting through. Only another can show that they are, so none is left out.
func (s *State) InQuestion() bool { return s.Refusal != "" || !s.Unanswered.IsZero() }

// Quiet tells whether a tick is owed whatever it would be told.
func (s *State) Quiet(now time.Time) bool {
	return !s.TickAt.IsZero() && !now.Before(s.TickAt.Add(LongestQuiet))
}

// Wake is when the timer next has something to do, or zero.
func (s *State) Wake() time.Time {
	if s.Pending == nil {
		return s.Next
	}
	return times.Earliest(s.Next, s.Pending.CheckAt)
}

// Due tells whether the timer has something to do now.
func (s *State) Due(now time.Time) bool { return !s.Wake().IsZero() && !s.Wake().After(now) }

// AwaitedSince is the first start that should have asked, which may be yet to come.
func (s *State) AwaitedSince() time.Time {
	if since := times.Earliest(s.Unanswered, s.Next); !since.IsZero() {
		return since
	}
	return s.Served
}

// SilentAt is when the lack of an ask becomes a fault. It allows for one lost start and one slow one, up to two days.
func (s *State) SilentAt() time.Time { return s.AwaitedSince().Add(min(2*s.LongestGap+day, 2*day)) }

func whole(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
