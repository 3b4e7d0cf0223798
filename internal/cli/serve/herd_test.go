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

// Each asker has a process to itself, as on Lambda, so only the table can settle their race.
func TestIntegrationSettlingDoesNotCrowdOutAsking(t *testing.T) {
	const askers, reporters, endings = 30, 100, 60
	hub, services, cli := processes(t, askers, "llm=$10000/3650d")
	fields := rig.Fields{"job": "audit", "pool": "llm", "cost": 10}
	start := func(kind string, i int) *sandbox.Run {
		return hub.AddRepo(fmt.Sprint("acme/", kind, i)).Start(sandbox.Spec{})
	}
	ask := func(i int, run *sandbox.Run) error {
		d, err := services[i%askers].Decide(run, fields)
		if err == nil && (!d.ShouldRun || d.Degraded) {
			err = fmt.Errorf("a due ask was answered %s, with the warnings %q", d.Code, d.Warnings)
		}
		return err
	}
	granted := make([]*sandbox.Run, reporters)
	for i := range granted {
		granted[i] = start("granted-", i)
		if err := ask(i, granted[i]); err != nil {
			t.Fatal(err)
		}
	}
	// herd settles some granted runs while new ones ask, all at once.
	herd := func(name string, size int, settle func(rig.Client, *sandbox.Run) error) {
		var group sync.WaitGroup
		began, together := time.Now(), make(chan struct{})
		join := func(request func() error) {
			group.Go(func() {
				<-together
				if err := request(); err != nil {
					t.Errorf("among the %s: %v", name, err)
				}
			})
		}
		for i, run := range granted[:size] {
			join(func() error { return settle(services[i%askers], run) })
		}
		for i := range askers {
			run := start(name, i)
			join(func() error { return ask(i, run) })
		}
		close(together)
		group.Wait()
		t.Logf("%d %s and %d asks took %s", size, name, askers, time.Since(began))
	}
	herd("reports", reporters, func(service rig.Client, run *sandbox.Run) error {
		_, err := service.Spend(run, rig.Fields{"dollars": 4})
		return err
	})
	herd("webhooks", endings, func(service rig.Client, run *sandbox.Run) error {
		return service.Deliver(run.Finish(sandbox.Job("audit", "success")).Lasted(30 * time.Second))
	})

	var status struct{ Pools []dashboard.PoolJSON }
	if err := json.Unmarshal([]byte(cli("status", "--json")), &status); err != nil {
		t.Fatal(err)
	}
	// A run that has ended used its $4 and a minute. Every other still holds its $10.
	const used = endings*(4*money.Dollar+6000) + (reporters-endings+2*askers)*10*money.Dollar
	if got := *status.Pools[0].UsedDollars; got != used {
		t.Errorf("the pool has %s used, want %s", got, used)
	}
}
