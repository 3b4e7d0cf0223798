package records

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/store"
	"duegate/internal/wait"
)

// PoolFor reads a pool for an asker: as it will be with the costs that the asker's look has found, and without the jobs
// before it that no longer wait.
func (tx *Tx) PoolFor(ctx context.Context, name string) (*money.PoolUse, error) {
	pool, err := tx.pool(ctx, name)
	if err != nil {
		return nil, err
	}
	var found []money.Movement
	if pool.rules.Budget > 0 {
		var undo func()
		_, found, undo = tx.fold(ctx)
		undo()
	}
	use := func() money.PoolUse { return pool.with(pool.draws, slices.Concat(tx.movements, found), tx.db.Now()) }
	own := map[store.Key]*core.Workflow{tx.doc.Key: tx.Workflow}
	tx.db.checkLine(ctx, pool, slices.DeleteFunc(slices.Clone(pool.stored.Waiting), func(job money.Waiter) bool {
		return job.RepositoryID != tx.Workflow.RepositoryID || job.Workflow != tx.Workflow.File
	}), own)
	ctx, cancel := wait.Share(ctx, 4, Timeout)
	defer cancel()
	// A job that goes leaves its room to the next, which may have gone too.
	for checked := map[money.WaiterID]bool{}; len(checked) < mostChecked; {
		ahead := use().SetAside(money.WaiterID{})
		i := slices.IndexFunc(ahead, func(job money.Waiter) bool { return !checked[job.WaiterID] && !job.SureUntil.After(tx.db.Now()) })
		if i < 0 {
			break
		}
		checked[ahead[i].WaiterID] = true
		tx.db.checkLine(ctx, pool, ahead[i:i+1], own)
	}
	return new(use()), nil
}

func (tx *Tx) pool(ctx context.Context, name string) (_ *openPool, err error) {
	if tx.pools == nil {
		if tx.pools, err = tx.db.readPools(ctx); err != nil {
			return nil, err
		}
	}
	pool := tx.pools[name]
	if pool == nil {
		return nil, fmt.Errorf("there is no pool %q", name)
	}
	tx.asked = append(tx.asked, name)
	return pool, pool.fault
}

// poolWrites stores the record of each pool that has admitted somebody or has changed, and adds a document for the others' movements.
func (tx *Tx) poolWrites(movements []money.Movement) (writes []store.Write, err error) {
	byPool, admitted := map[string][]money.Movement{}, map[string][]core.Admission{}
	for _, m := range movements {
		byPool[m.Pool] = append(byPool[m.Pool], m)
	}
	for _, admission := range tx.admissions {
		admitted[admission.Pool] = append(admitted[admission.Pool], admission)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(tx.asked))) {
		if pool := tx.pools[name]; pool.fault == nil && (pool.changed || len(admitted[name]) > 0) {
			more, bad := pool.writes(byPool[name], admitted[name], pool.askersShare(), tx.db.Now())
			writes, err = append(writes, more...), errors.Join(err, bad)
			delete(byPool, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPool)) {
		write, bad := drawWrite(name, byPool[name], tx.Now)
		writes, err = append(writes, write), errors.Join(err, bad)
	}
	return writes, err
}
