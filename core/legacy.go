package core

import (
	"slices"

	"duegate/core/money"
)

// These methods drive an inquiry one kind of fact at a time, with [Inquiry.Needs]. They are kept for the programs that use
// them; [Inquiry.Wants] and [Inquiry.Take] do the same in two.

// SetPauses supplies the fleet's pauses.
func (q *Inquiry) SetPauses(pauses Pauses) {
	q.Take(Fact{Read: Read{Kind: ReadPauses}, Pauses: pauses})
}

// SetPool supplies the current window of the ask's pool, which Decide charges. Nil holds nothing back.
func (q *Inquiry) SetPool(pool *money.PoolUse) { q.Take(Fact{Read: Read{Kind: ReadPool}, Pool: pool}) }

// SawPage takes the next page of the listing, and tells whether the one after it is needed.
func (q *Inquiry) SawPage(runs []Run) (more bool) {
	q.takePage(runs, true)
	return !q.pastHorizon()
}

// SawRun takes a run that Missing named.
func (q *Inquiry) SawRun(run Run) { q.takeRuns([]Run{run}, true) }

// SawJobs takes the jobs of a listed run.
func (q *Inquiry) SawJobs(run Run, jobs []Job) {
	q.takeJobs(run, jobs)
	q.look.ended[Read{ReadJobs, run.ID}] = nil
}

// WantsOwnJobs tells whether the look must read the asking run's jobs.
func (q *Inquiry) WantsOwnJobs() bool { return q.wantsOwnJobs(q.worthwhile(q.interests())) }

// SawOwnJobs takes the jobs of the asking run: none, if GitHub does not know that run.
func (q *Inquiry) SawOwnJobs(jobs []Job) {
	q.look.ownJobs = jobs
	q.settleOwnCharges()
	q.seeAsker(jobs)
}

// Missing names the runs whose grants matter to the answer, but which the listing did not show.
func (q *Inquiry) Missing() []int64 {
	var runs []int64
	for _, read := range q.unlistedRuns(q.interests()) {
		runs = append(runs, read.ID)
	}
	return runs
}

// Wanted lists the runs whose jobs are worth reading. The older ones can only date the last run, so they should wait.
func (q *Inquiry) Wanted() (recent, older []Run) {
	w := q.worthwhile(q.interests())
	return slices.Concat(w.likely, w.short), slices.Concat(w.olderLong, w.olderShort)
}

// EndLook closes the look. A gap is HistoryUnreadable or HistoryIncomplete, with its cause; or empty if there is none.
func (q *Inquiry) EndLook(gap Code, cause string) {
	switch q.look.closed = true; gap {
	case "":
	case HistoryIncomplete:
		q.look.gap = &Fault{FaultOutOfBudget, cause}
	default:
		q.look.gap = &Fault{FaultPassing, cause}
	}
}
