package core_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
)

var histories = flag.Uint64("histories", 200, "how many random histories the order of observations is tried on")

// view is what one read of GitHub showed of a run. A listing has no jobs.
type view struct {
	run    evidence.Run
	jobs   []evidence.Job
	listed bool
}

// past is a random history whose asks are stored, and none of whose runs has been observed.
type past struct {
	*rand.Rand
	workflow *core.Workflow
	ask      core.Ask
	// loops is true if one unmarked job serves every scope.
	loops bool
	pool  money.PoolUse
	now   time.Time
	views []view
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newPast(seed uint64) *past {
	r := rand.New(rand.NewPCG(seed, 0))
	p := &past{Rand: r, workflow: &core.Workflow{File: "audit.yml"}, now: time.Date(2026, 3, 2, 3, 17, 0, 0, time.UTC)}
	p.ask = core.Ask{
		Gate:   evidence.Gate{Job: "audit", Step: oneOf(r, "Audit", "Audit", ""), Branch: "main"},
		Policy: core.Policy{Interval: oneOf(r, 0, time.Hour, core.Day), Tick: time.Hour},
		Limit:  1, Pool: oneOf(r, "", "llm"), Candidates: []core.Candidate{{}},
	}
	if r.IntN(2) == 0 {
		p.ask.Select, p.ask.Limit, p.ask.Candidates = true, 1+r.IntN(2), []core.Candidate{{Scope: "api"}, {Scope: "web"}}
		p.loops = r.IntN(2) == 0
	}
	for id := range int64(1 + r.IntN(4)) {
		p.playRun(id + 1)
	}
	p.now = p.now.Add(oneOf(r, time.Minute, 2*time.Hour))
	return p
}

func (p *past) playRun(id int64) {
	p.now = p.now.Add(oneOf(p.Rand, time.Minute, 7*time.Hour))
	run := evidence.Run{
		ID: id, Event: oneOf(p.Rand, "schedule", "schedule", "push"), Branch: oneOf(p.Rand, "main", "main", "main", "main", "topic"),
		Fork: p.IntN(12) == 0, SHA: fmt.Sprintf("%040x", id), CreatedAt: p.now,
	}
	asks := id == 1 || p.IntN(4) > 0
	var earlier, last []evidence.Job
	var late []evidence.Run
	for attempt := range oneOf(p.Rand, 1, 1, 2, 3) {
		run.Attempt, run.Status, run.Conclusion, run.StartedAt, run.UpdatedAt = attempt+1, "in_progress", "", p.now, p.now
		carries := attempt > 0 && p.IntN(2) == 0
		if asks && !carries {
			p.decide(run)
		}
		jobs := p.jobs(run)
		for i := range jobs {
			if carries && p.IntN(2) == 0 {
				jobs[i] = last[i]
				jobs[i].Attempt = run.Attempt
			}
		}
		going := slices.Concat(earlier, unfinished(jobs, p.IntN(len(jobs)), run))
		p.sometimes(view{run: run, listed: true}, view{run: run, jobs: going})
		p.now = p.now.Add(15 * time.Minute)
		run.Status, run.Conclusion, run.UpdatedAt = "completed", "success", p.now
		whole := slices.Concat(earlier, jobs)
		p.sometimes(view{run: run, listed: true}, view{run: run, jobs: whole})
		// A webhook may come so late that the jobs which are read for it are of a later attempt.
		for _, old := range late {
			p.sometimes(view{run: old, jobs: going}, view{run: old, jobs: whole})
		}
		earlier, last, late = whole, jobs, append(late, run)
	}
}

func (p *past) sometimes(views ...view) {
	for _, v := range views {
		if p.IntN(3) > 0 {
			p.views = append(p.views, v)
		}
	}
}

// decide stores an ask that found nothing in the history.
func (p *past) decide(run evidence.Run) {
	ask := p.ask
	ask.Caller = core.Caller{Repository: "acme/shop", RunID: run.ID, RunAttempt: run.Attempt, Event: run.Event, Branch: "main", SHA: run.SHA}
	ask.Force, ask.Candidates = p.IntN(4) == 0, slices.Clone(ask.Candidates)
	for i := range ask.Candidates {
		ask.Candidates[i].Fingerprint = oneOf(p.Rand, "", "v1", "v2")
	}
	q := p.workflow.Ask(ask, p.now)
	own := []evidence.Job{{Name: oneOf(p.Rand, "gate", "gate", "gate", "audit"), Status: "in_progress"}}
	p.pool = p.pool.At(money.Pool{Limit: 100, Window: 52 * 7 * core.Day}, p.now)
	for wanted := q.Wants(); len(wanted) > 0; wanted = q.Wants() {
		q.Take(core.Fact{Read: wanted[0], Pool: &p.pool})
		if wanted[0].Kind == core.ReadPage {
			q.Take(core.Fact{Read: core.Read{Kind: core.ReadJobs, ID: run.ID}, Jobs: own})
		}
	}
	q.Decide()
}

func (p *past) jobs(run evidence.Run) (jobs []evidence.Job) {
	names := []string{"audit (linux)", "audit (macos)"}
	if p.ask.Select && !p.loops {
		names = []string{"audit (scoped: api)", "audit (scoped: web) (linux)", "audit (scoped: web) (macos)"}
	}
	for i, name := range names {
		began := run.StartedAt.Add(time.Duration(i+1) * time.Second)
		job := evidence.Job{
			Name: name, Attempt: run.Attempt, Status: "completed", StartedAt: began, CompletedAt: began.Add(oneOf(p.Rand, time.Second, 10*time.Minute)),
			Conclusion: oneOf(p.Rand, "success", "success", "success", "failure", "cancelled", "skipped"),
			HadRunner:  true, Labels: []string{"ubuntu-latest"},
		}
		if job.Conclusion != "skipped" && p.IntN(10) > 0 {
			step := oneOf(p.Rand, job.Conclusion, job.Conclusion, "skipped")
			job.Steps = []evidence.Step{{Name: "Audit", Status: "completed", Conclusion: step, StartedAt: began, CompletedAt: job.CompletedAt}}
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// unfinished shows an attempt while one of its jobs is going, and those after it are not listed yet.
func unfinished(jobs []evidence.Job, going int, run evidence.Run) []evidence.Job {
	jobs = slices.Clone(jobs[:going+1])
	if job := &jobs[going]; job.StartedAt.After(run.StartedAt) {
		job.Status, job.Conclusion, job.CompletedAt, job.Steps = "in_progress", "", time.Time{}, nil
	}
	return jobs
}

// observed is the record and the refunds that the views leave. The record is stored and opened after each of them.
func (p *past) observed(t *testing.T, views []view) (record []byte, refunds int) {
	record, err := p.workflow.Encode(p.now)
	for _, v := range views {
		w := p.opened(t, record)
		if v.listed {
			w.Apply(core.Listed(v.run), p.now)
		} else {
			w.Apply(w.Observe(v.run, v.jobs), p.now)
		}
		refunds += len(w.Effects(p.now).Movements)
		// A view that shows no cost leaves no entry, so it dates and closes only one that is there already.
		for i := range w.Journal.Entries {
			entry := &w.Journal.Entries[i]
			entry.Began, entry.Dated, entry.Over = entry.Month().Start().Unix(), false, false
		}
		if err == nil {
			record, err = w.Encode(p.now)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return record, refunds
}

func (p *past) opened(t *testing.T, record []byte) *core.Workflow {
	w, err := core.DecodeWorkflow(record, p.now)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func describe(views []view) string {
	var text strings.Builder
	for _, v := range views {
		fmt.Fprintf(&text, "run %d attempt %d, %s, %s:", v.run.ID, v.run.Attempt, v.run.Event, v.run.Status)
		for _, job := range v.jobs {
			fmt.Fprintf(&text, " [%d %s, from %s: %s", job.Attempt, job.Name, job.StartedAt.Format(time.TimeOnly), job.Conclusion)
			for _, step := range job.Steps {
				fmt.Fprintf(&text, ", step %s", step.Conclusion)
			}
			text.WriteString("]")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestAnyOrderAndRepetitionOfObservationsStoresTheSame(t *testing.T) {
	everyField := cmp.Exporter(func(reflect.Type) bool { return true })
	for seed := range *histories {
		p := newPast(seed)
		want, wantRefunds := p.observed(t, p.views)
		for range 4 {
			views := slices.Clone(p.views)
			for range p.IntN(len(views) + 1) {
				views = append(views, oneOf(p.Rand, p.views...))
			}
			p.Shuffle(len(views), func(i, j int) { views[i], views[j] = views[j], views[i] })
			if got, refunds := p.observed(t, views); !bytes.Equal(got, want) || refunds != wantRefunds {
				t.Errorf("seed %d: %d refunds in order and %d out of it, and the records differ by\n%s\nin order, the views are\n%s",
					seed, wantRefunds, refunds, cmp.Diff(p.opened(t, want), p.opened(t, got), everyField), describe(p.views))
				break
			}
		}
	}
}
