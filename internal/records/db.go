// Package records keeps duegate's state in a store: its keys, its kinds of document, and the transaction that changes a
// workflow together with its pools, its books and its entry in the index of starts. Every use case works through it.
package records

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/store"
)

// DB is a store, with the settings that say how its records change.
type DB struct {
	Store store.Store
	Pools map[string]money.Pool
	// Operator is true outside the service, where Pools may be out of date, and the rules that the service stored come first.
	Operator bool
	Prices   money.Prices
	// Bounds limit each workflow's record. The zero value is the product's.
	Bounds core.Bounds
	Now    func() time.Time
	// Sleep waits, or returns the context's error.
	Sleep func(context.Context, time.Duration) error
	// Serial leaves the order of events to the caller, so that a simulation is repeatable: requests are sent one at a
	// time, and none waits for another.
	Serial bool

	turns turns
}

const (
	// Timeout is long, since taking a busy store for a dead one would let runs past grants and pools. It still leaves
	// time to answer from history.
	Timeout = 10 * time.Second
	// mostConflicts is a backstop: under real contention the deadline comes first.
	mostConflicts = 500
)

// ErrUnreachable marks a fault of the store itself, as opposed to one of a record.
var ErrUnreachable = errors.New("the store did not answer")

// Over is a DB with the same settings on another store.
func (db *DB) Over(other store.Store) *DB {
	return &DB{Store: other, Pools: db.Pools, Operator: db.Operator, Prices: db.Prices, Bounds: db.Bounds, Now: db.Now, Sleep: db.Sleep, Serial: db.Serial}
}

// Get reads one document.
func (db *DB) Get(ctx context.Context, key store.Key) (store.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	doc, err := db.Store.Get(ctx, key)
	if err != nil {
		return doc, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return doc, nil
}

// Commit applies all the writes or none.
func (db *DB) Commit(ctx context.Context, writes ...store.Write) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return db.Store.Commit(ctx, writes...)
}

// UntilStored repeats a read-change-write for as long as others write in between.
func (db *DB) UntilStored(ctx context.Context, try func() error) error {
	const firstWait, longestWait = 4 * time.Millisecond, 250 * time.Millisecond
	for conflicts, wait := 0, firstWait; ; conflicts, wait = conflicts+1, min(2*wait, longestWait) {
		err := try()
		if !errors.Is(err, store.ErrConflict) || conflicts == mostConflicts || db.Sleep(ctx, rand.N(wait)) != nil {
			return err
		}
	}
}

// Read fills value from a document of JSON, if there is one.
func (db *DB) Read(ctx context.Context, k Kind, key store.Key, value any) (store.Document, error) {
	doc, err := db.Get(ctx, key)
	if err != nil {
		return doc, err
	}
	return doc, k.Open(doc, value)
}

// Workers is how many requests a use case may have under way at once.
func (db *DB) Workers() int {
	const gentle = 8
	if db.Serial {
		return 1
	}
	return gentle
}

// Partitions yields a partition's documents together, as every store lists them.
func (db *DB) Partitions(ctx context.Context, only string) iter.Seq2[[]store.Document, error] {
	return func(yield func([]store.Document, error) bool) {
		var docs []store.Document
		for doc, err := range db.Store.List(ctx, only) {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(docs) > 0 && docs[0].Key.Partition != doc.Key.Partition {
				if !yield(docs, nil) {
					return
				}
				docs = nil
			}
			docs = append(docs, doc)
		}
		yield(docs, nil)
	}
}
