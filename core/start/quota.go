package start

import (
	"slices"
	"time"

	"duegate/core/internal/times"
)

const (
	// MostAMinute bounds an installation's dispatches in any sixty seconds. GitHub's own limit is about 180.
	MostAMinute = 100
	// LongestWait is how far ahead a turn is handed out. A later one is the next round's.
	LongestWait = 45 * time.Second
)

// Quota paces one installation's dispatches, across every process.
type Quota struct {
	// Sent has the dispatches of the last minute, oldest first. A turn that is out counts as sent at the end of its round.
	Sent []time.Time `json:"sent"`
	// RestUntil is when GitHub asked for the next request.
	RestUntil time.Time `json:"rest_until,omitzero"`
}

// Reserve hands out up to most turns, each the earliest time for a dispatch, to a round that will be over by its end.
func (q *Quota) Reserve(most int, now, end time.Time) (turns []time.Time) {
	q.Sent = slices.DeleteFunc(q.Sent, func(t time.Time) bool { return now.Sub(t) >= time.Minute })
	for len(turns) < most {
		turn := times.Latest(now, q.RestUntil)
		if full := len(q.Sent) - MostAMinute; full >= 0 {
			turn = times.Latest(turn, q.Sent[full].Add(time.Minute))
		}
		if turn.Sub(now) > LongestWait {
			break
		}
		turns = append(turns, turn)
		q.add(end)
	}
	return turns
}

// Return replaces a round's turns with the dispatches that it sent.
func (q *Quota) Return(turns int, end time.Time, sent []time.Time, restUntil time.Time) {
	q.Sent = slices.DeleteFunc(q.Sent, func(t time.Time) bool {
		if turns == 0 || !t.Equal(end) {
			return false
		}
		turns--
		return true
	})
	q.add(sent...)
	q.RestUntil = times.Latest(q.RestUntil, restUntil)
}

func (q *Quota) add(times ...time.Time) {
	q.Sent = append(q.Sent, times...)
	slices.SortFunc(q.Sent, time.Time.Compare)
}
