package demo

import (
	"context"
	"fmt"
	"time"

	"duegate/core"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const (
	fleetDays = 57
	lastDay   = fleetDays - 1
	// The budget audits has room for one run a month, so its weekly job waits. Nothing draws on the pool mutation.
	fleetPools = "llm=2/1d,gpu=4/1d,mutation=30/7d,macs=$95/month,audits=$35/month"
	// The self-hosted runner is left without a price.
	fleetPrices = "gpu-*=0.052,linux-16-cores=0.042"
)

// members says only what each workflow does, in the order in which they tick. Their health is the service's verdict.
var members = []member{
	{
		repository: "acme/shop", file: "review.yml", job: "review", step: "Review commits", fields: rig.Fields{"interval": "1d", "pool": "llm", "cost": 6.5},
		minutes: 14, from: 44,
	},
	{
		repository: "acme/mobile", file: "review.yml", job: "review", step: "Review commits", fields: rig.Fields{"interval": "1d", "pool": "llm", "cost": 4},
		minutes: 9, from: 46, plays: map[int]play{51: failing},
	},
	{repository: "acme/search", file: "audit.yml", job: "audit", step: "Audit", fields: rig.Fields{"interval": "7d", "pool": "audits", "cost": 20}, from: 40},
	{repository: "acme/billing", file: "audit.yml", job: "audit", step: "Audit", fields: rig.Fields{"interval": "1d", "cost": 9}, minutes: 25, until: 16},
	{repository: "acme/docs", file: "links.yml", job: "links", step: "Check links", fields: rig.Fields{"interval": "7d"}, from: 53, shownAs: []string{"Link check"}},
	{
		repository: "acme/parser", file: "fuzz.yml", job: "fuzz", step: "Fuzz", fields: rig.Fields{"interval": "7d", "retry_interval": "1d"},
		runner: "linux-16-cores", minutes: 170, from: 19, plays: map[int]play{33: failing, 55: failing, 56: failing},
	},
	{repository: "acme/payments", file: "soak.yml", job: "soak", step: "Soak", fields: rig.Fields{"interval": "3d"}, minutes: 120, from: 40, declinesFrom: 45},
	{
		repository: "acme/infra", file: "drill.yml", job: "restore", step: "Restore", fields: rig.Fields{"interval": "7d"},
		runner: "self-hosted", minutes: 35, from: 38, plays: map[int]play{52: stuck},
	},
	{
		repository: "acme/ledger", file: "load.yml", job: "load", step: "Load test", fields: rig.Fields{"interval": "5d"},
		runner: "linux-16-cores", minutes: 60, from: 34, plays: map[int]play{54: failing},
	},
	{repository: "acme/ledger", file: "replay.yml", job: "replay", step: "Replay", fields: rig.Fields{"interval": "1d"}, minutes: 45, from: 50},
	{repository: "acme/mobile", file: "devices.yml", job: "e2e", step: "Test", fields: devices, runner: "macos-15", minutes: 150, from: 30, until: 42},
	{
		repository: "acme/mobile", file: "devices.yml", job: "ios\nandroid", step: "Test", fields: devices,
		runner: "macos-15", minutes: 95, from: 44, shownAs: []string{"ios", "android"}, plays: map[int]play{50: oneLegByHand, lastDay: oneLegRunning},
	},
	{
		repository: "acme/models", file: "eval.yml", job: "eval", step: "Evaluate",
		fields: rig.Fields{"interval": "2w", "scope": "vision", "pool": "gpu", "start_cron": "0 6 * * *"},
		runner: "gpu-t4", minutes: 140, from: 28,
	},
}

var fleetSettings = map[string]string{"DUEGATE_POOLS": fleetPools, "DUEGATE_PRICES": fleetPrices, "DUEGATE_STARTS": "true"}

var devices = rig.Fields{"interval": "4d", "pool": "macs"}

// Fleet plays eight weeks of a made-up fleet through the real service, and returns its dashboard.
func Fleet(ctx context.Context) (dashboard.Page, error) {
	r, err := rig.Start(rig.Options{Settings: fleetSettings})
	if err != nil {
		return dashboard.Page{}, err
	}
	defer r.Close()
	if _, err := playFleet(ctx, r); err != nil {
		return dashboard.Page{}, err
	}
	snapshot, err := r.Handler.Service.Fleet().Snapshot(ctx, fleet.Selector{Spend: &fleet.Period{}})
	// The links must not lead to whoever owns these names on the real GitHub.
	return dashboard.Page{Fleet: dashboard.Fleet(snapshot), APIURL: "https://api.github.example", MadeUp: true}, err
}

// playFleet leaves the clock some hours after the last tick.
func playFleet(ctx context.Context, r *rig.Rig) (map[string]*sandbox.Repo, error) {
	betweenTicks := 4 * time.Hour / time.Duration(len(members))
	repos := map[string]*sandbox.Repo{}
	start := r.Clock.Now()
	for day := range fleetDays {
		morning := start.Add(time.Duration(day) * core.Day)
		if day == lastDay {
			r.Clock.Set(morning)
			if _, err := r.Handler.Service.Fleet().Apply(ctx, fleet.Control{
				Actor: fleet.Actor{Name: "olga", Operator: true}, Action: logbook.Pause, Selector: fleet.Selector{Repository: "acme/ledger"},
				For: 60 * time.Hour, Reason: "The staging database is being migrated",
			}); err != nil {
				return nil, err
			}
		}
		for i, m := range members {
			if day < m.from || m.until > 0 && day >= m.until {
				continue
			}
			if repos[m.repository] == nil {
				repos[m.repository] = r.GitHub.AddRepo(m.repository)
			}
			r.Clock.Set(morning.Add(time.Duration(i) * betweenTicks))
			if err := m.tick(r, repos[m.repository], day); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", m.repository, m.file, err)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	r.Clock.Advance(3 * time.Hour)
	return repos, nil
}
