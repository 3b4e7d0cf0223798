package release

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/internal/list"
)

const mostVerifyPages = 10

// Measure is one check of a release on its way to a result. Fetch what it [Measure.Wants] and let it [Measure.Take] the
// fact, until it wants nothing.
type Measure struct {
	release Release
	check   Check
	// stored is what the service has recorded of the workflow.
	stored core.Recorded
	now    time.Time
	facts  map[core.Read]core.Fact
	listed []evidence.Run
}

// Measure begins a check. Nothing is recorded where there is no store.
func (r Release) Measure(check Check, stored core.Recorded, now time.Time) *Measure {
	return &Measure{release: r, check: check, stored: stored, now: now, facts: map[core.Read]core.Fact{}}
}

// Take supplies the fact that was wanted.
func (m *Measure) Take(fact core.Fact) {
	if m.facts[fact.Read] = fact; fact.Kind == core.ReadPage {
		m.listed = append(m.listed, fact.Runs...)
	}
}

// Wants names the next read, or gives the result once none is needed.
func (m *Measure) Wants() (*core.Read, CheckResult) {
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
type unreadError struct{ core.Read }

func (unreadError) Error() string { return "not read yet" }

func (m *Measure) fact(kind core.ReadKind, id int64) (core.Fact, error) {
	fact, taken := m.facts[core.Read{Kind: kind, ID: id}]
	switch {
	case !taken:
		return fact, unreadError{core.Read{Kind: kind, ID: id}}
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
		if !outranks || slices.ContainsFunc(m.listed, func(run evidence.Run) bool { return run.ID == red.ID }) {
			continue
		}
		fact, err := m.fact(core.ReadRun, red.ID)
		switch {
		case fact.Fault.NotFound():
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
func (m *Measure) amongListed() (evidence.Run, CheckResult, error) {
	for number := range int64(mostVerifyPages) {
		page, err := m.fact(core.ReadPage, number+1)
		if err != nil {
			return evidence.Run{}, CheckResult{}, err
		}
		runs := list.Only(page.Runs, m.release.covers)
		slices.SortStableFunc(runs, m.release.order)
		for _, run := range runs {
			if result, decides, err := m.judge(run); decides || err != nil {
				return run, result, err
			}
		}
		if !page.More {
			return evidence.Run{}, m.release.noRun(m.check), nil
		}
	}
	return evidence.Run{}, CheckResult{}, fmt.Errorf("its newest %d pages of runs hold no candidate, and there are more", mostVerifyPages)
}

// judge returns false if the run is no candidate.
func (m *Measure) judge(run evidence.Run) (result CheckResult, decides bool, err error) {
	r, check := m.release, m.check
	if check.Job == "" && concluded(run) {
		result, decides = r.verdictOn(check, run, nil, m.now)
		return result, decides, nil
	}
	fact, err := m.fact(core.ReadJobs, run.ID)
	if err != nil {
		return result, false, err
	}
	jobs := check.workIn(run, fact.Jobs)
	if check.Job != "" && run.Finished() {
		result, decides = r.verdictOn(check, run, fact.Jobs, m.now)
	}
	if !decides {
		red := hiddenRed(jobs, superseded(run, m.listed))
		return r.result(check, run, red, began(run), m.now), red != "", nil
	}
	if result.Conclusion == nil || *result.Conclusion != evidence.Success || m.stored.Scheduled(run) {
		return result, true, nil
	}
	whole, err := m.yardstickLegs(run)
	return result, evidence.LegsOf(latestToRun(jobs)) >= whole, err
}

// yardstickLegs counts the legs of the newest scheduled real run before this one. A leg that failed in it, or in a scheduled
// run since, counts though it spent nothing: a run that leaves that leg out must not hide its red.
// It reads long runs first, and goes past the page that has the run only where a cron fills the listing.
func (m *Measure) yardstickLegs(of evidence.Run) (legs int, err error) {
	life := m.stored.YardstickLife
	for number, found := int64(1), false; number <= mostVerifyPages; number++ {
		page, err := m.fact(core.ReadPage, number)
		if err != nil {
			return 0, err
		}
		earlier := list.Only(page.Runs, func(run evidence.Run) bool {
			age := began(of).Sub(began(run))
			return m.stored.Scheduled(run) && m.release.onBranch(run) && age >= 0 && age <= life
		})
		slices.SortStableFunc(earlier, func(a, b evidence.Run) int { return began(b).Compare(began(a)) })
		short := list.Only(earlier, func(run evidence.Run) bool { return !found && !run.Long() })
		for _, run := range append(list.Only(earlier, evidence.Run.Long), short...) {
			fact, err := m.fact(core.ReadJobs, run.ID)
			ran := latestToRun(m.check.workIn(run, fact.Jobs))
			if legs = max(legs, len(list.Only(ran, evidence.Work.Tried))); evidence.LegsOf(ran) > 0 || err != nil {
				return legs, err
			}
		}
		found = found || slices.ContainsFunc(page.Runs, func(run evidence.Run) bool { return run.ID == of.ID })
		if !page.More || found && len(earlier) == 0 {
			break
		}
	}
	return legs, nil
}

// recordedReds are the runs in which the check's job was recorded to fail, in the order in which they would decide.
func (m *Measure) recordedReds() []evidence.Run {
	var reds []evidence.Run
	for _, red := range m.stored.Reds {
		run := red.Run
		// Format 1 kept no event or branch, so its failures are taken to be of the release's.
		if red.Job == "" && run.Event == "" && len(m.release.Events) > 0 && red.Gate.Covers(m.release.Branch) {
			run.Event, run.Branch = m.release.Events[0], m.release.Branch
		}
		ofTheJob := strings.EqualFold(red.Gate.JobPattern(), m.check.Job) || m.check.gate().Matches(red.Job)
		if ofTheJob && m.release.covers(run) {
			reds = append(reds, run)
		}
	}
	slices.SortFunc(reds, m.release.order)
	return reds
}
