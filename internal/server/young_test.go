package server_test

import (
	"net/http"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestEachUseCaseWaitsForANewToken(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound} {
		r := start(t, rig.Options{WaitsPass: true})
		r.GitHub.SetTokenLag(5*time.Second, status)
		repo := r.GitHub.AddRepo("acme/shop")
		run := repo.Start(sandbox.Spec{})
		if answer := must(r.Decide(run, audit)); answer.Code != core.FirstRun || answer.Degraded {
			t.Errorf("%d: the look gave %+v", status, answer)
		}
		r.Clock.Advance(time.Hour)
		if err := r.Deliver(run.Finish(audited)); err != nil {
			t.Errorf("%d: the webhook gave %v", status, err)
		}
		r.Clock.Advance(time.Hour)
		verified := must(r.Verify(repo.Start(sandbox.Spec{File: "release.yml"}), rig.Fields{"workflows": []rig.Fields{{"file": sandbox.DefaultFile, "job": "audit"}}}))
		if minted := len(r.GitHub.MintedTokens()); verified.Verdict == release.NotMeasured || minted != 3 {
			t.Errorf("%d: the release gave %+v, and the three took %d tokens", status, verified, minted)
		}
	}
}

func TestAStartTakesOneTokenAndOutlastsItsYouth(t *testing.T) {
	for name, c := range map[string]struct {
		lag   time.Duration
		fault sandbox.Fault
		// sent has the dispatches that reach the workflow in each of four minutes.
		sent   [4]int
		health core.Health
	}{
		"a token that works":            {sent: [4]int{1}, health: core.HealthOK},
		"a token that is soon known":    {lag: 5 * time.Second, sent: [4]int{1}, health: core.HealthOK},
		"a token that takes its time":   {lag: 25 * time.Second, sent: [4]int{0, 1}, health: core.HealthOK},
		"a token that reads but is new": {fault: sandbox.Fault{Status: 403, Times: 1}, sent: [4]int{1, 1}, health: core.HealthOK},
		"a workflow that is gone":       {fault: sandbox.Fault{Status: 404}, sent: [4]int{1, 1}, health: core.HealthMiswired},
		"a workflow with no trigger":    {fault: sandbox.Fault{Status: 422}, sent: [4]int{1}, health: core.HealthMiswired},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, rig.Options{WaitsPass: true, Settings: map[string]string{"DUEGATE_STARTS": "true"}})
			repo := r.GitHub.AddRepo("acme/shop")
			run := repo.Start(sandbox.Spec{})
			must(r.Decide(run, rig.Fields{"job": "audit", "interval": "1h", "start_cron": "0 9 * * *"}))
			must(0, r.Deliver(run.Finish(audited)))
			r.GitHub.SetTokenLag(c.lag, http.StatusNotFound)
			if c.fault.Path = "/dispatches"; c.fault.Status != 0 {
				repo.Fail(c.fault)
			}
			nine, before := r.Clock.Now().Truncate(core.Day).Add(9*time.Hour), len(r.GitHub.MintedTokens())
			var sent [4]int
			for minute := range sent {
				r.Clock.Set(nine.Add(time.Duration(minute)*time.Minute + time.Second))
				must(0, r.Timer())
				sent[minute] = len(repo.TakeDispatches())
			}
			if clock, minted := must(r.Status(run))[0], len(r.GitHub.MintedTokens())-before; sent != c.sent || clock.Health != c.health || minted != 1 {
				t.Errorf("it sent %v with %d tokens, and the clock is %s", sent, minted, clock.Health)
			}
		})
	}
}
