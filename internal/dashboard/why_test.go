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
