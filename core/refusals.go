package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// refusals is what a clock remembers of the runs that it told to skip. It keeps no list of them: a run that asked about
// the scope, and has no grant, was refused.
//
// Its invariant is that forgetting only ever adds refusals. A refused job may end green, so a lost refusal would pass for
// work and cause a skip, while a false one only costs a run. For the same reason a refusal that may be false accuses no job.
type refusals struct {
	// AskedBy covers, of the runs that asked the gate, those that asked about this scope.
	AskedBy runSpans `cbor:"14,keyasint,omitempty"`
	// TrimmedTo is the newest run whose grant may have been dropped, and so may wrongly look refused.
	TrimmedTo int64 `cbor:"23,keyasint,omitzero"`
	// IgnoredBy is the newest refused run that did the work anyway, and LastRefused the newest that has been judged.
	IgnoredBy   int64 `cbor:"15,keyasint,omitzero"`
	LastRefused int64 `cbor:"16,keyasint,omitzero"`
}

// noteAsk adds a run that asked about the scope, between its neighbours among the runs that asked the gate.
func (r *refusals) noteAsk(run int64, neighbours runSpan) {
	r.AskedBy = r.AskedBy.with(run, neighbours)
}

// noteNewcomer is for a run's first ask at the gate. Later runs may have asked first, and their span must not cover it.
func (r *refusals) noteNewcomer(run int64) { r.AskedBy = r.AskedBy.without(run) }

func (r *refusals) askedBy(run int64) bool { return r.AskedBy.contains(run) }

// forgetGaps keeps at most so many spans. The runs between the oldest then count as refused.
func (r *refusals) forgetGaps(most int) { r.AskedBy = r.AskedBy.atMost(most) }

// forgetGrant is for a grant that may be dropped. Its run then counts as refused.
func (r *refusals) forgetGrant(run int64) { r.TrimmedTo = max(r.TrimmedTo, run) }

// certain tells whether a refusal of this run was really given, and is not just what forgetting has left.
func (r *refusals) certain(note runNote) bool {
	return note.Given == refusedAll || note.Given >= grantedScopes && note.ID > r.TrimmedTo
}

func (r *refusals) noteJudged(run int64)  { r.LastRefused = max(r.LastRefused, run) }
func (r *refusals) noteIgnored(run int64) { r.IgnoredBy = max(r.IgnoredBy, run) }

// ignoredBy is the newest refused run that could be judged, if it did the work anyway, or else zero.
func (r *refusals) ignoredBy() int64 {
	if r.IgnoredBy < r.LastRefused {
		return 0
	}
	return r.IgnoredBy
}

func (r *refusals) ignored() bool { return r.ignoredBy() != 0 }

// repliesTo is what the clock has stored of its answers to a run. Only a grant says which attempts got which.
func (c *clock) repliesTo(note runNote) replies {
	if !note.asked() {
		return replies{}
	}
	if g := c.grantOf(note.ID); g != nil {
		return g.Replies
	}
	if c.askedBy(note.ID) {
		return replies{Refused: upTo(note.AskedIn)}
	}
	return replies{}
}

// refuse notes that an attempt was not told to run, in case an earlier answer had told its run to.
func (c *clock) refuse(run int64, number int) {
	if g := c.grantOf(run); g != nil {
		g.Replies.Refused |= attempt(number)
	}
}

// onlyWorkCouldAsk tells whether, at a gate with no step, the jobs that were going at the run's ask are all the gate's own.
func (x examination) onlyWorkCouldAsk() bool {
	going := list.Only(x.allJobs, func(w evidence.Work) bool { return w.RanAt(x.note.At.time()) })
	return x.gate.Stepless() && len(going) > 0 && list.Every(going, func(w evidence.Work) bool { return x.gate.Matches(w.Name) })
}

// workedAnyway tells whether a job that was refused did the work. One that loops or asks is busy whatever this scope was told.
func (x examination) workedAnyway(c *clock, w weighed) bool {
	return w.weight == wasRefused && w.Spent && !w.Doubtful && w.Lasted > evidence.LongestSkip &&
		(!x.loop || x.note.Given != grantedScopes) && c.Asker != askerSame && !x.onlyWorkCouldAsk()
}

// judgeObedience notes whether the run did the work anyway, if this clock refused its latest ask.
func (x examination) judgeObedience(c *clock, jobs []weighed) {
	stored, asked := c.repliesTo(x.note), x.note.AskedIn
	if !c.certain(x.note) || stored.to(asked, attempt(asked)) != toldToSkip {
		return
	}
	// A re-run proves nothing: it may have been granted this scope while the store was down, and the first attempt's refusal
	// would still be on record.
	if asked <= 1 && slices.ContainsFunc(jobs, func(w weighed) bool { return w.Attempt == asked && x.workedAnyway(c, w) }) {
		c.noteIgnored(x.run.ID)
	}
	if x.final(x.jobs, x.now) {
		c.noteJudged(x.run.ID)
	}
}
