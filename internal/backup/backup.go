// Package backup copies a whole store to a file, and a file into an empty store of either kind.
//
// It opens no document, so it carries every kind, and those of a newer release too. It holds one at a time.
package backup

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"duegate/internal/store"
)

// ErrNotEmpty means that an import would mix two fleets.
var ErrNotEmpty = errors.New("the store is not empty")

// Export writes every document of the store, and counts them.
func Export(ctx context.Context, db store.Portable, w io.Writer, now time.Time) (int, error) {
	return write(w, header{Format: format, ID: rand.Text(), At: now.UTC().Truncate(time.Second)}, func(yield func(store.Document, error) bool) {
		for document, err := range db.Dump(ctx) {
			if document.Key == store.ImportKey {
				err = store.ErrHalfImported
			}
			if !document.Key.IsProbe() && !yield(document, err) {
				return
			}
		}
	})
}

// File is an export that has been read to its end, and found sound.
type File struct {
	ExportedAt time.Time
	Documents  int

	id      string
	content io.ReadSeeker
}

// Check reads the whole of an export, so that nothing is imported from one that is cut short or damaged.
func Check(ctx context.Context, content io.ReadSeeker) (File, error) {
	head, documents, err := read(content)
	if err != nil {
		return File{}, err
	}
	file := File{ExportedAt: head.At, id: head.ID, content: content}
	for _, err := range documents {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return File{}, err
		}
		file.Documents++
	}
	return file, nil
}

// Import fills a store that is empty, or in which an import of this same file has not finished.
func (f File) Import(ctx context.Context, db store.Portable) error {
	if err := f.begin(ctx, db); err != nil {
		return err
	}
	if err := f.finish(ctx, db); err != nil {
		return fmt.Errorf("%w; run the same import again to finish it", err)
	}
	return nil
}

// begin leaves a marker with the file's id. While it is there, the store is known to be incomplete.
func (f File) begin(ctx context.Context, db store.Store) error {
	marker, err := db.Get(ctx, store.ImportKey)
	if err != nil || marker.Version != "" && string(marker.Body) == f.id {
		return err
	}
	for document, err := range db.List(ctx, "") {
		switch {
		case err != nil:
			return err
		case document.Key == store.ImportKey, document.Key.IsProbe():
		case marker.Version != "":
			return fmt.Errorf("%w: the import of another file has not finished. Finish that one, or use a new store", ErrNotEmpty)
		default:
			return fmt.Errorf("%w: import into a new file or table, before any service uses it", ErrNotEmpty)
		}
	}
	marker.Format, marker.Body = 1, []byte(f.id)
	return db.Commit(ctx, store.Write{Document: marker})
}

func (f File) finish(ctx context.Context, db store.Portable) error {
	head, documents, err := read(f.content)
	if err != nil {
		return err
	}
	if head.ID != f.id {
		return errors.New("the file changed while it was read")
	}
	if err := db.Restore(ctx, documents); err != nil {
		return err
	}
	marker, err := db.Get(ctx, store.ImportKey)
	if err != nil {
		return err
	}
	return db.Commit(ctx, store.Write{Document: marker, Delete: true})
}
