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
	// pools is nil until they have been read, and asked names those that the change rests on.
	pools      map[string]*openPool
	asked      []string
	movements  []money.Movement
	admissions []core.Admission
	// Beside are writes that the commit must have too.
	Beside []store.Write
	// Evicted counts the clocks for which the commit found no room.
	Evicted int
	indexing
	bookkeeping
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

// Commit stores the workflow with the effects of its change.
func (tx *Tx) Commit(ctx context.Context, effects core.Effects) error {
	tx.movements, tx.admissions = append(tx.movements, effects.Movements...), effects.Admissions
	for _, admission := range tx.admissions {
		if _, err := tx.pool(ctx, admission.Pool); errors.Is(err, ErrUnreachable) {
			return err
		}
	}
	tx.indexWrites = tx.reindex(ctx, effects.Wake)
	if !effects.Costs && !tx.Thorough {
		return tx.write(ctx, nil)
	}
	return tx.commitWithBooks(ctx)
}

// write stores the workflow and its pools, together with any other writes and their movements.
func (tx *Tx) write(ctx context.Context, movements []money.Movement, others ...store.Write) error {
	if tx.Workflow.Journal.Trim(tx.Now) > 0 {
		tx.BooksFault = errors.Join(tx.BooksFault, errJournalFull)
	}
	write := store.Write{Document: tx.doc, Delete: tx.Workflow.Empty(tx.Now)}
	if write.Format = workflowKind.Format; !write.Delete {
		body, evicted, err := tx.Workflow.EncodeWithin(tx.db.Bounds, tx.Now)
		// The clocks are gone even if this try fails, and the next may store what is left.
		if tx.Evicted += evicted; err != nil {
			return err
		}
		write.Body, write.ExpiresAt = body, tx.Workflow.ExpiresAt()
	}
	pools, err := tx.poolWrites(slices.Concat(tx.movements, movements))
	if err != nil {
		return err
	}
	return tx.db.Commit(ctx, slices.Concat([]store.Write{write}, tx.indexWrites, tx.nameWrites(), tx.Beside, others, pools)...)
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
