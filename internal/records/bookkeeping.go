package records

import (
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
	// books are those that have been fetched, or tried.
	books map[money.Month]*store.Document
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

// fold settles the journal, and moves what it can to the books, which has movements of its own. undo takes back that move alone.
func (tx *Tx) fold(ctx context.Context) (books map[money.Month]*money.Book, movements []money.Movement, undo func()) {
	ctx, cancel := wait.Share(ctx, 3, Timeout)
	defer cancel()
	journal, closing := &tx.Workflow.Journal, !tx.Workflow.Gated()
	if closing {
		journal.Release(func(money.Attempt) bool { return true }) // No gate is left to read their runs.
	}
	tx.movements = append(tx.movements, journal.Settle(tx.Now)...)
	unfolded, shelf := journal.Clone(), tx.shelf(ctx)
	movements = shelf.Fold(journal, closing || tx.Thorough, tx.Now)
	return shelf.Changed(), movements, func() { *journal = unfolded }
}

// commitWithBooks stores the workflow, its pools and its books together; or, if that fails, all but the books.
func (tx *Tx) commitWithBooks(ctx context.Context) error {
	books, movements, undo := tx.fold(ctx)
	if len(books) == 0 {
		return tx.write(ctx, nil)
	}
	writes, err := tx.bookWrites(books)
	if err == nil {
		firstTry, cancel := wait.Share(ctx, 2, Timeout)
		defer cancel()
		if err = tx.write(firstTry, movements, writes...); err == nil || errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	// If that write arrived after all, this one is a conflict.
	tx.BooksFault = errors.Join(tx.BooksFault, err)
	undo()
	return tx.write(ctx, nil)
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
func (tx *Tx) WholeOf(ctx context.Context, entry *money.Entry) (_ *money.Entry, complete bool) {
	if entry.ReservedUntil != 0 {
		return entry, true
	}
	ctx, cancel := wait.Share(ctx, 3, Timeout)
	defer cancel()
	if whole, known := tx.shelf(ctx).Whole(*entry, tx.Now); known {
		return whole, true
	}
	return entry, false
}
