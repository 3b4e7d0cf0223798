package usecases_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/fleet"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/wait"
)

// inbox is a destination that takes a second a message.
type inbox struct {
	style notice.Style
	// fault, if set, may fail or hold up a try.
	fault func(context.Context, notice.Message) error

	mu           sync.Mutex
	tried, taken []notice.Message
	lastTaken    time.Time
}

func (in *inbox) Send(ctx context.Context, message notice.Message) (issue int, err error) {
	if err = wait.Sleep(ctx, time.Second); err == nil && in.fault != nil {
		err = in.fault(ctx, message)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.tried = append(in.tried, message); err == nil {
		in.taken, in.lastTaken = append(in.taken, message), time.Now()
	}
	return 0, err
}

func answering(err error) func(context.Context, notice.Message) error {
	return func(context.Context, notice.Message) error { return err }
}

// expect compares the messages taken since it was last called, as "unhealthy r1, recovered r2; unhealthy r3".
func (in *inbox) expect(t *testing.T, want string) {
	t.Helper()
	var messages []string
	for _, message := range in.taken {
		var notices []string
		for _, n := range message.Notices {
			notices = append(notices, fmt.Sprint(n.Kind, " ", strings.TrimPrefix(n.Repository, "acme/")))
		}
		messages = append(messages, strings.Join(notices, ", "))
	}
	if in.taken = nil; strings.Join(messages, "; ") != want {
		t.Errorf("it was told %q, want %q", strings.Join(messages, "; "), want)
	}
}

func (w *world) tell(inboxes ...*inbox) {
	w.github.Before = nil
	w.Destinations = func(context.Context) (destinations []notice.Destination, _ error) {
		for i, in := range inboxes {
			destinations = append(destinations, notice.Destination{ID: fmt.Sprint(i), Style: in.style, Filters: notice.Filters{{}}, Sender: in})
		}
		return destinations, nil
	}
}

// tickIn is a tick that does the work.
func (w *world) tickIn(id int64) {
	target := records.Target{Repository: history.Repository{ID: id, Name: fmt.Sprint("acme/r", id)}, File: "audit.yml"}
	w.askOf(target, request.Fields{"job": "finder", "interval": "0"})
	now := time.Now()
	run := evidence.Run{ID: w.lastRun.Load(), Attempt: 1, Event: "schedule", Status: "completed", Branch: "main", CreatedAt: now, StartedAt: now}
	w.github.JobsOf[run.ID] = []evidence.Job{{Name: "finder", Conclusion: "success"}}
	if _, err := w.Gate().Record(w.t.Context(), target, run); err != nil {
		w.t.Fatal(err)
	}
}

// silence gives each repository a clock that has stopped asking.
func (w *world) silence(ids ...int64) {
	for _, id := range ids {
		w.tickIn(id)
	}
	time.Sleep(3*core.Day + time.Hour)
}

func (w *world) sweep(wantUnsent int) fleet.Census {
	w.t.Helper()
	census, err := w.Fleet().Sweep(w.t.Context(), slog.New(slog.DiscardHandler))
	if err != nil || census.Unsent() != wantUnsent {
		w.t.Errorf("the sweep gave %+v, %v; want %d unsent", census, err, wantUnsent)
	}
	return census
}

func (w *world) spoil(key store.Key) {
	doc, err := w.db.Get(w.t.Context(), key)
	if doc.Body = []byte("?"); err != nil || doc.Version == "" || w.db.Commit(w.t.Context(), store.Write{Document: doc}) != nil {
		w.t.Fatalf("%v cannot be spoilt: %v", key, err)
	}
}

func TestAFaultIsToldOnceAWeekUntilItEnds(t *testing.T) {
	for _, style := range []notice.Style{notice.Summary, notice.Batches, notice.PerWorkflow} {
		inWorld(t, func(t *testing.T, w *world) {
			in := &inbox{style: style}
			w.tell(in)
			w.silence(1)
			w.sweep(0)
			in.expect(t, "unhealthy r1")
			w.db.commitFault = func(context.Context) error { return errors.New("a quiet sweep wrote") }
			time.Sleep(7*core.Day - time.Hour)
			w.sweep(0)
			in.expect(t, "")
			w.db.commitFault = nil
			time.Sleep(time.Hour)
			w.sweep(0)
			in.expect(t, "unhealthy r1")
			w.tickIn(1)
			w.sweep(0)
			w.sweep(0)
			in.expect(t, "recovered r1")
			if docs := w.documents(); len(docs) != 2 {
				t.Errorf("%d documents are left, want the outbox and the workflow", len(docs))
			}
			if ids := []string{in.tried[0].ID, in.tried[1].ID, in.tried[2].ID}; len(slices.Compact(ids)) != 3 {
				t.Errorf("messages share an id: %q", ids)
			}
		})
	}
}

func TestOnlyARecoveryIsToldAsOne(t *testing.T) {
	workflow := store.Key{Partition: "repository/1", Name: "audit.yml"}
	for name, c := range map[string]struct {
		change     func(*world)
		issueHears string
	}{
		"a pause": {change: func(w *world) {
			if err := w.Fleet().Pause(w.t.Context(), core.Pause{Repository: core.Everything, Until: time.Now().Add(core.Day)}); err != nil {
				w.t.Fatal(err)
			}
		}},
		"a damaged record": {change: func(w *world) { w.spoil(workflow) }},
		"forget": {issueHears: "gone r1", change: func(w *world) {
			if _, err := w.Fleet().Forget(w.t.Context(), workflow, func(core.ClockID) bool { return true }); err != nil {
				w.t.Fatal(err)
			}
		}},
		"expiry": {issueHears: "gone r1", change: func(*world) { time.Sleep(91 * core.Day) }},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				hook, issue := &inbox{style: notice.Batches}, &inbox{style: notice.PerWorkflow}
				w.tell(hook, issue)
				w.silence(1)
				w.sweep(0)
				hook.taken, issue.taken = nil, nil
				c.change(w)
				w.sweep(0)
				hook.expect(t, "")
				issue.expect(t, c.issueHears)
				marked := slices.ContainsFunc(w.documents(), func(d store.Document) bool { return d.Key.Name == "1/audit.yml" })
				if marked != (c.issueHears == "") {
					t.Errorf("marks are kept: %v", marked)
				}
			})
		})
	}
}

func TestSweepsAtOnceSendOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		hook, issue := &inbox{style: notice.Batches}, &inbox{style: notice.PerWorkflow}
		w.tell(hook, issue)
		var ids []int64
		for id := range int64(30) { // So many issues outlast a hold, and the others' patience.
			ids = append(ids, id+1)
		}
		w.silence(ids...)
		var sweeps sync.WaitGroup
		for i := range 5 {
			sweeps.Go(func() {
				time.Sleep(time.Duration(i/3) * 30 * time.Second)
				w.sweep(0)
			})
		}
		sweeps.Wait()
		if len(hook.tried) != 1 || len(hook.tried[0].Notices) != 30 || len(issue.tried) != 30 {
			t.Errorf("the webhook had %d messages and the issues %d", len(hook.tried), len(issue.tried))
		}
	})
}

func TestARepeatAfterACrashHasItsIDAndItsNews(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.Batches}
		w.tell(in)
		w.silence(1)
		w.tickIn(2)
		time.Sleep(core.Day)
		in.fault = func(context.Context, notice.Message) error {
			w.db.commitFault = func(context.Context) error { return errors.New("the process has died") }
			return nil
		}
		w.sweep(1)
		in.expect(t, "unhealthy r1")
		w.db.commitFault, in.fault = nil, answering(&notice.Refusal{Reason: "HTTP 503"})
		w.sweep(1) // It outwaits the dead sweep's hold. A refusal does not settle the earlier doubt.
		time.Sleep(2*core.Day + time.Hour)
		w.tickIn(1)
		in.fault = nil
		w.sweep(0)
		in.expect(t, "unhealthy r1; unhealthy r2, recovered r1")
		if first := in.tried[0]; in.tried[2].ID != first.ID || !in.tried[2].At.Equal(first.At) || in.tried[3].ID == first.ID {
			t.Errorf("the tries were %+v", in.tried)
		}
		w.sweep(0)
		in.expect(t, "")
	})
}

func TestARefusedMessageKeepsItsIDUntilItsNewsChanges(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.Batches, fault: answering(&notice.Refusal{Reason: "HTTP 500"})}
		w.tell(in)
		w.silence(1)
		w.sweep(1)
		w.silence()
		w.sweep(1)
		w.silence(2)
		in.fault = nil
		w.sweep(0)
		in.expect(t, "unhealthy r1, unhealthy r2")
		if in.tried[1].ID != in.tried[0].ID || in.tried[2].ID == in.tried[0].ID {
			t.Errorf("the tries were %+v", in.tried)
		}
	})
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	for wait, unsent := range map[time.Duration]int{time.Minute: 0, 90 * time.Minute: 1} {
		inWorld(t, func(t *testing.T, w *world) {
			in := &inbox{}
			w.tell(in)
			w.silence(1)
			ends := time.Now().Add(wait)
			in.fault = func(context.Context, notice.Message) error {
				if time.Now().Before(ends) {
					return &notice.Refusal{Reason: "HTTP 429", Wait: time.Until(ends)}
				}
				return nil
			}
			for _, unsent := range []int{unsent, unsent, 0} {
				w.sweep(unsent)
				time.Sleep(time.Hour)
			}
			if in.expect(t, "unhealthy r1"); len(in.tried) != 2 {
				t.Errorf("a limit of %v met %d tries", wait, len(in.tried))
			}
		})
	}
}

func TestADestinationThatHangsHoldsUpNoOther(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		stuck := &inbox{style: notice.PerWorkflow, fault: func(ctx context.Context, _ notice.Message) error { return hang(ctx) }}
		well := &inbox{}
		w.tell(stuck, well)
		w.silence(1, 2, 3, 4, 5)
		began := time.Now()
		w.sweep(5)
		if took := well.lastTaken.Sub(began); took != time.Second || len(stuck.tried) != 5 {
			t.Errorf("the other was told after %v, and the stuck one tried %d times", took, len(stuck.tried))
		}
	})
}

func TestIssuesAreRationedAndOneRefusalStopsNoOther(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.PerWorkflow, fault: func(_ context.Context, m notice.Message) error {
			if m.Notices[0].RepositoryID == 1 {
				return &notice.Refusal{Reason: "HTTP 410"}
			}
			return nil
		}}
		w.tell(in)
		for id := range int64(205) {
			w.tickIn(id + 1)
		}
		w.silence()
		if d := w.sweep(1).Deliveries[0]; len(d.Sent) != 199 || len(d.Waiting) != 5 || d.Faults[0].Error() != "acme/r1: HTTP 410" {
			t.Errorf("%d were sent and %d wait, with %v", len(d.Sent), len(d.Waiting), d.Faults)
		}
		if sent := w.sweep(1).Sent(); sent != 5 {
			t.Errorf("the next sweep sent %d", sent)
		}
	})
}

func TestDamagedNoticeDocumentsRaiseTheAlarmUntilTheyAreForgotten(t *testing.T) {
	for name, heard := range map[string][2]string{"outbox": {"", "unhealthy r2"}, "1/audit.yml": {"unhealthy r2", "unhealthy r1"}} {
		inWorld(t, func(t *testing.T, w *world) {
			in, key := &inbox{}, store.Key{Partition: "notices/0", Name: name}
			w.tell(in)
			w.silence(1)
			w.sweep(0)
			in.taken = nil
			w.spoil(key)
			w.silence(2)
			if census := w.sweep(1); census.Unreadable != 1 || !strings.Contains(census.Deliveries[0].Faults[0].Error(), "forget --damaged") {
				t.Errorf("the sweep gave %+v", census)
			}
			in.expect(t, heard[0])
			if removed, err := w.Fleet().ForgetDamaged(t.Context(), key); !removed {
				t.Fatalf("it was not removed: %v", err)
			}
			w.sweep(0)
			in.expect(t, heard[1])
		})
	}
}

func TestARehearsalAndASampleStoreNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.Batches}
		w.tell(in)
		w.silence(1)
		census, err := w.Fleet().Rehearse(t.Context(), slog.New(slog.DiscardHandler))
		if err != nil || len(census.Deliveries[0].Waiting) != 1 {
			t.Errorf("the rehearsal gave %+v, %v", census, err)
		}
		w.Notices().SendSamples(t.Context(), nil)
		if in.expect(t, "unhealthy example/sample"); len(w.documents()) != 1 {
			t.Error("something was stored")
		}
	})
}
