// Package memory is a store that forgets everything when its process ends.
package memory

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"duegate/internal/store"
)

// Store keeps documents in a map. It never drops an expired one.
type Store struct {
	mu        sync.RWMutex
	documents map[store.Key]store.Document
}

// New returns an empty store.
func New() *Store {
	return &Store{documents: map[store.Key]store.Document{}}
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := cmp.Or(ctx.Err(), key.Validate()); err != nil {
		return store.Document{}, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	document := s.documents[key]
	document.Key = key
	document.Body = bytes.Clone(document.Body)
	return document, nil
}

// Commit implements store.Store.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) error {
	if err := cmp.Or(ctx.Err(), store.Validate(writes)); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, write := range writes {
		if err := write.Check(s.documents[write.Key]); err != nil {
			return err
		}
	}
	for _, write := range writes {
		if write.Delete {
			delete(s.documents, write.Key)
			continue
		}
		s.documents[write.Key] = store.Document{
			Key:       write.Key,
			Version:   store.NewVersion(),
			Format:    write.Format,
			Body:      bytes.Clone(write.Body),
			ExpiresAt: store.ExpiryTime(store.ExpirySeconds(write.ExpiresAt)),
		}
	}
	return nil
}

// List implements store.Store, in order of key.
func (s *Store) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		if err := ctx.Err(); err != nil {
			yield(store.Document{}, err)
			return
		}
		for _, document := range s.snapshot(partition) {
			document.Body = bytes.Clone(document.Body)
			if !yield(document, nil) {
				return
			}
		}
	}
}

func (s *Store) snapshot(partition string) []store.Document {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var documents []store.Document
	for key, document := range s.documents {
		if partition == "" || key.Partition == partition {
			documents = append(documents, document)
		}
	}
	slices.SortFunc(documents, func(a, b store.Document) int {
		return cmp.Or(cmp.Compare(a.Key.Partition, b.Key.Partition), cmp.Compare(a.Key.Name, b.Key.Name))
	})
	return documents
}
