package fleet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/store"
)

func (w *world) person(name string, writes bool, repositories ...string) fleet.Actor {
	actor := fleet.Actor{Name: name, Reach: map[int64]fleet.Reach{}}
	for _, repository := range repositories {
		actor.Reach[w.repos[repository].ID] = fleet.Reach{Name: repository, Writes: writes}
	}
	return actor
}

// try returns the code of the refusal, if there is one.
func (w *world) try(actor fleet.Actor, action logbook.Action, selector fleet.Selector) string {
	_, err := w.Apply(w.t.Context(), fleet.Control{Actor: actor, Action: action, Selector: selector, For: 9 * time.Hour, Reason: "drill"})
	if refusal, refused := errors.AsType[*fleet.Refusal](err); refused {
		return refusal.Code
	}
	return must("", err)
}

func TestWhoMayDoWhat(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/web")
	reader, writer := w.person("rita", false, "acme/api"), w.person("walt", true, "acme/api")
	api, web := fleet.Selector{Repository: "ACME/api"}, fleet.Selector{RepositoryID: w.repos["acme/web"].ID}
	for i, c := range []struct {
		actor    fleet.Actor
		action   logbook.Action
		selector fleet.Selector
		want     string
	}{
		{fleet.Actor{}, logbook.Pause, api, fleet.NotFound},
		{reader, logbook.Pause, api, fleet.Forbidden},
		{reader, logbook.Due, api, fleet.Forbidden},
		{writer, logbook.Pause, web, fleet.NotFound},
		{writer, logbook.Due, fleet.Selector{Repository: "acme/web"}, fleet.NotFound},
		{writer, logbook.Pause, fleet.Selector{}, fleet.Forbidden},
		{writer, logbook.Pause, fleet.Selector{Repository: "acme/api*"}, fleet.Forbidden},
		{writer, logbook.Pause, fleet.Selector{Pool: "llm"}, fleet.Forbidden},
		{writer, logbook.Pause, fleet.Selector{Repository: "acme/api", Workflow: "made-up.yml"}, fleet.Forbidden},
		{writer, logbook.Override, api, fleet.Forbidden},
		{writer, logbook.Forget, api, fleet.Forbidden},
		{writer, logbook.ForgetDamaged, api, fleet.Forbidden},
		{writer, logbook.Due, api, ""},
		{writer, logbook.Pause, api, ""},
		{writer, logbook.Resume, api, ""},
		{operator, logbook.Pause, api, ""},
		{writer, logbook.Pause, api, fleet.Forbidden},
		{writer, logbook.Resume, api, fleet.Forbidden},
		// The id decides, whatever name comes with it.
		{writer, logbook.Pause, fleet.Selector{Repository: "*", RepositoryID: w.repos["acme/api"].ID, Workflow: "audit.yml"}, ""},
	} {
		if got := w.try(c.actor, c.action, c.selector); got != c.want {
			t.Errorf("%d: %s's %s gave %q, want %q", i, c.actor.Name, c.action, got, c.want)
		}
	}
	if got := w.snapshot(fleet.Selector{Log: &fleet.LogPage{Limit: 99}}); len(got.Log) != 5 || len(got.Pauses) != 2 || w.tick("acme/web", "new.yml", "") == core.Paused {
		t.Errorf("the pauses are %+v, and the log %+v", got.Pauses, got.Log)
	}
}

// What a reader is shown must be the same with and without the repositories that they cannot see.
func TestNothingBetraysARepositoryThatIsNotSeen(t *testing.T) {
	for _, filler := range []int{0, 60} { // With many repositories the store is scanned.
		w := newWorld(t, "acme/api")
		w.tick("acme/api", "review.yml", "llm")
		w.try(operator, logbook.Pause, fleet.Selector{Pool: "llm"})
		reader := w.person("rita", false, "acme/api")
		for id := range int64(filler) {
			reader.Reach[1+id] = fleet.Reach{Name: fmt.Sprint("acme/idle", id)}
		}
		now := w.Clock.Now()
		shown := func() (all string) {
			w.Clock.Set(now)
			for _, selector := range []fleet.Selector{{}, {Repository: "acme/secret"}, {Repository: "acme/s*"}, {RepositoryID: 9999}, {Pool: "gpu"}, {NoClocks: true}} {
				selector.Spend, selector.Log = &fleet.Period{}, &fleet.LogPage{Limit: 1}
				all += string(must(json.MarshalIndent(must(w.SnapshotFor(t.Context(), reader, selector)), "", " ")))
			}
			return all
		}
		before := shown()
		w.repos["acme/secret"] = w.GitHub.AddRepo("acme/secret")
		w.tick("acme/secret", "audit.yml", "gpu")
		for _, selector := range []fleet.Selector{{Repository: "acme/secret"}, {Repository: "acme/sec*"}, {Repository: "acme/soon"}, {Pool: "gpu"}} {
			w.try(operator, logbook.Pause, selector)
		}
		for _, key := range []store.Key{{Partition: "repository/9999", Name: "torn.yml"}, {Partition: "fleet", Name: "pool/torn"}} {
			must(0, w.db.Commit(t.Context(), store.Write{Document: store.Document{Key: key, Format: 1, Body: []byte("noise")}}))
		}
		if diff := cmp.Diff(before, shown()); diff != "" || !strings.Contains(before, `"pool": "llm"`) {
			t.Errorf("%s\n%s", diff, before)
		}
	}
}

func TestAControlIsLoggedInItsOwnCommitAndOnlyOnce(t *testing.T) {
	w := newWorld(t, "acme/api")
	w.tick("acme/api", "fuzz.yml", "")
	control := fleet.Control{Actor: operator, Action: logbook.Due, Selector: fleet.Selector{Repository: "acme/api"}, Once: "form-1"}
	if done := must(w.Apply(t.Context(), control)); done.Changed != 2 || w.db.commits != 2 {
		t.Errorf("it changed %d clocks in %d commits", done.Changed, w.db.commits)
	}
	_, err := w.Apply(t.Context(), control)
	if refusal, _ := errors.AsType[*fleet.Refusal](err); refusal == nil || refusal.Code != fleet.Repeated || w.db.commits != 2 {
		t.Errorf("sent again, it gave %v after %d commits", err, w.db.commits)
	}
	log := w.snapshot(fleet.Selector{NoClocks: true, Log: &fleet.LogPage{Limit: 9}}).Log
	if len(log) != 2 || log[0].Control != log[1].Control || log[0].Workflow != "fuzz.yml" || w.db.scans > 0 {
		t.Errorf("after %d scans the log is %+v", w.db.scans, log)
	}
	if older := w.snapshot(fleet.Selector{Log: &fleet.LogPage{Limit: 9, Before: log[0].ID}}).Log; len(older) != 1 || older[0].ID != log[1].ID {
		t.Errorf("the next page is %+v", older)
	}
}

func TestAPoolsLineNamesNoRepository(t *testing.T) {
	w := newWorld(t, "acme/api", "acme/secret")
	w.Handler.Service.Pools["llm"] = money.Pool{Limit: 1, Window: core.Day}
	w.tick("acme/api", "first.yml", "llm")
	w.tick("acme/secret", "late.yml", "llm")
	pools := w.snapshot(fleet.Selector{Repository: "acme/api"}).Pools
	llm := pools[len(pools)-1]
	if text := string(must(json.Marshal(llm))); len(llm.Waiting) != 1 || !llm.Refusing() || strings.Contains(text, "secret") || strings.Contains(text, "late.yml") {
		t.Errorf("the pool is %s", text)
	}
}
