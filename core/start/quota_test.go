package start

import (
	"slices"
	"testing"
	"time"
)

func TestARoundGivesBackOnlyItsOwnTurns(t *testing.T) {
	earlier, sent, end := three.Add(-time.Second), three.Add(time.Second), three.Add(50*time.Second)
	q := Quota{Sent: []time.Time{earlier}}
	mine := q.Reserve(3, three, end)
	q.Reserve(2, three, end)
	q.Return(len(mine), end, []time.Time{sent}, time.Time{})
	if want := []time.Time{earlier, sent, end, end}; !slices.Equal(q.Sent, want) {
		t.Errorf("it counts %v, want %v", q.Sent, want)
	}
}
