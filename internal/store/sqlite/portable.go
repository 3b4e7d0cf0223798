package sqlite

import (
	"context"
	"fmt"
	"iter"

	"duegate/internal/store"
)

// Dump implements store.Portable. One query sees one instant, and holds up no writer.
func (s *Store) Dump(ctx context.Context) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		if err := s.dump(ctx, yield); err != nil {
			yield(store.Document{}, fmt.Errorf("read the database: %w", err))
		}
	}
}

func (s *Store) dump(ctx context.Context, yield func(store.Document, error) bool) error {
	rows, err := s.readers.QueryContext(ctx, selectDocuments+"ORDER BY partition, name")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if document, err := scan(rows); err != nil || !yield(document, nil) {
			return err
		}
	}
	return rows.Err()
}

// Restore implements store.Portable, in one transaction.
func (s *Store) Restore(ctx context.Context, documents iter.Seq2[store.Document, error]) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("lock the database: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	put, err := tx.PrepareContext(ctx, putDocument)
	if err != nil {
		return err
	}
	defer put.Close()
	for d, err := range documents {
		if err != nil {
			return err
		}
		// The transaction watches the context, so each statement need not.
		if _, err := put.Exec(d.Key.Partition, d.Key.Name, d.Version, d.Format, store.ExpirySeconds(d.ExpiresAt), d.Body); err != nil {
			return fmt.Errorf("write document %v: %w", d.Key, err)
		}
	}
	return tx.Commit()
}
