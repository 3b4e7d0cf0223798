package fleet

import (
	"context"
	"errors"

	"duegate/core"
	"duegate/internal/records"
	"duegate/internal/store"
)

// These are the writes of which [Service.Apply] makes a control. Each is one commit.

// Forget removes the matching clocks of the workflow that a [records.Report] named, and returns how many there were.
func (s *Service) Forget(ctx context.Context, key store.Key, matches func(core.ClockID) bool) (int, error) {
	return s.Change(ctx, key, func(tx *records.Tx) int { return tx.Workflow.Forget(matches) })
}

// Request makes the matching clocks of a workflow due until their work has been done, and returns how many there were.
func (s *Service) Request(ctx context.Context, key store.Key, matches func(core.ClockID) bool) (int, error) {
	return s.Change(ctx, key, func(tx *records.Tx) int { return tx.Workflow.Request(matches, tx.Now) })
}

// Override sets a workflow's interval, or with nil gives it back. It tells whether that changed anything.
func (s *Service) Override(ctx context.Context, key store.Key, override *core.Override) (bool, error) {
	changed, err := s.Change(ctx, key, func(tx *records.Tx) int {
		if replaced := tx.Workflow.SetOverride(override, tx.Now); replaced || override != nil && tx.Workflow.Gated() {
			return 1
		}
		return 0
	})
	return changed > 0, err
}

// Pause adds a pause, or replaces the one of its place.
func (s *Service) Pause(ctx context.Context, pause core.Pause) error {
	return s.ChangePauses(ctx, func(pauses core.Pauses) bool {
		pauses.Set(pause)
		return true
	})
}

// Resume lifts the pause of exactly this place, and tells whether there was one.
func (s *Service) Resume(ctx context.Context, place core.Pause) (lifted bool, err error) {
	err = s.ChangePauses(ctx, func(pauses core.Pauses) bool {
		lifted = pauses.Remove(place)
		return lifted
	})
	return lifted, err
}

// ForgetDamaged removes the record that a [records.Report] named, if it is still damaged, and tells whether it did.
// A record of a newer format is not damaged.
func (s *Service) ForgetDamaged(ctx context.Context, key store.Key) (removed bool, err error) {
	err = s.UntilStored(ctx, func() error {
		doc, err := s.Get(ctx, key)
		if removed = err == nil && errors.Is(s.faultOf(doc), records.ErrDamaged); !removed {
			return err
		}
		return s.Commit(ctx, store.Write{Document: doc, Delete: true})
	})
	return removed && err == nil, err
}
