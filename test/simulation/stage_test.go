package simulation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/core/release"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store/memory"
	"duegate/internal/usecases"
)

// stage is one workflow whose history a test writes by hand, with no faults but those that it asks for.
type stage struct {
	t       *testing.T
	service *usecases.Set
	now     time.Time
	// fields go into every ask.
	fields request.Fields
	// attested makes them the service's asks, and not check's.
	attested bool
	runs     map[int64]evidence.Run
	jobs     map[int64][]evidence.Job
	// fail, if set, may refuse a read, named as "runs/PAGE", "run/ID", "jobs/ID/PAGE" or "branch".
	fail func(read string) error
}

var stageTarget = records.Target{Repository: history.Repository{ID: 1, OwnerID: 1, Name: "acme/app"}, File: workflowFile}

const stageCommit = "0123456789abcdef0123456789abcdef01234567"

func newStage(t *testing.T, fields request.Fields) *stage {
	s := &stage{
		t: t, now: wall(dawn), fields: fields, runs: map[int64]evidence.Run{}, jobs: map[int64][]evidence.Job{},
		fail: func(string) error { return nil },
	}
	s.service = &usecases.Set{
		DB:      records.DB{Store: memory.New(), Serial: true, Pools: map[string]money.Pool{poolName: {Limit: 2, Window: day}}, Now: func() time.Time { return s.now }, Sleep: func(context.Context, time.Duration) error { return nil }},
		History: s,
	}
	return s
}

func (s *stage) wait(d time.Duration) { s.now = s.now.Add(d) }

// begin starts a run, or its next attempt.
func (s *stage) begin(id int64) {
	old := s.runs[id]
	s.runs[id] = evidence.Run{
		ID: id, Attempt: old.Attempt + 1, Event: "schedule", Status: "in_progress", Branch: mainBranch, SHA: stageCommit,
		CreatedAt: cmp.Or(old.CreatedAt, s.now), StartedAt: s.now, UpdatedAt: s.now,
	}
}

// list replaces the jobs of a run's latest attempt.
func (s *stage) list(id int64, jobs ...evidence.Job) {
	run := s.runs[id]
	s.jobs[id] = slices.DeleteFunc(s.jobs[id], func(j evidence.Job) bool { return j.Attempt == run.Attempt })
	for _, j := range jobs {
		j.Attempt, j.StartedAt = run.Attempt, run.StartedAt
		s.jobs[id] = append(s.jobs[id], j)
	}
}

// end finishes a run a minute from now. Its webhook is lost unless the test delivers it.
func (s *stage) end(id int64, jobs ...evidence.Job) evidence.Run {
	s.list(id, jobs...)
	s.wait(time.Minute)
	run := s.runs[id]
	run.Status, run.Conclusion, run.UpdatedAt = "completed", success, s.now
	s.runs[id] = run
	return run
}

func (s *stage) deliver(run evidence.Run) {
	s.t.Helper()
	if _, err := s.service.Gate().Record(s.t.Context(), stageTarget, run); err != nil {
		s.t.Fatal(err)
	}
}

// shown is a job with its costly step. The state is a conclusion, or the status of a job that has none.
func shown(name, state string) evidence.Job {
	j := evidence.Job{Name: name, Status: "completed", Conclusion: state}
	if state == "queued" || state == "in_progress" {
		j.Status, j.Conclusion = state, ""
	}
	j.Steps = []evidence.Step{{Name: workStep, Status: j.Status, Conclusion: j.Conclusion}}
	return j
}

func (s *stage) ask(id int64, more request.Fields) core.Selection {
	s.t.Helper()
	if s.runs[id].Status != "in_progress" {
		s.begin(id)
	}
	return s.askAs(s.runs[id], more)
}

func (s *stage) askAs(run evidence.Run, more request.Fields) core.Selection {
	s.t.Helper()
	fields, parse := maps.Clone(s.fields), request.Decide
	if maps.Copy(fields, more); fields["candidates"] != nil {
		parse = request.Select
	}
	ask, err := parse(fields, core.Caller{
		Repository: stageTarget.Repository.Name, RunID: run.ID, RunAttempt: run.Attempt, Event: run.Event, Branch: run.Branch, SHA: run.SHA,
		Attested: s.attested,
	})
	if err != nil {
		s.t.Fatal(err)
	}
	answer, err := s.service.Gate().Decide(s.t.Context(), stageTarget, ask)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer.Selection
}

// expect asks as a run, and checks the code of each decision.
func (s *stage) expect(id int64, more request.Fields, codes ...core.Code) {
	s.t.Helper()
	for i, d := range s.ask(id, more).Decisions {
		if d.Code != codes[i] {
			s.t.Fatalf("run %d was told %s about %q, want %s. %s", id, d.Code, d.Scope, codes[i], d.Reason)
		}
	}
}

// expectHealth checks the workflow's only clock.
func (s *stage) expectHealth(want core.Health) {
	s.t.Helper()
	var healths []core.Health
	for report := range s.service.Fleet().SurveyRepository(s.t.Context(), stageTarget.Repository.ID) {
		for _, clock := range report.Clocks {
			healths = append(healths, clock.Health)
		}
	}
	if !slices.Equal(healths, []core.Health{want}) {
		s.t.Errorf("its clocks are %q, want one that is %s", healths, want)
	}
}

func (s *stage) verify(fields request.Fields, branch string) release.Verification {
	s.t.Helper()
	shipment, err := request.Verify(fields, branch, stageCommit)
	if err != nil {
		s.t.Fatal(err)
	}
	verification, _, err := s.service.Gate().Verify(s.t.Context(), stageTarget.Repository, shipment)
	if err != nil {
		s.t.Fatal(err)
	}
	return verification
}

func pageOf[T any](items []T, page int) ([]T, bool) {
	return items[min((page-1)*pageSize, len(items)):min(page*pageSize, len(items))], page*pageSize < len(items)
}

func (s *stage) Runs(_ context.Context, _ history.Repository, _ string, page int) ([]evidence.Run, bool, error) {
	if err := s.fail(fmt.Sprint("runs/", page)); err != nil {
		return nil, false, err
	}
	runs, more := pageOf(slices.SortedFunc(maps.Values(s.runs), func(a, b evidence.Run) int { return cmp.Compare(b.ID, a.ID) }), page)
	return runs, more, nil
}

func (s *stage) Run(_ context.Context, _ history.Repository, id int64) (evidence.Run, error) {
	if err := s.fail(fmt.Sprint("run/", id)); err != nil {
		return evidence.Run{}, err
	}
	return s.runs[id], nil
}

func (s *stage) Jobs(_ context.Context, _ history.Repository, id int64, page int) ([]evidence.Job, bool, error) {
	if err := s.fail(fmt.Sprintf("jobs/%d/%d", id, page)); err != nil {
		return nil, false, err
	}
	jobs, more := pageOf(s.jobs[id], page)
	return jobs, more, nil
}

func (s *stage) DefaultBranch(context.Context, history.Repository) (string, error) {
	if err := s.fail("branch"); err != nil {
		return "", err
	}
	return mainBranch, nil
}
