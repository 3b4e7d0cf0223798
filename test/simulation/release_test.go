package simulation

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/release"
	"duegate/internal/request"
)

// supersededWithin is how soon before a cancelled run's end a later run must come, to be taken for what cancelled it.
const supersededWithin = 10 * time.Minute

var releaseEvents = []string{schedule, push, mergeQueue}

// shipment is one question to the release gate, about the newest commits.
type shipment struct {
	*repo
	call    *call
	commits []string
}

// verifiable is false where the jobs of a run cannot show whether it did the work.
func (s *setup) verifiable() bool {
	visible := s.step || s.shape == twoJobs && s.manner != skipsStep
	return visible && s.mistake == "" && (s.shape == twoJobs || s.shape == oneJob)
}

func (r *repo) verifyRelease() {
	ctx, c, service := r.newCall()
	defer c.expire()
	rel := shipment{repo: r, call: c}
	var commits []any
	for n := r.commits; n >= max(r.commits-2, 0); n-- {
		rel.commits, commits = append(rel.commits, sha(n)), append(commits, sha(n))
	}
	gated := r.fields()
	question, err := request.Verify(request.Fields{
		"workflows": []any{map[string]any{"file": workflowFile, "job": gated["job"], "step": gated["step"]}},
		"commits":   commits, "events": []any{schedule, push, mergeQueue},
	}, mainBranch, rel.commits[0])
	var answer release.Verification
	if err == nil {
		answer, _, err = service.Gate().Verify(ctx, r.target.Repository, question)
	}
	if err != nil {
		r.violate(ruleLoud, "a good question about a release was refused: %v", err)
		return
	}
	r.logf("%s: the release of commit %d (met %q): %s", r.name, r.commits, c.met, answer.Reason)
	if !c.crashed {
		r.tally[event("verdict "+answer.Verdict)]++
		r.hold(func() { rel.judge(answer.Workflows[0]) })
	}
}

func sha(commit int) string { return fmt.Sprintf("%040x", commit) }

func (rel shipment) judge(result release.CheckResult) {
	if rel.excused(faultMet, rel.call.stale) {
		return
	}
	if result.Verdict != release.Pass {
		if green := rel.plainlyGreen(); green != nil && !rel.excused(faultMet, !rel.call.sound()) {
			rel.violate(ruleReason, "%s: the verdict is %s, although run %d is the newest and is green", rel.name, result.Verdict, green.id)
		}
		return
	}
	i := slices.IndexFunc(rel.runs, func(r *run) bool { return r.id == *result.RunID })
	if i < 0 || !rel.bears(rel.runs[i]) || !rel.mayBeGreen(rel.runs[i]) {
		rel.violate(ruleFalsePass, "%s: run %d is no whole success of these commits", rel.name, *result.RunID)
		return
	}
	for _, other := range rel.runs {
		if rel.bears(other) && rel.outranks(other, rel.runs[i]) && rel.evidentlyRed(other) {
			rel.violate(ruleFalsePass, "%s: run %d hides the failure of run %d", rel.name, *result.RunID, other.id)
		}
	}
}

// bears tells whether a run is of the release's branch, events and commits.
func (rel shipment) bears(r *run) bool {
	ours := r.branch == mainBranch || r.event == mergeQueue
	return ours && !r.fork && slices.Contains(releaseEvents, r.event) && slices.Contains(rel.commits, r.sha)
}

// outranks tells whether a run would surely decide before another.
func (rel shipment) outranks(a, b *run) bool {
	if a.sha != b.sha {
		return slices.Index(rel.commits, a.sha) < slices.Index(rel.commits, b.sha)
	}
	return a.latest(rel.call.began).start > b.latest(rel.now).start+blur
}

// legsWorked counts the legs of an attempt that have done the work and are green.
func (rel shipment) legsWorked(a *attempt) (legs int) {
	for _, j := range a.jobs {
		if j.serves != nil && j.conclusion == success && !j.idle && j.end <= rel.now {
			legs++
		}
	}
	return legs
}

func (rel shipment) mayBeGreen(r *run) bool {
	for _, a := range slices.Backward(r.attempts) {
		switch {
		case a.end > rel.now:
		case rel.legsWorked(a) > 0 && !a.failed():
			return r.event == schedule || r.legs == rel.legs || rel.excused(hiddenYardstick, !rel.evidentlyPartial(r))
		case a.end < rel.call.began && rel.showsRed(a):
			return false
		}
	}
	return false
}

// evidentlyPartial tells whether every scheduled run that could be the run's yardstick did more, and GitHub lists one.
func (rel shipment) evidentlyPartial(r *run) bool {
	if r.event == schedule || len(r.attempts) > 1 {
		return false
	}
	for _, y := range slices.Backward(rel.runs) {
		a := y.latest(rel.now)
		switch {
		case y.event != schedule || y.created > r.created+blur:
		case r.created-y.created+blur >= 30*day || len(y.attempts) > 1 || y.legs <= r.legs:
			return false
		case a.failed() || !rel.readable(a) || a.end >= r.created:
			return false
		case rel.legsWorked(a) > 0:
			return rel.onFirstPage(y) && y.created+blur < r.created
		}
	}
	return false
}

// showsRed tells whether a job of the attempt had failed before the call, other than by being superseded.
func (rel shipment) showsRed(a *attempt) bool {
	superseded := slices.ContainsFunc(rel.runs, func(later *run) bool {
		return later.id > a.run.id && later.created > a.done-supersededWithin-blur && later.created <= a.done+2*blur
	})
	return slices.ContainsFunc(a.jobs, func(j *job) bool {
		cutShort := j.conclusion == cancelled && j.stepAt != never && !superseded && rel.now-a.run.created < rel.stepsKept
		return j.end < rel.call.began && (j.conclusion == failure || cutShort)
	})
}

// evidentlyRed tells whether a run has failed, and is either listed, or was recorded before it was deleted.
func (rel shipment) evidentlyRed(r *run) bool {
	a := r.latest(rel.now)
	if a.start >= rel.call.began || !rel.showsRed(a) {
		return false
	}
	if r.gone > rel.now {
		return !rel.excused(outOfSight, !rel.onFirstPage(r))
	}
	l := rel.ledgerOf(clockName{r.branch, r.scopes[0]})
	rel.lapse(l)
	d, k := l.deedOf(a), dossier{repo: rel.repo, ledger: l, since: rel.call.began}
	if d == nil || r.gone >= rel.call.began || !slices.ContainsFunc(a.jobs, func(j *job) bool { return j.conclusion == failure }) {
		return !rel.excused(outOfSight, true)
	}
	later := 0
	for _, other := range slices.Concat(l.deeds, l.errands) {
		if !other.surelyBefore(d) {
			later++
		}
	}
	return k.known(d) && !rel.excused(outOfSight, later > outcomesKept) && !rel.excused(smallRecord, rel.bounds.RecordBytes != 0 && later > 2)
}

// plainlyGreen is the run that must give a pass, if there is one: a whole scheduled success that outranks every other.
func (rel shipment) plainlyGreen() *run {
	var best *run
	for _, r := range slices.Backward(rel.runs) {
		switch {
		case !rel.bears(r):
		case best == nil:
			best = r
		case !rel.outranks(best, r):
			return nil
		}
	}
	if best == nil || best.event != schedule || len(best.attempts) > 1 || !rel.onFirstPage(best) {
		return nil
	}
	if a := best.attempts[0]; a.end >= rel.call.began || !rel.readable(a) || rel.legsWorked(a) < best.legs {
		return nil
	}
	return best
}
