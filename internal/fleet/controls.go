package fleet

import (
	"context"
	"errors"
	"fmt"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/records"
	"duegate/internal/store"
)

// These are the writes of which [Service.Apply] makes a control. Each is one commit, which has the control's entry in the log.

// Forget removes the matching clocks of a workflow, and returns how many there were.
func (s *Service) Forget(ctx context.Context, key store.Key, matches func(core.ClockID) bool) (int, error) {
	return s.changeWorkflow(ctx, key, func(tx *records.Tx, entry *logbook.Entry) int {
		override := tx.Workflow.OverrideAt(tx.Now)
		forgotten := tx.Workflow.Forget(naming(entry, matches))
		if override != nil && tx.Workflow.Override == nil {
			entry.Replaced = logbook.OfOverride(*override).AsReplaced()
		}
		return forgotten
	})
}

// Request makes the matching clocks of a workflow due until their work has been done, and returns how many there were.
func (s *Service) Request(ctx context.Context, key store.Key, matches func(core.ClockID) bool) (int, error) {
	return s.changeWorkflow(ctx, key, func(tx *records.Tx, entry *logbook.Entry) int {
		return tx.Workflow.Request(naming(entry, matches), tx.Now)
	})
}

// naming notes in an entry each clock that matches.
func naming(entry *logbook.Entry, matches func(core.ClockID) bool) func(core.ClockID) bool {
	return func(id core.ClockID) bool {
		if !matches(id) {
			return false
		}
		if entry.ClockCount++; entry.ClockCount <= logbook.MostClocks {
			entry.Clocks = append(entry.Clocks, id)
		}
		return true
	}
}

// Override sets a workflow's interval, or with nil gives it back. It tells whether that changed anything.
func (s *Service) Override(ctx context.Context, key store.Key, override *core.Override) (bool, error) {
	changed, err := s.changeWorkflow(ctx, key, func(tx *records.Tx, entry *logbook.Entry) int {
		if override != nil {
			entry.Terms = logbook.OfOverride(*override).Terms
		}
		if earlier := tx.Workflow.OverrideAt(tx.Now); earlier != nil {
			entry.Replaced = logbook.OfOverride(*earlier).AsReplaced()
		}
		if replaced := tx.Workflow.SetOverride(override, tx.Now); replaced || override != nil && tx.Workflow.Gated() {
			return 1
		}
		return 0
	})
	return changed > 0, err
}

func (s *Service) changeWorkflow(ctx context.Context, key store.Key, change func(*records.Tx, *logbook.Entry) int) (changed int, err error) {
	err = s.UntilStored(ctx, func() error {
		tx, err := s.Begin(ctx, key)
		if err != nil {
			return err
		}
		entry := logbook.Entry{Repository: tx.Workflow.Repository, RepositoryID: records.RepositoryOf(key), Workflow: key.Name}
		if changed = change(tx, &entry); changed == 0 {
			return nil
		}
		if tx.Beside, err = s.logged(ctx, entry); err != nil {
			return err
		}
		return tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

// Pause adds a pause, or replaces the one of its place.
func (s *Service) Pause(ctx context.Context, pause core.Pause) error {
	return s.ChangePauses(ctx, func(pauses core.Pauses) (beside []store.Write, changed bool, err error) {
		entry := logbook.OfPause(pause)
		for _, earlier := range pauses.At(pause) {
			if err := s.control.mayEnd(earlier, pause); err != nil {
				return nil, false, err
			}
			entry.Replaced = logbook.OfPause(earlier).AsReplaced()
		}
		pauses.Set(pause)
		beside, err = s.logged(ctx, entry)
		return beside, true, err
	})
}

// Resume lifts the pause of exactly this place, and tells whether there was one.
func (s *Service) Resume(ctx context.Context, place core.Pause) (lifted bool, err error) {
	err = s.ChangePauses(ctx, func(pauses core.Pauses) (beside []store.Write, changed bool, err error) {
		var entry logbook.Entry
		for _, earlier := range pauses.At(place) {
			if err := s.control.mayEnd(earlier, core.Pause{}); err != nil {
				return nil, false, err
			}
			entry = logbook.OfPause(earlier)
		}
		if lifted = pauses.Remove(place); !lifted {
			return nil, false, nil
		}
		entry.Replaced, entry.Terms = entry.AsReplaced(), logbook.Terms{}
		beside, err = s.logged(ctx, entry)
		return beside, true, err
	})
	return lifted && err == nil, err
}

// mayEnd refuses to put the next pause, which is zero for none, in the place of an earlier one.
func (c *Control) mayEnd(earlier, next core.Pause) error {
	switch told := logbook.OfPause(earlier).Sentence(); {
	case c == nil:
	case !c.Actor.MayEnd(earlier):
		return &Refusal{Forbidden, "only an operator may lift or replace an operator's pause. " + told}
	case !c.CutShort && !next.Until.IsZero() && next.Until.Before(earlier.Until):
		return &Refusal{CutsShort, fmt.Sprintf("this would cut a longer pause short by %s. %s", core.Span(earlier.Until.Sub(next.Until)), told)}
	}
	return nil
}

// ForgetDamaged removes a record if it is still damaged, and tells whether it did. A record of a newer format is not damaged.
func (s *Service) ForgetDamaged(ctx context.Context, key store.Key) (removed bool, err error) {
	err = s.UntilStored(ctx, func() error {
		doc, err := s.Get(ctx, key)
		if removed = err == nil && errors.Is(s.faultOf(doc), records.ErrDamaged); !removed {
			return err
		}
		writes, err := s.logged(ctx, logbook.Entry{RepositoryID: records.RepositoryOf(key), Record: key.Partition + "/" + key.Name})
		if err != nil {
			return err
		}
		return s.Commit(ctx, append(writes, store.Write{Document: doc, Delete: true})...)
	})
	return removed && err == nil, err
}

// logged completes an entry with the control that is being made, and returns what must be committed with its change.
func (s *Service) logged(ctx context.Context, entry logbook.Entry) ([]store.Write, error) {
	c := s.control
	if c == nil {
		return nil, nil
	}
	entry.Control, entry.Actor, entry.ActorID, entry.Action, entry.Reason = c.id, c.Actor.Name, c.Actor.ID, c.Action, c.Reason
	writes, err := s.LogWrites(ctx, entry)
	if err != nil || c.Once == "" {
		return writes, err
	}
	receipt, err := s.receipt(ctx, c.Once)
	return append(writes, receipt), err
}

func (s *Service) receipt(ctx context.Context, once string) (store.Write, error) {
	receipt, err := s.Receipt(ctx, once)
	if errors.Is(err, records.ErrReceipted) {
		err = &Refusal{Repeated, "this was sent before, and was done then, so nothing more has changed"}
	}
	return receipt, err
}
