package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
)

// What a run has unless its spec says otherwise.
const (
	DefaultFile = "audit.yml"
	DefaultSHA  = "5ca1ab1e5ca1ab1e5ca1ab1e5ca1ab1e5ca1ab1e"
	// GateJob is the job that asks, which every run has.
	GateJob = "gate"

	briefJob = 20 * time.Second
)

// Repo is a repository of the sandbox's owner. Its default branch is main.
type Repo struct {
	ID   int64
	Name string

	github *GitHub
	// runs are those that the listing shows, and unlisted those that it is behind on.
	runs, unlisted []*Run
	calls          []string
	faults         []*Fault
	dispatches     []Dispatch
}

// AddRepo makes a repository named owner/name.
func (g *GitHub) AddRepo(name string) *Repo {
	g.mu.Lock()
	defer g.mu.Unlock()
	repo := &Repo{ID: g.nextID(), Name: name, github: g}
	g.repos[strings.ToLower(name)] = repo
	return repo
}

// Rename keeps the repository's id, and frees its old name.
func (r *Repo) Rename(name string) {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	delete(r.github.repos, strings.ToLower(r.Name))
	r.Name, r.github.repos[strings.ToLower(name)] = name, r
}

// Spec describes a new run. By default it is a scheduled run of DefaultFile on main, begun now.
type Spec struct {
	File, Event, Branch, SHA string
	At                       time.Time
	Fork                     bool
	// Actor is by default the person who is signed in.
	Actor string
	// Tag makes Branch the name of a tag.
	Tag bool
	// Unlisted keeps the run out of the listing until [Repo.CatchUp]. It can still be read by its id.
	Unlisted bool
}

// Run is a run of a workflow.
type Run struct {
	ID   int64
	Repo *Repo

	spec  Spec
	state evidence.Run
	jobs  []evidence.Job

	cancelAsked bool
}

// Start begins a run, whose gate job is in progress.
func (r *Repo) Start(spec Spec) *Run {
	g := r.github
	g.mu.Lock()
	defer g.mu.Unlock()
	spec.File, spec.At = cmp.Or(spec.File, DefaultFile), cmp.Or(spec.At, g.now())
	run := &Run{ID: g.nextID(), Repo: r, spec: spec}
	run.state = evidence.Run{
		ID: run.ID, Event: cmp.Or(spec.Event, "schedule"), Branch: cmp.Or(spec.Branch, "main"), SHA: cmp.Or(spec.SHA, DefaultSHA),
		Actor: cmp.Or(spec.Actor, UserLogin), Fork: spec.Fork, CreatedAt: spec.At,
	}
	run.beginAttempt(spec.At)
	run.add(Job(GateJob, ""))
	if spec.Unlisted {
		r.unlisted = append(r.unlisted, run)
	} else {
		r.runs = append(r.runs, run)
	}
	g.runs[run.ID] = run
	return run
}

// CatchUp lists the runs that were unlisted.
func (r *Repo) CatchUp() {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	r.runs, r.unlisted = append(r.runs, r.unlisted...), nil
}

// Delete removes the run, as a person can.
func (run *Run) Delete() {
	r := run.Repo
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	same := func(other *Run) bool { return other == run }
	r.runs, r.unlisted = slices.DeleteFunc(r.runs, same), slices.DeleteFunc(r.unlisted, same)
	delete(r.github.runs, run.ID)
}

// ExpireHistory removes every run, as GitHub does after 90 days.
func (r *Repo) ExpireHistory() {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	for _, run := range slices.Concat(r.runs, r.unlisted) {
		delete(r.github.runs, run.ID)
	}
	r.runs, r.unlisted = nil, nil
}

// Job makes a job that ended so, or is in progress if conclusion is empty.
func Job(name, conclusion string, steps ...evidence.Step) evidence.Job {
	job := evidence.Job{Name: name, Status: statusFor(conclusion), Conclusion: conclusion, Steps: steps}
	if conclusion != "skipped" {
		job.Labels, job.HadRunner = []string{"ubuntu-latest"}, true
	}
	return job
}

// Step makes a step that ended so, or is in progress if conclusion is empty.
func Step(name, conclusion string) evidence.Step {
	return evidence.Step{Name: name, Status: statusFor(conclusion), Conclusion: conclusion}
}

func statusFor(conclusion string) string {
	if conclusion == "" {
		return "in_progress"
	}
	return "completed"
}

func (run *Run) beginAttempt(at time.Time) {
	run.state.Attempt++
	run.state.Status, run.state.Conclusion, run.state.StartedAt, run.state.UpdatedAt = "in_progress", "", at, at
}

// add puts jobs into the latest attempt, in place of any of the same name.
func (run *Run) add(jobs ...evidence.Job) {
	for _, job := range jobs {
		job.Attempt, job.StartedAt = run.state.Attempt, cmp.Or(job.StartedAt, run.state.StartedAt.Add(3*time.Second))
		if job.Conclusion != "" {
			job.CompletedAt = cmp.Or(job.CompletedAt, job.StartedAt.Add(briefJob))
		}
		run.jobs = slices.DeleteFunc(run.jobs, func(old evidence.Job) bool { return old.Attempt == job.Attempt && old.Name == job.Name })
		run.jobs = append(run.jobs, job)
	}
}

// Show adds jobs to the run, which goes on.
func (run *Run) Show(jobs ...evidence.Job) *Run {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	run.add(jobs...)
	return run
}

// Finish ends the attempt with these jobs. Any other that is in progress succeeds.
func (run *Run) Finish(jobs ...evidence.Job) *Run {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	run.add(jobs...)
	run.state.Status, run.state.Conclusion, run.state.UpdatedAt = "completed", "success", run.state.StartedAt.Add(time.Minute)
	for i, job := range run.jobs {
		switch {
		case job.Conclusion == "":
			run.jobs[i].Status, run.jobs[i].Conclusion, run.jobs[i].CompletedAt = "completed", "success", job.StartedAt.Add(briefJob)
		case job.Attempt != run.state.Attempt || job.Conclusion == "success" || job.Conclusion == "skipped":
		default:
			run.state.Conclusion = job.Conclusion
		}
	}
	return run
}

// Lasted gives a finished attempt a length: each job that ran in it, but the gate's, took d. Otherwise it takes a minute.
func (run *Run) Lasted(d time.Duration) *Run {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	for i, job := range run.jobs {
		if job.Name != GateJob && job.Conclusion != "skipped" && !job.StartedAt.Before(run.state.StartedAt) {
			run.jobs[i].CompletedAt = job.StartedAt.Add(d)
		}
	}
	run.state.UpdatedAt = run.state.StartedAt.Add(d + 5*time.Second)
	return run
}

// Rerun begins another attempt now. With carry, as after "Re-run failed jobs", the jobs of the last attempt come along
// with their old times, until a job of the same name replaces them.
func (run *Run) Rerun(carry bool) *Run {
	g := run.Repo.github
	g.mu.Lock()
	defer g.mu.Unlock()
	run.beginAttempt(g.now())
	if !carry {
		run.add(Job(GateJob, ""))
		return run
	}
	for _, job := range slices.Clone(run.jobs) {
		if job.Attempt == run.state.Attempt-1 {
			run.add(job)
		}
	}
	return run
}

// State is the run as GitHub would list it now.
func (run *Run) State() evidence.Run {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	return run.state
}

// Spoil lets a test change what GitHub shows of the run and its jobs.
func (run *Run) Spoil(change func(*evidence.Run, []evidence.Job)) {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	change(&run.state, run.jobs)
}
