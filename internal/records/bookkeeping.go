package records

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/store"
	"duegate/internal/wait"
)

// bookkeeping is a transaction's part in the books. None of it may cost the workflow its write: whatever cannot be done
// stays in the journal, for the next transaction or the sweep.
type bookkeeping struct {
	// Thorough asks for everything that is due, though the journal has no news.
	Thorough bool
	// books and unreadPools are what has been fetched, or tried.
	books       map[money.Month]*store.Document
	unreadPools map[string]bool
	// BooksFault is why something stayed in the journal, or was lost from it.
	BooksFault error
}

var errJournalFull = errors.New("the books have been out of reach for so long that the oldest costs were dropped")

func (tx *Tx) shelf(ctx context.Context) *money.Shelf {
	if tx.books == nil {
		tx.books = map[money.Month]*store.Document{}
	}
	return &money.Shelf{Fetch: func(month money.Month) *money.Book {
		if _, tried := tx.books[month]; !tried {
			doc, err := tx.db.Get(ctx, BookKey(tx.doc.Key, month))
			if tx.books[month], tx.BooksFault = nil, errors.Join(tx.BooksFault, err); err == nil {
				tx.books[month] = &doc
			}
		}
		if tx.books[month] == nil {
			return nil
		}
		book, err := OpenBook(*tx.books[month])
		if err != nil {
			tx.books[month], tx.BooksFault = nil, errors.Join(tx.BooksFault, err)
		}
		return book
	}}
}

// draw changes the transaction's pools, reading each when it is first needed.
func (tx *Tx) draw(ctx context.Context) money.DrawFunc {
	return func(entry *money.Entry, change money.Draw) (int64, bool) {
		if change.Closed(tx.Now) {
			return change.Ends, true
		}
		pool := tx.budget(ctx, change.Pool)
		if pool == nil {
			return 0, false
		}
		return pool.Draw(cmp.Or(tx.db.Pools[pool.Name], pool.Pool), entry, change, tx.Now), true
	}
}

func (tx *Tx) budget(ctx context.Context, name string) *money.PoolUse {
	if tx.unreadPools[name] {
		return nil
	}
	pool, err := tx.Pool(ctx, name)
	if err != nil {
		if tx.unreadPools == nil {
			tx.unreadPools = map[string]bool{}
		}
		tx.unreadPools[name], tx.BooksFault = true, errors.Join(tx.BooksFault, err)
	}
	return pool
}

// fold settles the journal with the pools, and moves what it can to the books. undo takes back the move alone.
func (tx *Tx) fold(ctx context.Context) (books map[money.Month]*money.Book, undo func()) {
	ctx, cancel := wait.Share(ctx, 3, Timeout)
	defer cancel()
	journal, closing := &tx.Workflow.Journal, !tx.Workflow.Gated()
	if closing {
		journal.Release(func(money.Attempt) bool { return true }) // No gate is left to read their runs.
	}
	journal.Settle(tx.draw(ctx), tx.Now)

	unfolded, pools := journal.Clone(), map[*openPool]money.PoolUse{}
	for _, pool := range tx.pools {
		pools[pool] = pool.as
	}
	shelf := tx.shelf(ctx)
	shelf.Fold(journal, tx.draw(ctx), closing || tx.Thorough, tx.Now)
	return shelf.Changed(), func() {
		*journal = unfolded
		for _, pool := range tx.pools {
			pool.as = pool.read
			if settled, wasOpen := pools[pool]; wasOpen {
				pool.as = settled
			}
		}
	}
}

// BudgetOnceFolded is the pool as it will be with the costs that a look has just found.
func (tx *Tx) BudgetOnceFolded(ctx context.Context, pool *money.PoolUse) *money.PoolUse {
	_, undo := tx.fold(ctx)
	folded := *pool
	undo()
	return &folded
}

// commitWithBooks stores the workflow, its pools and its books together; or, if that fails, all but the books.
func (tx *Tx) commitWithBooks(ctx context.Context) error {
	books, undo := tx.fold(ctx)
	if len(books) == 0 {
		return tx.write(ctx)
	}
	writes, err := tx.bookWrites(books)
	if err == nil {
		firstTry, cancel := wait.Share(ctx, 2, Timeout)
		defer cancel()
		if err = tx.write(firstTry, writes...); err == nil || errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	// If that write arrived after all, this one is a conflict.
	tx.BooksFault = errors.Join(tx.BooksFault, err)
	undo()
	return tx.write(ctx)
}

func (tx *Tx) bookWrites(books map[money.Month]*money.Book) (writes []store.Write, err error) {
	for _, month := range slices.Sorted(maps.Keys(books)) {
		book, doc := books[month], *tx.books[month]
		book.Repository, doc.Format, doc.ExpiresAt = tx.Workflow.Repository, bookKind.Format, month.ExpiresAt()
		if doc.Body, err = book.Encode(); err != nil {
			return nil, err
		}
		writes = append(writes, store.Write{Document: doc})
	}
	return writes, nil
}

// BooksAreBehind tells whether the journal holds something that no tick may come to fold.
func BooksAreBehind(w *core.Workflow, now time.Time) bool {
	return w.Journal.Overdue(now) || !w.Gated() && !w.Journal.IsZero()
}

// WholeOf adds what the books have of a journal's entry. While they are out of reach, the journal's part must do.
// It is nil if the books of its month are closed.
func (tx *Tx) WholeOf(ctx context.Context, entry *money.Entry) *money.Entry {
	if entry.ReservedUntil != 0 {
		return entry
	}
	ctx, cancel := wait.Share(ctx, 3, Timeout)
	defer cancel()
	if whole, known := tx.shelf(ctx).Whole(*entry, tx.Now); known {
		return whole
	}
	return entry
}
