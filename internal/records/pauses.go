package records

import (
	"context"
	"maps"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

// Pauses returns the pauses that have not ended.
func (db *DB) Pauses(ctx context.Context) (core.Pauses, error) {
	pauses, _, err := db.openPauses(ctx)
	return pauses, err
}

func (db *DB) openPauses(ctx context.Context) (core.Pauses, store.Document, error) {
	var stored core.Pauses
	doc, err := db.Read(ctx, pausesKind, PausesKey, &stored)
	pauses := core.Pauses{}
	maps.Copy(pauses, stored)
	pauses.Expire(db.Now())
	return pauses, doc, err
}

// ChangePauses stores a change to the pauses, with the writes that it gives, unless it changed nothing.
func (db *DB) ChangePauses(ctx context.Context, change func(core.Pauses) (beside []store.Write, changed bool, err error)) error {
	return db.UntilStored(ctx, func() error {
		pauses, doc, err := db.openPauses(ctx)
		if err != nil {
			return err
		}
		beside, changed, err := change(pauses)
		if err != nil || !changed {
			return err
		}
		write, err := pausesKind.Write(doc, pauses, time.Time{})
		if err != nil {
			return err
		}
		return db.Commit(ctx, append(beside, write)...)
	})
}
