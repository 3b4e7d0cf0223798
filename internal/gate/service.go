// Package gate holds the use cases: each loads state, reads what core asks for, lets core decide, and saves.
//
// The Lambdas, serve, check and the demo all run this code. They differ only in the store and the clock that they give it.
package gate

import (
	"context"
	"time"

	"duegate/core"
	"duegate/internal/gate/history"
	"duegate/internal/gate/notice"
	"duegate/internal/rules/money"
	"duegate/internal/store"
)

// Service runs the use cases.
type Service struct {
	Store   store.Store
	History history.Reader
	Pools   map[string]core.Pool
	Prices  money.Prices
	// Dispatcher is nil unless starts are on.
	Dispatcher history.Dispatcher
	// Destinations, if it is set, says whom the sweep tells.
	Destinations func(context.Context) ([]notice.Destination, error)
	// Bounds limit each workflow's record. The zero value is the product's.
	Bounds core.Bounds
	Now    func() time.Time
	// Sleep waits, or returns the context's error. [Sleep] is the real one.
	Sleep func(context.Context, time.Duration) error
	// Serial leaves the order of events to the caller, so that a simulation is repeatable: a look sends one request at a
	// time, and no request waits for another.
	Serial bool

	turns turns
}

// Target is one workflow file of one repository.
type Target struct {
	Repository history.Repository
	File       string
	// Public repositories pay nothing for standard runners.
	Public bool
}

// RequestError is a request that is well formed, but that this service cannot take. It has changed nothing.
type RequestError string

func (e RequestError) Error() string { return string(e) }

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

func (s *Service) parallelReads() int {
	const gentle = 8
	if s.Serial {
		return 1
	}
	return gentle
}
