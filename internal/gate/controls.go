package gate

import (
	"context"

	"duegate/core"
	"duegate/internal/store"
)

// ClockFilter picks clocks of one workflow.
type ClockFilter = func(gate core.Gate, scope string) bool

// Forget removes the matching clocks of the workflow that a [Report] named, and returns how many there were.
func (s *Service) Forget(ctx context.Context, key store.Key, matches ClockFilter) (int, error) {
	return s.steer(ctx, key, func(tx *transaction) int { return tx.workflow.Forget(matches) })
}

// Request makes the matching clocks of a workflow due until their work has been done, and returns how many there were.
func (s *Service) Request(ctx context.Context, key store.Key, matches ClockFilter) (int, error) {
	return s.steer(ctx, key, func(tx *transaction) int { return tx.workflow.Request(matches, tx.now) })
}

// Override sets a workflow's interval, or with nil gives it back. It tells whether that changed anything.
func (s *Service) Override(ctx context.Context, key store.Key, override *core.Override) (bool, error) {
	changed, err := s.steer(ctx, key, func(tx *transaction) int {
		if replaced := tx.workflow.SetOverride(override, tx.now); replaced || override != nil && tx.workflow.Gated() {
			return 1
		}
		return 0
	})
	return changed > 0, err
}

// steer stores an operator's change to a workflow, unless it changed nothing.
func (s *Service) steer(ctx context.Context, key store.Key, change func(*transaction) int) (changed int, err error) {
	err = s.untilStored(ctx, func() error {
		tx, err := s.begin(ctx, key)
		if err != nil {
			return err
		}
		if changed = change(tx); changed == 0 {
			return nil
		}
		return tx.commit(ctx)
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}
