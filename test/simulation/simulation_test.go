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
	years  = flag.Float64("years", 100, "how many repository-years to simulate")
	enough = flag.Int("failures", 1, "stop after this many seeds have failed")
	replay = flag.Uint64("seed", 0, "play only this seed, and print its whole history")
)

// expected lists what a run must have met, or it has shown less than it claims.
func expected() []event {
	const meetsTheRarest = 2000
	if *years < meetsTheRarest {
		return judgements
	}
	events := slices.Concat(judgements, happenings)
	for _, fault := range faults {
		events = append(events, fault.event)
	}
	for code := range strings.FieldsSeq(`bypassed not_due idle backing_off paused in_flight unproven pool_spent contended throttle_disabled
		history_unreadable history_incomplete first_run due deferred`) {
		events = append(events, event("answer "+code))
	}
	for health := range strings.FieldsSeq("paused retired silent miswired failing declined overdue ok") {
		events = append(events, event("health "+health))
	}
	return append(events, "verdict pass", "verdict refuse", "verdict not_measured")
}

func trace(seed uint64) *world {
	w := newWorld(seed)
	w.tracing = true
	return w.play()
}

// campaign plays the seeds from 1 on every core, until they add up to enough years or too many fail.
type campaign struct {
	mu    sync.Mutex
	seeds uint64
	years float64
	tally tally
	// failed has the violation of each seed that met one.
	failed map[uint64]string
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
			c.failed[seed] = w.violation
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
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	c := &campaign{tally: tally{}, failed: map[uint64]string{}}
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
	if seeds := slices.Sorted(maps.Keys(c.failed)); len(seeds) > 0 {
		for _, seed := range seeds {
			t.Errorf("seed %d: %s", seed, c.failed[seed])
		}
		const shown = 60
		w := trace(seeds[0])
		setups, rest := w.history[:len(w.repos)], w.history[len(w.repos):]
		t.Fatalf("the end of seed %d:\n%s\n...\n%s\nFor the whole history: make simulate SEED=%[1]d",
			seeds[0], strings.Join(setups, "\n"), strings.Join(rest[max(len(rest)-shown, 0):], "\n"))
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
