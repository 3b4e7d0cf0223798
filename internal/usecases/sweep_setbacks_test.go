package usecases_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/notices/notice"
	"duegate/internal/store"
)

func firstIDs(count int64) (ids []int64) {
	for id := range count {
		ids = append(ids, id+1)
	}
	return ids
}

func TestRepositoriesThatAlwaysFailKeepNoOtherFromItsIssue(t *testing.T) {
	for name, c := range map[string]struct {
		fault           func(context.Context) error
		failing, sweeps int64
	}{
		"three that answer 500":      {func(context.Context) error { return errors.New("HTTP 500") }, 3, 1},
		"more than a sweep tries":    {func(context.Context) error { return &notice.Refusal{Reason: "HTTP 403"} }, 300, 2},
		"more than a sweep outwaits": {hang, 40, 2},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				const last = 9999 // Its name sorts after the others.
				in := &inbox{style: notice.PerWorkflow, fault: func(ctx context.Context, m notice.Message) error {
					if m.Notices[0].RepositoryID == last {
						return nil
					}
					return c.fault(ctx)
				}}
				w.tell(in)
				w.silence(append(firstIDs(c.failing), last)...)
				for range c.sweeps {
					began := time.Now()
					in.tried = nil
					must(w.Fleet().Sweep(t.Context(), slog.New(slog.DiscardHandler)))
					// The inbox takes a second a try, and another must lie between two.
					if tries, took := len(in.tried), time.Since(began); tries > 200 || took < time.Duration(2*tries-1)*time.Second {
						t.Errorf("%d writes were tried in %v", tries, took)
					}
					time.Sleep(time.Hour)
				}
				in.expect(t, "unhealthy r9999")
			})
		})
	}
}

func TestARepositoryThatIsGoneEndsItsOwnAlarm(t *testing.T) {
	gone, refused := &notice.Refusal{Reason: "HTTP 404", NoRepository: true}, &notice.Refusal{Reason: "HTTP 403"}
	forget := func(w *world) {
		must(w.Fleet().Forget(w.t.Context(), store.Key{Partition: "repository/1", Name: "audit.yml"}, everyClock))
	}
	exclude := func(w *world) {
		forget(w)
		to := must(w.Destinations(w.t.Context()))
		to[0].Filters = notice.Filters{{Covers: func(string) bool { return false }}}
		w.Destinations = func(context.Context) ([]notice.Destination, error) { return to, nil }
	}
	for name, c := range map[string]struct {
		answer error
		change func(*world)
		// Of 72 hourly sweeps, so many raise the alarm, and so many try the repository.
		alarms, tries int
		// owed is what it hears if it then comes back.
		owed string
	}{
		"gone":                   {gone, func(*world) {}, 24, 26, "unhealthy r1"},
		"gone and forgotten":     {gone, forget, 0, 1, ""},
		"refusing and forgotten": {refused, forget, 24, 25, ""},
		"refusing and excluded":  {refused, exclude, 0, 1, ""},
		"refusing a real fault":  {refused, func(*world) {}, 72, 72, "unhealthy r1"},
		"unanswered":             {errors.New("HTTP 500"), forget, 72, 72, "gone r1"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				in, alarms := &inbox{style: notice.PerWorkflow}, 0
				w.tell(in)
				w.silence(1)
				w.sweep(0)
				time.Sleep(notice.RemindAfter)
				in.taken, in.tried, in.fault = nil, nil, answering(c.answer)
				c.change(w)
				for range 72 {
					alarms += must(w.Fleet().Sweep(t.Context(), slog.New(slog.DiscardHandler))).Unsent()
					time.Sleep(time.Hour)
				}
				if alarms != c.alarms || len(in.tried) != c.tries {
					t.Errorf("%d sweeps raised the alarm and %d tried, want %d and %d", alarms, len(in.tried), c.alarms, c.tries)
				}
				in.fault = nil
				time.Sleep(core.Day)
				w.sweep(0)
				in.expect(t, c.owed)
			})
		})
	}
}

func TestASweepThatDiesInARateLimitLeavesItsNewsToTheNext(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.Batches, fault: answering(&notice.Refusal{Reason: "HTTP 429", Wait: 110 * time.Second})}
		w.tell(in)
		w.silence(1)
		limitEnds, sleep := time.Now().Add(111*time.Second), w.Sleep
		w.Sleep = func(context.Context, time.Duration) error {
			w.db.commitFault = func(context.Context) error { return errors.New("the process has died") }
			return context.Canceled
		}
		w.sweep(1)
		w.Sleep, w.db.commitFault, in.fault = sleep, nil, nil
		w.sweep(0)
		if in.expect(t, "unhealthy r1"); in.lastTaken.Before(limitEnds) || in.tried[0].ID != in.tried[1].ID {
			t.Errorf("it was sent %v before the limit ended, as %+v", limitEnds.Sub(in.lastTaken), in.tried)
		}
	})
}

func TestABusyStoreMakesNothingBeToldTwice(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{fault: func(context.Context, notice.Message) error {
			w.db.lockFor(5 * time.Second)
			return nil
		}}
		w.tell(in)
		w.silence(1)
		w.db.lockFor(time.Hour)
		w.sweep(1)
		time.Sleep(time.Hour)
		w.sweep(0)
		w.sweep(0)
		in.expect(t, "unhealthy r1")
	})
}

func TestABatchThatIsTooLargeIsSplitAndOneNoticeJamsNoOther(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		in := &inbox{style: notice.Batches, fault: func(_ context.Context, m notice.Message) error {
			if len(m.Notices) > 2 || m.Notices[0].RepositoryID == 1 {
				return &notice.Refusal{Reason: "HTTP 413", TooLarge: true}
			}
			return nil
		}}
		w.tell(in)
		w.silence(firstIDs(4)...)
		w.sweep(1)
		in.expect(t, "unhealthy r2; unhealthy r3; unhealthy r4")
		ids := map[string]bool{}
		for _, message := range in.tried {
			ids[message.ID] = true
		}
		if len(ids) != len(in.tried) {
			t.Errorf("parts share an id: %+v", in.tried)
		}
	})
}
