package gate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

// These tests run in synctest's bubble, whose clock moves only when everything waits.

var target = gate.Target{Repository: history.Repository{ID: 1, OwnerID: 2, Name: "acme/shop"}, File: "audit.yml"}

// fakeHistory takes a tenth of the bubble's second a read, unless it is instant.
type fakeHistory struct {
	instant bool
	runs    []core.Run
	audited map[int64]bool
	// fault, if set, may fail or hold up a read of a run's jobs, or of the listing (run 0).
	fault func(ctx context.Context, run int64) error

	mu                sync.Mutex
	reading, mostOpen int
}

func (h *fakeHistory) add(age time.Duration, audited bool) core.Run {
	at := time.Now().Add(-age)
	run := core.Run{ID: int64(len(h.runs) + 1), Attempt: 1, Event: "schedule", Status: "completed", Branch: "main", CreatedAt: at, StartedAt: at}
	h.runs, h.audited[run.ID] = append(h.runs, run), audited
	return run
}

func (h *fakeHistory) read(ctx context.Context, run int64) error {
	if h.instant {
		return nil
	}
	count := func(change int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.reading += change
		h.mostOpen = max(h.mostOpen, h.reading)
	}
	count(1)
	defer count(-1)
	if err := gate.Sleep(ctx, 100*time.Millisecond); err != nil || h.fault == nil {
		return err
	}
	return h.fault(ctx, run)
}

func (h *fakeHistory) Runs(ctx context.Context, _ history.Repository, _ string, page int) ([]core.Run, bool, error) {
	return h.runs[(page-1)*100 : min(page*100, len(h.runs))], page*100 < len(h.runs), h.read(ctx, 0)
}

func (h *fakeHistory) Run(context.Context, history.Repository, int64) (core.Run, error) {
	return core.Run{}, &history.Error{Status: 404}
}

func (h *fakeHistory) Jobs(ctx context.Context, _ history.Repository, run int64, _ int) ([]core.Job, bool, error) {
	job := core.Job{Name: "finder", Conclusion: "skipped"}
	if h.audited[run] {
		job.Conclusion = "success"
	}
	return []core.Job{job}, false, h.read(ctx, run)
}

func (h *fakeHistory) DefaultBranch(context.Context, history.Repository) (string, error) {
	return "main", nil
}

// watchedStore counts round trips, and fails them on demand.
type watchedStore struct {
	store.Store
	trips                 atomic.Int32
	getFault, commitFault func(context.Context) error
}

func (s *watchedStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if s.trips.Add(1); s.getFault != nil {
		return store.Document{}, s.getFault(ctx)
	}
	return s.Store.Get(ctx, key)
}

func (s *watchedStore) Commit(ctx context.Context, writes ...store.Write) error {
	if s.trips.Add(1); s.commitFault != nil {
		return s.commitFault(ctx)
	}
	return s.Store.Commit(ctx, writes...)
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

type world struct {
	*gate.Service
	t       *testing.T
	github  *fakeHistory
	db      *watchedStore
	lastRun atomic.Int64
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, github: &fakeHistory{audited: map[int64]bool{}}, db: &watchedStore{Store: memory.New()}}
		w.Service = &gate.Service{Store: w.db, History: w.github, Now: time.Now, Sleep: gate.Sleep}
		w.lastRun.Store(1_000_000)
		test(t, w)
	})
}

func (w *world) askOf(target gate.Target, fields request.Fields) gate.Answer {
	parse := request.Decide
	if fields["candidates"] != nil {
		parse = request.Select
	}
	ask, err := parse(fields, core.Caller{Repository: target.Repository.Name, RunID: w.lastRun.Add(1), Event: "schedule", Branch: "main"})
	if err != nil {
		w.t.Error(err)
	}
	ctx, cancel := context.WithTimeout(w.t.Context(), 24*time.Second)
	defer cancel()
	answer, err := w.Decide(ctx, target, ask)
	if err != nil {
		w.t.Error(err)
	}
	return answer
}

func (w *world) want(fields request.Fields, code core.Code, degraded bool) gate.Answer {
	w.t.Helper()
	answer := w.askOf(target, fields)
	if d := answer.Only(); d.Code != code || d.Degraded != degraded || degraded && len(d.Warnings) == 0 {
		w.t.Errorf("got %+v, want %s with degraded %v", d, code, degraded)
	}
	return answer
}

func (w *world) documents() (docs []store.Document) {
	for doc, err := range w.db.List(w.t.Context(), "") {
		if err != nil {
			w.t.Fatal(err)
		}
		docs = append(docs, doc)
	}
	return docs
}

func TestALookIsGentleAndStopsAtTheInterval(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for hours := range 500 {
			w.github.add(time.Duration(hours+1)*time.Hour, hours == 95)
		}
		// Two pages, the 96 runs up to the audit, and those begun before its read came back: 7 beside it, 7 as they ended.
		if calls := w.want(nil, core.NotDue, false).Calls; calls < 98 || calls > 112 || w.github.mostOpen != 8 {
			t.Errorf("%d calls, %d at once", calls, w.github.mostOpen)
		}
	})
}

func TestLooksThatAreCutShortConverge(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for i := range 700 {
			w.github.add(2*time.Hour+time.Duration(i)*10*time.Minute, i == 699)
		}
		if calls := w.want(nil, core.HistoryIncomplete, true).Calls; calls != 300 {
			t.Errorf("%d calls", calls)
		}
		w.want(nil, core.InFlight, true)
		w.want(nil, core.NotDue, false)
	})
}

func TestAHangingGitHubStillLeavesTimeToStoreTheGrant(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.github.fault = func(ctx context.Context, _ int64) error { return hang(ctx) }
		if answer := w.want(nil, core.HistoryIncomplete, true); answer.StoreFault != nil {
			t.Error(answer.StoreFault)
		}
		w.want(nil, core.InFlight, true)
	})
}

func TestAReadThatNoLongerMattersIsNotAwaited(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.github.add(core.Day, true)
		older := w.github.add(2*core.Day, false)
		var ended error
		w.github.fault = func(ctx context.Context, run int64) error {
			if run == older.ID {
				ended = hang(ctx)
				return ended
			}
			return gate.Sleep(ctx, time.Second)
		}
		if w.want(nil, core.NotDue, false); !errors.Is(ended, context.Canceled) {
			t.Errorf("the older run's read ended with %v", ended)
		}
	})
}

func TestTheRetryLadder(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var waits []time.Duration
		w.Sleep = func(_ context.Context, d time.Duration) error {
			waits = append(waits, d)
			return nil
		}
		w.github.fault = func(context.Context, int64) error { return &history.Error{Status: 502, Transient: true} }
		if w.want(nil, core.HistoryUnreadable, true); !slices.Equal(waits, []time.Duration{500 * time.Millisecond, time.Second}) {
			t.Errorf("the waits were %v", waits)
		}
	})
}

func TestWithTheStoreDownHistoryAnswers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Pools = map[string]core.Pool{"llm": {Limit: 1, Window: core.Day}}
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
				if _, err := w.Record(t.Context(), target, run); err == nil || w.documents()[0].Version != version {
					t.Errorf("record returned %v, and the version went from %s to %s", err, version, w.documents()[0].Version)
				}
				release := core.Release{Checks: []core.Check{{File: target.File}}, Branch: "main"}
				if v, _, _ := w.Verify(t.Context(), target.Repository, release); v.Verdict != core.NotMeasured {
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
		run := core.Run{ID: w.lastRun.Load(), Attempt: 1, Status: "completed", Branch: "main", StartedAt: time.Now()}
		w.github.audited[run.ID] = true
		if _, err := w.Record(t.Context(), target, run); err != nil {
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
		w.Pools = map[string]core.Pool{"llm": {Limit: 30, Window: core.Day}}
		var granted atomic.Int32
		var group sync.WaitGroup
		for id := range int64(200) {
			group.Go(func() {
				repo := history.Repository{ID: id + 1, Name: fmt.Sprint("acme/r", id)}
				if w.askOf(gate.Target{Repository: repo, File: "audit.yml"}, request.Fields{"pool": "llm"}).ShouldRun {
					granted.Add(1)
				}
			})
		}
		group.Wait()
		if uses, err := w.PoolUses(t.Context()); err != nil || granted.Load() != 30 || uses[0].Used != 30 {
			t.Errorf("%d grants; the pool says %+v, %v", granted.Load(), uses, err)
		}
		if trips := w.db.trips.Load(); trips != 200*4 {
			t.Errorf("%d round trips, want three reads and a write for each: the requests did not take turns", trips)
		}
	})
}

func TestVerifyReadsTenPagesAndNoMore(t *testing.T) {
	for runs, want := range map[int]core.Verdict{1000: core.Refuse, 1001: core.NotMeasured} {
		inWorld(t, func(t *testing.T, w *world) {
			for range runs {
				w.github.add(core.Day, false)
			}
			release := core.Release{Checks: []core.Check{{File: "ci.yml"}}, Events: []string{"schedule"}, Commits: []string{"abc"}}
			if v, calls, err := w.Verify(t.Context(), target.Repository, release); err != nil || v.Verdict != want || calls != 11 {
				t.Errorf("%d runs: %+v after %d calls, %v", runs, v, calls, err)
			}
		})
	}
}
