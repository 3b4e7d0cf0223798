package demo

import (
	"cmp"
	"maps"
	"time"

	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// member is one workflow of the made-up fleet. It ticks once a day.
type member struct {
	repository, file string
	job, step        string
	fields           rig.Fields
	// Each of its jobs takes some minutes on a runner, which is ubuntu-latest if none is named.
	runner  string
	minutes time.Duration
	// from and until are the days of its first tick and of the first that it misses. An until of 0 is never.
	from, until int
	// plays says what happens on the days when its work does not simply succeed.
	plays map[int]play
	// declinesFrom, if set, is the day from which the job's own `if:` skips it.
	declinesFrom int
	// shownAs are the names of its jobs on GitHub, where that is not what the gate was told.
	shownAs []string
}

// play is what becomes of a day's run, if it is told to run.
type play int

const (
	succeeding play = iota
	failing
	// stuck never ends.
	stuck
	// oneLegRunning has ended all but its last job.
	oneLegRunning
	// oneLegByHand is a person's run of the first job alone.
	oneLegByHand
)

func (m member) tick(r *rig.Rig, repo *sandbox.Repo, day int) error {
	spec, today := sandbox.Spec{File: m.file}, m.plays[day]
	if today == oneLegByHand {
		spec.Event = "workflow_dispatch"
	}
	run, err := m.begin(r, repo, spec, day)
	if run == nil || err != nil {
		return err
	}
	fields := rig.Fields{"job": m.job, "step": m.step}
	maps.Copy(fields, m.fields)
	decision, err := r.Decide(run, fields)
	if err != nil {
		return err
	}
	ending := func(conclusion string) []evidence.Job { return m.jobs(decision.Scope, conclusion) }
	jobs := ending("success")
	switch {
	case !decision.ShouldRun, m.declinesFrom > 0 && day >= m.declinesFrom:
		jobs = ending("skipped")
	case today == failing:
		jobs = ending("failure")
	case today == oneLegByHand:
		jobs = jobs[:1]
	case today == stuck:
		run.Show(ending("")...)
		return nil
	case today == oneLegRunning:
		last := len(jobs) - 1
		run.Show(append(jobs[:last], ending("")[last])...)
		r.Clock.Advance(10 * time.Minute)
		return m.tick(r, repo, day+1) // Only another tick's look sees a run that has not ended.
	}
	return r.Deliver(run.Finish(jobs...).Lasted(m.minutes * time.Minute))
}

// jobs all end so, or are in progress if the conclusion is empty.
func (m member) jobs(scope, conclusion string) (jobs []evidence.Job) {
	names := m.shownAs
	if names == nil {
		names = []string{m.job}
	}
	for _, name := range names {
		if scope != "" {
			name += " (scoped: " + scope + ")"
		}
		job := sandbox.Job(name, conclusion)
		if conclusion != "skipped" {
			job.Steps, job.Labels = []evidence.Step{sandbox.Step(m.step, conclusion)}, []string{cmp.Or(m.runner, "ubuntu-latest")}
		}
		jobs = append(jobs, job)
	}
	return jobs
}
