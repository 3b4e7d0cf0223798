package core

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
	"duegate/core/internal/times"

	"duegate/core/money"
)

var opening = time.Date(2026, 3, 2, 3, 17, 0, 0, time.UTC)

// stage plays asks and webhooks on one workflow. It is for the rules whose effect no answer shows, such as what is read or
// kept. The rest have scenarios.
type stage struct {
	*testing.T
	w   *Workflow
	now time.Time
	// usual is what each run asks: at first, a weekly audit on an hourly cron.
	usual  Ask
	pool   *money.PoolUse
	pauses Pauses

	runs     map[int64]evidence.Run
	jobs     map[int64][]evidence.Job
	unlisted map[int64]bool
	pageSize int
	faults   map[Read]*Fault
	// reads are those that the last ask made of the history.
	reads []Read
}

func newStage(t *testing.T) *stage {
	return &stage{
		T: t, w: &Workflow{File: "audit.yml"}, now: opening, pageSize: 100,
		runs: map[int64]evidence.Run{}, jobs: map[int64][]evidence.Job{}, unlisted: map[int64]bool{}, faults: map[Read]*Fault{},
		usual: Ask{
			Gate: evidence.Gate{Job: "audit", Step: "Audit", Branch: "main"}, Policy: Policy{Interval: 7 * Day, Tick: time.Hour},
			Candidates: []Candidate{{}}, Limit: 100,
		},
	}
}

func (s *stage) wait(d time.Duration) { s.now = s.now.Add(d) }

func (s *stage) selects(scopes ...string) {
	s.usual.Select, s.usual.Candidates = true, askFor("", "", scopes...).Candidates
}

// countsOnlyTheCron gives the asks the defaults of a gate that names its job.
func (s *stage) countsOnlyTheCron() {
	others := Events{AllBut: true}.Without(evidence.Schedule)
	s.usual.Bypassing, s.usual.Policy.Uncounted, s.usual.Policy.NamesJob = others, others, true
}

func (s *stage) usePool(rules money.Pool) {
	use := money.PoolUse{Name: "llm"}.At(rules, s.now)
	s.pool, s.usual.Pool, s.usual.PoolRules = &use, "llm", rules
}

func (s *stage) begin(event string) evidence.Run {
	return s.again(evidence.Run{ID: int64(len(s.runs) + 1), Event: event, Branch: "main", SHA: "abc", CreatedAt: s.now})
}

// again begins the run's next attempt, and a few seconds of it pass.
func (s *stage) again(run evidence.Run) evidence.Run {
	run.Attempt, run.Status, run.StartedAt, run.UpdatedAt = run.Attempt+1, "in_progress", s.now, s.now
	s.show(run, going(run, "gate"))
	s.wait(5 * time.Second)
	return run
}

// show replaces what GitHub has of the run's attempt.
func (s *stage) show(run evidence.Run, jobs ...evidence.Job) {
	s.runs[run.ID] = run
	s.jobs[run.ID] = append(list.Only(s.jobs[run.ID], func(j evidence.Job) bool { return j.Attempt < run.Attempt }), jobs...)
}

func going(run evidence.Run, name string) evidence.Job {
	return evidence.Job{Name: name, Attempt: run.Attempt, Status: "in_progress", StartedAt: run.StartedAt, HadRunner: true}
}

// did is a job of ten minutes, which began after its run had asked. Its step ended as it did.
func did(run evidence.Run, name, conclusion string) evidence.Job {
	job := evidence.Job{Name: name, Attempt: run.Attempt, Status: "completed", Conclusion: conclusion, StartedAt: run.StartedAt.Add(time.Minute)}
	if job.CompletedAt = job.StartedAt; conclusion != evidence.Skipped {
		job.CompletedAt, job.HadRunner, job.Labels = job.StartedAt.Add(10*time.Minute), true, []string{"ubuntu-latest"}
		job.Steps = []evidence.Step{{Name: "Audit", Conclusion: conclusion}}
	}
	return job
}

// failedEarly is a job that failed before its costly step.
func failedEarly(run evidence.Run, name string) evidence.Job {
	job := did(run, name, evidence.Failure)
	job.Steps[0].Conclusion = evidence.Skipped
	return job
}

// asked is a job that was going when its run asked.
func asked(run evidence.Run, name string) evidence.Job {
	job := did(run, name, evidence.Success)
	job.StartedAt, job.CompletedAt = run.StartedAt, run.StartedAt.Add(10*time.Second)
	return job
}

func copiedTo(run evidence.Run, job evidence.Job) evidence.Job {
	job.Attempt = run.Attempt
	return job
}

// end finishes the attempt with these jobs, and its webhook is lost.
func (s *stage) end(run evidence.Run, jobs ...evidence.Job) evidence.Run {
	for _, job := range jobs {
		s.now = times.Latest(s.now, job.CompletedAt)
	}
	run.Status, run.UpdatedAt = "completed", s.now
	s.show(run, jobs...)
	return run
}

func (s *stage) deliver(run evidence.Run) { s.w.Apply(s.w.Observe(run, s.jobs[run.ID]), s.now) }

// unasked is a run whose audit ended so, with no answer stored and no webhook.
func (s *stage) unasked(event, conclusion string) evidence.Run {
	run := s.begin(event)
	return s.end(run, did(run, "audit", conclusion))
}

// play is a whole run: it asks, its audit ends so, and its webhook arrives.
func (s *stage) play(event, conclusion string) evidence.Run {
	run := s.begin(event)
	s.ask(run)
	run = s.end(run, did(run, "audit", conclusion))
	s.deliver(run)
	return run
}

func (s *stage) inquire(run evidence.Run) *Inquiry {
	ask := s.usual
	ask.Caller = Caller{Repository: "acme/shop", RunID: run.ID, RunAttempt: run.Attempt, Event: run.Event, Branch: run.Branch, SHA: run.SHA}
	s.reads = nil
	return s.w.Ask(ask, s.now)
}

func (s *stage) ask(run evidence.Run) Selection {
	decided := s.satisfy(s.inquire(run)).Decide()
	for _, movement := range decided.Effects.Movements {
		*s.pool = s.pool.After(movement)
	}
	return decided.Selection
}

func (s *stage) tick() Decision { return s.ask(s.begin(evidence.Schedule)).Only() }

func (s *stage) satisfy(q *Inquiry) *Inquiry {
	for wanted := q.Wants(); len(wanted) > 0; wanted = q.Wants() {
		q.Take(s.fetch(wanted[0]))
	}
	return q
}

func (s *stage) fetch(read Read) Fact {
	if read.OfHistory() {
		s.reads = append(s.reads, read)
	}
	fact := Fact{Read: read, Fault: s.faults[read], Pool: s.pool, Pauses: s.pauses}
	switch read.Kind {
	case ReadPage:
		listed := list.Only(slices.Collect(maps.Values(s.runs)), func(run evidence.Run) bool { return !s.unlisted[run.ID] })
		slices.SortFunc(listed, func(a, b evidence.Run) int { return int(b.ID - a.ID) })
		listed = listed[(int(read.ID)-1)*s.pageSize:]
		fact.Runs, fact.More = listed[:min(s.pageSize, len(listed))], len(listed) > s.pageSize
	case ReadRun:
		fact.Runs = []evidence.Run{s.runs[read.ID]}
	case ReadJobs:
		fact.Jobs = s.jobs[read.ID]
	}
	return fact
}

func page(number int64) Read       { return Read{ReadPage, number} }
func jobsIn(run evidence.Run) Read { return Read{ReadJobs, run.ID} }

func (s *stage) wantReads(want ...Read) {
	s.Helper()
	if !slices.Equal(s.reads, want) {
		s.Errorf("it read %v, want %v", s.reads, want)
	}
}

// clock is the scope's, at the gate that was asked last.
func (s *stage) clock(scope string) *clock { return s.w.Gates[0].Clocks[scope] }

func (s *stage) status(job, scope string) Status {
	statuses := s.w.Statuses(nil, s.now)
	return statuses[slices.IndexFunc(statuses, func(status Status) bool { return status.Job == job && status.Scope == scope })]
}

func (s *stage) request() { s.w.Request(func(ClockID) bool { return true }, s.now) }

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// says checks for a part of a text. With no part, there must be no text.
func says(t testing.TB, part string, texts ...string) {
	t.Helper()
	if text := strings.Join(texts, "\n"); !strings.Contains(text, part) || part == "" && text != "" {
		t.Errorf("it says %q, want %q", text, part)
	}
}
