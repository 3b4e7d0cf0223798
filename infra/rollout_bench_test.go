//go:build integration

package infra_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"
)

// BenchmarkRollout is `make bench-rollout`: a fleet of 200 in each mode, from the first apply to the merges.
func BenchmarkRollout(b *testing.B) {
	for _, delivery := range []string{"pull_request", "commit", "variables_only"} {
		b.Run(delivery, func(b *testing.B) {
			for b.Loop() {
				rollOutMany(b, delivery, 200)
			}
		})
	}
}

func rollOutMany(b *testing.B, delivery string, count int) {
	repositories := map[string]settings{}
	for n := range count {
		repositories[fmt.Sprint("repo-", n)] = settings{"delivery": delivery}
	}
	f := newFleet(b, "terraform", repositories)
	measure := func(stage string, do func()) {
		start := time.Now()
		do()
		reads, writes := f.github.TakeCounts()
		b.Logf("%-22s %5.1f s, %5d reads, %5d writes", stage, time.Since(start).Seconds(), reads, writes)
	}
	apply := func() { f.run("apply", "-auto-approve") }

	measure("first apply", apply)
	measure("empty plan", f.wantEmptyPlan)
	if delivery == "pull_request" {
		for name := range repositories {
			branch := f.proposal(name)
			f.github.Merge(name, branch)
			f.github.DeleteBranch(name, branch)
		}
		measure("apply after the merges", apply)
		measure("empty plan", f.wantEmptyPlan)
	}
	for name := range repositories {
		f.wantVariable(name, "AUDIT_ENABLED", "true")
	}
	if delivery != "variables_only" {
		f.wantDelivered(slices.Collect(maps.Keys(repositories))...)
	}
}
