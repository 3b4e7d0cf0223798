package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const mostVerifyPages = 10

// Measure is one check of a release on its way to a result. Fetch what it [Measure.Wants] and let it [Measure.Take] the
// fact, until it wants nothing.
type Measure struct {
	release Release
	check   Check
	// stored is what the service has recorded of the workflow.
	stored *Workflow
	now    time.Time
	facts  map[Read]Fact
	listed []Run
}

// Measure begins a check. The workflow is empty where there is no store.
func (r Release) Measure(check Check, stored *Workflow, now time.Time) *Measure {
	return &Measure{release: r, check: check, stored: stored, now: now, facts: map[Read]Fact{}}
}

// Take supplies the fact that was wanted.
func (m *Measure) Take(fact Fact) {
	if m.facts[fact.Read] = fact; fact.Kind == ReadPage {
		m.listed = append(m.listed, fact.Runs...)
	}
}

// Wants names the next read, or gives the result once none is needed.
func (m *Measure) Wants() (*Read, CheckResult) {
	result, err := m.measure()
	if unread, ok := errors.AsType[unreadError](err); ok {
		return &unread.Read, CheckResult{}
	}
	if err != nil {
		return nil, Unmeasured(m.check, err)
	}
	return nil, result
}

// unreadError stops the reasoning at the first fact that has not been fetched. It begins again once that is taken.
type unreadError struct{ Read }

func (unreadError) Error() string { return "not read yet" }

func (m *Measure) fact(kind ReadKind, id int64) (Fact, error) {
	fact, taken := m.facts[Read{kind, id}]
	switch {
	case !taken:
		return fact, unreadError{Read{kind, id}}
	case fact.Fault != nil:
		return fact, errors.New(fact.Fault.Cause)
	}
	return fact, nil
}

func (m *Measure) measure() (CheckResult, error) {
	deciding, result, err := m.amongListed()
	if err != nil || result.Verdict == NotMeasured {
		return result, err
	}
	for _, red := range m.recordedReds() {
		outranks := result.RunID == nil || m.release.order(red, deciding) < 0
		if !outranks || slices.ContainsFunc(m.listed, func(run Run) bool { return run.ID == red.ID }) {
			continue
		}
		fact, err := m.fact(ReadRun, red.ID)
		switch {
		case fact.Fault.notFound():
			result = m.release.result(m.check, red, red.Conclusion, began(red), m.now)
			result.reason += ", and has since been deleted"
			return result, nil
		case err != nil:
			return result, err
		}
		if own, decides, err := m.judge(fact.Runs[0]); decides || err != nil {
			return own, err
		}
	}
	return result, nil
}

// amongListed reads as far as the first page that holds a candidate.
func (m *Measure) amongListed() (Run, CheckResult, error) {
	for number := range int64(mostVerifyPages) {
		page, err := m.fact(ReadPage, number+1)
		if err != nil {
			return Run{}, CheckResult{}, err
		}
		runs := only(page.Runs, m.release.covers)
		slices.SortStableFunc(runs, m.release.order)
		for _, run := range runs {
			if result, decides, err := m.judge(run); decides || err != nil {
				return run, result, err
			}
		}
		if !page.More {
			return Run{}, m.release.NoRun(m.check), nil
		}
	}
	return Run{}, CheckResult{}, fmt.Errorf("its newest %d pages of runs hold no candidate, and there are more", mostVerifyPages)
}

// judge returns false if the run is no candidate.
func (m *Measure) judge(run Run) (result CheckResult, decides bool, err error) {
	r, check := m.release, m.check
	if check.Job == "" && run.concluded() {
		result, decides = r.Judge(check, run, nil, m.now)
		return result, decides, nil
	}
	fact, err := m.fact(ReadJobs, run.ID)
	if err != nil {
		return result, false, err
	}
	jobs := check.workIn(run, fact.Jobs)
	if check.Job != "" && run.finished() {
		result, decides = r.Judge(check, run, fact.Jobs, m.now)
	}
	if !decides {
		red := hiddenRed(jobs, superseded(run, m.listed))
		return r.result(check, run, red, began(run), m.now), red != "", nil
	}
	if result.Conclusion == nil || *result.Conclusion != success || m.scheduled(run) {
		return result, true, nil
	}
	whole, err := m.yardstickLegs(run)
	return result, legsOf(latestToRun(jobs)) >= whole, err
}

func (m *Measure) scheduled(run Run) bool {
	return m.stored.scheduled(run, runNote{}) || slices.ContainsFunc(m.stored.Gates, func(g *gateState) bool { return g.note(run.ID).Scheduled })
}

// yardstickLegs counts the legs of the newest scheduled real run before this one. A leg that failed in it, or in a scheduled
// run since, counts though it spent nothing: a run that leaves that leg out must not hide its red.
// It reads long runs first, and goes past the page that has the run only where a cron fills the listing.
func (m *Measure) yardstickLegs(of Run) (legs int, err error) {
	life := m.yardstickLife()
	for number, found := int64(1), false; number <= mostVerifyPages; number++ {
		page, err := m.fact(ReadPage, number)
		if err != nil {
			return 0, err
		}
		earlier := only(page.Runs, func(run Run) bool {
			age := began(of).Sub(began(run))
			return m.scheduled(run) && m.release.onBranch(run) && age >= 0 && age <= life
		})
		slices.SortStableFunc(earlier, func(a, b Run) int { return began(b).Compare(began(a)) })
		short := only(earlier, func(run Run) bool { return !found && !run.long() })
		for _, run := range append(only(earlier, Run.long), short...) {
			fact, err := m.fact(ReadJobs, run.ID)
			ran := latestToRun(m.check.workIn(run, fact.Jobs))
			if legs = max(legs, len(only(ran, work.tried))); legsOf(ran) > 0 || err != nil {
				return legs, err
			}
		}
		found = found || slices.ContainsFunc(page.Runs, func(run Run) bool { return run.ID == of.ID })
		if !page.More || found && len(earlier) == 0 {
			break
		}
	}
	return legs, nil
}

func (m *Measure) yardstickLife() time.Duration {
	life := Policy{}.yardstickLife()
	for _, g := range m.stored.Gates {
		for _, c := range g.Clocks {
			life = max(life, c.Policy.yardstickLife())
		}
	}
	return life
}

// recordedReds are the runs whose latest recorded outcome is a failure of the check's job, in the order in which they would decide.
func (m *Measure) recordedReds() []Run {
	var reds []Run
	for _, g := range m.stored.Gates {
		sameJob := strings.EqualFold(g.JobPattern(), m.check.Job)
		for _, c := range g.Clocks {
			for i, o := range c.Outcomes {
				rerun := slices.ContainsFunc(c.Outcomes[i+1:], func(later outcome) bool { return later.Run == o.Run })
				isRed := o.failed() && (o.Spent || o.Failure != cancelled) && (sameJob || m.check.gate().Matches(o.Red.Job))
				if run := m.runOf(o, g.Gate); isRed && !rerun && m.release.covers(run) {
					reds = append(reds, run)
				}
			}
		}
	}
	slices.SortFunc(reds, m.release.order)
	return reds
}

// runOf stands in for a run that may be gone. Format 1 kept no event or branch, so its failures are taken to be of the release's.
func (m *Measure) runOf(o outcome, gate Gate) Run {
	run := Run{ID: o.Run, Event: o.Red.Event, Branch: o.Red.Branch, SHA: o.SHA, Conclusion: o.Failure, StartedAt: o.At.time()}
	if o.Red == (red{}) && len(m.release.Events) > 0 && gate.covers(m.release.Branch) {
		run.Event, run.Branch = m.release.Events[0], m.release.Branch
	}
	return run
}
