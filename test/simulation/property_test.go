package simulation

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/release"
	"duegate/internal/history"
	"duegate/internal/request"
)

// forSeeds gives each case a subtest, so that -run 'TestName/seed_7$' replays one.
func forSeeds(t *testing.T, seeds uint64, property func(t *testing.T, dice *world)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(t, &world{dice: newDice(seed, 1)}) })
	}
}

// monorepo plays ticks of a select, at irregular times, with jobs that fail and candidates that change and arrive.
type monorepo struct {
	*stage
	dice     *world
	limit    int
	scopes   []string
	changed  map[string]time.Time
	failures float64
	lastRun  int64
}

func newMonorepo(t *testing.T, dice *world) *monorepo {
	m := &monorepo{dice: dice, limit: 1 + dice.IntN(4), changed: map[string]time.Time{}, failures: oneOf(dice, 0, .3, .9)}
	m.stage = newStage(t, request.Fields{
		"job": "audit", "step": workStep, "limit": strconv.Itoa(m.limit), "tick": "1h", "interval": oneOf(dice, "0", "2h", "1d"),
		"retry_interval": oneOf(dice, "", "1h"), "idle_interval": oneOf(dice, "", "3h", "3h after 1h, 2d after 3d"),
	})
	for range 3 + dice.IntN(8) {
		m.arrive()
	}
	return m
}

func (m *monorepo) arrive() {
	scope := fmt.Sprint("dir", len(m.scopes))
	m.scopes, m.changed[scope] = slices.Insert(m.scopes, m.dice.IntN(len(m.scopes)+1), scope), m.now.Add(-time.Minute)
}

func (m *monorepo) candidates() request.Fields {
	var list []any
	for _, scope := range m.scopes {
		candidate := map[string]any{"scope": scope}
		if changed := m.changed[scope].Format(time.RFC3339); len(scope)%2 == 0 {
			candidate["changed_at"] = changed
		} else {
			candidate["fingerprint"] = changed
		}
		list = append(list, candidate)
	}
	return request.Fields{"candidates": list}
}

func (m *monorepo) tick() core.Selection {
	m.wait(m.dice.between(time.Minute, oneOf(m.dice, time.Hour, 6*time.Hour, 3*day)).Truncate(time.Second))
	if m.dice.chance(.4) {
		m.arrive()
	}
	for _, scope := range m.scopes {
		if m.dice.chance(.15) {
			m.changed[scope] = m.now.Add(-time.Second)
		}
	}
	m.lastRun++
	answer := m.ask(m.lastRun, m.candidates())
	jobs := []evidence.Job{shown("gate", success)}
	for _, scope := range answer.Selected {
		j := shown("audit (scoped: "+scope+")", success)
		if m.dice.chance(m.failures) {
			j.Conclusion, j.Steps[0].Conclusion = failure, oneOf(m.dice, failure, skipped)
		}
		jobs = append(jobs, j)
	}
	if run := m.end(m.lastRun, jobs...); m.dice.chance(.7) {
		m.deliver(run)
	}
	return answer
}

func TestTheKthInLineIsSelectedWithinItsBound(t *testing.T) {
	forSeeds(t, 16, func(t *testing.T, dice *world) {
		m := newMonorepo(t, dice)
		type place struct{ joined, deadline int }
		line := map[string]place{}
		for tick := range 40 {
			answer := m.tick()
			for _, scope := range answer.Selected {
				delete(line, scope)
			}
			// The answer does not order those who join together, so each is given the last of their places.
			var joining []string
			for _, d := range answer.Decisions {
				p, waiting := line[d.Scope]
				switch {
				case d.Code != core.Deferred && waiting:
					// It has stopped being due, as when a longer idle rung begins. It keeps its place, but not its deadline.
					line[d.Scope] = place{p.joined, math.MaxInt}
				case d.Code != core.Deferred:
				case !waiting:
					joining = append(joining, d.Scope)
				case tick >= p.deadline:
					t.Fatalf("%s joined the line at tick %d and still waits at tick %d, with a limit of %d", d.Scope, p.joined, tick, m.limit)
				}
			}
			k := len(line) + len(joining)
			for _, scope := range joining {
				line[scope] = place{tick, tick + (2*k+m.limit-1)/m.limit}
			}
		}
	})
}

func TestExtraPeeksChangeNoLaterAnswer(t *testing.T) {
	forSeeds(t, 10, func(t *testing.T, dice *world) {
		seed := dice.Uint64()
		twin := func() *monorepo {
			m := newMonorepo(t, &world{dice: newDice(seed, 2)})
			m.fields["pool"] = oneOf(m.dice, "", poolName)
			return m
		}
		plain, watched := twin(), twin()
		for tick := range 25 {
			for range dice.IntN(4) {
				// A peek may come from any run, and with other inputs than the ticks'.
				peek := watched.candidates()
				peek["peek"], peek["force"], peek["limit"] = true, dice.chance(.2), oneOf(dice, "1", "50")
				peek["interval"] = oneOf(dice, watched.fields["interval"], any("0"), any("30d"))
				if dice.chance(.3) {
					peek["candidates"] = []any{map[string]any{"scope": oneOf(dice, watched.scopes...), "fingerprint": "other"}, "new"}
				}
				watched.askAs(evidence.Run{ID: watched.lastRun + dice.Int64N(3), Attempt: 1, Event: "schedule", Branch: mainBranch}, peek)
			}
			if want, got := plain.tick(), watched.tick(); !reflect.DeepEqual(got, want) {
				t.Fatalf("at tick %d, after peeks:\n%+v\nand without them:\n%+v", tick, got, want)
			}
		}
	})
}

// releaseHistory has mostly green runs, so that a read that is passed over would leave a pass behind it.
func releaseHistory(s *stage, dice *world) {
	for id := range int64(oneOf(dice, 5, 150, 250)) {
		s.begin(id + 1)
		jobs := []evidence.Job{shown("audit", oneOf(dice, success, success, success, skipped, skipped, failure))}
		if id < 12 && dice.chance(.3) {
			jobs = append(slices.Repeat([]evidence.Job{shown("audit (1)", success)}, pageSize), jobs...)
		}
		run := s.end(id+1, jobs...)
		if id >= 12 && dice.chance(.99) {
			run.SHA = "f" + stageCommit[1:]
		}
		s.runs[run.ID] = run
	}
	s.wait(day)
}

func TestVerifyNeverPassesWhenAReadThatItNeededFailed(t *testing.T) {
	forSeeds(t, 60, func(t *testing.T, dice *world) {
		s := newStage(t, nil)
		releaseHistory(s, dice)
		var workflows []any
		for i := range 1 + dice.IntN(3) {
			workflows = append(workflows, map[string]any{"file": fmt.Sprintf("suite%d.yml", i), "job": oneOf(dice, "", "audit", "audit")})
		}
		fields, branch := request.Fields{"workflows": workflows}, oneOf(dice, "", mainBranch)
		var needed []string
		s.fail = func(read string) error {
			needed = append(needed, read)
			return nil
		}
		sound := s.verify(fields, branch)
		if sound.Verdict == release.NotMeasured {
			t.Fatalf("with no fault: %s", sound.Reason)
		}
		for _, broken := range needed {
			fault := oneOf[error](dice, errNotFound, errors.New("no list in the answer"),
				&history.Error{Status: http.StatusBadGateway, Transient: true}, &history.Error{Status: http.StatusTooManyRequests})
			s.fail = func(read string) error {
				if read == broken {
					return fault
				}
				return nil
			}
			if got := s.verify(fields, branch); got.Verdict != release.NotMeasured {
				t.Fatalf("with %s failing (%v) the verdict is %s. %s", broken, fault, got.Verdict, got.Reason)
			}
		}
		// Blips may use up the retries, but never turn one verdict into the other.
		s.fail = func(string) error {
			if dice.chance(.3) {
				return &history.Error{Status: http.StatusBadGateway, Transient: true}
			}
			return nil
		}
		if got := s.verify(fields, branch); got.Verdict != release.NotMeasured && got.Verdict != sound.Verdict {
			t.Fatalf("blips turned %s into %s. %s", sound.Verdict, got.Verdict, got.Reason)
		}
	})
}
