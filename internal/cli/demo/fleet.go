package demo

import (
	"context"
	"fmt"
	"maps"
	"time"

	"duegate/core"
	"duegate/internal/cli/dashboard"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// member is one workflow of the made-up fleet. It ticks once a day.
type member struct {
	repository, file string
	job, step        string
	fields           rig.Fields
	// from and until are the days of its first tick and of the first that it misses. An until of 0 is never.
	from, until int
	// failsOn lists the days on which its work fails, if it is told to run.
	failsOn map[int]bool
	// declinesFrom, if set, is the day from which the job's own `if:` skips it.
	declinesFrom int
	// shownAs is the job's name on GitHub, where that is not what the gate was told.
	shownAs string
}

const (
	fleetDays = 43
	// The pool llm is too small: those that ask first take it all.
	fleetPools       = "llm=2/1d,gpu=4/1d"
	pausedRepository = "acme/ledger"
)

// members says only what each workflow does, in the order in which they tick. Their health is the service's verdict.
var members = []member{
	{repository: "acme/shop", file: "review.yml", job: "review", step: "Review commits", fields: rig.Fields{"interval": "1d", "pool": "llm"}, from: 30},
	{repository: "acme/mobile", file: "review.yml", job: "review", step: "Review commits", fields: rig.Fields{"interval": "1d", "pool": "llm"}, from: 34, failsOn: map[int]bool{37: true}},
	{repository: "acme/search", file: "audit.yml", job: "audit", step: "Audit", fields: rig.Fields{"interval": "7d", "pool": "llm"}, from: 2},
	{repository: "acme/billing", file: "audit.yml", job: "audit", step: "Audit", fields: rig.Fields{"interval": "7d"}, until: 31},
	{repository: "acme/docs", file: "links.yml", job: "links", step: "Check links", fields: rig.Fields{"interval": "7d"}, from: 39, shownAs: "Link check"},
	{
		repository: "acme/parser", file: "fuzz.yml", job: "fuzz", step: "Fuzz", from: 5, failsOn: map[int]bool{19: true, 41: true, 42: true},
		fields: rig.Fields{"interval": "7d", "retry_interval": "1d"},
	},
	{repository: "acme/payments", file: "soak.yml", job: "soak", step: "Soak", fields: rig.Fields{"interval": "3d"}, from: 26, declinesFrom: 31},
	{repository: pausedRepository, file: "load.yml", job: "load", step: "Load test", fields: rig.Fields{"interval": "5d"}, from: 11},
	{repository: "acme/mobile", file: "devices.yml", job: "e2e", step: "Test", fields: rig.Fields{"interval": "4d"}, from: 12, until: 30},
	{repository: "acme/mobile", file: "devices.yml", job: "device-farm", step: "Test", fields: rig.Fields{"interval": "4d"}, from: 32},
	{repository: "acme/models", file: "eval.yml", job: "eval", step: "Evaluate", fields: rig.Fields{"interval": "3d", "scope": "ranking", "pool": "gpu"}, from: 18},
	{repository: "acme/models", file: "eval.yml", job: "eval", step: "Evaluate", fields: rig.Fields{"interval": "2w", "scope": "vision", "pool": "gpu"}, from: 6},
}

// Fleet plays six weeks of a made-up fleet through the real service, and returns its dashboard.
func Fleet(ctx context.Context) (dashboard.Page, error) {
	r, err := rig.Start(rig.Options{Settings: map[string]string{"DUEGATE_POOLS": fleetPools}})
	if err != nil {
		return dashboard.Page{}, err
	}
	defer r.Close()
	if err := playFleet(ctx, r); err != nil {
		return dashboard.Page{}, err
	}
	pause := core.Pause{Repository: pausedRepository, Reason: "The staging database is being migrated", Until: r.Clock.Now().Add(6 * time.Hour)}
	if err := r.Handler.Gate.Pause(ctx, pause); err != nil {
		return dashboard.Page{}, err
	}
	fleet, err := dashboard.Gather(ctx, r.Handler.Gate, dashboard.Filter{}, func() {})
	// The links must not lead to whoever owns these names on the real GitHub.
	return dashboard.Page{Fleet: fleet, APIURL: "https://api.github.example", MadeUp: true}, err
}

// playFleet leaves the clock some hours after the last tick.
func playFleet(ctx context.Context, r *rig.Rig) error {
	const betweenTicks = 23 * time.Minute
	repos := map[string]*sandbox.Repo{}
	start := r.Clock.Now()
	for day := range fleetDays {
		for i, m := range members {
			if day < m.from || m.until > 0 && day >= m.until {
				continue
			}
			if repos[m.repository] == nil {
				repos[m.repository] = r.GitHub.AddRepo(m.repository)
			}
			r.Clock.Set(start.Add(time.Duration(day)*core.Day + time.Duration(i)*betweenTicks))
			if err := m.tick(r, repos[m.repository], day); err != nil {
				return fmt.Errorf("%s, %s: %w", m.repository, m.file, err)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	r.Clock.Advance(3 * time.Hour)
	return nil
}

func (m member) tick(r *rig.Rig, repo *sandbox.Repo, day int) error {
	run := repo.Start(sandbox.Spec{File: m.file})
	fields := rig.Fields{"job": m.job, "step": m.step}
	maps.Copy(fields, m.fields)
	decision, err := r.Decide(run, fields)
	if err != nil {
		return err
	}
	name := m.job
	switch {
	case m.shownAs != "":
		name = m.shownAs
	case decision.Scope != "":
		name += " (scoped: " + decision.Scope + ")"
	}
	conclusion := "success"
	switch {
	case !decision.ShouldRun, m.declinesFrom > 0 && day >= m.declinesFrom:
		return r.Deliver(run.Finish(sandbox.Job(name, "skipped")))
	case m.failsOn[day]:
		conclusion = "failure"
	}
	return r.Deliver(run.Finish(sandbox.Job(name, conclusion, sandbox.Step(m.step, conclusion))))
}
