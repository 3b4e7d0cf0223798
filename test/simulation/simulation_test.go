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
	"time"
)

var (
	years  = flag.Float64("years", 100, "how many repository-years to simulate")
	enough = flag.Int("failures", 1, "stop after this many seeds have failed")
	first  = flag.Uint64("from", 1, "the first seed to play")
	with   = flag.String("with", "", "play only the worlds whose description holds each of these comma-separated texts")
	replay = flag.Uint64("seed", 0, "play only this seed, and print its whole history")
)

// expected lists what a run must have met, or it has shown less than it claims.
func expected(years float64) []event {
	const meetsTheRarest = 2000
	if years < meetsTheRarest || *with != "" {
		return judgements
	}
	events := slices.Concat(judgements, happenings, controlEvents, noticeEvents, moneyEvents, savingEvents, lineEvents)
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

// campaign plays one seed after another on every core, until they add up to enough years or too many fail.
type campaign struct {
	t      *testing.T
	mu     sync.Mutex
	seed   uint64
	worlds int
	years  float64
	tally  tally
	failed []uint64
}

// outOfTime leaves a long run time to say what it has shown.
func (c *campaign) outOfTime() bool {
	deadline, bounded := c.t.Deadline()
	return bounded && time.Until(deadline) < 20*time.Second
}

func (c *campaign) next() (*world, uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.years < *years && len(c.failed) < *enough && !c.outOfTime() {
		w, seed := newWorld(c.seed), c.seed
		if c.seed++; *with == "" || w.has(*with) {
			c.worlds, c.years = c.worlds+1, c.years+w.years()
			return w, seed
		}
	}
	return nil, 0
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
			c.t.Errorf("seed %d: %s", seed, w.violation)
		}
		c.mu.Unlock()
	}
}

func (c *campaign) report() string {
	report := fmt.Sprintf("%.0f repository-years in %d worlds, of seeds %d to %d", c.years, c.worlds, *first, c.seed-1)
	for _, e := range slices.Sorted(maps.Keys(c.tally)) {
		if !strings.HasPrefix(string(e), "exempt") {
			report += fmt.Sprintf("\n%10d  %s", c.tally[e], e)
		}
	}
	return report + c.tally.exemptions()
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
	c := &campaign{t: t, seed: *first, tally: tally{}}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(c.work)
	}
	workers.Wait()
	t.Log(c.report())
	if len(c.failed) > 0 {
		const shown = 40
		seed := slices.Min(c.failed)
		w := trace(seed)
		setups, rest := w.history[:len(w.repos)], w.history[len(w.repos):]
		t.Fatalf("the end of its history, for the lowest seed:\n%s\n...\n%s\nFor the whole: make simulate SEED=%d",
			strings.Join(setups, "\n"), strings.Join(rest[max(len(rest)-shown, 0):], "\n"), seed)
	}
	if c.years < *years {
		t.Errorf("time ran out: go on with make simulate FROM=%d", c.seed)
	}
	for _, e := range expected(c.years) {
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
