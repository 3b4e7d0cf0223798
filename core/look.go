package core

import (
	"slices"
	"time"

	"duegate/core/evidence"
)

// look is what one decision read from GitHub. After a conflict it is replayed on the newer state, not read again.
type look struct {
	runs map[int64]evidence.Run
	// listed has the runs that are considered, newest first: the first page, the recent ones, and those that asked.
	listed []evidence.Run
	pages  int
	// more is true if the listing has another page, and oldest is when the last run so far was created.
	more   bool
	oldest time.Time
	stale  bool
	read   []Observation
	names  evidence.NamesSeen
	// deleted has the granted runs that GitHub no longer knows.
	deleted []int64
	// ownJobs are the asking run's, and asking has those of the gate that are in progress, once they are listed.
	ownJobs   []evidence.Job
	asking    []evidence.Work
	askerSeen bool
	// untrusted is true if a run that was read holds work which a candidate cannot trust until the asker has been seen.
	untrusted bool

	// ended has every read that has been made, with its fault if it failed. stop is the fault that ended the look early.
	ended map[Read]*Fault
	stop  *Fault
	// gap is why it missed something that mattered. It is set as the look closes.
	closed bool
	gap    *Fault
}

func newLook() *look { return &look{runs: map[int64]evidence.Run{}, ended: map[Read]*Fault{}} }

// replay applies a look that was made for the same ask on an older state.
func (q *Inquiry) replay(look *look) {
	q.look = look
	q.learnAskers()
	q.settleOwnCharges()
	q.releaseDeleted()
	for _, run := range look.runs {
		q.workflow.Apply(Listed(run), q.now)
	}
	for _, o := range look.read {
		q.examine(o)
	}
}

func (q *Inquiry) horizon() time.Time { return q.now.Add(-q.ask.Policy.longestInterval()) }

// recent tells whether a run could prove a skip or hold the gate.
func (q *Inquiry) recent(run evidence.Run) bool {
	return !run.Finished() || run.NewestAnchor(q.now).After(q.horizon())
}

func (q *Inquiry) takeHistory(fact Fact) {
	fault := fact.Fault
	own := fact.Read == Read{ReadJobs, q.ask.RunID}
	switch {
	case own && (fault == nil || fault.NotFound()):
		fault = q.takeOwnJobs(fact)
	case fact.Kind == ReadRun && fault.NotFound():
		fault = nil // Deleted or expired, which is no fault of GitHub's.
		q.look.deleted = append(q.look.deleted, fact.ID)
		q.releaseDeleted()
	case fault.EndsLook():
		q.look.stop = fault
	case fault != nil:
	case fact.Kind == ReadPage:
		q.takePage(fact.Runs, fact.More)
	case fact.Kind == ReadRun:
		q.takeRuns(fact.Runs, true)
	default:
		q.takeJobs(q.look.runs[fact.ID], fact.Jobs)
	}
	q.look.ended[fact.Read] = fault
}

// takePage considers the first page whole, so that a due answer can still say when the work last ran.
func (q *Inquiry) takePage(runs []evidence.Run, more bool) {
	l := q.look
	l.pages, l.more = l.pages+1, more
	q.takeRuns(runs, l.pages == 1)
	for _, run := range runs {
		if !run.CreatedAt.IsZero() {
			l.oldest = run.CreatedAt
		}
	}
	if l.pages == 1 {
		// A re-run keeps its old place in the listing, so only a first attempt must be on this page.
		l.stale = q.ask.Attested && q.ask.RunAttempt == 1 &&
			!slices.ContainsFunc(runs, func(run evidence.Run) bool { return run.ID == q.ask.RunID || run.ChangedLately(q.now) })
	}
}

func (q *Inquiry) takeRuns(runs []evidence.Run, evenIfOld bool) {
	l := q.look
	for _, run := range runs {
		if _, repeated := l.runs[run.ID]; repeated {
			continue // A new run shifts the pages while they are read.
		}
		l.runs[run.ID] = run
		q.workflow.Apply(Listed(run), q.now)
		if evenIfOld || q.recent(run) || q.gate.note(run.ID).Given >= grantedScopes {
			l.listed = append(l.listed, run)
		}
	}
	slices.SortStableFunc(l.listed, func(a, b evidence.Run) int { return b.NewestAnchor(q.now).Compare(a.NewestAnchor(q.now)) })
}

func (q *Inquiry) takeJobs(run evidence.Run, jobs []evidence.Job) {
	o := q.workflow.Observe(run, jobs)
	q.look.read = append(q.look.read, o)
	if !q.ask.Attested && run.Finished() {
		q.look.names.Note(q.gate.Gate, jobs)
	}
	q.examine(o)
}

func (q *Inquiry) examine(o Observation) {
	q.workflow.apply(o, q.now, func(c *clock, jobs []weighed) {
		if len(q.entries) > 0 && c == q.entries[0].clock {
			q.evidence[o.run.ID] = jobs
		}
		if c.Asker == askerUnknown && slices.ContainsFunc(jobs, func(w weighed) bool { return w.weight == mayBeAsker && !w.Skipped() }) {
			q.look.untrusted = q.look.untrusted || slices.ContainsFunc(q.entries, func(e *entry) bool { return e.open && e.clock == c })
		}
	})
}

// closeLook names the gap, if reads that still matter were not made. A fault of GitHub's comes before the budget.
func (q *Inquiry) closeLook() {
	l := q.look
	l.closed = true
	needed, _ := q.plan()
	for _, read := range slices.Concat(needed...) {
		fault, tried := l.ended[read]
		if !tried {
			fault = l.stop
		}
		if fault != nil && (l.gap == nil || l.gap.Kind == FaultOutOfBudget && fault.Kind != FaultOutOfBudget) {
			l.gap = fault
		}
	}
	if l.gap == nil && l.stale {
		l.gap = &Fault{FaultOutOfBudget, "GitHub's list of runs is behind, since it shows neither this run nor any of the last hour"}
	}
}

// code is the answer of a due clock whose look had this gap.
func (f *Fault) code() Code {
	if f.Kind == FaultOutOfBudget {
		return HistoryIncomplete
	}
	return HistoryUnreadable
}
