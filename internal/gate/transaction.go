package gate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/rules/money"
	"duegate/internal/store"
)

const (
	// storeTimeout is long, since taking a busy store for a dead one would let runs past grants and pools. It still leaves
	// time to answer from history.
	storeTimeout = 10 * time.Second
	// mostConflicts is a backstop: under real contention the deadline comes first.
	mostConflicts = 500
)

// errUnreachable marks a fault of the store itself, as opposed to one of a record.
var errUnreachable = errors.New("the store did not answer")

func (s *Service) get(ctx context.Context, key store.Key) (store.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	doc, err := s.Store.Get(ctx, key)
	if err != nil {
		return doc, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	return doc, nil
}

func (s *Service) commit(ctx context.Context, writes ...store.Write) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.Store.Commit(ctx, writes...)
}

// untilStored repeats a read-change-write for as long as others write in between.
func (s *Service) untilStored(ctx context.Context, try func() error) error {
	const firstWait, longestWait = 4 * time.Millisecond, 250 * time.Millisecond
	for conflicts, wait := 0, firstWait; ; conflicts, wait = conflicts+1, min(2*wait, longestWait) {
		err := try()
		if !errors.Is(err, store.ErrConflict) || conflicts == mostConflicts || s.Sleep(ctx, rand.N(wait)) != nil {
			return err
		}
	}
}

func (s *Service) read(ctx context.Context, k kind, key store.Key, value any) (store.Document, error) {
	doc, err := s.get(ctx, key)
	if err != nil {
		return doc, err
	}
	return doc, k.open(doc, value)
}

// transaction is one try at changing a workflow and the pools that it draws on, all together or not at all.
type transaction struct {
	service  *Service
	now      time.Time
	doc      store.Document
	workflow *core.Workflow
	pools    []*openPool
	// evicted counts the clocks for which the commit found no room.
	evicted int
	indexing
	bookkeeping
}

type openPool struct {
	doc      store.Document
	read, as core.PoolUse
}

func (s *Service) begin(ctx context.Context, key store.Key) (*transaction, error) {
	doc, err := s.get(ctx, key)
	if err != nil {
		return nil, err
	}
	tx := &transaction{service: s, now: s.Now(), doc: doc}
	tx.workflow, err = openWorkflow(doc, tx.now)
	return tx, err
}

// beginFor is begin for a use case that may learn what something cost.
func (s *Service) beginFor(ctx context.Context, target Target) (*transaction, error) {
	tx, err := s.begin(ctx, target.key())
	if err == nil {
		tx.workflow.PriceBy(money.Tariff{Prices: s.Prices, Public: target.Public})
	}
	return tx, err
}

func (tx *transaction) pool(ctx context.Context, name string) (*core.PoolUse, error) {
	for _, pool := range tx.pools {
		if pool.as.Name == name {
			return &pool.as, nil
		}
	}
	pool := &openPool{read: core.PoolUse{Name: name}}
	var err error
	if pool.doc, err = tx.service.read(ctx, poolKind, poolKey(name), &pool.read); err != nil {
		return nil, err
	}
	pool.as = pool.read
	tx.pools = append(tx.pools, pool)
	return &pool.as, nil
}

// refund returns to their pools the charges that the workflow has given back.
func (tx *transaction) refund(ctx context.Context) error {
	for _, charge := range tx.workflow.TakeRefunds() {
		if !charge.Ends.After(tx.now) {
			continue
		}
		// A pool that cannot be opened loses the refund, rather than the workflow what it has learnt.
		if pool, err := tx.pool(ctx, charge.Pool); err == nil {
			pool.Refund(charge)
		} else if errors.Is(err, errUnreachable) {
			return err
		}
	}
	return nil
}

func (tx *transaction) commit(ctx context.Context) error {
	if err := tx.refund(ctx); err != nil {
		return err
	}
	tx.indexWrites = tx.reindex(ctx)
	return tx.commitWithBooks(ctx)
}

// write stores the workflow and its pools, together with any other writes.
func (tx *transaction) write(ctx context.Context, others ...store.Write) error {
	if tx.workflow.Journal.Trim(tx.now) > 0 {
		tx.missed = errors.Join(tx.missed, errJournalFull)
	}
	write := store.Write{Document: tx.doc, Delete: tx.workflow.Empty(tx.now)}
	if write.Format = workflowKind.format; !write.Delete {
		body, evicted, err := tx.workflow.EncodeWithin(tx.service.Bounds, tx.now)
		if err != nil {
			return err
		}
		write.Body, write.ExpiresAt, tx.evicted = body, tx.workflow.ExpiresAt(), tx.evicted+evicted
	}
	writes := slices.Concat([]store.Write{write}, tx.indexWrites, others)
	for _, pool := range tx.pools {
		if pool.as == pool.read {
			continue
		}
		write, err := poolKind.write(pool.doc, pool.as, pool.as.Ends.Add(core.Day))
		if err != nil {
			return err
		}
		writes = append(writes, write)
	}
	return tx.service.commit(ctx, writes...)
}
