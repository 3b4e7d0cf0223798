package gate

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

// Report is the state of one stored workflow.
type Report struct {
	Key    store.Key
	Clocks []core.Status
	// Fault is why the record could not be opened. One bad record must not hide the others.
	Fault error
}

// Survey reads every workflow of the fleet, a page at a time. It changes nothing.
func (s *Service) Survey(ctx context.Context) iter.Seq2[Report, error] { return s.survey(ctx, "") }

func (s *Service) survey(ctx context.Context, partition string) iter.Seq2[Report, error] {
	return func(yield func(Report, error) bool) {
		pauses, err := s.Pauses(ctx)
		if err != nil {
			yield(Report{}, err)
			return
		}
		now := s.Now()
		for doc, err := range s.Store.List(ctx, partition) {
			if err != nil {
				yield(Report{}, err)
				return
			}
			if !holdsWorkflow(doc.Key) {
				continue
			}
			workflow, fault := openWorkflow(doc, now)
			report := Report{Key: doc.Key, Fault: fault}
			if fault == nil {
				report.Clocks = workflow.Statuses(pauses, now)
			}
			if !yield(report, nil) {
				return
			}
		}
	}
}

// Status describes the clocks of one repository.
func (s *Service) Status(ctx context.Context, repositoryID int64) ([]core.Status, error) {
	clocks := []core.Status{}
	for report, err := range s.survey(ctx, repositoryPartition(repositoryID)) {
		if err != nil {
			return nil, err
		}
		if report.Fault != nil {
			return nil, fmt.Errorf("%s: %w", report.Key.Name, report.Fault)
		}
		clocks = append(clocks, report.Clocks...)
	}
	return clocks, nil
}

// Pauses returns the pauses that have not ended.
func (s *Service) Pauses(ctx context.Context) (core.Pauses, error) {
	pauses, _, err := s.openPauses(ctx)
	return pauses, err
}

func (s *Service) openPauses(ctx context.Context) (core.Pauses, store.Document, error) {
	var stored core.Pauses
	doc, err := s.getJSON(ctx, pausesKey, &stored)
	pauses := core.Pauses{}
	maps.Copy(pauses, stored)
	pauses.Expire(s.Now())
	return pauses, doc, err
}

// Pause adds a pause, or replaces the one for its repository.
func (s *Service) Pause(ctx context.Context, pause core.Pause) error {
	return s.changePauses(ctx, func(pauses core.Pauses) bool {
		pauses.Set(pause)
		return true
	})
}

// Resume lifts the pause for one repository, or for [core.Everything], and tells whether there was one.
func (s *Service) Resume(ctx context.Context, repository string) (lifted bool, err error) {
	err = s.changePauses(ctx, func(pauses core.Pauses) bool {
		lifted = pauses.Lift(repository)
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
		write, err := writeJSON(doc, pauses, time.Time{})
		if err != nil {
			return err
		}
		return s.commit(ctx, write)
	})
}

// PoolUses returns the current window of each pool that is configured or has been used, by name.
func (s *Service) PoolUses(ctx context.Context) ([]core.PoolUse, error) {
	uses := map[string]core.PoolUse{}
	for doc, err := range s.Store.List(ctx, fleetPartition) {
		if err != nil {
			return nil, err
		}
		if name, isPool := strings.CutPrefix(doc.Key.Name, poolPrefix); isPool {
			var use core.PoolUse
			if err := openJSON(doc, &use); err != nil {
				return nil, err
			}
			if use.Window > 0 {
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

// Forget removes the matching clocks of the workflow that a [Report] named, and returns how many there were.
func (s *Service) Forget(ctx context.Context, key store.Key, matches func(gate core.Gate, scope string) bool) (forgotten int, err error) {
	err = s.untilStored(ctx, func() error {
		tx, err := s.begin(ctx, key)
		if err != nil {
			return err
		}
		if forgotten = tx.workflow.Forget(matches); forgotten == 0 {
			return nil
		}
		return tx.commit(ctx)
	})
	if err != nil {
		return 0, err
	}
	return forgotten, nil
}
