package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// Finding says why one run did or did not count.
type Finding struct {
	Run evidence.Run
	Why string
}

// Explain goes through the runs that the look read, and the recent ones that it passed over, newest first. It words the
// weights and reasons that the answer was made from, for the ask's first candidate.
func (q *Inquiry) Explain() []Finding {
	if q.look == nil || len(q.entries) == 0 {
		return nil
	}
	runs := slices.SortedFunc(maps.Values(q.look.runs), func(a, b evidence.Run) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID))
	})
	interests := q.interests()
	var findings []Finding
	for _, run := range runs {
		if jobs, read := q.evidence[run.ID]; read {
			findings = append(findings, Finding{run, q.explainRead(run, jobs)})
		} else if q.recent(run) {
			findings = append(findings, Finding{run, q.whyRead(run, interests).explain(run)})
		}
	}
	return findings
}

func (r readReason) explain(run evidence.Run) string {
	switch r {
	case isAsker:
		return "does not count: it is the asking run"
	case fromFork:
		return "does not count: it came from a fork"
	case onOtherBranch:
		return fmt.Sprintf("does not count: it is on the branch %q", run.Branch)
	case wasRefusedRun:
		return "does not count: it was told to skip"
	case otherWork:
		return fmt.Sprintf("does not count: a %s may do other work than the cron, and `counted_events` does not name it", run.Event)
	case cannotVouch, awaitsAsker:
		return "does not count: with no step, its work cannot be told from a skip"
	case alreadyExamined:
		return "not read: it has been examined before"
	case notNeeded:
		return "not read: it could not change the answer"
	case shortAfterProof:
		return "not read: it lasted under two minutes, and a longer run proves the skip"
	}
	return "unknown: its jobs could not be read"
}

func (q *Inquiry) explainRead(run evidence.Run, jobs []weighed) string {
	if run.ID == q.entries[0].cadence.mended.Run {
		return "makes the job due: it succeeded by hand after the last failure"
	}
	if !q.counts(run) {
		return otherWork.explain(run)
	}
	if len(jobs) == 0 {
		o := q.look.read[slices.IndexFunc(q.look.read, func(o Observation) bool { return o.run.ID == run.ID })]
		if matching, _ := o.jobsOf(q.gate.Gate); len(matching) > 0 {
			return "does not count: its matching jobs belong to other scopes"
		}
		return fmt.Sprintf("does not count: no job matches %s", evidence.QuotePatterns(q.gate.JobPattern()))
	}
	verdict := "does not count: "
	if o := q.entries[0].cadence.newest(func(o outcome) bool { return o.Run == run.ID && o.Spent }); o.Spent {
		verdict, jobs = "counts: ", list.Only(jobs, func(w weighed) bool { return w.Spent && w.evidence() })
		if o.partial {
			verdict = fmt.Sprintf("does not count: it is partial, with fewer legs than run %d: ", q.entries[0].cadence.yardstick(o).Run)
		}
	}
	var parts []string
	for _, w := range jobs {
		if part := fmt.Sprintf("%q %s", w.Name, q.describe(w)); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	const mostShown = 3
	if len(parts) > mostShown {
		parts = append(parts[:mostShown], fmt.Sprintf("and %d more", len(parts)-mostShown))
	}
	return verdict + strings.Join(parts, "; ")
}

func (q *Inquiry) describe(w weighed) string {
	switch {
	case !w.Ended():
		return "has not finished"
	case w.Skipped():
		return "was skipped"
	case w.weight == wasRefused:
		return "had been told to skip"
	case w.weight == colouredItself:
		return fmt.Sprintf("shows no work, and ended in %s as a tick does that colours itself", w.Conclusion)
	case w.weight == mayBeLoop:
		return "names no scope, and may have served others"
	case w.weight == mayBeAsker:
		return "may be the job that asks, and no step is named to judge it by"
	case w.weight == doubted:
		return "is green but skipped some steps, and no step is named to judge it by"
	case w.weight == inTheFuture || w.Anchor.IsZero():
		return "has no believable time"
	case w.Spent:
		return fmt.Sprintf("did the work from %s and ended in %s", Moment(w.Anchor), w.Conclusion)
	case q.gate.Stepless():
		return fmt.Sprintf("ended in %s, and no step is named to judge it by", w.Conclusion)
	case !w.StepListed:
		return fmt.Sprintf("ended in %s without listing the step %s", w.Conclusion, evidence.QuotePatterns(q.gate.StepName()))
	}
	return fmt.Sprintf("ended in %s without starting the step %s", w.Conclusion, evidence.QuotePatterns(q.gate.StepName()))
}
