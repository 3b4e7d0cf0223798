package core

import (
	"math"
	"slices"
	"time"
)

// Look is what one decision read from GitHub. After a conflict it is replayed on the newer state, not read again.
type Look struct {
	runs map[int64]Run
	// listed has the runs that may be worth reading, newest first.
	listed []Run
	pages  int
	// horizon is true once the listing has passed the longest interval in play.
	horizon bool
	read    []Observation
	// tried holds the runs whose jobs have been asked for.
	tried map[int64]bool

	ownJobs     []work
	ownJobsRead bool

	gap      Code
	gapCause string
}

// BeginLook starts a look, which the other look methods fill.
func (q *Inquiry) BeginLook() *Look {
	q.look = &Look{runs: map[int64]Run{}, tried: map[int64]bool{}}
	return q.look
}

// Replay applies a look that was made for the same ask on an older state.
func (q *Inquiry) Replay(look *Look) {
	q.look = look
	q.learnAskers()
	for _, run := range look.runs {
		q.workflow.Apply(Listed(run), q.now)
	}
	for _, o := range look.read {
		q.workflow.Apply(o, q.now)
	}
}

func (q *Inquiry) horizon() time.Time { return q.now.Add(-q.ask.Policy.longestInterval()) }

// recent tells whether a run could prove a skip or hold the gate.
func (q *Inquiry) recent(run Run) bool {
	return !run.finished() || run.newestAnchor(q.now).After(q.horizon())
}

// SawPage takes the next page of the listing, and tells whether the one after it is needed.
// The first page is considered whole, so that a due answer can still say when the work last ran.
func (q *Inquiry) SawPage(runs []Run) (more bool) {
	q.look.pages++
	for _, run := range runs {
		q.saw(run, q.look.pages == 1)
		if !run.CreatedAt.IsZero() {
			q.look.horizon = run.CreatedAt.Before(q.horizon())
		}
	}
	q.sortListed()
	return !q.look.horizon
}

// SawRun takes a run that Missing named.
func (q *Inquiry) SawRun(run Run) {
	q.saw(run, true)
	q.sortListed()
}

func (q *Inquiry) saw(run Run, evenIfOld bool) {
	if _, repeated := q.look.runs[run.ID]; repeated {
		return // A new run shifts the pages while they are read.
	}
	q.look.runs[run.ID] = run
	q.workflow.Apply(Listed(run), q.now)
	if run.ID != q.ask.RunID && q.gate.counts(run) && (evenIfOld || q.recent(run) || q.gate.note(run.ID).has(asked)) {
		q.look.listed = append(q.look.listed, run)
	}
}

func (q *Inquiry) sortListed() {
	slices.SortStableFunc(q.look.listed, func(a, b Run) int { return b.newestAnchor(q.now).Compare(a.newestAnchor(q.now)) })
}

// SawJobs takes the jobs of a listed run.
func (q *Inquiry) SawJobs(run Run, jobs []Job) {
	o := q.workflow.Observe(run, jobs)
	q.look.tried[run.ID] = true
	q.look.read = append(q.look.read, o)
	q.workflow.Apply(o, q.now)
}

// Missing names the runs whose grants matter to the answer, but which the listing did not show.
func (q *Inquiry) Missing() []int64 {
	var missing []int64
	for _, e := range q.entries {
		at := q.cadenceOf(e)
		for i, g := range e.clock.Grants {
			_, listed := q.look.runs[g.Run]
			matters := i >= len(e.clock.Grants)-2 && g.when() > at.last.At || at.hold == "" && q.live(g)
			if e.open && matters && !listed && !q.gate.examined(g) && g.Run != q.ask.RunID {
				missing = append(missing, g.Run)
			}
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// interest is how far back a run's jobs could still change an answer.
type interest struct {
	// after is the time that a run's anchor must beat.
	after stamp
	// unfinished is true if a run of any age could hold the gate.
	unfinished bool
}

func (i interest) in(run Run, now time.Time) bool {
	return stampOf(run.newestAnchor(now)) > i.after || i.unfinished && !run.finished()
}

func (i interest) or(other interest) interest {
	return interest{min(i.after, other.after), i.unfinished || other.unfinished}
}

var noInterest = interest{after: math.MaxInt64}

func (q *Inquiry) interestOf(e *entry) interest {
	at := q.cadenceOf(e)
	return interest{at.since, at.hold == ""}
}

// Wanted lists the runs whose jobs are unexamined and could change an answer, newest first. The recent ones could
// prove a skip or hold the gate; the older ones can only date the last run, so they should wait for the others.
func (q *Inquiry) Wanted() (recent, older []Run) {
	return q.wanted(q.gate.trustsUnasked)
}

func (q *Inquiry) wanted(trusts func(*clock) bool) (recent, older []Run) {
	unasked, granted := noInterest, map[int64]interest{}
	// halfRead has the runs that were seen with jobs still going, which may have failed since.
	halfRead := map[int64]bool{}
	for _, e := range q.entries {
		if !e.open {
			continue
		}
		own, last := q.interestOf(e), e.clock.newest(q.ask.RunID, realRun)
		if trusts(e.clock) {
			unasked = unasked.or(own)
			for _, o := range e.clock.Outcomes {
				if o.Open && o.At >= own.after {
					halfRead[o.Run] = true
				}
			}
		}
		for _, g := range e.clock.Grants {
			want := own
			if g.Run == last.Run || g.Charge.Ends.After(q.now) {
				want.after = 0 // Its other jobs may have failed since, or its charge may come back.
			}
			if before, seen := granted[g.Run]; seen {
				want = want.or(before)
			}
			granted[g.Run] = want
		}
	}
	for _, run := range q.look.listed {
		note, want := q.gate.note(run.ID), unasked
		if note.has(asked) {
			want = noInterest
			if own, isGranted := granted[run.ID]; isGranted {
				want = own
			}
		}
		switch {
		case q.look.tried[run.ID] || note.Examined >= run.attempt() || !want.in(run, q.now) && !halfRead[run.ID]:
		case q.recent(run):
			recent = append(recent, run)
		default:
			older = append(older, run)
		}
	}
	return recent, older
}

// EndLook closes the look. A gap is HistoryUnreadable or HistoryIncomplete, with its cause; or empty if there is none.
func (q *Inquiry) EndLook(gap Code, cause string) { q.look.gap, q.look.gapCause = gap, cause }
