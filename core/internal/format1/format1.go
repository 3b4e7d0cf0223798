// Package format1 reads the fields of a workflow's record in stored format 1: varints, in a fixed order.
//
// That format is released, so nothing here changes with the rules. Times are seconds since the epoch, and zero is unknown.
package format1

import "time"

// Workflow is a whole record.
type Workflow struct {
	Repository, File        string
	LastScheduled, SilentAt int64
	Gates                   []Gate
}

// Gate holds the clocks of one job, step and branch.
type Gate struct {
	Job, Step, Branch     string
	LastAsked, LastTicket int64
	Notes                 []Note
	Clocks                []Clock
}

// Note is what a gate remembered of a run.
type Note struct {
	ID, At   int64
	Examined int
	Flags    int
}

// The flags of a Note.
const (
	Asked = 1 << iota
	GrantedWhole
	UnusedWhole
	UnusedScoped
)

// Clock is the state of one scope.
type Clock struct {
	Scope                                          string
	Interval, Tick, LongestGap                     time.Duration
	Retries                                        bool
	RetryInterval                                  time.Duration
	MaxRetries                                     int
	Rungs                                          []Rung
	ChangedAt                                      int64
	Fingerprint, Commit                            string
	ChangeSeen                                     int64
	Reach                                          time.Duration
	FirstAsked, LastAsked, LastScheduled, LastIdle int64
	LastCode, Asker                                string
	Ticket                                         int64
	Place                                          int
	Grants                                         []Grant
	Outcomes                                       []Outcome
}

// Rung is one step of an idle ladder.
type Rung struct{ Interval, After time.Duration }

// Grant is a "run" answer. The attempts from First to Attempt were granted, Refused is an attempt that then was not, and
// Ended is the latest that had finished.
type Grant struct {
	Run            int64
	First, Attempt int
	At, Started    int64
	Refused, Ended int
	Proof          string
	Failed         bool
	Fingerprint    string
	Pool           string
	PoolEnds       time.Time
}

// Outcome is an attempt in which the work was spent, or failed.
type Outcome struct {
	Run              int64
	Attempt          int
	At, Created      int64
	Spent            bool
	Failure          string
	FailedAnew, Open bool
	SHA, Fingerprint string
}

// Read parses a record's fields, once they are unpacked.
func Read(fields []byte) (Workflow, error) {
	r := &reader{data: fields}
	w := Workflow{Repository: r.text(), File: r.text(), LastScheduled: r.number(), SilentAt: r.number(), Gates: list(r, gate)}
	if len(r.data) > 0 {
		r.fail()
	}
	return w, r.err
}

func gate(r *reader, _ Gate) Gate {
	return Gate{
		Job: r.text(), Step: r.text(), Branch: r.text(), LastAsked: r.number(), LastTicket: r.number(),
		Notes: list(r, note), Clocks: list(r, clock),
	}
}

func note(r *reader, previous Note) Note {
	return Note{ID: previous.ID + r.number(), At: previous.At + r.number(), Examined: r.int(), Flags: r.int()}
}

func (r *reader) duration() time.Duration { return time.Duration(r.number()) }

func clock(r *reader, _ Clock) Clock {
	c := Clock{Scope: r.text(), Interval: r.duration(), Tick: r.duration(), LongestGap: r.duration(), Retries: r.flag()}
	if c.Retries {
		c.RetryInterval, c.MaxRetries = r.duration(), r.int()
	}
	c.Rungs = list(r, func(r *reader, _ Rung) Rung { return Rung{r.duration(), r.duration()} })
	c.ChangedAt, c.Fingerprint, c.Commit, c.ChangeSeen = r.number(), r.text(), r.text(), r.number()
	c.Reach, c.FirstAsked, c.LastAsked = r.duration(), r.number(), r.number()
	c.LastScheduled, c.LastIdle = c.LastAsked+r.number(), r.number()
	c.LastCode, c.Asker, c.Ticket, c.Place = r.text(), r.text(), r.number(), r.int()
	c.Grants, c.Outcomes = list(r, grant), list(r, outcome)
	return c
}

func grant(r *reader, previous Grant) Grant {
	g := Grant{Run: previous.Run + r.number(), First: r.int(), Attempt: r.int(), At: previous.At + r.number()}
	g.Started, g.Refused, g.Ended = g.At+r.number(), r.int(), r.int()
	g.Proof, g.Failed, g.Fingerprint, g.Pool = r.text(), r.flag(), r.text(), r.text()
	if g.Pool != "" {
		g.PoolEnds = time.Unix(0, r.number()).UTC()
	}
	return g
}

func outcome(r *reader, previous Outcome) Outcome {
	o := Outcome{Run: previous.Run + r.number(), Attempt: r.int(), At: previous.At + r.number()}
	o.Created, o.Spent, o.Failure = o.At+r.number(), r.flag(), r.text()
	o.FailedAnew, o.Open, o.SHA, o.Fingerprint = r.flag(), r.flag(), r.text(), r.text()
	return o
}
