package timer

import (
	"context"
	"errors"
	"sync"
	"time"

	"duegate/core"
	"duegate/core/start"
	"duegate/internal/records"
	"duegate/internal/store"
)

const quotaPartition = "start-quotas"

var quotaKind = records.Kind{Format: 1}

// FaultOf says why a document that this package keeps cannot be opened. It is nil for any other.
func FaultOf(doc store.Document) error {
	if doc.Key.Partition != quotaPartition {
		return nil
	}
	return quotaKind.Open(doc, new(start.Quota))
}

// changeQuota writes over a damaged document: it holds only the last minute, and must not stop an installation's starts.
func (s *Service) changeQuota(ctx context.Context, key store.Key, change func(*start.Quota)) error {
	return s.UntilStored(ctx, func() error {
		var quota start.Quota
		doc, err := s.Read(ctx, quotaKind, key, &quota)
		if errors.Is(err, records.ErrDamaged) {
			quota = start.Quota{}
		} else if err != nil {
			return err
		}
		change(&quota)
		write, err := quotaKind.Write(doc, quota, s.Now().Add(core.Day))
		if err != nil {
			return err
		}
		return s.Commit(ctx, write)
	})
}

// allowance is a round's share of one installation's quota.
type allowance struct {
	mu          sync.Mutex
	turns, sent []time.Time
	restUntil   time.Time
}

func (a *allowance) open() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.turns) > 0
}

func (a *allowance) take() (turn time.Time, taken bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.turns) == 0 {
		return turn, false
	}
	turn, a.turns = a.turns[0], a.turns[1:]
	return turn, true
}

// spend notes a dispatch. One that met a rate limit gives up the turns that are left.
func (a *allowance) spend(result start.Result, now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sent = append(a.sent, now.UTC()); result.RetryAt.After(a.restUntil) {
		a.turns, a.restUntil = nil, result.RetryAt.UTC()
	}
}
