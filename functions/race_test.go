//go:build integration

package functions_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

const (
	slowRequest = 2 * time.Second
	poolRacers  = 20
	poolLimit   = 5
	// pools has a window so long that no race straddles two.
	pools = "llm=5/365d"
)

// race has each run ask its own instance at the same moment. It counts the answers' codes, and those that say "run".
func race(t *testing.T, instances []rig.Client, runs []*sandbox.Run, fields rig.Fields) (codes map[core.Code]int, told int) {
	t.Helper()
	answers := make([]core.Decision, len(runs))
	var group sync.WaitGroup
	for i, run := range runs {
		group.Go(func() {
			var err error
			if answers[i], err = instances[i].Decide(run, fields); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	codes = map[core.Code]int{}
	for _, answer := range answers {
		if codes[answer.Code]++; answer.ShouldRun {
			told++
		}
		if answer.Code == core.Contended && (!answer.Degraded || len(answer.Warnings) == 0) {
			t.Errorf("a contended answer must be degraded, and warn: %+v", answer)
		}
	}
	t.Log(codes)
	return codes, told
}

// Every request has a process to itself, so only the table can settle a race.
func TestIntegrationRacesBetweenLambdasOnASlowTable(t *testing.T) {
	s := startStack(t, "DUEGATE_POOLS="+pools)
	instances, bystander := make([]rig.Client, poolRacers), s.github.AddRepo("acme/bystander").Start(sandbox.Spec{})
	for i := range instances {
		// A cold start would spread the racers out.
		instances[i] = rig.NewClient(s.instance(t, "decide").URL)
		_, err := instances[i].Status(bystander)
		must(t, err)
	}
	playRaces(t, s.github, s.moto, instances)
}

// As under serve, the requests queue for a record inside one process, so some run out of time before their turn.
func TestIntegrationRacesWithinAProcessOnASlowTable(t *testing.T) {
	moto := emulator.StartMoto(t)
	db := dynamo.New(moto.Config, table)
	_, err := db.CreateTable(t.Context())
	must(t, err)
	r, err := rig.Start(rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": pools}})
	must(t, err)
	t.Cleanup(r.Close)
	playRaces(t, r.GitHub, moto, slices.Repeat([]rig.Client{r.Client}, poolRacers))
}

func playRaces(t *testing.T, github *sandbox.GitHub, moto *emulator.Moto, instances []rig.Client) {
	moto.SetLatency(slowRequest)

	t.Run("of ten runs, one is told to run", func(t *testing.T) {
		repo, runs := github.AddRepo("acme/widgets"), make([]*sandbox.Run, 10)
		for i := range runs {
			runs[i] = repo.Start(sandbox.Spec{})
		}
		if codes, told := race(t, instances, runs, rig.Fields{"job": "audit", "step": "Audit"}); told != 1 || told+codes[core.InFlight]+codes[core.Contended] != len(runs) {
			t.Errorf("%d were told to run, and the codes are %v", told, codes)
		}
	})

	t.Run("twenty repositories keep within their pool", func(t *testing.T) {
		runs := make([]*sandbox.Run, len(instances))
		for i := range runs {
			runs[i] = github.AddRepo(fmt.Sprint("acme/repo-", i)).Start(sandbox.Spec{})
		}
		codes, told := race(t, instances, runs, rig.Fields{"job": "audit", "step": "Audit", "pool": "llm"})
		if told < 1 || told > poolLimit || told+codes[core.PoolSpent]+codes[core.Contended] != len(runs) {
			t.Errorf("%d were told to run, and the codes are %v", told, codes)
		}
	})
}
