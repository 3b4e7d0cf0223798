package dashboard

import (
	"testing"
	"time"

	"duegate/core"
)

func TestWhyTellsTheNextStart(t *testing.T) {
	now := time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	in := func(hours time.Duration) *time.Time { return new(now.Add(hours * time.Hour)) }
	for want, clock := range map[string]core.Status{
		"duegate starts no run until the workflow asks again.":      {},
		"duegate owes it the start of 2026-03-02 11:00 UTC.":        {NextStartAt: in(-1)},
		"duegate starts a run at 2026-03-02 14:00 UTC, in 2 hours.": {NextStartAt: in(2), NextDueAt: in(1)},
		"duegate starts a run at 2026-03-02 14:00 UTC, in 2 hours, though this clock is not due until 2026-03-02 15:00 UTC.": {
			NextStartAt: in(2), NextDueAt: in(3),
		},
	} {
		clock.Started = true
		if got := whatNext(clock, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAVerdictSaysEachThingOnce(t *testing.T) {
	now := time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	pause := core.Detail{Pause: &core.Pause{Until: now.Add(time.Hour)}}
	for want, clock := range map[string]core.Status{
		"It has been due for too long; it runs once its pool has room for it.": {Health: core.HealthOverdue, UnderlyingHealth: core.HealthOverdue, PoolPlace: new(1)},
		"Its last run failed; it is due, so the next tick is told to run, unless another run is doing the work.": {
			Health: core.HealthFailing, UnderlyingHealth: core.HealthFailing,
		},
		"Its last run failed, and it is paused; the first tick after the pause ends, at 2026-03-02 13:00 UTC, is told to run.": {
			Health: core.HealthPaused, UnderlyingHealth: core.HealthFailing, Detail: pause,
		},
	} {
		if got := Verdict(clock, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
