package money

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// Digest stands for a name, so that no stored size depends on what people call things.
type Digest uint64

// DigestOf is never zero.
func DigestOf(parts ...string) Digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Digest(binary.BigEndian.Uint64(sum[:]) | 1)
}

// Attempt names one attempt of a run.
type Attempt struct {
	_      struct{} `cbor:",toarray"`
	Run    int64
	Number int
}

func (a Attempt) compare(b Attempt) int {
	return cmp.Or(cmp.Compare(a.Run, b.Run), cmp.Compare(a.Number, b.Number))
}

// Entry is what is known of an attempt's cost. Entries of one attempt merge, and a fact that both hold counts once.
type Entry struct {
	Attempt Attempt `cbor:"1,keyasint"`
	// Began is in seconds since the epoch. Unless Dated, it is only the earliest sign of the attempt, and may be too late.
	Began int64 `cbor:"2,keyasint"`
	Dated bool  `cbor:"3,keyasint,omitzero"`
	// Gated is false for an attempt from before the workflow had a gate.
	Gated bool `cbor:"4,keyasint,omitzero"`
	// Real is true if it spent any gate's work, and Failed if a job of that work failed.
	Real   bool `cbor:"5,keyasint,omitzero"`
	Failed bool `cbor:"6,keyasint,omitzero"`
	// Over is true once all its jobs have been read.
	Over bool `cbor:"7,keyasint,omitzero"`
	// ReservedUntil is when its reservations lapse, or zero if it has none. Until then it stays in the journal.
	ReservedUntil int64 `cbor:"8,keyasint,omitzero"`

	Jobs    []Job    `cbor:"9,keyasint,omitempty"`
	Claims  []Claim  `cbor:"10,keyasint,omitempty"`
	Reports []Report `cbor:"11,keyasint,omitempty"`
	// Draws are what it has taken from the pools. They are stored in one commit with the pools.
	Draws []Draw `cbor:"12,keyasint,omitempty"`
	// Unpriced has some of the labels of its unpriced minutes.
	Unpriced []string `cbor:"13,keyasint,omitempty"`

	// Scheduled is true of a tick's attempt, and Tried if its work was spent or failed.
	Scheduled bool `cbor:"14,keyasint,omitzero"`
	Tried     bool `cbor:"15,keyasint,omitzero"`
	// Declined is the seconds that its tick covered, if it was granted and its own condition then left the work out.
	Declined int64 `cbor:"16,keyasint,omitzero"`
	// Unseen is true if it was granted, and the gate matched nothing in it.
	Unseen bool `cbor:"17,keyasint,omitzero"`
	// Ended is when the last of its Jobs did, in seconds since the epoch.
	Ended int64 `cbor:"18,keyasint,omitzero"`
}

func (e *Entry) lastSign() int64 { return max(e.Began, e.Ended) }

// Job is a job that had a runner and has ended, with the gates that match it.
type Job struct {
	ID    Digest   `cbor:"1,keyasint"`
	Cost  Cost     `cbor:"2,keyasint"`
	Gates []Digest `cbor:"3,keyasint,omitempty"`
	// Labels are kept only if it had no price, so that one can be given later.
	Labels string `cbor:"4,keyasint,omitzero"`
}

// Terms are what an ask said of its money.
type Terms struct {
	// Estimate is the ask's cost, and Pool its pool if that is a budget.
	Estimate Amount `cbor:"1,keyasint,omitzero"`
	Pool     string `cbor:"2,keyasint,omitzero"`
}

// Claim is a scope's work that has terms: those of its grant, or else of its clock.
type Claim struct {
	Gate  Digest `cbor:"1,keyasint"`
	Scope Digest `cbor:"2,keyasint"`
	Terms Terms  `cbor:"3,keyasint"`
	// Margin is what it reserves beyond its estimate.
	Margin Amount `cbor:"4,keyasint,omitzero"`
	// Work stands for the jobs that spent it, or zero. Two gates on one job have the same, and so one estimate.
	Work Digest `cbor:"5,keyasint,omitzero"`
}

func (c Claim) compare(other Claim) int {
	return cmp.Or(cmp.Compare(c.Gate, other.Gate), cmp.Compare(c.Scope, other.Scope))
}

// Report is an outside cost that the run reported.
type Report struct {
	Scope   Digest `cbor:"1,keyasint"`
	Key     Digest `cbor:"2,keyasint"`
	Dollars Amount `cbor:"3,keyasint,omitzero"`
}

func (r Report) compare(other Report) int {
	return cmp.Or(cmp.Compare(r.Scope, other.Scope), cmp.Compare(r.Key, other.Key))
}

// Month is the one in which the attempt counts.
func (e *Entry) Month() Month { return MonthOf(time.Unix(e.Began, 0)) }

// merge adds a later entry of the same attempt. Its reports replace those with their keys; the earlier terms stand.
func (e *Entry) merge(later Entry) {
	if e.Began == 0 || later.Dated && !e.Dated || later.Dated == e.Dated && later.Began < e.Began {
		e.Began, e.Dated = later.Began, later.Dated
	}
	e.Gated, e.Real, e.Failed, e.Over = e.Gated || later.Gated, e.Real || later.Real, e.Failed || later.Failed, e.Over || later.Over
	e.Scheduled, e.Tried, e.Unseen = e.Scheduled || later.Scheduled, e.Tried || later.Tried, e.Unseen || later.Unseen
	e.Declined, e.Ended = max(e.Declined, later.Declined), max(e.Ended, later.Ended)
	if e.ReservedUntil = max(e.ReservedUntil, later.ReservedUntil); e.Over {
		e.ReservedUntil = 0
	}
	e.Jobs = union(e.Jobs, later.Jobs, func(a, b Job) int { return cmp.Compare(a.ID, b.ID) }, func(old, job Job) Job {
		if job.Cost.Minutes > old.Cost.Minutes {
			old.Cost, old.Labels = job.Cost, job.Labels
		}
		old.Gates = distinct(old.Gates, job.Gates)
		return old
	})
	e.Claims = union(e.Claims, later.Claims, Claim.compare, func(old, claim Claim) Claim {
		if old.Work = max(old.Work, claim.Work); old.Terms == (Terms{}) {
			old.Terms, old.Margin = claim.Terms, claim.Margin
		}
		return old
	})
	e.Reports = union(e.Reports, later.Reports, Report.compare, func(_, r Report) Report { return r })
	e.Draws = union(e.Draws, later.Draws, Draw.compare, Draw.plus)
	e.Unpriced = someLabels(e.Unpriced, later.Unpriced)
}

// union returns a new list, in order, in which the items that compare equal have been joined.
func union[T any](old, later []T, compare func(a, b T) int, join func(old, later T) T) []T {
	items := slices.Concat(old, later)
	slices.SortStableFunc(items, compare)
	all := items[:0]
	for _, item := range items {
		if last := len(all) - 1; last >= 0 && compare(all[last], item) == 0 {
			all[last] = join(all[last], item)
		} else {
			all = append(all, item)
		}
	}
	return all
}

func distinct[T cmp.Ordered](a, b []T) []T {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// lines is the entry's share of a document's room. A line takes about 30 bytes.
func (e *Entry) lines() int {
	lines := 1 + len(e.Claims) + len(e.Reports) + len(e.Draws)
	for _, job := range e.Jobs {
		lines += 1 + len(job.Gates)/3 + len(job.Labels)/30
	}
	for _, labels := range e.Unpriced {
		lines += 1 + len(labels)/30
	}
	return lines
}

// blank tells whether the entry would add nothing to a book, now or later.
func (e *Entry) blank() bool {
	return !e.Real && !e.Unseen && e.Declined == 0 && len(e.Jobs)+len(e.Claims)+len(e.Reports) == 0
}

func (e *Entry) sums() Sums {
	var sums Sums
	for _, job := range e.Jobs {
		sums.Runner = sums.Runner.Plus(job.Cost)
	}
	if sums.Outside = e.Outside(); e.Real {
		sums.Runs = 1
	}
	if e.Real && e.Failed {
		sums.FailedRuns = 1
	}
	if e.Gated {
		sums.Gated = sums.dollars()
	}
	if e.Unseen && !e.Real {
		sums.Unseen = 1
	}
	switch {
	case e.triedOnSchedule():
		sums.Scheduled = Scheduled{Tries: 1, Dollars: sums.dollars()}
	case e.Scheduled && e.Gated:
		sums.Scheduled = Scheduled{Idle: sums.dollars(), Declines: min(e.Declined, 1), Declined: e.Declined}
	}
	return sums
}

func (e *Entry) triedOnSchedule() bool { return e.Scheduled && e.Gated && e.Tried }

// Outside is what the attempt reported, and the estimates of the spent work that it did not report on.
func (e *Entry) Outside() Amount {
	outside := e.estimates(e.Claims)
	for _, report := range e.Reports {
		outside += report.Dollars
	}
	return outside
}

// Reported is what the attempt has reported for a scope. A report with no scope is shared among those that it speaks for.
func (e *Entry) Reported(scope string) (dollars Amount, reported bool) {
	own, shared := DigestOf(scope), !e.claimsWhole()
	for _, report := range e.Reports {
		switch {
		case report.Scope == own:
			dollars, reported = dollars+report.Dollars, true
		case report.Scope == wholeScope && shared:
			dollars, reported = dollars+report.Dollars/Amount(max(len(e.Claims), 1)), true
		}
	}
	return dollars, reported
}

// estimates sums those of these claims whose work was spent, and that no report has replaced.
func (e *Entry) estimates(claims []Claim) (spent Amount) {
	reported := map[Digest]bool{}
	for _, report := range e.Reports {
		reported[report.Scope] = true
	}
	if reported[wholeScope] && !e.claimsWhole() {
		return 0
	}
	dearest := map[[2]Digest]Amount{}
	for _, claim := range claims {
		switch work := [2]Digest{claim.Scope, claim.Work}; {
		case reported[claim.Scope], claim.Work == 0:
		case claim.Terms.Estimate > dearest[work]:
			spent += claim.Terms.Estimate - dearest[work]
			dearest[work] = claim.Terms.Estimate
		}
	}
	return spent
}

var wholeScope = DigestOf("")

// claimsWhole is false for an attempt that was granted only scopes. Its report with no scope then speaks for them all.
func (e *Entry) claimsWhole() bool {
	return slices.ContainsFunc(e.Claims, func(c Claim) bool { return c.Scope == wholeScope })
}

// The bounds on an attempt's reports. A matrix has at most 256 legs.
const (
	MostKeys    = 256
	MostReports = 2000
)

// Overreported tells whether the attempt has more keys in a scope, or more reports in all, than it may.
func (e *Entry) Overreported() bool {
	keys := map[Digest]int{}
	for _, report := range e.Reports {
		if keys[report.Scope]++; keys[report.Scope] > MostKeys {
			return true
		}
	}
	return len(e.Reports) > MostReports
}
