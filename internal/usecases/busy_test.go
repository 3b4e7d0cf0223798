package usecases_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/request"
)

func TestRacersUnderALockRunOnceOrNotAtAll(t *testing.T) {
	for lock, want := range map[time.Duration]int32{8 * time.Second: 1, 16 * time.Second: 1, 21 * time.Second: 1, time.Minute: 0} {
		inWorld(t, func(t *testing.T, w *world) {
			w.db.lockFor(lock)
			var racers sync.WaitGroup
			var ran atomic.Int32
			for range 10 {
				racers.Go(func() {
					if w.askOf(target, request.Fields{"job": "finder"}).ShouldRun {
						ran.Add(1)
					}
				})
			}
			if racers.Wait(); ran.Load() != want {
				t.Errorf("under a lock of %v, %d of 10 ran, want %d", lock, ran.Load(), want)
			}
		})
	}
}
