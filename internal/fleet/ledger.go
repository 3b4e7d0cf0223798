package fleet

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/store"
)

// ledger makes a report one repository at a time, so that it never holds a year of the fleet's books. A store lists
// workflows and books in any order, so the survey leaves it the journals, and it reads the books afterwards.
type ledger struct {
	db    *records.DB
	query books.Query
	// onlyMonth, unless it is empty, begins the names of the only books that count. They are few enough to be taken from
	// the survey, which spares a second scan.
	onlyMonth string
	// journals has the workflows' records with nothing else in them. Each repository's wait for its books, or those for them.
	journals, books map[int64][]store.Document

	whole  books.Report
	totals map[money.Month]money.Figures
}

func newLedger(db *records.DB, query books.Query, spentOnly bool) *ledger {
	query.Month = cmp.Or(query.Month, money.MonthOf(db.Now()))
	l := &ledger{
		db: db, query: query, journals: map[int64][]store.Document{}, books: map[int64][]store.Document{}, totals: map[money.Month]money.Figures{},
		whole: books.Report{Month: query.Month, Workflows: []books.WorkflowSpend{}, Months: []books.MonthSpend{}, PricesDate: money.ListDate},
	}
	if spentOnly {
		l.onlyMonth = query.Month.String()
	}
	return l
}

// note is given each partition of the survey, which has no books but those of onlyMonth, with the reports on it.
func (l *ledger) note(ctx context.Context, partition []store.Document, reports []records.Report) error {
	key := partition[0].Key
	id := records.RepositoryOf(key)
	if records.HoldsBook(key) {
		l.books[id] = partition
	}
	for _, report := range reports {
		if report.Fault == nil { // The survey names any other.
			journal, err := report.JournalRecord(l.db.Now())
			if err != nil {
				return err
			}
			l.journals[id] = append(l.journals[id], journal)
		}
	}
	if _, read := l.books[id]; read && l.journals[id] != nil {
		return l.add(ctx, id)
	}
	return nil
}

// add reckons a repository, and lets go of its records.
func (l *ledger) add(ctx context.Context, id int64) error {
	own := shelf{l.db.Store, slices.Concat(l.journals[id], l.books[id]), l.onlyMonth}
	delete(l.journals, id)
	delete(l.books, id)
	one, err := (&books.Service{DB: l.db.Over(own)}).Report(ctx, l.query)
	whole := &l.whole
	whole.Workflows, whole.Faults, whole.Known = append(whole.Workflows, one.Workflows...), append(whole.Faults, one.Faults...), whole.Known || one.Known
	for _, month := range one.Months {
		l.totals[month.Month] = l.totals[month.Month].Plus(month.Figures)
	}
	return err
}

func (l *ledger) readBooks(ctx context.Context) error {
	for docs, err := range l.db.Over(store.Without(l.db.Store, records.Workflows)).Partitions(ctx, "") {
		if err == nil && len(docs) > 0 && records.HoldsBook(docs[0].Key) {
			id := records.RepositoryOf(docs[0].Key)
			l.books[id] = docs
			err = l.add(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// report comes after the survey.
func (l *ledger) report(ctx context.Context) (books.Report, error) {
	if l.onlyMonth == "" {
		if err := l.readBooks(ctx); err != nil {
			return books.Report{}, err
		}
	}
	for _, alone := range []map[int64][]store.Document{l.journals, l.books} {
		for _, id := range slices.Sorted(maps.Keys(alone)) {
			if err := l.add(ctx, id); err != nil {
				return books.Report{}, err
			}
		}
	}
	l.whole.Close(l.totals)
	return l.whole, nil
}

// shelf is a store that lists only one repository's journals, and those of its books whose names begin with a prefix.
type shelf struct {
	store.Store
	docs   []store.Document
	prefix string
}

func (s shelf) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if !strings.HasPrefix(key.Name, s.prefix) {
		return s.Store.Get(ctx, key)
	}
	if i := slices.IndexFunc(s.docs, func(doc store.Document) bool { return doc.Key == key }); i >= 0 {
		return s.docs[i], nil
	}
	return store.Document{Key: key}, nil
}

func (s shelf) List(_ context.Context, partition string) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		for _, doc := range s.docs {
			if (partition == "" || partition == doc.Key.Partition) && !yield(doc, nil) {
				return
			}
		}
	}
}
