package demo

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
)

func TestTheFleetShowsEveryHealthAPoolAndAPause(t *testing.T) {
	page, err := Fleet(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := map[core.Health][]string{}
	for _, clock := range page.Clocks {
		got[clock.Health] = append(got[clock.Health], clock.Repository+" "+clock.Job)
	}
	want := map[core.Health][]string{
		core.HealthSilent: {"acme/billing audit"}, core.HealthMiswired: {"acme/docs links"}, core.HealthOverdue: {"acme/search audit"},
		core.HealthFailing: {"acme/parser fuzz"}, core.HealthPaused: {"acme/ledger load"}, core.HealthRetired: {"acme/mobile e2e"},
		core.HealthDeclined: {"acme/payments soak"},
		core.HealthOK:       {"acme/mobile device-farm", "acme/mobile review", "acme/models eval", "acme/models eval", "acme/shop review"},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != len(core.Healths()) {
		t.Errorf("%d healths are shown: %s", len(got), diff)
	}
	if len(page.Pauses) != 1 || len(page.Pools) != 2 || page.Pools[0].Used != 1 || page.Pools[1].Used != page.Pools[1].Limit {
		t.Errorf("pauses %+v, pools %+v", page.Pauses, page.Pools)
	}
}
