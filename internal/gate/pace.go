package gate

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"duegate/internal/records"
	"duegate/internal/store"
)

// pace is how long the store has lately taken in one decision, by which the rest of its time is shared out. A slow trip
// counts half as much after each later one, or an asker that met a crowd at first would give up on a store that is idle again.
type pace struct{ trip time.Duration }

func (p *pace) time(trip func() error) error {
	began := time.Now()
	err := trip()
	// A store that is down needs no time kept for it, and the wait for a lock says nothing of the next trip.
	if !errors.Is(err, records.ErrUnreachable) && !errors.Is(err, store.ErrBusy) {
		p.trip = max(p.trip/2, time.Since(began))
	}
	return err
}

// of is the time for some round trips, with half of one to spare.
func (p *pace) of(trips int) time.Duration {
	const quickest = 100 * time.Millisecond
	trip := max(p.trip, quickest)
	return time.Duration(trips)*trip + trip/2
}

func (p *pace) allows(ctx context.Context, trips int) bool {
	deadline, bounded := ctx.Deadline()
	return !bounded || time.Until(deadline) >= p.of(trips)
}

// leaving returns a context that ends while there is still time for some round trips.
func (p *pace) leaving(ctx context.Context, trips int) (context.Context, context.CancelFunc) {
	if deadline, bounded := ctx.Deadline(); bounded {
		return context.WithDeadline(ctx, deadline.Add(-p.of(trips)))
	}
	return context.WithCancel(ctx)
}

// stepAside is how long to wait after losing a race for a pool. Askers in other processes take no turns, and if they all
// tried again at once only one would win each round. A trip's length grows with the crowd, so it says how far to spread out.
func (p *pace) stepAside(ctx context.Context) time.Duration {
	longest := 4 * p.trip
	if deadline, bounded := ctx.Deadline(); bounded {
		longest = min(longest, time.Until(deadline)/2)
	}
	return rand.N(max(longest, 1))
}
