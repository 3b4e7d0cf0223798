package fleet_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/records"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
)

func TestAReportByRepositoryIsTheBooksOwn(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/gone", "acme/web")
	for range 9 {
		w.Clock.Advance(8 * core.Day)
		w.tick("acme/api", "audit.yml", "llm")
		w.tick("acme/api", "fuzz.yml", "")
		w.tick("acme/web", "audit.yml", "gpu")
	}
	w.repos["acme/new"] = w.GitHub.AddRepo("acme/new")
	must(w.Decide(w.repos["acme/new"].Start(sandbox.Spec{}), rig.Fields{"job": "audit"})) // It has a journal, and no book yet.
	now, gone := money.MonthOf(w.Clock.Now()), store.Key{Partition: records.RepositoryPartition(w.repos["acme/gone"].ID), Name: "audit.yml"}
	torn := store.Document{Key: records.BookKey(gone, now), Format: 1, Body: []byte("noise")}
	must(0, w.db.Commit(t.Context(), store.Write{Document: must(w.Get(t.Context(), gone)), Delete: true}, store.Write{Document: torn}))
	for month := now - 2; month <= now; month++ {
		want := must(w.Books.Report(t.Context(), books.Query{Month: month}))
		got := w.snapshot(fleet.Selector{NoClocks: true, Spend: &fleet.Period{Month: month}})
		if diff := cmp.Diff(string(must(json.MarshalIndent(want, "", " "))), string(must(json.MarshalIndent(got.Spend, "", " ")))); diff != "" || want.Totals.Runs == 0 {
			t.Errorf("%s, with %d runs: %s", month, want.Totals.Runs, diff)
		}
		if len(got.Faults) != 1 || got.Faults[0].Key != torn.Key {
			t.Errorf("the faults are %+v", got.Faults)
		}
	}
	w.db.scans = 0
	overview, want := must(w.Overview(t.Context(), &fleet.Cache{}, operator, fleet.Selector{})).Spend, must(w.Books.Report(t.Context(), books.Query{}))
	if overview.Totals.Dollars != want.Totals.Dollars || len(overview.Workflows) != len(want.Workflows) || w.db.scans != 1 {
		t.Errorf("after %d scans the overview has %+v, want %+v", w.db.scans, overview.Totals, want.Totals)
	}
}

// crowd gives a repository more clocks than an overview keeps whole.
func (w *world) crowd(repository string) {
	var candidates []string
	for n := range 501 {
		candidates = append(candidates, fmt.Sprint("part-", n))
	}
	w.repos[repository] = w.GitHub.AddRepo(repository)
	must(w.Select(w.repos[repository].Start(sandbox.Spec{}), rig.Fields{"job": "audit", "candidates": candidates}))
}

func TestALargeOverviewKeepsOnlyLinesAndOpensThemOnRequest(t *testing.T) {
	w, cache := newWorld(t, "acme/api", "acme/gone"), &fleet.Cache{}
	w.crowd("acme/mono")
	lines := must(w.Overview(t.Context(), cache, operator, fleet.Selector{})).Lines
	whole := w.snapshot(fleet.Selector{}).Clocks
	for i, line := range must(w.Open(t.Context(), lines)) {
		if diff := cmp.Diff(string(must(json.Marshal(whole[i]))), string(must(json.Marshal(line.Status)))); diff != "" || lines[i].Status != nil {
			t.Fatalf("line %d was kept whole, or differs: %s", i, diff)
		}
	}
	w.try(operator, logbook.Forget, fleet.Selector{Repository: "acme/gone"})
	if opened := must(w.Open(t.Context(), lines)); len(lines) != 503 || len(opened) != 502 {
		t.Errorf("%d of %d lines are left", len(opened), len(lines))
	}
	if found := must(w.Overview(t.Context(), cache, operator, fleet.Selector{Search: "part-500"})); len(found.Lines) != 1 || !found.Lines[0].Shared || !found.Cached {
		t.Errorf("the search found %+v", found.Lines)
	}
}

// The cache has the whole fleet, whoever filled it.
func TestACachedOverviewBetraysNothing(t *testing.T) {
	w, cache := newWorld(t, "acme/api", "acme/secret"), &fleet.Cache{}
	w.Handler.Service.Pools["gpu"] = money.Pool{Limit: 1, Window: core.Day}
	w.crowd("acme/mono")
	w.tick("acme/api", "review.yml", "llm")
	w.tick("acme/secret", "first.yml", "gpu")
	w.tick("acme/secret", "refused.yml", "gpu")
	w.try(operator, logbook.Pause, fleet.Selector{Repository: "acme/secret"})
	must(0, w.db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "repository/9999", Name: "torn.yml"}, Format: 1, Body: []byte("noise")}}))
	few, many := w.person("rita", false, "acme/api"), w.person("rita", false, "acme/api")
	for id := range int64(60) {
		many.Reach[1+id] = fleet.Reach{Name: fmt.Sprint("acme/idle", id)}
	}
	must(w.Overview(t.Context(), cache, operator, fleet.Selector{}))
	w.Clock.Advance(time.Second)
	for _, selector := range []fleet.Selector{{}, {Search: "secret"}, {Pool: "gpu"}, {NoClocks: true, Log: &fleet.LogPage{Limit: 1}}} {
		shown := func(viewer fleet.Actor) (string, bool) {
			o := must(w.Overview(t.Context(), cache, viewer, selector))
			if selector.Search != "" {
				o.Spend = books.Report{} // Only its rows' costs are shown.
			}
			var clocks []fleet.Clock
			for _, line := range o.Lines {
				clocks = append(clocks, line.Clock)
			}
			return string(must(json.MarshalIndent([]any{clocks, o.Known, o.Pools, o.Refused, o.Pauses, o.Faults, o.Log, o.MoreLog, len(o.Spend.Workflows), o.Spend.Totals}, "", " "))), o.Cached
		}
		alone, _ := shown(few)
		if fromCache, cached := shown(many); fromCache != alone || !cached {
			t.Errorf("%+v: cached is %v: %s", selector, cached, cmp.Diff(alone, fromCache))
		}
	}
}
