package usecases_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/core/release"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

func TestWithTheStoreDownHistoryAnswers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Pools = map[string]money.Pool{"llm": {Limit: 1, Window: core.Day}}
		w.github.add(2*core.Day, true)
		w.db.getFault = hang
		w.want(nil, core.NotDue, true)
		w.want(request.Fields{"interval": "1d", "pool": "llm"}, core.Due, true)
		if trips := w.db.trips.Load(); trips != 2 {
			t.Errorf("two asks waited for a dead store %d times", trips)
		}
		w.db.getFault, w.db.commitFault = nil, func(context.Context) error { return errors.New("arn:aws:private") }
		if answer := w.want(request.Fields{"interval": "1d"}, core.Due, true); strings.Contains(fmt.Sprint(answer.Warnings), "arn:") {
			t.Errorf("the warnings quote the store: %v", answer.Warnings)
		}
	})
}

func TestARecordThatCannotBeOpenedIsNeverOverwritten(t *testing.T) {
	for name, spoil := range map[string]func(*store.Document){
		"newer":   func(doc *store.Document) { doc.Format = core.Format + 1 },
		"damaged": func(doc *store.Document) { doc.Body = doc.Body[:len(doc.Body)/2] },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				run := w.github.add(core.Day, true)
				w.want(nil, core.NotDue, false)
				doc := w.documents()[0]
				spoil(&doc)
				if err := w.db.Commit(t.Context(), store.Write{Document: doc}); err != nil {
					t.Fatal(err)
				}
				version := w.documents()[0].Version
				w.want(nil, core.NotDue, true)
				if _, err := w.Gate().Record(t.Context(), target, run); err == nil || w.documents()[0].Version != version {
					t.Errorf("record returned %v, and the version went from %s to %s", err, version, w.documents()[0].Version)
				}
				asked := release.Release{Checks: []release.Check{{File: target.File}}, Branch: "main"}
				if v, _, _ := w.Gate().Verify(t.Context(), target.Repository, asked); v.Verdict != release.NotMeasured {
					t.Errorf("verify gave %+v", v)
				}
			})
		})
	}
}

func TestACachedSelectOfAThousandCostsTwoRoundTrips(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		scopes := make([]string, 1000)
		for i := range scopes {
			scopes[i] = fmt.Sprint("dir-", i)
		}
		fields := request.Fields{"candidates": strings.Join(scopes, ","), "limit": "1000"}
		w.askOf(target, fields)
		run := evidence.Run{ID: w.lastRun.Load(), Attempt: 1, Status: "completed", Branch: "main", StartedAt: time.Now()}
		w.github.Put(run, evidence.Job{Name: "finder", Conclusion: "success"})
		if _, err := w.Gate().Record(t.Context(), target, run); err != nil {
			t.Fatal(err)
		}
		w.db.trips.Store(0)
		if answer := w.askOf(target, fields); answer.ShouldRun || answer.Calls != 0 || w.db.trips.Load() != 2 {
			t.Errorf("%d selected, %d calls, %d round trips", len(answer.Selected), answer.Calls, w.db.trips.Load())
		}
	})
}

func TestAPoolIsExactUnderARace(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Pools = map[string]money.Pool{"llm": {Limit: 30, Window: core.Day}}
		var granted atomic.Int32
		var group sync.WaitGroup
		for id := range int64(200) {
			group.Go(func() {
				repo := history.Repository{ID: id + 1, Name: fmt.Sprint("acme/r", id)}
				if w.askOf(records.Target{Repository: repo, File: "audit.yml"}, request.Fields{"pool": "llm"}).ShouldRun {
					granted.Add(1)
				}
			})
		}
		group.Wait()
		trips := w.db.trips.Load()
		if uses, err := w.PoolUses(t.Context()); err != nil || granted.Load() != 30 || uses[0].Used != 30 || len(uses[0].Waiting) != 170 {
			t.Errorf("%d grants; the pool says %+v, %v", granted.Load(), uses, err)
		}
		if trips != 200*4 {
			t.Errorf("%d round trips, want three reads and a write for each: the requests did not take turns", trips)
		}
	})
}

// race lets each of some processes ask at once, with a repository's id, and counts the codes.
func (w *world) race(askers, processes int, repository func(asker int) int64, fields request.Fields) map[core.Code]int {
	services := make([]*usecases.Set, processes)
	for i := range services {
		services[i] = &usecases.Set{DB: records.DB{Store: w.db, Pools: w.Pools, Now: time.Now, Sleep: wait.Sleep}, History: w.github}
	}
	codes := make([]core.Code, askers)
	var group sync.WaitGroup
	for i := range askers {
		group.Go(func() {
			repo := history.Repository{ID: repository(i), Name: fmt.Sprint("acme/r", repository(i))}
			codes[i] = w.askThrough(services[i%processes], records.Target{Repository: repo, File: "audit.yml"}, fields).Only().Code
		})
	}
	group.Wait()
	counts := map[core.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

func TestOnASlowStoreOneRacerRunsAndAPoolIsNotOverspent(t *testing.T) {
	for _, seconds := range []time.Duration{1, 2, 3, 5, 7} {
		for _, processes := range []int{1, 20} {
			inWorld(t, func(t *testing.T, w *world) {
				w.db.latency, w.Pools = seconds*time.Second, map[string]money.Pool{"llm": {Limit: 5, Window: core.Day}}
				codes := w.race(10, processes, func(int) int64 { return 1 }, nil)
				if codes[core.FirstRun]+codes[core.HistoryIncomplete] != 1 || codes[core.InFlight]+codes[core.Contended] != 9 || seconds <= 3 && codes[core.InFlight] != 9 {
					t.Errorf("%d s a trip, %d processes: ten racers heard %v", seconds, processes, codes)
				}
				codes = w.race(20, processes, func(asker int) int64 { return int64(asker + 2) }, request.Fields{"pool": "llm"})
				if granted := 20 - codes[core.PoolSpent] - codes[core.Contended]; granted > 5 || seconds <= 3 && granted == 0 {
					t.Errorf("%d s a trip, %d processes: twenty sharing a pool of five heard %v", seconds, processes, codes)
				}
			})
		}
	}
}

func TestAJobThatAsksForItselfRunsOnAGrantThatMayHaveBeenStored(t *testing.T) {
	for asker, want := range map[string]core.Code{"finder": core.FirstRun, "gate": core.Contended} {
		inWorld(t, func(_ *testing.T, w *world) {
			w.Pools, w.db.commitFault = map[string]money.Pool{"llm": {Limit: 5, Window: core.Day}}, hang
			w.db.latency = 5 * time.Second // The deadline then comes while the write is out.
			w.github.add(time.Hour, false)
			w.github.JobsOf[w.lastRun.Load()+1] = []evidence.Job{{Name: asker, Status: "in_progress"}}
			w.want(request.Fields{"job": "finder", "step": "", "pool": "llm"}, want, true)
		})
	}
}

func TestADamagedPoolOrPauseDoesNotStopAGrantBeingStored(t *testing.T) {
	for _, name := range []string{"pool/llm", "pauses"} {
		inWorld(t, func(t *testing.T, w *world) {
			w.Pools = map[string]money.Pool{"llm": {Limit: 1, Window: core.Day}}
			must(0, w.db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "fleet", Name: name}, Format: 1, Body: []byte("{")}}))
			if answer := w.want(request.Fields{"pool": "llm"}, core.FirstRun, true); !strings.Contains(answer.Warnings[0], "damaged") {
				t.Errorf("%s: the warnings are %q", name, answer.Warnings)
			}
			w.want(request.Fields{"pool": "llm"}, core.InFlight, true)
		})
	}
}
