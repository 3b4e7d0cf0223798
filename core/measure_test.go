package core

import (
	"slices"
	"testing"
)

// verify checks the audit of the commit that every run of the stage has.
func (s *stage) verify() CheckResult {
	release := Release{Branch: "main", Events: []string{schedule, "workflow_dispatch"}, Commits: []string{"abc"}}
	m := release.Measure(Check{Job: "audit", Step: "Audit"}, s.w, s.now)
	for {
		read, result := m.Wants()
		if read == nil {
			return result
		}
		m.Take(s.fetch(*read))
	}
}

func TestACronsOwnRunNeedsNoYardstick(t *testing.T) {
	s := newStage(t)
	wide := s.begin(schedule)
	s.end(wide, did(wide, "audit (a)", failure), did(wide, "audit (b)", success))
	narrow := s.begin(schedule)
	s.end(narrow, asked(narrow, "audit (a)"))
	equal(t, "the verdict", s.verify().Verdict, Pass)
}

func TestPastItsRunsPageAReleaseSeeksOnlyLongTicksAndOnlyWhileThereAreTicks(t *testing.T) {
	s := newStage(t)
	s.pageSize = 2
	var runs []Run
	for _, event := range slices.Backward([]string{"workflow_dispatch", schedule, schedule, schedule, "push", "push", schedule}) {
		runs = slices.Insert(runs, 0, s.unasked(event, skipped))
	}
	s.end(runs[0], did(runs[0], "audit", success))
	equal(t, "the verdict", s.verify().Verdict, Pass)
	s.wantReads(page(1), jobsIn(runs[0]), jobsIn(runs[1]), page(2), page(3))
}
