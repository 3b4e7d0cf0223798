package gate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/past"
)

const samplesDir = "../../testdata/records"

var writeSamples = flag.Bool("write-samples", false, "write the current format's samples, if there are none")

// sample is a store's documents, and what the release that wrote them made of them.
type sample struct {
	At        time.Time
	Documents []store.Document
	Shown     shown
}

type shown struct {
	Clocks  []core.Status
	Recent  [][]core.Attempt
	Answers []core.Stretch `json:",omitempty"`
	Pauses  core.Pauses
	Pools   []core.PoolUse
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func show(t *testing.T, s *gate.Service) shown {
	view := shown{Pauses: must(s.Pauses(t.Context())), Pools: must(s.PoolUses(t.Context()))}
	for report, err := range s.Survey(t.Context()) {
		if err != nil || report.Fault != nil {
			t.Fatalf("%v: %v %v", report.Key, err, report.Fault)
		}
		for _, clock := range report.Clocks {
			view.Recent, view.Answers = append(view.Recent, clock.Recent), append(view.Answers, clock.Answers...)
			clock.Recent, clock.Answers, clock.RepositoryID = nil, nil, 0
			clock.Pool, clock.Advice, clock.Outlook = "", core.Advice{}, core.Outlook{}
			view.Clocks = append(view.Clocks, clock)
		}
	}
	return view
}

func TestEveryFormatStillOpens(t *testing.T) {
	if *writeSamples {
		writeSample(t)
	}
	for format := 1; format <= core.Format; format++ {
		dir := filepath.Join(samplesDir, fmt.Sprint("format-", format))
		var s sample
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "documents.json"))), &s))
		for i, clock := range s.Shown.Clocks {
			if format == 1 { // Its release had no such field, and none of its clocks is paused.
				s.Shown.Clocks[i].UnderlyingHealth = clock.Health
			}
		}
		documents := memory.New()
		for _, doc := range s.Documents {
			must(0, documents.Commit(t.Context(), store.Write{Document: doc}))
		}
		path := filepath.Join(t.TempDir(), "copy.db")
		must(0, os.WriteFile(path, must(os.ReadFile(filepath.Join(dir, "embedded.sqlite"))), 0o600))
		embedded := must(sqlite.OpenExisting(path))
		defer embedded.Close()

		for _, db := range []store.Store{documents, embedded} {
			service := &gate.Service{Store: db, Now: func() time.Time { return s.At }, Sleep: gate.Sleep}
			if diff := cmp.Diff(s.Shown, show(t, service)); diff != "" {
				t.Errorf("format %d, %T: %s", format, db, diff)
			}
		}
		service := &gate.Service{Store: documents, History: &past.History{}, Now: func() time.Time { return s.At }}
		checkStoredGrantAndLine(t, service)
		checkWrittenBackWhole(t, service, s.Shown)
	}
}

// checkWrittenBackWhole makes a change to every workflow, and undoes it.
func checkWrittenBackWhole(t *testing.T, s *gate.Service, before shown) {
	for report, err := range s.Survey(t.Context()) {
		must(0, err)
		must(s.Override(t.Context(), report.Key, &core.Override{Interval: time.Hour}))
		must(s.Override(t.Context(), report.Key, nil))
		if doc := must(s.Store.Get(t.Context(), report.Key)); doc.Format != core.Format {
			t.Errorf("%v was written back in format %d", doc.Key, doc.Format)
		}
	}
	if diff := cmp.Diff(before, show(t, s)); diff != "" {
		t.Errorf("written back: %s", diff)
	}
}

// checkStoredGrantAndLine covers what status does not show. The sample's last select holds "c", and left "e" and "d" waiting.
func checkStoredGrantAndLine(t *testing.T, s *gate.Service) {
	ask := core.Ask{
		Caller: core.Caller{RunID: 1 << 40, Event: "schedule", Branch: "main"}, Gate: core.Gate{Job: "review", Branch: "main"},
		Policy: core.Policy{Interval: core.Day}, Limit: 1, Select: true, Peek: true,
		Candidates: []core.Candidate{{Scope: "c"}, {Scope: "d"}, {Scope: "e"}},
	}
	const sampleRepositoryID = 1001
	answer := must(s.Decide(t.Context(), gate.Target{Repository: history.Repository{ID: sampleRepositoryID}, File: "line.yml"}, ask))
	if answer.Decisions[0].Code != core.InFlight || !cmp.Equal(answer.Selected, []string{"e"}) {
		t.Errorf("the stored grant and line gave %+v", answer.Selection)
	}
}

func writeSample(t *testing.T) {
	dir := filepath.Join(samplesDir, fmt.Sprint("format-", core.Format))
	must(0, os.Mkdir(dir, 0o755))
	db := must(sqlite.Open(filepath.Join(dir, "embedded.sqlite")))
	defer db.Close()
	r := must(rig.Start(rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": "llm=30/1d"}}))
	defer r.Close()
	repo := r.GitHub.AddRepo("acme/shop")
	many := make([]string, 12)
	for i := range many {
		many[i] = fmt.Sprintf("services/%0150d", i)
	}
	for day, conclusion := range []string{"success", "failure", "success", "timed_out", "success", "success", "success", "success", "success", "failure"} {
		r.Clock.Advance(core.Day)
		for file, fields := range map[string]rig.Fields{
			"audit.yml": {"job": "audit", "step": "Audit", "interval": 1, "tick": "17 3 * * 1-5", "retry_interval": "6h",
				"idle_interval": "2d after 1d", "fingerprint": day, "pool": "llm"},
			"miswired.yml": {"job": "adit"},
			"large.yml":    {"job": "audit", "step": "Audit", "interval": 1, "candidates": many},
		} {
			run := repo.Start(sandbox.Spec{File: file})
			if fields["candidates"] != nil {
				must(r.Select(run, fields))
			} else {
				must(r.Decide(run, fields))
			}
			must(0, r.Deliver(run.Finish(sandbox.Job("audit", conclusion, sandbox.Step("Audit", conclusion)))))
		}
	}
	must(r.Select(repo.Start(sandbox.Spec{File: "line.yml"}), rig.Fields{"job": "review", "candidates": "c, e, d", "limit": 1, "pool": "llm"}))
	must(0, r.Handler.Gate.Pause(t.Context(), core.Pause{Repository: "acme/other", Reason: "a drill", Until: r.Clock.Now().Add(time.Hour)}))

	s := sample{At: r.Clock.Now(), Shown: show(t, r.Handler.Gate)}
	for doc, err := range db.List(t.Context(), "") {
		doc.Version = ""
		s.Documents = append(s.Documents, must(doc, err))
	}
	must(0, os.WriteFile(filepath.Join(dir, "documents.json"), append(must(json.MarshalIndent(s, "", " ")), '\n'), 0o644))
}
