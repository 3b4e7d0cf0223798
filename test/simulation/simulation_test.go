package simulation

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	years  = flag.Float64("years", 60, "how many repository-years to simulate")
	enough = flag.Int("failures", 1, "stop after this many seeds have failed")
	replay = flag.Uint64("seed", 0, "play only this seed, and print its whole history")
)

// expected lists what a run must have met, or it has shown less than it claims.
func expected() []event {
	events := []event{
		webhookReordered, historyExpired, stepsExpired, secondPage, writeConflict, rerunAll, rerunFailed, forkRun, branchRun,
		peeked, asks, deliveries, judgedExactly, calmDecisions, calmExactly, audited,
	}
	for _, fault := range faults {
		events = append(events, fault.event)
	}
	for code := range strings.FieldsSeq(`bypassed not_due idle paused in_flight unproven pool_spent throttle_disabled
		history_unreadable history_incomplete first_run due deferred`) {
		events = append(events, event("answer "+code))
	}
	return events
}

func trace(seed uint64) *world {
	w := newWorld(seed)
	w.tracing = true
	return w.play()
}

// campaign plays the seeds from 1 on every core, until they add up to enough years or too many fail.
type campaign struct {
	mu     sync.Mutex
	seeds  uint64
	years  float64
	tally  tally
	failed []uint64
}

func (c *campaign) next() (*world, uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.years >= *years || len(c.failed) >= *enough {
		return nil, 0
	}
	c.seeds++
	w := newWorld(c.seeds)
	c.years += w.years()
	return w, c.seeds
}

func (c *campaign) work() {
	for w, seed := c.next(); w != nil; w, seed = c.next() {
		w.play()
		c.mu.Lock()
		for e, n := range w.tally {
			c.tally[e] += n
		}
		if w.violation != "" {
			c.failed = append(c.failed, seed)
		}
		c.mu.Unlock()
	}
}

func TestSimulation(t *testing.T) {
	if *replay != 0 {
		w := trace(*replay)
		if t.Log("\n" + strings.Join(w.history, "\n")); w.violation != "" {
			t.Fatalf("seed %d: %s", *replay, w.violation)
		}
		return
	}
	// The live heap is tiny, so by default the collector would run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	c := &campaign{tally: tally{}}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(c.work)
	}
	workers.Wait()
	report := fmt.Sprintf("%.0f repository-years in %d worlds", c.years, c.seeds)
	for _, e := range slices.Sorted(maps.Keys(c.tally)) {
		report += fmt.Sprintf("\n%10d  %s", c.tally[e], e)
	}
	t.Log(report)
	if len(c.failed) > 0 {
		const shown = 60
		seed := slices.Min(c.failed)
		w := trace(seed)
		setups, rest := w.history[:len(w.repos)], w.history[len(w.repos):]
		t.Fatalf("seed %d: %s\n%s\n...\n%s\nFor the whole history: make simulate SEED=%d\nFailed seeds: %v",
			seed, w.violation, strings.Join(setups, "\n"), strings.Join(rest[max(len(rest)-shown, 0):], "\n"), seed, c.failed)
	}
	for _, e := range expected() {
		if c.tally[e] == 0 {
			t.Errorf("the run never met: %s", e)
		}
	}
}

func TestASeedAlwaysPlaysTheSame(t *testing.T) {
	for seed := uint64(1); seed <= 2; seed++ {
		first, second := trace(seed), trace(seed)
		if len(first.history) == 0 || !slices.Equal(first.history, second.history) {
			t.Errorf("seed %d gave two histories, of %d and %d lines", seed, len(first.history), len(second.history))
		}
	}
}
