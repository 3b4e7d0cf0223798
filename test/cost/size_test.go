package cost

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

// A clock keeps twenty runs, so a weekly job's record has stopped growing after twenty weeks. One that is too large
// for that is cut back and grows again, within as long.
const (
	warmUp   = 21 * 7 * core.Day
	measured = 20 * 7 * core.Day
)

// BenchmarkRecordSize plays a weekly job through decide and record, and reports its item's size in the steady state,
// with the DynamoDB request units of a tick: its ask and its webhook together.
func BenchmarkRecordSize(b *testing.B) {
	for _, c := range []struct {
		name   string
		scopes int
		tick   time.Duration
	}{
		{"1-scope-daily", 1, core.Day},
		{"1-scope-hourly", 1, time.Hour},
		{"1000-scopes-daily", 1000, core.Day},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				w := newWorkflow(b, c.scopes, c.tick)
				w.play(warmUp)
				*w.meter, w.works = meter{Store: w.meter.Store}, 0
				w.play(measured)
				weeks, ticks := float64(measured/(7*core.Day)), float64(measured/c.tick)
				if perScope := float64(w.works) / float64(c.scopes); perScope < weeks-1 || perScope > weeks+2 {
					b.Fatalf("each scope ran %.1f times in %.0f weeks, so this is not a weekly job's record", perScope, weeks)
				}
				b.ReportMetric(float64(w.meter.bytes)/float64(w.meter.writes), "mean-bytes")
				b.ReportMetric(float64(w.meter.largest), "max-bytes")
				b.ReportMetric(float64(w.keptBooks()), "books-bytes")
				b.ReportMetric(float64(w.meter.reads)/ticks, "reads/tick")
				b.ReportMetric(float64(w.meter.writes)/ticks, "writes/tick")
				b.ReportMetric(float64(w.meter.readUnits)/ticks, "read-units/tick")
				b.ReportMetric(float64(w.meter.writeUnits)/ticks, "write-units/tick")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// Every ask rewrites the whole item, and DynamoDB bills each kilobyte of it.
func TestAFullRecordOfOneScopeStaysWithinSixKilobytes(t *testing.T) {
	w := newWorkflow(t, 1, core.Day)
	if w.play(warmUp); w.works < 20 || w.meter.largest > 6000 {
		t.Errorf("after %d audits the item has been as large as %d bytes", w.works, w.meter.largest)
	}
}

// meter bills a store as DynamoDB would: a unit for each 4 KB read consistently, and for each 1 KB written.
type meter struct {
	store.Store
	reads, writes, readUnits, writeUnits int
	bytes, largest                       int
}

func itemBytes(doc store.Document) int {
	// The attributes' names, a version and two numbers.
	const overhead = len("pk"+"sk"+"version"+"format"+"body"+"expires_at") + 26 + 2 + 6
	return overhead + len(doc.Key.Partition) + len(doc.Key.Name) + len(doc.Body)
}

func isBook(doc store.Document) bool { return strings.HasPrefix(doc.Key.Partition, "books/") }

// keptBooks is the size of all the books once there are as many as are kept: the newest four, and the rest like the fifth.
func (w *workflow) keptBooks() (bytes int) {
	var sizes []int
	for doc, err := range w.meter.List(w.t.Context(), fmt.Sprint("books/", target.Repository.ID)) {
		w.must(err)
		sizes = append(sizes, itemBytes(doc))
	}
	for age := range money.KeptMonths + 1 {
		bytes += sizes[len(sizes)-1-min(age, 4)]
	}
	return bytes
}

func units(bytes, unit int) int { return (bytes + unit - 1) / unit }

func (m *meter) Get(ctx context.Context, key store.Key) (store.Document, error) {
	doc, err := m.Store.Get(ctx, key)
	m.reads, m.readUnits = m.reads+1, m.readUnits+units(itemBytes(doc), 4<<10)
	return doc, err
}

func (m *meter) Commit(ctx context.Context, writes ...store.Write) error {
	for _, write := range writes {
		old, err := m.Store.Get(ctx, write.Key)
		if err != nil {
			return err
		}
		// A write is billed by the larger of the old item and the new, and twice in a transaction.
		size := itemBytes(write.Document)
		m.writeUnits += units(max(size, itemBytes(old)), 1<<10) * min(len(writes), 2)
		if !isBook(write.Document) {
			m.writes, m.bytes, m.largest = m.writes+1, m.bytes+size, max(m.largest, size)
		}
	}
	return m.Store.Commit(ctx, writes...)
}

// workflow is a gated workflow and its history. It is not the sandbox, whose short, consecutive ids would compress
// far better than GitHub's.
type workflow struct {
	t       testing.TB
	service *usecases.Set
	meter   *meter
	random  *rand.Rand
	scopes  []string
	tick    time.Duration

	cron, now time.Time
	github    past.History
	works     int
}

var target = records.Target{Repository: history.Repository{ID: 734_912_058, OwnerID: 7001, Name: "example-org/payments-service"}, File: "audit.yml"}

func newWorkflow(t testing.TB, scopes int, tick time.Duration) *workflow {
	w := &workflow{
		t: t, meter: &meter{Store: memory.New()}, random: rand.New(rand.NewPCG(1, 2)), tick: tick,
		cron: time.Date(2026, time.March, 2, 3, 17, 0, 0, time.UTC),
	}
	w.service = &usecases.Set{
		DB:      records.DB{Store: w.meter, Now: func() time.Time { return w.now }, Sleep: wait.Sleep, Serial: true},
		History: &w.github,
	}
	for i := 0; scopes > 1 && i < scopes; i++ {
		w.scopes = append(w.scopes, fmt.Sprintf("services/%012x", w.random.Int64N(1<<48)))
	}
	return w
}

func (w *workflow) play(span time.Duration) {
	for end := w.cron.Add(span); w.cron.Before(end); w.cron = w.cron.Add(w.tick) {
		// Each tick is a little late and has a new commit, and GitHub's ids grow by about 250 a second.
		started := w.cron.Add(time.Duration(w.random.IntN(900)) * time.Second)
		run := evidence.Run{
			ID: 20e9 + (started.Unix()-1_770_000_000)*250 + w.random.Int64N(250), Attempt: 1, Event: "schedule", Status: "in_progress", Branch: "main",
			SHA:       fmt.Sprintf("%016x%016x%08x", w.random.Uint64(), w.random.Uint64(), w.random.Uint32()),
			CreatedAt: started, StartedAt: started, UpdatedAt: started,
		}
		w.now = started.Add(time.Duration(5+w.random.IntN(30)) * time.Second)
		w.github.Put(run, evidence.Job{Name: "gate", Attempt: 1, Status: "in_progress", StartedAt: started})
		selected := w.ask(run)
		w.works += len(selected)
		w.finish(run, selected)
	}
}

func (w *workflow) ask(run evidence.Run) []string {
	body, parse := fmt.Sprintf(`{"job": "audit", "step": "Audit", "interval": "7d", "tick": "%dh"`, w.tick/time.Hour), request.Decide
	if w.scopes != nil {
		body, parse = body+`, "candidates": "`+strings.Join(w.scopes, ",")+`"`, request.Select
	}
	fields, err := request.DecodeBody([]byte(body + "}"))
	w.must(err)
	ask, err := parse(fields, core.Caller{Repository: target.Repository.Name, RunID: run.ID, RunAttempt: 1, Event: run.Event, Branch: run.Branch, SHA: run.SHA})
	w.must(err)
	answer, err := w.service.Gate().Decide(w.t.Context(), target, ask)
	if w.must(err); answer.Degraded {
		w.t.Fatalf("a degraded answer: %v", answer.Warnings)
	}
	return answer.Selected
}

func (w *workflow) finish(run evidence.Run, selected []string) {
	jobs := []evidence.Job{{Name: "gate", Attempt: 1, Status: "completed", Conclusion: "success", StartedAt: run.StartedAt}}
	for _, scope := range selected {
		name := "audit"
		if scope != "" {
			name += " (scoped: " + scope + ")"
		}
		jobs = append(jobs, evidence.Job{
			Name: name, Attempt: 1, Status: "completed", Conclusion: "success", StartedAt: w.now, CompletedAt: w.now.Add(19 * time.Minute),
			HadRunner: true, Labels: []string{"ubuntu-latest"},
			Steps: []evidence.Step{{Name: "Audit", Status: "completed", Conclusion: "success"}},
		})
	}
	if len(selected) > 0 {
		w.now = w.now.Add(20 * time.Minute)
	}
	run.Status, run.Conclusion, run.UpdatedAt = "completed", "success", w.now
	w.github.Put(run, jobs...)
	_, err := w.service.Gate().Record(w.t.Context(), target, run)
	w.must(err)
}

func (w *workflow) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}
