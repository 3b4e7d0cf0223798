package gate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

// Pauses returns the pauses that have not ended.
func (s *Service) Pauses(ctx context.Context) (core.Pauses, error) {
	pauses, _, err := s.openPauses(ctx)
	return pauses, err
}

func (s *Service) openPauses(ctx context.Context) (core.Pauses, store.Document, error) {
	var stored core.Pauses
	doc, err := s.read(ctx, pausesKind, pausesKey, &stored)
	pauses := core.Pauses{}
	maps.Copy(pauses, stored)
	pauses.Expire(s.Now())
	return pauses, doc, err
}

// Pause adds a pause, or replaces the one of its place.
func (s *Service) Pause(ctx context.Context, pause core.Pause) error {
	return s.changePauses(ctx, func(pauses core.Pauses) bool {
		pauses.Set(pause)
		return true
	})
}

// Resume lifts the pause of exactly this place, and tells whether there was one.
func (s *Service) Resume(ctx context.Context, place core.Pause) (lifted bool, err error) {
	err = s.changePauses(ctx, func(pauses core.Pauses) bool {
		lifted = pauses.Remove(place)
		return lifted
	})
	return lifted, err
}

func (s *Service) changePauses(ctx context.Context, change func(core.Pauses) bool) error {
	return s.untilStored(ctx, func() error {
		pauses, doc, err := s.openPauses(ctx)
		if err != nil || !change(pauses) {
			return err
		}
		write, err := pausesKind.write(doc, pauses, time.Time{})
		if err != nil {
			return err
		}
		return s.commit(ctx, write)
	})
}

// PoolUses returns the current window of each pool that is configured or has been used, by name.
// One whose record cannot be opened is for [Service.Survey] to report.
func (s *Service) PoolUses(ctx context.Context) ([]core.PoolUse, error) {
	uses := map[string]core.PoolUse{}
	for doc, err := range s.Store.List(ctx, fleetPartition) {
		if err != nil {
			return nil, err
		}
		if name, isPool := strings.CutPrefix(doc.Key.Name, poolPrefix); isPool {
			var use core.PoolUse
			if poolKind.open(doc, &use) == nil && use.Window > 0 {
				uses[name] = use.At(use.Pool, s.Now())
			}
		}
	}
	for name, pool := range s.Pools {
		// An operator's shell may have other settings than the service that wrote the record.
		if _, used := uses[name]; !used {
			uses[name] = core.PoolUse{Name: name}.At(pool, s.Now())
		}
	}
	return slices.SortedFunc(maps.Values(uses), func(a, b core.PoolUse) int { return strings.Compare(a.Name, b.Name) }), nil
}

// ForgetDamaged removes the record that a [Report] named, if it is still damaged, and tells whether it did.
// A record of a newer format is not damaged.
func (s *Service) ForgetDamaged(ctx context.Context, key store.Key) (removed bool, err error) {
	err = s.untilStored(ctx, func() error {
		doc, err := s.get(ctx, key)
		if removed = err == nil && errors.Is(faultOf(doc, s.Now()), ErrDamaged); !removed {
			return err
		}
		return s.commit(ctx, store.Write{Document: doc, Delete: true})
	})
	return removed && err == nil, err
}
