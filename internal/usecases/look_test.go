package usecases_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/history"
	"duegate/internal/wait"
)

func TestALookIsGentleAndStopsAtTheInterval(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for hours := range 500 {
			w.github.add(time.Duration(hours+1)*time.Hour, hours == 95)
		}
		// Two pages, the 96 runs up to the audit, and those begun before its read came back: 7 beside it, 7 as they ended.
		if calls := w.want(nil, core.NotDue, false).Calls; calls < 98 || calls > 112 || w.github.mostOpen != 8 {
			t.Errorf("%d calls, %d at once", calls, w.github.mostOpen)
		}
	})
}

func TestLooksThatAreCutShortConverge(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for i := range 700 {
			w.github.add(2*time.Hour+time.Duration(i)*10*time.Minute, i == 699)
		}
		if calls := w.want(nil, core.HistoryIncomplete, true).Calls; calls != 300 {
			t.Errorf("%d calls", calls)
		}
		w.want(nil, core.InFlight, true)
		w.want(nil, core.NotDue, false)
	})
}

func TestAHangingGitHubStillLeavesTimeToStoreTheGrant(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.github.fault = func(ctx context.Context, _ int64) error { return hang(ctx) }
		if answer := w.want(nil, core.HistoryIncomplete, true); answer.StoreFault != nil {
			t.Error(answer.StoreFault)
		}
		w.want(nil, core.InFlight, true)
	})
}

func TestAReadThatNoLongerMattersIsNotAwaited(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.github.add(core.Day, true)
		older := w.github.add(2*core.Day, false)
		var ended error
		w.github.fault = func(ctx context.Context, run int64) error {
			if run == older.ID {
				ended = hang(ctx)
				return ended
			}
			return wait.Sleep(ctx, time.Second)
		}
		if w.want(nil, core.NotDue, false); !errors.Is(ended, context.Canceled) {
			t.Errorf("the older run's read ended with %v", ended)
		}
	})
}

func TestTheRetryLadder(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var waits []time.Duration
		w.Sleep = func(_ context.Context, d time.Duration) error {
			waits = append(waits, d)
			return nil
		}
		w.github.fault = func(context.Context, int64) error { return &history.Error{Status: 502, Transient: true} }
		if w.want(nil, core.HistoryUnreadable, true); !slices.Equal(waits, []time.Duration{500 * time.Millisecond, time.Second}) {
			t.Errorf("the waits were %v", waits)
		}
	})
}

func TestVerifyReadsTenPagesAndNoMore(t *testing.T) {
	for runs, want := range map[int]release.Verdict{1000: release.Refuse, 1001: release.NotMeasured} {
		inWorld(t, func(t *testing.T, w *world) {
			for range runs {
				w.github.add(core.Day, false)
			}
			release := release.Release{Checks: []release.Check{{File: "ci.yml"}}, Events: []string{"schedule"}, Commits: []string{"abc"}}
			if v, calls, err := w.Gate().Verify(t.Context(), target.Repository, release); err != nil || v.Verdict != want || calls != 11 {
				t.Errorf("%d runs: %+v after %d calls, %v", runs, v, calls, err)
			}
		})
	}
}
