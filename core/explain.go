package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Finding says why one run did or did not count.
type Finding struct {
	Run Run
	Why string
}

// Explain goes through the runs that the look read, and the recent ones that it passed over, newest first.
// It speaks of the ask's first candidate.
func (q *Inquiry) Explain() []Finding {
	if q.look == nil || len(q.entries) == 0 {
		return nil
	}
	runs := slices.SortedFunc(maps.Values(q.look.runs), func(a, b Run) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID))
	})
	var findings []Finding
	for _, run := range runs {
		if q.look.tried[run.ID] || q.recent(run) {
			findings = append(findings, Finding{run, q.explain(run, q.entries[0])})
		}
	}
	return findings
}

func (q *Inquiry) explain(run Run, e *entry) string {
	i := slices.IndexFunc(q.look.read, func(o Observation) bool { return o.run.ID == run.ID })
	switch {
	case run.ID == q.ask.RunID:
		return "does not count: it is the asking run"
	case run.Fork:
		return "does not count: it came from a fork"
	case !q.gate.counts(run):
		return fmt.Sprintf("does not count: it is on the branch %q", run.Branch)
	case !q.gate.trustsUnasked(e.clock):
		return "does not count: with no step, its work cannot be told from a skip"
	case i < 0 && q.interestOf(e).in(run, q.now):
		return "unknown: its jobs could not be read"
	case i < 0:
		return "not read: it could not change the answer"
	}
	all, _ := q.look.read[i].jobsOf(q.gate.Gate)
	jobs := q.gate.shareOut(all, runNote{}).byScope[e.Scope]
	switch {
	case len(all) == 0:
		return fmt.Sprintf("does not count: no job matches %q", q.gate.JobPattern())
	case len(jobs) == 0:
		return "does not count: its matching jobs belong to other scopes"
	}
	counted := func(w work) bool { return w.spent && !w.anchor.IsZero() && !inFuture(w.anchor, q.now) }
	verdict := "does not count: "
	if slices.ContainsFunc(jobs, counted) {
		verdict, jobs = "counts: ", only(jobs, counted)
	}
	var parts []string
	for _, w := range jobs {
		if part := fmt.Sprintf("%q %s", w.name, q.describe(w)); !w.carried && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	const mostShown = 3
	if len(parts) > mostShown {
		parts = append(parts[:mostShown], fmt.Sprintf("and %d more", len(parts)-mostShown))
	}
	return verdict + strings.Join(parts, "; ")
}

func (q *Inquiry) describe(w work) string {
	switch {
	case !w.ended():
		return "has not finished"
	case w.skipped():
		return "was skipped"
	case w.spent && (w.anchor.IsZero() || inFuture(w.anchor, q.now)):
		return "has no believable time"
	case w.spent:
		return fmt.Sprintf("did the work from %s and ended in %s", moment(w.anchor), w.conclusion)
	case q.gate.StepName() == "":
		return fmt.Sprintf("ended in %s, and no step is named to judge it by", w.conclusion)
	case !w.stepListed:
		return fmt.Sprintf("ended in %s without listing the step %q", w.conclusion, q.gate.StepName())
	}
	return fmt.Sprintf("ended in %s without starting the step %q", w.conclusion, q.gate.StepName())
}
