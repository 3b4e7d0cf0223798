package server_test

import (
	"strings"
	"testing"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestARepositoryCannotLeaveThePoolThatItWasPutIn(t *testing.T) {
	s := &shop{t: t, Rig: start(t, rig.Options{Settings: map[string]string{
		"DUEGATE_POOLS": "ml=$100/month,roomy=$1000/month", "DUEGATE_POOL_OF": "acme/ml-*=ml",
	}})}
	ask := func(repository, pool string, want core.Code) string {
		t.Helper()
		return strings.Join(s.askIn(s.GitHub.AddRepo(repository).Start(sandbox.Spec{}), want, rig.Fields{"pool": pool, "cost": 60}).Warnings, " ")
	}
	if warnings := ask("acme/ml-first", "ml", core.FirstRun) + ask("acme/ml-none", "", core.PoolSpent); strings.Contains(warnings, "is not used") {
		t.Errorf("a gate that names no other pool is warned: %s", warnings)
	}
	for _, pool := range []string{"roomy", "unknown"} {
		if warnings := ask("acme/ml-"+pool, pool, core.PoolSpent); !strings.Contains(warnings, `"`+pool+`", is not used`) {
			t.Errorf("a gate that names %s is not told: %s", pool, warnings)
		}
	}
	ask("acme/web", "", core.FirstRun)
	ask("acme/api", "roomy", core.FirstRun)
}
