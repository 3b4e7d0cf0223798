package records

import (
	"context"
	"maps"
	"slices"
	"strings"

	"duegate/core/money"
)

// PoolUses returns the current window of each pool that is configured or has been used, by name.
// One whose record cannot be opened is for the survey to report.
func (db *DB) PoolUses(ctx context.Context) ([]money.PoolUse, error) {
	uses := map[string]money.PoolUse{}
	for doc, err := range db.Store.List(ctx, FleetPartition) {
		if err != nil {
			return nil, err
		}
		if name, isPool := strings.CutPrefix(doc.Key.Name, poolPrefix); isPool {
			var use money.PoolUse
			if poolKind.Open(doc, &use) == nil && use.Window > 0 {
				uses[name] = use.At(use.Pool, db.Now())
			}
		}
	}
	for name, pool := range db.Pools {
		// An operator's shell may have other settings than the service that wrote the record.
		if _, used := uses[name]; !used {
			uses[name] = money.PoolUse{Name: name}.At(pool, db.Now())
		}
	}
	return slices.SortedFunc(maps.Values(uses), func(a, b money.PoolUse) int { return strings.Compare(a.Name, b.Name) }), nil
}
