// Package logbook says what the log keeps of a control: who made it, when, what it did, why, and what it replaced. It does no I/O.
package logbook

import (
	"fmt"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/show"
)

// Life is how long an entry is kept.
const Life = 400 * core.Day

// Action is a kind of control.
type Action string

// The actions.
const (
	Pause         Action = "pause"
	Resume        Action = "resume"
	Due           Action = "due"
	Override      Action = "override"
	ClearOverride Action = "clear_override"
	Forget        Action = "forget"
	ForgetDamaged Action = "forget_damaged"
)

// MostClocks is how many of its clocks an entry names.
const MostClocks = 20

// Entry is one commit of a control. A control that changes several workflows has an entry for each.
type Entry struct {
	// ID sorts newest first. Control is the same for all the entries of one control.
	ID      string    `json:"id"`
	Control string    `json:"control"`
	At      time.Time `json:"at"`
	// Actor is a GitHub login, with its ActorID; or, for a command on the store, USER@HOST as the command's machine gave them.
	Actor   string `json:"actor"`
	ActorID int64  `json:"actor_id,omitzero"`
	Action  Action `json:"action"`
	// Repository is a name or a pattern. It is empty for a pool's pause, and for a record of no repository.
	Repository   string `json:"repository"`
	RepositoryID int64  `json:"repository_id,omitzero"`
	Workflow     string `json:"workflow"`
	Pool         string `json:"pool,omitzero"`
	// Record is the damaged one that was removed.
	Record string `json:"record,omitzero"`
	// Clocks has the first of those that were made due or forgotten, and ClockCount counts them all.
	Clocks     []core.ClockID `json:"clocks,omitzero"`
	ClockCount int            `json:"clock_count,omitzero"`
	Terms
	// Replaced is the pause or override that this ended, if there was one.
	Replaced *Replaced `json:"replaced"`
}

// Terms are what a pause or an override says. Other controls have only a reason, if that.
type Terms struct {
	Reason       string    `json:"reason"`
	Until        time.Time `json:"until,omitzero"`
	IntervalDays *float64  `json:"interval_days,omitzero"`
}

// Replaced has no actor if an earlier release stored it.
type Replaced struct {
	Actor string `json:"actor"`
	Terms
}

// OfPause describes a pause as the control that made it.
func OfPause(p core.Pause) Entry {
	return Entry{
		At: p.Since, Actor: p.By, Action: Pause, Repository: p.Repository, RepositoryID: p.RepositoryID, Workflow: p.Workflow, Pool: p.Pool,
		Terms: Terms{Reason: p.Reason, Until: p.Until},
	}
}

// OfOverride describes an override as the control that made it, but for its place.
func OfOverride(o core.Override) Entry {
	return Entry{At: o.Since, Actor: o.By, Action: Override, Terms: Terms{o.Reason, o.Until, new(float64(o.Interval) / float64(core.Day))}}
}

// AsReplaced is what the entry of a later control keeps of this one.
func (e Entry) AsReplaced() *Replaced { return &Replaced{e.Actor, e.Terms} }

// Place is where the control applied.
func (e Entry) Place() core.Pause {
	return core.Pause{Repository: e.Repository, RepositoryID: e.RepositoryID, Workflow: e.Workflow, Pool: e.Pool}
}

// Touches tells whether the control applied to the clock.
func (e Entry) Touches(clock core.Status) bool {
	for _, id := range e.Clocks {
		if id.Same(clock.ClockID) {
			return e.Place().Covers(clock.Place())
		}
	}
	return (e.ClockCount == 0 || e.ClockCount > len(e.Clocks)) && e.Place().Covers(clock.Place())
}

// PlaceName names what a pause or a control covers, inside a sentence.
func PlaceName(place core.Pause) string {
	switch {
	case place.Pool != "":
		return "the pool " + place.Pool
	case place.WholeFleet():
		return "the whole fleet"
	case place.Workflow != "":
		return place.Workflow + " of " + place.Repository
	}
	return place.Repository
}

// Deed says what was done to a place, to follow the actor's name: "paused acme/api until 2026-03-02 05:17 UTC".
func (e Entry) Deed(place string) string {
	if e.ClockCount == 1 {
		place = "job " + show.Patterns(e.Clocks[0].Job) + scopeOf(e.Clocks[0]) + " in " + place
	} else if e.ClockCount > 1 {
		place = show.Count(e.ClockCount, "clock", "clocks") + " in " + place
	}
	switch e.Action {
	case Pause:
		return "paused " + place + e.until()
	case Resume:
		return "resumed " + place
	case Due:
		return "made " + place + " due"
	case Override:
		return "set the interval of " + place + " to " + e.interval() + e.until()
	case ClearOverride:
		return "ended the override of " + place
	case Forget:
		return "forgot " + place
	}
	return "removed the damaged record " + e.Record
}

func scopeOf(id core.ClockID) string {
	if id.Scope == "" {
		return ""
	}
	return " (scope " + id.Scope + ")"
}

func (t Terms) until() string {
	if t.Until.IsZero() {
		return ""
	}
	return " until " + core.Moment(t.Until)
}

func (t Terms) interval() string {
	if t.IntervalDays == nil {
		return ""
	}
	return core.Span(time.Duration(*t.IntervalDays * float64(core.Day)))
}

// Sentence says who did what, and why.
func (e Entry) Sentence() string { return e.SentenceAbout(PlaceName(e.Place())) }

// SentenceAbout is Sentence with other words for the place.
func (e Entry) SentenceAbout(place string) string {
	actor := e.Actor
	if actor == "" {
		actor = "An operator"
	}
	return withReason(actor+" "+e.Deed(place), e.Reason)
}

// Sentence says what the earlier control was. It is empty for none.
func (r *Replaced) Sentence() string {
	if r == nil {
		return ""
	}
	what := "a pause"
	if r.IntervalDays != nil {
		what = "an interval of " + r.interval()
	}
	if r.Actor != "" {
		what += " by " + r.Actor
	}
	return withReason("That ended "+what+r.until(), r.Reason)
}

func withReason(text, reason string) string {
	if reason == "" {
		return text + "."
	}
	return fmt.Sprintf("%s: %s.", text, strings.TrimSuffix(reason, "."))
}
