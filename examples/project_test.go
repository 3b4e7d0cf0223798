//go:build integration

package examples

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
)

// project is a repository that has copied a recipe: its checkout, its runs on GitHub and the service.
type project struct {
	t        *testing.T
	rig      *rig.Rig
	github   *sandbox.Repo
	git      *act.Repo
	vars     texts
	programs texts
	runs     int
	// artifacts is the folder that holds those of every run.
	artifacts string
	// unpublished breaks the gate.
	unpublished bool
	// failOn makes a script fail whose command line holds it.
	failOn string
}

// script stands for any costly command.
const script = `#!/usr/bin/env bash
line=$(echo "$(basename "$0")" "$@")
echo "did: $line"
[[ -z $FAIL_ON || $line != *"$FAIL_ON"* ]]
`

func newProject(t *testing.T, files texts) *project { return newProjectWith(t, files, nil) }

func newProjectWith(t *testing.T, files, settings texts) *project {
	t.Parallel()
	r, err := rig.Start(rig.Options{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return &project{
		t: t, rig: r, github: r.GitHub.AddRepo("acme/widgets"), git: act.NewRepo(t, files),
		vars: texts{"DUEGATE_URL": r.URL}, programs: texts{}, artifacts: t.TempDir(),
	}
}

// withoutService makes the action answer by itself. It reads the real time, so the story must end now.
func (p *project) withoutService(story time.Duration) {
	p.vars = texts{}
	p.rig.Clock.Set(time.Now().Add(-story))
}

func (p *project) wait(d time.Duration) { p.rig.Clock.Advance(d) }

// run is a finished run of a recipe.
type run struct {
	act.Result
	t *testing.T
}

// tick runs a recipe on its schedule.
func (p *project) tick(file string) run { return p.start(file, sandbox.Spec{}) }

// start runs a recipe, shows GitHub what its jobs did, and delivers the webhook.
func (p *project) start(file string, spec sandbox.Spec) run {
	p.t.Helper()
	spec.File, spec.SHA = cmp.Or(spec.File, filepath.Base(file)), p.git.Head(p.t)
	return p.play(file, spec, p.github.Start(spec))
}

// play is start for a run that GitHub has already.
func (p *project) play(file string, spec sandbox.Spec, onGitHub *sandbox.Run) run {
	t := p.t
	t.Helper()
	text := readFile(t, file)
	r := parseRecipe(t, text)
	p.runs++
	w := act.Workflow{
		Text: text, File: spec.File, Event: spec.Event, Repo: p.git, Vars: p.vars, Programs: p.programs,
		Env: onGitHub.Env(), Token: sandbox.PlainToken, Unpublished: p.unpublished,
	}
	maps.Copy(w.Env, texts{"STUB_ARTIFACTS": p.artifacts, "FAIL_ON": p.failOn, "GITHUB_RUN_NUMBER": strconv.Itoa(p.runs)})
	if spec.Event == "" {
		w.Payload = map[string]any{"schedule": r.On.Schedule[0].Cron}
	}
	prefix := ""
	for id, job := range r.Jobs {
		if job.Uses != "" { // A recipe that calls a reusable workflow has no other job.
			called := readFile(t, calledFile(job.Uses))
			p.host(&w, job.Uses, called)
			r, prefix = parseRecipe(t, called), id+" / "
		}
	}
	result := act.Run(t, w)

	if err := p.rig.Deliver(onGitHub.Finish(jobsOf(r, prefix, result)...)); err != nil {
		t.Fatal(err)
	}
	return run{result, t}
}

// host puts a reusable workflow where a caller's `uses` finds it.
func (p *project) host(w *act.Workflow, uses, text string) {
	address, ref, _ := strings.Cut(uses, "@")
	repository, file, _ := strings.Cut(address, "/.github/")
	w.Uses = texts{repository + "@" + ref: act.NewRepo(p.t, texts{".github/" + file: text}).Dir}
}

// jobsOf lists jobs as GitHub does: those of a call after their caller's name, and a skipped one with its name unrendered.
func jobsOf(r recipe, prefix string, result act.Result) []evidence.Job {
	var jobs []evidence.Job
	for _, job := range result.Jobs {
		if _, known := r.Jobs[job.ID]; !known {
			continue // act lists the call itself too.
		}
		name := job.Name
		if prefix != "" {
			name = prefix + path.Base(name)
		}
		var steps []evidence.Step
		for _, step := range job.Steps {
			steps = append(steps, sandbox.Step(step.Name, step.Conclusion))
		}
		jobs = append(jobs, sandbox.Job(name, job.Conclusion, steps...))
	}
	for id, job := range r.Jobs {
		if result.Job(id) == nil {
			jobs = append(jobs, sandbox.Job(prefix+cmp.Or(job.Name, id), "skipped"))
		}
	}
	return jobs
}

// work lists the costly commands that ran, sorted.
func (r run) work() []string {
	var lines []string
	for _, job := range r.Jobs {
		for line := range strings.Lines(job.Printed) {
			if command, ok := strings.CutPrefix(line, "did: "); ok {
				lines = append(lines, strings.TrimSpace(command))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func (r run) warnings() string {
	var all []string
	for _, job := range r.Jobs {
		all = append(all, job.Warnings...)
	}
	return strings.Join(all, "\n")
}

// did checks that the run was green and quiet, and did just this work.
func (r run) did(when string, work ...string) run {
	r.t.Helper()
	return r.check(when, true, "", work)
}

// failed checks that the run was red, and did just this work.
func (r run) failed(when string, work ...string) run {
	r.t.Helper()
	return r.check(when, false, "", work)
}

// warned checks that the run was green with this warning, and did just this work.
func (r run) warned(when, warning string, work ...string) {
	r.t.Helper()
	r.check(when, true, warning, work)
}

func (r run) check(when string, green bool, warning string, work []string) run {
	r.t.Helper()
	warnings := r.warnings()
	if r.Succeeded != green || !slices.Equal(r.work(), work) || !strings.Contains(warnings, warning) || warning == "" && warnings != "" {
		r.t.Fatalf("%s: green = %v, work %q, warnings %q; want %v, %q, %q\n%s", when, r.Succeeded, r.work(), warnings, green, work, warning, r.Log)
	}
	return r
}

// said checks an output of the action.
func (r run) said(job, output, want string) {
	r.t.Helper()
	if got := r.Job(job).Outputs[output]; got != want {
		r.t.Fatalf("%s = %q, want %q\n%s", output, got, want, r.Log)
	}
}
