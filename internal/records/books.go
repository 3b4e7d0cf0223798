package records

import (
	"fmt"
	"strconv"
	"strings"

	"duegate/core/money"
	"duegate/internal/store"
)

// A repository's books have a partition beside its workflows', with a document for each month and workflow.
const booksPrefix = "books/"

var bookKind = Kind{Format: money.BookFormat}

// BooksPartition has the books of a repository.
func BooksPartition(id int64) string { return booksPrefix + strconv.FormatInt(id, 10) }

// HoldsBook tells whether a key is that of a book.
func HoldsBook(key store.Key) bool { return strings.HasPrefix(key.Partition, booksPrefix) }

// OtherBooks are what a scan leaves out to have only the books whose names begin with a month, or with none no books.
func OtherBooks(month string) store.Omission {
	return store.Omission{Partitions: booksPrefix, ButNames: month}
}

// Workflows are what a scan for books can do without.
var Workflows = store.Omission{Partitions: repositoryPrefix}

// BookKey is the key of a workflow's month.
func BookKey(workflow store.Key, month money.Month) store.Key {
	return store.Key{Partition: booksPrefix + strings.TrimPrefix(workflow.Partition, repositoryPrefix), Name: month.String() + "/" + workflow.Name}
}

// PlaceOfBook undoes bookKey.
func PlaceOfBook(book store.Key) (workflow store.Key, month money.Month, err error) {
	name, file, _ := strings.Cut(book.Name, "/")
	month, err = money.ParseMonth(name)
	return store.Key{Partition: repositoryPrefix + strings.TrimPrefix(book.Partition, booksPrefix), Name: file}, month, err
}

// OpenBook gives an empty book if there is no document.
func OpenBook(doc store.Document) (*money.Book, error) {
	if doc.Version == "" {
		return &money.Book{}, nil
	}
	return decodeBook(doc, money.DecodeBook)
}

// OpenSummary opens only as much of a book as a report needs.
func OpenSummary(doc store.Document) (money.Summary, error) {
	return decodeBook(doc, money.DecodeSummary)
}

func decodeBook[T any](doc store.Document, decode func([]byte) (T, error)) (none T, err error) {
	if err := bookKind.Check(doc); err != nil {
		return none, err
	}
	value, err := decode(doc.Body)
	if err != nil {
		return none, fmt.Errorf("%w %s: %w", ErrDamaged, doc.Key.Name, err)
	}
	return value, nil
}
