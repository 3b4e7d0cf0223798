// Package sqlite is the embedded store: one file, which several processes on one machine may share.
//
// An acknowledged commit survives the death of the process. A power cut may lose the last few, but never half of one.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"duegate/internal/store"
)

const (
	selectDocuments = "SELECT partition, name, version, format, expires_at, body FROM documents "
	putDocument     = "REPLACE INTO documents (partition, name, version, format, expires_at, body) VALUES (?, ?, ?, ?, ?, ?)"
	// A page ends at either bound, since a document may be a few bytes or 400 KB.
	pageSize, pageBytes = 128, 2 << 20
)

// Store keeps documents in a SQLite database.
type Store struct {
	// Path is the file's full path. Created is true if it held no database before it was opened.
	Path    string
	Created bool

	writer, readers *sql.DB
	// get and replace are all that a cached answer runs.
	get, replace *sql.Stmt
	// writing holds a token while a commit has the writer.
	writing chan struct{}
}

func (s *Store) prepare() (err error) {
	if s.get, err = s.readers.Prepare(selectDocuments + "WHERE partition = ? AND name = ?"); err != nil {
		return err
	}
	s.replace, err = s.writer.Prepare(`UPDATE documents SET version = ?, format = ?, expires_at = ?, body = ?
		WHERE partition = ? AND name = ? AND version = ? AND format <= ?`)
	return err
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := cmp.Or(key.Validate(), ctx.Err()); err != nil {
		return store.Document{}, err
	}
	// A reader waits for no writer, and watching a context would take two goroutines and longer than the read.
	document, err := scan(s.get.QueryRowContext(context.WithoutCancel(ctx), key.Partition, key.Name))
	if errors.Is(err, sql.ErrNoRows) {
		return store.Document{Key: key}, nil
	}
	if err != nil {
		return store.Document{}, fmt.Errorf("read document %v: %w", key, err)
	}
	return document, nil
}

// Commit implements store.Store.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) error {
	if err := store.Validate(writes); err != nil || len(writes) == 0 {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Only the wait for the writer watches the context. SQLite's own wait for its lock ends by itself.
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", store.ErrBusy, ctx.Err())
	}
	err := s.commit(context.WithoutCancel(ctx), writes)
	if isBusy(err) {
		return fmt.Errorf("%w: %w", store.ErrBusy, err)
	}
	return err
}

func (s *Store) commit(ctx context.Context, writes []store.Write) error {
	// The usual commit replaces one document, which takes one statement. If that is refused, the transaction says why.
	if only := writes[0]; len(writes) == 1 && only.Version != "" && !only.Delete {
		if replaced, err := s.tryReplace(ctx, only); err != nil || replaced {
			return err
		}
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("lock the database: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	for _, write := range writes {
		if err := apply(ctx, tx, write); err != nil {
			return err
		}
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit to the database: %w", err)
	}
	return nil
}

func (s *Store) tryReplace(ctx context.Context, write store.Write) (bool, error) {
	result, err := s.replace.ExecContext(ctx,
		store.NewVersion(), write.Format, store.ExpirySeconds(write.ExpiresAt), write.Body,
		write.Key.Partition, write.Key.Name, write.Version, write.Format)
	if err != nil {
		return false, fmt.Errorf("write document %v: %w", write.Key, err)
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}

func apply(ctx context.Context, tx *sql.Tx, write store.Write) error {
	key := write.Key
	var stored store.Document
	err := tx.QueryRowContext(ctx, "SELECT version, format FROM documents WHERE partition = ? AND name = ?",
		key.Partition, key.Name).Scan(&stored.Version, &stored.Format)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("read document %v: %w", key, err)
	}
	if err := write.Check(stored); err != nil {
		return err
	}
	if write.Delete {
		_, err = tx.ExecContext(ctx, "DELETE FROM documents WHERE partition = ? AND name = ?", key.Partition, key.Name)
	} else {
		_, err = tx.ExecContext(ctx, putDocument,
			key.Partition, key.Name, store.NewVersion(), write.Format, store.ExpirySeconds(write.ExpiresAt), write.Body)
	}
	if err != nil {
		return fmt.Errorf("write document %v: %w", key, err)
	}
	return nil
}

// List implements store.Store, in order of key. It holds no connection while it yields, so the caller may write.
func (s *Store) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	return s.list(ctx, partition, store.Omission{})
}

// ScanWithout implements store.Sifter. It finds what to leave out in the index, and never reads those rows.
func (s *Store) ScanWithout(ctx context.Context, omitted store.Omission) iter.Seq2[store.Document, error] {
	return s.list(ctx, "", omitted)
}

func (s *Store) list(ctx context.Context, partition string, omitted store.Omission) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		var after store.Key
		for {
			page, more, err := s.page(ctx, partition, omitted, after)
			if err != nil {
				yield(store.Document{}, fmt.Errorf("list documents: %w", err))
				return
			}
			for _, document := range page {
				if !yield(document, nil) {
					return
				}
				after = document.Key
			}
			if !more {
				return
			}
		}
	}
}

func (s *Store) page(ctx context.Context, partition string, omitted store.Omission, after store.Key) (page []store.Document, more bool, err error) {
	filter := "WHERE partition = ? AND name > ?"
	if partition == "" {
		filter, partition = "WHERE (partition, name) > (?, ?)", after.Partition
	}
	arguments := []any{partition, after.Name}
	if omitted.Partitions != "" {
		filter += " AND (partition < ? OR partition >= ? OR name >= ? AND name < ?)"
		arguments = append(arguments, omitted.Partitions, beyond(omitted.Partitions), omitted.ButNames, beyond(omitted.ButNames))
	}
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	// As in Get: a page is short, and watching a context slows each of its rows.
	rows, err := s.readers.QueryContext(context.WithoutCancel(ctx), selectDocuments+filter+" ORDER BY partition, name LIMIT ?", append(arguments, pageSize)...)
	if err != nil {
		return nil, false, err
	}
	defer rows.Close()
	bytes := 0
	for bytes < pageBytes && rows.Next() {
		document, err := scan(rows)
		if err != nil {
			return nil, false, err
		}
		page, bytes = append(page, document), bytes+len(document.Body)
	}
	return page, len(page) == pageSize || bytes >= pageBytes, rows.Err()
}

// beyond sorts after all the text that begins with a prefix. For an empty one it sorts after none.
func beyond(prefix string) string {
	if prefix == "" {
		return ""
	}
	return prefix + "\xff"
}

// Purge drops the documents that have expired by now, and counts them.
func (s *Store) Purge(ctx context.Context, now time.Time) (int, error) {
	result, err := s.writer.ExecContext(ctx, "DELETE FROM documents WHERE expires_at != 0 AND expires_at <= ?", now.Unix())
	if err != nil {
		return 0, fmt.Errorf("drop expired documents: %w", err)
	}
	dropped, err := result.RowsAffected()
	return int(dropped), err
}

func scan(row interface{ Scan(...any) error }) (store.Document, error) {
	var document store.Document
	var expiry int64
	err := row.Scan(&document.Key.Partition, &document.Key.Name, &document.Version, &document.Format, &expiry, &document.Body)
	document.ExpiresAt = store.ExpiryTime(expiry)
	return document, err
}
