package simulation

import (
	"math"
	"slices"
	"sort"
	"time"
)

// instant is virtual time since the Unix epoch.
type instant = time.Duration

const (
	day           = 24 * time.Hour
	year          = 365 * day
	dawn  instant = 20_000 * day
	never instant = math.MaxInt64 / 2
)

// wall is an instant as GitHub shows it, in whole seconds.
func wall(at instant) time.Time { return time.Unix(int64(at/time.Second), 0).UTC() }

func show(at instant) string { return time.Unix(0, int64(at)).UTC().Format("2006-01-02 15:04:05.000") }

// scheduler runs processes one at a time, in the order of a virtual clock. A process gives way only by sleeping, so
// every interleaving comes from the seed and none from Go's own scheduler.
type scheduler struct {
	now instant
	// waiting has the next to wake last.
	waiting []wakeup
	idle    chan struct{}
}

type wakeup struct {
	at   instant
	wake func()
}

func (s *scheduler) enqueue(at instant, wake func()) {
	i := sort.Search(len(s.waiting), func(i int) bool { return s.waiting[i].at <= at })
	s.waiting = slices.Insert(s.waiting, i, wakeup{at, wake})
}

// after starts a process later.
func (s *scheduler) after(d time.Duration, process func()) {
	s.enqueue(s.now+d, func() {
		go func() {
			process()
			s.handOver()
		}()
	})
}

func (s *scheduler) sleep(d time.Duration) {
	until := s.now + max(d, 0)
	if len(s.waiting) == 0 || s.waiting[len(s.waiting)-1].at > until {
		s.now = until
		return
	}
	woken := make(chan struct{})
	s.enqueue(until, func() { close(woken) })
	s.handOver()
	<-woken
}

func (s *scheduler) handOver() {
	if len(s.waiting) == 0 {
		close(s.idle)
		return
	}
	next := s.waiting[len(s.waiting)-1]
	s.waiting, s.now = s.waiting[:len(s.waiting)-1], next.at
	next.wake()
}

// finish returns when every process has ended.
func (s *scheduler) finish() {
	s.idle = make(chan struct{})
	s.handOver()
	<-s.idle
}
