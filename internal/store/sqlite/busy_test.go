package sqlite

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"duegate/internal/store"
)

func TestALockedFileIsAConflict(t *testing.T) {
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(filepath.Join(t.TempDir(), "duegate.db"))
	check(s, err)
	defer s.Close()
	other, err := Open(s.Path)
	check(other, err)
	defer other.Close()
	check(s.writer.Exec("PRAGMA busy_timeout = 0"))
	lock, err := other.writer.Begin()
	check(lock, err)

	creation := store.Write{Document: store.Document{Key: store.Key{Partition: "p", Name: "n"}, Format: 1}}
	replacement := creation
	replacement.Version = "read"
	for _, write := range []store.Write{creation, replacement} {
		if err := s.Commit(t.Context(), write); !errors.Is(err, store.ErrBusy) || !errors.Is(err, store.ErrConflict) {
			t.Errorf("under the lock, got %v", err)
		}
	}
	check(nil, lock.Rollback())

	synctest.Test(t, func(t *testing.T) {
		queued := &Store{writing: make(chan struct{})}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := queued.Commit(ctx, creation); !errors.Is(err, store.ErrBusy) {
			t.Errorf("behind another commit, got %v", err)
		}
	})
	check(nil, s.Commit(t.Context(), creation))
}
