package fleet_test

import (
	"context"
	"iter"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

// watched notes what is read.
type watched struct {
	store.Store
	trips, scans, commits int
	// listing guards the counts, since lines are opened several at once.
	listing sync.Mutex
}

func (w *watched) Get(ctx context.Context, key store.Key) (store.Document, error) {
	w.trips++
	return w.Store.Get(ctx, key)
}

func (w *watched) Commit(ctx context.Context, writes ...store.Write) error {
	w.commits++
	return w.Store.Commit(ctx, writes...)
}

func (w *watched) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	w.listing.Lock()
	defer w.listing.Unlock()
	if w.trips++; partition == "" {
		w.scans++
	}
	return w.Store.List(ctx, partition)
}

type world struct {
	*rig.Rig
	*fleet.Service
	t     *testing.T
	db    *watched
	repos map[string]*sandbox.Repo
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T, repositories ...string) *world {
	db := memory.New()
	r := must(rig.Start(rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": "llm=50/1d,gpu=50/1d"}}))
	t.Cleanup(r.Close)
	w := &world{r, r.Handler.Service.Fleet(), t, &watched{Store: db}, map[string]*sandbox.Repo{}}
	w.DB = w.Over(w.db)
	for _, name := range repositories {
		w.repos[name] = r.GitHub.AddRepo(name)
		w.tick(name, "audit.yml", "")
	}
	return w
}

// tick asks an hour later, and does the work if it is told to.
func (w *world) tick(repository, file, pool string) core.Code {
	w.Clock.Advance(time.Hour)
	run, job := w.repos[repository].Start(sandbox.Spec{File: file}), sandbox.Job("audit", "skipped")
	decision := must(w.Decide(run, rig.Fields{"job": "audit", "step": "Audit", "pool": pool, "cost": 2}))
	if decision.ShouldRun {
		job = sandbox.Job("audit", "success", sandbox.Step("Audit", "success"))
	}
	must(0, w.Deliver(run.Finish(job)))
	return decision.Code
}

func (w *world) snapshot(selector fleet.Selector) fleet.Snapshot {
	w.db.trips, w.db.scans = 0, 0
	return must(w.Snapshot(w.t.Context(), selector))
}

func (w *world) expectRead(repository string, scans int) {
	w.t.Helper()
	got := w.snapshot(fleet.Selector{Repository: repository, Spend: &fleet.Period{}})
	if len(got.Clocks) != 1 || len(got.Spend.Workflows) != 1 || !strings.EqualFold(got.Clocks[0].Repository, repository) || w.db.scans != scans {
		w.t.Errorf("%s took %d scans, not %d, and gave %+v", repository, w.db.scans, scans, got)
	}
}

func TestANamedRepositoryIsReadWithoutAScan(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/web")
	w.expectRead("ACME/api", 0)
	w.repos["acme/api"].Rename("acme/core")
	w.tick("acme/api", "audit.yml", "")
	w.expectRead("acme/core", 0)
	if got := w.snapshot(fleet.Selector{Repository: "acme/api"}); got.Known {
		t.Errorf("the old name still shows %+v", got.Clocks)
	}
}

func TestAStoreWithNoIndexOfNamesAnswersAndGainsOneAtTheSweep(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/web")
	for doc := range w.db.List(t.Context(), "name/acme/api") {
		must(0, w.db.Commit(t.Context(), store.Write{Document: doc, Delete: true}))
	}
	w.expectRead("acme/api", 2)
	for range 2 {
		must(w.Sweep(t.Context(), slog.New(slog.DiscardHandler)))
	}
	w.expectRead("acme/api", 0)
	entries := 0
	for doc := range w.db.List(t.Context(), "") {
		entries += strings.Count(doc.Key.Partition, "name/")
	}
	if entries != 2 {
		t.Errorf("two repositories have %d entries", entries)
	}
}

func TestARepositorysSnapshotHasItsPausesUnderAnyName(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/web")
	for _, selector := range []fleet.Selector{{Repository: "acme/api"}, {Repository: "acme/api", Workflow: "audit.yml"}, {Repository: "acme/web"}} {
		must(w.Apply(t.Context(), fleet.Control{Actor: operator, Action: logbook.Pause, Selector: selector, For: 9 * time.Hour, Reason: "drill"}))
	}
	w.repos["acme/api"].Rename("acme/core")
	w.tick("acme/api", "audit.yml", "")
	if got := w.snapshot(fleet.Selector{Repository: "acme/core"}).Pauses; len(got) != 2 {
		t.Errorf("it has the pauses %+v", got)
	}
}

var operator = fleet.Actor{Name: "olga", Operator: true}
