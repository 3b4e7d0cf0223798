package release

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
)

var released = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

// listing is a workflow's runs of one commit, newest first, with the jobs of each.
type listing struct {
	runs []evidence.Run
	jobs map[int64][]evidence.Job
}

// add puts a run before the others, an hour apart. Its jobs have ended as the legs say.
func (l *listing) add(event string, lasted time.Duration, legs ...string) {
	began := released.Add(-time.Duration(len(l.runs)+1) * time.Hour)
	run := evidence.Run{ID: int64(100 - len(l.runs)), Event: event, Status: "completed", Branch: "main", SHA: "abc", StartedAt: began, UpdatedAt: began.Add(lasted)}
	l.runs = append(l.runs, run)
	for _, conclusion := range legs {
		steps := []evidence.Step{{Name: "Audit", Conclusion: conclusion}}
		l.jobs[run.ID] = append(l.jobs[run.ID], evidence.Job{Name: "audit", Status: "completed", Conclusion: conclusion, StartedAt: began, Steps: steps})
	}
}

func (l *listing) verify() (Verdict, []core.Read) {
	const pageSize = 2
	release := Release{Branch: "main", Events: []string{evidence.Schedule, evidence.ByHand}, Commits: []string{"abc"}}
	m := release.Measure(Check{Job: "audit", Step: "Audit"}, (&core.Workflow{}).Recorded(), released)
	for reads := []core.Read{}; ; {
		read, result := m.Wants()
		if read == nil {
			return result.Verdict, reads
		}
		fact := core.Fact{Read: *read, Jobs: l.jobs[read.ID]}
		if reads = append(reads, *read); read.Kind == core.ReadPage {
			rest := l.runs[(int(read.ID)-1)*pageSize:]
			fact.Runs, fact.More = rest[:min(pageSize, len(rest))], len(rest) > pageSize
		}
		m.Take(fact)
	}
}

func TestACronsOwnRunNeedsNoYardstick(t *testing.T) {
	l := listing{jobs: map[int64][]evidence.Job{}}
	l.add(evidence.Schedule, time.Minute, evidence.Success)
	l.add(evidence.Schedule, 10*time.Minute, evidence.Failure, evidence.Success)
	if verdict, _ := l.verify(); verdict != Pass {
		t.Errorf("the verdict is %s", verdict)
	}
}

func TestPastItsRunsPageAReleaseSeeksOnlyLongTicksAndOnlyWhileThereAreTicks(t *testing.T) {
	l := listing{jobs: map[int64][]evidence.Job{}}
	l.add(evidence.ByHand, 10*time.Minute, evidence.Success)
	for _, event := range []string{evidence.Schedule, evidence.Schedule, evidence.Schedule, "push", "push", evidence.Schedule} {
		l.add(event, time.Minute, evidence.Skipped)
	}
	want := []core.Read{{Kind: core.ReadPage, ID: 1}, {Kind: core.ReadJobs, ID: 100}, {Kind: core.ReadJobs, ID: 99}, {Kind: core.ReadPage, ID: 2}, {Kind: core.ReadPage, ID: 3}}
	if verdict, reads := l.verify(); verdict != Pass || !slices.Equal(reads, want) {
		t.Errorf("the verdict is %s, after %v", verdict, reads)
	}
}

func TestAReleaseSpeaksOfTheChecksThatRefusedIt(t *testing.T) {
	r := Release{Branch: "main", Events: []string{"push"}}
	results := []CheckResult{r.noRun(Check{File: "a.yml"}), {File: "b.yml", Verdict: Pass}, r.noRun(Check{File: "c.yml", Job: "audit"})}
	const want = "Refused. a.yml: no finished push run on main covers these commits; " +
		`c.yml: no finished push run on main covers these commits with a job "audit" that did its work.`
	if got := Conclude(results).Reason; got != want {
		t.Errorf("the reason is %q", got)
	}
}

func TestAReleaseWithNoChecksIsRefused(t *testing.T) {
	if got := Conclude(nil).Verdict; got != Refuse {
		t.Errorf("the verdict is %s", got)
	}
}

func TestARecordedRedWithNoEventIsOfItsGatesBranch(t *testing.T) {
	recorded := core.Recorded{Reds: []core.RecordedRed{{Run: evidence.Run{ID: 1, SHA: "a", Conclusion: evidence.Failure}, Gate: evidence.Gate{Job: "suite", Branch: "main"}}}}
	for _, c := range []struct {
		release Release
		reds    int
	}{
		{Release{Branch: "main", Events: []string{"push"}}, 1},
		{Release{Branch: "next", Events: []string{"push"}}, 0},
		{Release{Branch: "main"}, 0},
	} {
		c.release.Commits = []string{"a"}
		if got := c.release.Measure(Check{Job: "suite"}, recorded, released).recordedReds(); len(got) != c.reds {
			t.Errorf("%+v meets %v", c.release, got)
		}
	}
}

func TestOnlyARedOfFormat1IsTakenToBeOfTheReleasesEvent(t *testing.T) {
	release := Release{Branch: "main", Events: []string{"push"}, Commits: []string{"a"}}
	for name, red := range map[string]core.RecordedRed{
		"another event's, whose job had no name": {Run: evidence.Run{Event: "pull_request", Branch: "main"}},
		"another branch's, with no event":        {Run: evidence.Run{Branch: "next"}, Job: "suite"},
	} {
		red.Run.SHA, red.Run.Conclusion, red.Gate = "a", evidence.Failure, evidence.Gate{Job: "suite", Branch: evidence.AnyBranch}
		if got := release.Measure(Check{Job: "suite"}, core.Recorded{Reds: []core.RecordedRed{red}}, released).recordedReds(); len(got) > 0 {
			t.Errorf("%s is held against the release: %+v", name, got)
		}
	}
}

func TestARunThatEndedInNoConclusionRefusesAndShowsNone(t *testing.T) {
	run := evidence.Run{ID: 7, Status: "completed", SHA: "a"}
	result, _ := Release{Commits: []string{"a"}}.verdictOn(Check{File: "ci.yml"}, run, nil, released)
	const want = `{"file":"ci.yml","verdict":"refuse","run_id":7,"distance":0,"conclusion":null}`
	if got, err := json.Marshal(result); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
