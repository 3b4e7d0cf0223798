// Package store is the contract between the use cases and a database.
//
// A store is dumb: it keeps opaque documents, and writes them on condition that nobody else has since they were read.
// Every rule about what a document holds is in core.
package store

import (
	"context"
	"errors"
	"iter"
	"time"
)

var (
	// ErrConflict means that a document changed after it was read. Nothing was written: read again and retry.
	ErrConflict = errors.New("the document changed after it was read")
	// ErrBusy is the conflict of a store that is alive, but throttled or locked. Nothing need be read again.
	ErrBusy error = busyError{}
	// ErrNewerFormat means that a later release wrote the record. It is left as it is.
	ErrNewerFormat = errors.New("the record was written by a newer duegate")
)

type busyError struct{}

func (busyError) Error() string        { return "the store is busy" }
func (busyError) Is(target error) bool { return target == ErrConflict }

// Key names a document. Documents of one partition can be listed together.
type Key struct {
	Partition string
	Name      string
}

// Document is one stored record.
type Document struct {
	Key Key
	// Version changes at random with every write. It is empty when there is no such document.
	Version string
	// Format is the version of Body's layout, from 1.
	Format int
	Body   []byte
	// ExpiresAt is when the store may drop the document, which stays readable until it does. Zero is never.
	ExpiresAt time.Time
}

// Write replaces or removes a document. Its Version is the one that was read: empty if the document must not exist yet.
type Write struct {
	Document
	Delete bool
}

// Store keeps documents. Reads see every write that has been acknowledged.
type Store interface {
	// Get returns the document, or one with only its Key set if there is none.
	Get(ctx context.Context, key Key) (Document, error)
	// Commit applies all the writes or none. It fails with ErrConflict if a Version is out of date or the store is busy,
	// and with ErrNewerFormat if a stored Format is higher than its write's.
	Commit(ctx context.Context, writes ...Write) error
	// List yields a partition's documents, or every document if partition is empty, holding one page at a time.
	// One partition comes in order of name.
	List(ctx context.Context, partition string) iter.Seq2[Document, error]
}

// Portable is a store that can be copied out and in whole.
type Portable interface {
	Store
	// Dump yields every document. Where the database can, they are those of one instant.
	Dump(ctx context.Context) iter.Seq2[Document, error]
	// Restore writes the documents as they are, versions included, over whatever has their keys.
	Restore(ctx context.Context, documents iter.Seq2[Document, error]) error
}
