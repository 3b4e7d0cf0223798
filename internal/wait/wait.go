// Package wait has the two ways in which a use case spends real time.
package wait

import (
	"context"
	"time"
)

// Sleep waits on the real clock.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Share gives one part of the time that is left, so that one call which hangs leaves time for the rest.
func Share(ctx context.Context, parts int, longest time.Duration) (context.Context, context.CancelFunc) {
	allowed := longest
	if deadline, bounded := ctx.Deadline(); bounded {
		allowed = min(allowed, time.Until(deadline)/time.Duration(parts))
	}
	return context.WithTimeout(ctx, allowed)
}
