package gate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/rules/money"
	"duegate/internal/store"
)

// bookkeeping is a transaction's part in the books. None of it may cost the workflow its write: whatever cannot be done
// stays in the journal, for the next transaction or the sweep.
type bookkeeping struct {
	// thorough asks for everything that is due, though the journal has no news.
	thorough bool
	// books and unreadPools are what has been fetched, or tried.
	books       map[money.Month]*store.Document
	unreadPools map[string]bool
	// missed is why something stayed in the journal, or was lost from it.
	missed error
}

var errJournalFull = errors.New("the books have been out of reach for so long that the oldest costs were dropped")

// share gives one part of the time that is left, so that a hanging book leaves time to store the workflow.
func share(ctx context.Context, parts int, longest time.Duration) (context.Context, context.CancelFunc) {
	allowed := longest
	if deadline, bounded := ctx.Deadline(); bounded {
		allowed = min(allowed, time.Until(deadline)/time.Duration(parts))
	}
	return context.WithTimeout(ctx, allowed)
}

func (tx *transaction) shelf(ctx context.Context) *money.Shelf {
	if tx.books == nil {
		tx.books = map[money.Month]*store.Document{}
	}
	return &money.Shelf{Fetch: func(month money.Month) *money.Book {
		if _, tried := tx.books[month]; !tried {
			doc, err := tx.service.get(ctx, bookKey(tx.doc.Key, month))
			if tx.books[month], tx.missed = nil, errors.Join(tx.missed, err); err == nil {
				tx.books[month] = &doc
			}
		}
		if tx.books[month] == nil {
			return nil
		}
		book, err := openBook(*tx.books[month])
		if err != nil {
			tx.books[month], tx.missed = nil, errors.Join(tx.missed, err)
		}
		return book
	}}
}

// teller changes the transaction's pools. An attempt draws on the window in which it was granted or, if it never asked,
// in which it began. Once that has ended, nothing that becomes known of it touches the pool.
func (tx *transaction) teller(ctx context.Context) money.Teller {
	return func(entry *money.Entry, change money.Draw) (int64, bool) {
		if change.Ends != 0 && change.Ends <= tx.now.Unix() {
			return change.Ends, true
		}
		pool := tx.budget(ctx, change.Pool)
		if pool == nil {
			return 0, false
		}
		if change.Ends == 0 {
			change.Ends = tx.windowOf(entry, pool)
		}
		if change.Ends == pool.Ends.Unix() {
			pool.Reserved = max(pool.Reserved+change.Reserved, 0)
			pool.Dollars = max(pool.Dollars+change.Spent+change.Reserved, pool.Reserved)
		}
		return change.Ends, true
	}
}

// windowOf moves the pool to its current window, and returns the end of the one on which an entry is to draw.
func (tx *transaction) windowOf(entry *money.Entry, pool *core.PoolUse) int64 {
	rules, configured := tx.service.Pools[pool.Name]
	if !configured {
		rules = pool.Pool
	}
	if rules.Budget == 0 {
		return entry.Began // It is a budget no more, so the draw is on a window that has ended.
	}
	at := time.Unix(entry.Began, 0)
	if *pool = pool.At(rules, tx.now); entry.HeldUntil != 0 {
		at = time.Unix(entry.HeldUntil, 0).Add(-money.LongestHold) // The pool may have been out of reach since the grant.
	}
	return core.PoolUse{}.At(rules, at).Ends.Unix()
}

func (tx *transaction) budget(ctx context.Context, name string) *core.PoolUse {
	if tx.unreadPools[name] {
		return nil
	}
	pool, err := tx.pool(ctx, name)
	if err != nil {
		if tx.unreadPools == nil {
			tx.unreadPools = map[string]bool{}
		}
		tx.unreadPools[name], tx.missed = true, errors.Join(tx.missed, err)
	}
	return pool
}

// fold settles the journal with the pools, and moves what it can to the books. undo takes back the move alone.
func (tx *transaction) fold(ctx context.Context) (books map[money.Month]*money.Book, undo func()) {
	ctx, cancel := share(ctx, 3, storeTimeout)
	defer cancel()
	journal, closing := &tx.workflow.Journal, !tx.workflow.Gated()
	if closing {
		journal.Release(func(money.Attempt) bool { return true }) // No gate is left to read their runs.
	}
	journal.Settle(tx.teller(ctx), tx.now)

	unfolded, pools := journal.Clone(), map[*openPool]core.PoolUse{}
	for _, pool := range tx.pools {
		pools[pool] = pool.as
	}
	shelf := tx.shelf(ctx)
	shelf.Fold(journal, tx.teller(ctx), closing || tx.thorough, tx.now)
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

// budgetOnceFolded is the pool as it will be with the costs that a look has just found.
func (tx *transaction) budgetOnceFolded(ctx context.Context, pool *core.PoolUse) *core.PoolUse {
	_, undo := tx.fold(ctx)
	folded := *pool
	undo()
	return &folded
}

// commitWithBooks stores the workflow, its pools and its books together; or, if that fails, all but the books.
// A cached skip brings no news, and so touches none.
func (tx *transaction) commitWithBooks(ctx context.Context) error {
	if !tx.workflow.Journal.HasNews() && !tx.thorough && tx.workflow.Gated() {
		return tx.write(ctx)
	}
	books, undo := tx.fold(ctx)
	if len(books) == 0 {
		return tx.write(ctx)
	}
	writes, err := tx.bookWrites(books)
	if err == nil {
		firstTry, cancel := share(ctx, 2, storeTimeout)
		defer cancel()
		if err = tx.write(firstTry, writes...); err == nil || errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	// If that write arrived after all, this one is a conflict.
	tx.missed = errors.Join(tx.missed, err)
	undo()
	return tx.write(ctx)
}

func (tx *transaction) bookWrites(books map[money.Month]*money.Book) (writes []store.Write, err error) {
	for _, month := range slices.Sorted(maps.Keys(books)) {
		book, doc := books[month], *tx.books[month]
		book.Repository, doc.Format, doc.ExpiresAt = tx.workflow.Repository, bookKind.format, month.ExpiresAt()
		if doc.Body, err = book.Encode(); err != nil {
			return nil, err
		}
		writes = append(writes, store.Write{Document: doc})
	}
	return writes, nil
}
