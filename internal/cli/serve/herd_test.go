//go:build integration

package serve

import (
	"encoding/json"
	"fmt"
	"sync"
	"testing"
	"time"

	"duegate/core/money"
	"duegate/internal/dashboard"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestIntegrationSettlingDoesNotCrowdOutAsking(t *testing.T) {
	t.Run("cost reports", func(t *testing.T) {
		playHerd(t, 100, 12*money.Dollar, func(service rig.Client, run *sandbox.Run) error {
			_, err := service.Spend(run, rig.Fields{"dollars": 12})
			return err
		})
	})
	t.Run("webhooks", func(t *testing.T) {
		const minute = 6 * money.Cent / 10
		playHerd(t, 60, 10*money.Dollar+minute, func(service rig.Client, run *sandbox.Run) error {
			return service.Deliver(run.Finish(sandbox.Job("audit", "success")).Lasted(30 * time.Second))
		})
	})
}

// playHerd settles some granted runs, which then cost so much each, while thirty new ones ask. Each asker has a process to
// itself, as on Lambda, so only the table can decide their race.
func playHerd(t *testing.T, settlers int, each money.Amount, settle func(rig.Client, *sandbox.Run) error) {
	const askers = 30
	hub, services, cli := processes(t, askers, "llm=$10000/3650d")
	ask := func(service rig.Client, run *sandbox.Run) error {
		d, err := service.Decide(run, rig.Fields{"job": "audit", "pool": "llm", "cost": 10})
		if err == nil && (!d.ShouldRun || d.Degraded) {
			err = fmt.Errorf("a due ask was answered %s, with the warnings %q", d.Code, d.Warnings)
		}
		return err
	}
	var group sync.WaitGroup
	together := make(chan struct{})
	for i := range settlers + askers {
		service, run, request := services[i%askers], hub.AddRepo(fmt.Sprint("acme/repo-", i)).Start(sandbox.Spec{}), ask
		if i < settlers {
			if err := ask(service, run); err != nil {
				t.Fatal(err)
			}
			request = settle
		}
		group.Go(func() {
			<-together
			if err := request(service, run); err != nil {
				t.Error(err)
			}
		})
	}
	began := time.Now()
	close(together)
	group.Wait()
	t.Logf("%d settlements and %d asks took %s", settlers, askers, time.Since(began))

	var status struct{ Pools []dashboard.PoolJSON }
	if err := json.Unmarshal([]byte(cli("status", "--json")), &status); err != nil {
		t.Fatal(err)
	}
	if got, want := *status.Pools[0].UsedDollars, money.Amount(settlers)*each+askers*10*money.Dollar; got != want {
		t.Errorf("the pool has %s used, want %s", got, want)
	}
}
