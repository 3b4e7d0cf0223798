package usecases_test

import (
	"context"
	"iter"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/gate"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

// These tests run in synctest's bubble, whose clock moves only when everything waits.

var target = records.Target{Repository: history.Repository{ID: 1, OwnerID: 2, Name: "acme/shop"}, File: "audit.yml"}

// slowHistory takes a tenth of the bubble's second a read.
type slowHistory struct {
	past.History
	// fault, if set, may fail or hold up a read of a run's jobs, or of the listing (run 0).
	fault func(ctx context.Context, run int64) error

	mu                sync.Mutex
	reading, mostOpen int
}

// add lists a run after those that were added before.
func (h *slowHistory) add(age time.Duration, audited bool) evidence.Run {
	at := time.Now().Add(-age)
	run := evidence.Run{ID: int64(len(h.Listed) + 1), Attempt: 1, Event: "schedule", Status: "completed", Branch: "main", CreatedAt: at, StartedAt: at}
	job := evidence.Job{Name: "finder", Conclusion: "skipped"}
	if audited {
		job.Conclusion = "success"
	}
	h.Listed, h.JobsOf[run.ID] = append(h.Listed, run), []evidence.Job{job}
	return run
}

func (h *slowHistory) read(ctx context.Context, run int64) error {
	count := func(change int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.reading += change
		h.mostOpen = max(h.mostOpen, h.reading)
	}
	count(1)
	defer count(-1)
	if err := wait.Sleep(ctx, 100*time.Millisecond); err != nil || h.fault == nil {
		return err
	}
	return h.fault(ctx, run)
}

// watchedStore counts round trips, and slows or fails them on demand.
type watchedStore struct {
	store.Store
	trips                 atomic.Int32
	latency               time.Duration
	getFault, commitFault func(context.Context) error
	// mu lets a test set commitFault while the service is at work.
	mu          sync.Mutex
	lockedUntil time.Time
}

// lockFor makes commits wait three seconds for a lock, and then give up, as SQLite's do.
func (s *watchedStore) lockFor(d time.Duration) { s.lockedUntil = time.Now().Add(d) }

func (s *watchedStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if s.trips.Add(1); s.getFault != nil {
		return store.Document{}, s.getFault(ctx)
	}
	if err := s.wait(ctx); err != nil {
		return store.Document{}, err
	}
	return s.Store.Get(ctx, key)
}

func (s *watchedStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		if partition == records.FleetPartition { // Pools are read so, and it is one of an ask's round trips.
			if _, err := s.Get(ctx, store.Key{Partition: partition, Name: "none"}); err != nil {
				yield(store.Document{}, err)
				return
			}
		}
		s.Store.List(ctx, partition)(yield)
	}
}

func (s *watchedStore) Commit(ctx context.Context, writes ...store.Write) error {
	s.mu.Lock()
	fault := s.commitFault
	s.mu.Unlock()
	if s.trips.Add(1); fault != nil {
		return fault(ctx)
	}
	if left := time.Until(s.lockedUntil); left > 0 {
		if time.Sleep(min(left, 3*time.Second)); left > 3*time.Second {
			return store.ErrBusy
		}
	}
	if err := s.wait(ctx); err != nil {
		return err
	}
	return s.Store.Commit(ctx, writes...)
}

func (s *watchedStore) wait(ctx context.Context) error {
	if s.latency == 0 {
		return nil
	}
	return wait.Sleep(ctx, s.latency)
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

type world struct {
	*usecases.Set
	t       *testing.T
	github  *slowHistory
	db      *watchedStore
	lastRun atomic.Int64
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, github: &slowHistory{}, db: &watchedStore{Store: memory.New()}}
		w.Set = &usecases.Set{DB: records.DB{Store: w.db, Now: time.Now, Sleep: wait.Sleep}, History: w.github}
		w.github.JobsOf, w.github.Before = map[int64][]evidence.Job{}, w.github.read
		w.lastRun.Store(1_000_000)
		test(t, w)
	})
}

func (w *world) askOf(target records.Target, fields request.Fields) gate.Answer {
	return w.askThrough(w.Set, target, fields)
}

func (w *world) askThrough(service *usecases.Set, target records.Target, fields request.Fields) gate.Answer {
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
	answer, err := service.Gate().Decide(ctx, target, ask)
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

// documents leaves out the books.
func (w *world) documents() (docs []store.Document) {
	for doc, err := range w.db.List(w.t.Context(), "") {
		if err != nil {
			w.t.Fatal(err)
		}
		if !strings.HasPrefix(doc.Key.Partition, "books/") && !strings.HasPrefix(doc.Key.Partition, "name/") {
			docs = append(docs, doc)
		}
	}
	return docs
}
