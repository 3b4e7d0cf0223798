package demo

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
)

func TestTheFleetShowsEveryHealthAndKindOfPool(t *testing.T) {
	page, err := Fleet(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := map[core.Health][]string{}
	for _, clock := range page.Clocks {
		got[clock.Health] = append(got[clock.Health], clock.Repository+" "+clock.Job)
	}
	want := map[core.Health][]string{
		core.HealthSilent: {"acme/billing audit"}, core.HealthMiswired: {"acme/docs links"},
		core.HealthOverdue: {"acme/infra restore", "acme/search audit"}, core.HealthDeclined: {"acme/payments soak"},
		core.HealthFailing: {"acme/parser fuzz"}, core.HealthPaused: {"acme/ledger load", "acme/ledger replay"},
		core.HealthRetired: {"acme/mobile e2e"},
		core.HealthOK:      {"acme/mobile android\nios", "acme/mobile review", "acme/models eval", "acme/shop review"},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != len(core.Healths()) {
		t.Errorf("%d healths are shown: %s", len(got), diff)
	}
	used := map[string]int{}
	for _, pool := range page.Pools {
		used[pool.Name] = pool.Used
	}
	if diff := cmp.Diff(map[string]int{"llm": 2, "gpu": 1, "mutation": 0, "macs": 0, "audits": 0}, used); diff != "" || len(page.Pauses) != 1 {
		t.Errorf("pauses %+v, pools %s", page.Pauses, diff)
	}
}
