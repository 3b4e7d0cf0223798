package records

import (
	"context"
	"errors"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/store"
)

// Tx is one try at changing a workflow and the pools that it draws on, all together or not at all.
type Tx struct {
	db       *DB
	Now      time.Time
	doc      store.Document
	Workflow *core.Workflow
	// storedName is the repository's name in the record as it was read.
	storedName string
	pools      []*openPool
	// Beside are writes that the commit must have too.
	Beside []store.Write
	// Evicted counts the clocks for which the commit found no room.
	Evicted int
	indexing
	bookkeeping
}

type openPool struct {
	doc      store.Document
	read, as money.PoolUse
}

// BeginBlank is for an answer that must do without the stored workflow. It can read pools, but must not be committed.
func (db *DB) BeginBlank(target Target) *Tx {
	return &Tx{db: db, Now: db.Now(), Workflow: newWorkflow(target.Key())}
}

// Begin reads a workflow. If it has no record, it is new.
func (db *DB) Begin(ctx context.Context, key store.Key) (*Tx, error) {
	doc, err := db.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	tx := &Tx{db: db, Now: db.Now(), doc: doc}
	if tx.Workflow, err = OpenWorkflow(doc, tx.Now); err == nil {
		tx.storedName = tx.Workflow.Repository
	}
	return tx, err
}

// BeginFor is [DB.Begin] for a use case that may learn what something cost.
func (db *DB) BeginFor(ctx context.Context, target Target) (*Tx, error) {
	tx, err := db.Begin(ctx, target.Key())
	if err == nil {
		tx.Workflow.PriceBy(money.Tariff{Prices: db.Prices, Public: target.Public})
	}
	return tx, err
}

// Pool reads a pool, once. It is stored with the workflow if it has changed.
func (tx *Tx) Pool(ctx context.Context, name string) (*money.PoolUse, error) {
	for _, pool := range tx.pools {
		if pool.as.Name == name {
			return &pool.as, nil
		}
	}
	pool := &openPool{read: money.PoolUse{Name: name}}
	var err error
	if pool.doc, err = tx.db.Read(ctx, poolKind, PoolKey(name), &pool.read); err != nil {
		return nil, err
	}
	pool.as = pool.read
	tx.pools = append(tx.pools, pool)
	return &pool.as, nil
}

// Commit stores the workflow with the effects of its change.
func (tx *Tx) Commit(ctx context.Context, effects core.Effects) error {
	if err := errors.Join(tx.changePools(ctx, effects.Refunds, (*money.PoolUse).Refund), tx.changePools(ctx, effects.Charges, (*money.PoolUse).Charge)); err != nil {
		return err
	}
	tx.indexWrites = tx.reindex(ctx, effects.Wake)
	if !effects.Costs && !tx.Thorough {
		return tx.write(ctx)
	}
	return tx.commitWithBooks(ctx)
}

func (tx *Tx) changePools(ctx context.Context, charges []money.Charge, change func(*money.PoolUse, money.Charge)) error {
	for _, charge := range charges {
		if !charge.Ends.After(tx.Now) {
			continue
		}
		// A pool that cannot be opened loses a refund, rather than the workflow what it has learnt.
		if pool, err := tx.Pool(ctx, charge.Pool); err == nil {
			change(pool, charge)
		} else if errors.Is(err, ErrUnreachable) {
			return err
		}
	}
	return nil
}

// write stores the workflow and its pools, together with any other writes.
func (tx *Tx) write(ctx context.Context, others ...store.Write) error {
	if tx.Workflow.Journal.Trim(tx.Now) > 0 {
		tx.BooksFault = errors.Join(tx.BooksFault, errJournalFull)
	}
	write := store.Write{Document: tx.doc, Delete: tx.Workflow.Empty(tx.Now)}
	if write.Format = workflowKind.Format; !write.Delete {
		body, evicted, err := tx.Workflow.EncodeWithin(tx.db.Bounds, tx.Now)
		if err != nil {
			return err
		}
		write.Body, write.ExpiresAt, tx.Evicted = body, tx.Workflow.ExpiresAt(), tx.Evicted+evicted
	}
	writes := slices.Concat([]store.Write{write}, tx.indexWrites, tx.nameWrites(), tx.Beside, others)
	for _, pool := range tx.pools {
		if pool.as == pool.read {
			continue
		}
		write, err := poolKind.Write(pool.doc, pool.as, pool.as.Ends.Add(core.Day))
		if err != nil {
			return err
		}
		writes = append(writes, write)
	}
	return tx.db.Commit(ctx, writes...)
}

// Change stores a change to a workflow, unless it counts nothing changed.
func (db *DB) Change(ctx context.Context, key store.Key, change func(*Tx) int) (changed int, err error) {
	err = db.UntilStored(ctx, func() error {
		tx, err := db.Begin(ctx, key)
		if err != nil {
			return err
		}
		if changed = change(tx); changed == 0 {
			return nil
		}
		return tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}
