package usecases_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

const (
	samplesDir         = "../../testdata/records"
	sampleRepositoryID = 1001
)

var writeSamples = flag.Bool("write-samples", false, "write the current format's samples, if there are none")

// sample is a store's documents, and what the release that wrote them made of them.
type sample struct {
	At        time.Time
	Documents []store.Document
	Shown     shown
	// InDoubt is the id of the message that a destination may have had.
	InDoubt string `json:",omitempty"`
}

type shown struct {
	Clocks    []core.Status
	Recent    [][]core.Attempt
	Answers   []core.Stretch  `json:",omitempty"`
	Overrides []core.Override `json:",omitempty"`
	Pauses    core.Pauses
	Pools     []money.PoolUse
	Spend     []books.WorkflowSpend `json:",omitempty"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func show(t *testing.T, s *usecases.Set) shown {
	view := shown{Pauses: must(s.Pauses(t.Context())), Pools: must(s.PoolUses(t.Context()))}
	view.Spend = append(view.Spend, must(s.Books().Report(t.Context(), books.Query{})).Workflows...)
	for i := range view.Spend {
		view.Spend[i].RepositoryID = 0
	}
	for report, err := range s.Fleet().Survey(t.Context()) {
		if err != nil || report.Fault != nil {
			t.Fatalf("%v: %v %v", report.Key, err, report.Fault)
		}
		for _, clock := range report.Clocks {
			view.Recent, view.Answers = append(view.Recent, clock.Recent), append(view.Answers, clock.Answers...)
			if clock.Override != nil {
				view.Overrides = append(view.Overrides, *clock.Override)
			}
			clock.Detail = core.Detail{}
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
			service := &usecases.Set{DB: records.DB{Store: db, Now: func() time.Time { return s.At }, Sleep: wait.Sleep}}
			if diff := cmp.Diff(s.Shown, show(t, service)); diff != "" {
				t.Errorf("format %d, %T: %s", format, db, diff)
			}
		}
		service := &usecases.Set{DB: records.DB{Store: documents, Now: func() time.Time { return s.At }}, History: &past.History{}}
		checkStoredGrantAndLine(t, service)
		if checkWrittenBackWhole(t, service, s.Shown); format > 1 {
			service.Sleep = func(context.Context, time.Duration) error { return nil }
			checkStoredNotices(t, service, format, s.InDoubt)
			checkStoredStart(t, service)
		}
	}
}

// checkWrittenBackWhole makes a change to every workflow, and undoes it.
func checkWrittenBackWhole(t *testing.T, s *usecases.Set, before shown) {
	for report, err := range s.Fleet().Survey(t.Context()) {
		must(0, err)
		must(s.Fleet().Override(t.Context(), report.Key, &core.Override{Interval: time.Hour}))
		must(s.Fleet().Override(t.Context(), report.Key, report.Clocks[0].Override))
		if doc := must(s.Store.Get(t.Context(), report.Key)); doc.Format != core.Format {
			t.Errorf("%v was written back in format %d", doc.Key, doc.Format)
		}
	}
	if diff := cmp.Diff(before, show(t, s)); diff != "" {
		t.Errorf("written back: %s", diff)
	}
}

// checkStoredGrantAndLine covers what status does not show. The sample's last select holds "c", and left "e" and "d" waiting.
func checkStoredGrantAndLine(t *testing.T, s *usecases.Set) {
	ask := core.Ask{
		Caller: core.Caller{RunID: 1 << 40, Event: "schedule", Branch: "main"}, Gate: evidence.Gate{Job: "review", Branch: "main"},
		Policy: core.Policy{Interval: core.Day}, Limit: 1, Select: true, Peek: true,
		Candidates: []core.Candidate{{Scope: "c"}, {Scope: "d"}, {Scope: "e"}},
	}
	answer := must(s.Gate().Decide(t.Context(), records.Target{Repository: history.Repository{ID: sampleRepositoryID}, File: "line.yml"}, ask))
	if answer.Decisions[0].Code != core.InFlight || !cmp.Equal(answer.Selected, []string{"e"}) {
		t.Errorf("the stored grant and line gave %+v", answer.Selection)
	}
}

// checkStoredNotices sweeps to a destination that was told everything, and to one whose reply was lost.
func checkStoredNotices(t *testing.T, s *usecases.Set, format int, inDoubt string) {
	told, unsure := &recorder{}, &recorder{}
	var heard notice.Filter
	if format == 2 { // Its release told no other health by default.
		heard.Healths = []core.Health{core.HealthSilent, core.HealthMiswired, core.HealthOverdue}
	}
	s.Destinations = sampleDestinations(told, unsure, heard)
	if census := must(s.Fleet().Sweep(t.Context(), slog.New(slog.DiscardHandler))); census.Unsent() > 0 {
		t.Errorf("the sweep gave %+v", census)
	}
	if len(told.ids) > 0 || !cmp.Equal(unsure.ids, []string{inDoubt}) {
		t.Errorf("it sent %q to the first, and %q to the second in place of %q", told.ids, unsure.ids, inDoubt)
	}
}

func checkStoredStart(t *testing.T, s *usecases.Set) {
	app, later := &recorder{}, s.Now().Add(2*core.Day)
	s.Dispatcher, s.Now = app, func() time.Time { return later }
	must(s.Timer().Run(t.Context(), slog.New(slog.DiscardHandler)))
	if !cmp.Equal(app.ids, []string{"started.yml"}) {
		t.Errorf("the timer started %q", app.ids)
	}
}

// recorder is a destination and an App, and notes the ids of its messages or the files that it starts.
type recorder struct {
	ids   []string
	fault error
}

func (r *recorder) Send(_ context.Context, message notice.Message) (int, error) {
	r.ids = append(r.ids, message.ID)
	return 0, r.fault
}

func (r *recorder) Dispatch(_ context.Context, _ history.Repository, file, _ string) (int64, error) {
	r.ids = append(r.ids, file)
	return 0, nil
}

func (*recorder) HasApp(context.Context) bool { return true }

func (*recorder) App(context.Context) (history.App, error) { return history.App{MayStart: true}, nil }

func sampleDestinations(told, unsure notice.Sender, heard notice.Filter) func(context.Context) ([]notice.Destination, error) {
	return func(context.Context) ([]notice.Destination, error) {
		return []notice.Destination{
			{ID: "told", Style: notice.Summary, Filters: notice.Filters{heard}, Sender: told},
			{ID: "unsure", Style: notice.Batches, Filters: notice.Filters{heard}, Sender: unsure},
		}, nil
	}
}
