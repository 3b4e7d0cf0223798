//go:build integration

package transfer

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/internal/cli/fleet"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/dynamo"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/emulator"
	"duegate/internal/testkit/shell"
)

type operator struct {
	Copies Commands       `embed:""`
	Fleet  fleet.Commands `embed:""`
}

// movable lets one service answer from one store after another.
type movable struct{ store.Store }

func TestIntegrationAFleetMovesToDynamoDBAndBack(t *testing.T) {
	const pools = "llm=$1000/month"
	moto, dir := emulator.StartMoto(t), t.TempDir()
	for _, variable := range moto.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	first, table, last := must(sqlite.Open(filepath.Join(dir, "first.db"))), dynamo.New(moto.Config, "clocks"), must(sqlite.Open(filepath.Join(dir, "last.db")))
	defer first.Close()
	defer last.Close()
	must(table.CreateTable(t.Context()))
	places := map[store.Store]map[string]string{first: {"DUEGATE_DB": first.Path}, table: {"DUEGATE_TABLE": "clocks"}, last: {"DUEGATE_DB": last.Path}}
	current := &movable{first}
	r := must(rig.Start(rig.Options{Store: current, Settings: map[string]string{"DUEGATE_POOLS": pools, "DUEGATE_STARTS": "true"}}))
	defer r.Close()
	run := func(args ...string) string {
		t.Helper()
		env := maps.Clone(places[current.Store])
		env["DUEGATE_POOLS"] = pools
		code, stdout, stderr := shell.Shell{Env: env, Now: r.Clock.Now}.Run(t, &operator{}, args...)
		if code != 0 {
			t.Fatalf("%v exited with %d: %s", args, code, stderr)
		}
		return stdout
	}

	fields := rig.Fields{"job": "audit", "interval": "7d", "pool": "llm", "cost": 60, "start_cron": "17 3 * * *"}
	var repos []*sandbox.Repo
	for i := range 16 {
		repos = append(repos, r.GitHub.AddRepo(fmt.Sprint("acme/shop-", i)))
		tick := repos[i].Start(sandbox.Spec{})
		must(r.Decide(tick, fields))
		r.Clock.Advance(10 * time.Minute)
		if err := r.Deliver(tick.Finish(sandbox.Job("audit", "success"))); err != nil {
			t.Fatal(err)
		}
	}
	r.Clock.Advance(8 * core.Day)
	run("pause", "--repo", repos[0].Name, "--for", "9d", "--reason", "moving house")
	run("override", "--repo", repos[1].Name, "--interval", "20d", "--reason", "tight quarter")

	// A peek is the next answer, and changes nothing. Each of these jobs is held back by something else that is stored.
	fields["peek"] = true
	ticks := []*sandbox.Run{repos[0].Start(sandbox.Spec{}), repos[1].Start(sandbox.Spec{}), repos[2].Start(sandbox.Spec{})}
	observe := func() map[string]any {
		seen := map[string]any{"status": run("status", "--json"), "report": run("report", "--json")}
		for i, want := range []core.Code{core.Paused, core.NotDue, core.PoolSpent} {
			decision := must(r.Decide(ticks[i], fields))
			if seen[fmt.Sprint("answer ", i)] = string(must(json.Marshal(decision))); decision.Code != want {
				t.Errorf("got %+v, want %s", decision, want)
			}
		}
		for document, err := range current.List(t.Context(), "") {
			seen[document.Key.String()] = must(document, err)
		}
		return seen
	}
	before, file := observe(), filepath.Join(dir, "fleet.export")
	if report := before["report"].(string); !strings.Contains(report, "960") {
		t.Fatalf("the books lack what the runs cost: %s", report)
	}
	for _, next := range []store.Store{table, last} {
		run("export", "--out", file)
		current.Store = next
		run("import", file)
		if diff := cmp.Diff(before, observe()); diff != "" {
			t.Errorf("in %v: %s", places[next], diff)
		}
	}
}
