package sqlite_test

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"duegate/internal/store/sqlite"
)

func TestAnyNameMakesExactlyThatPrivateFile(t *testing.T) {
	for _, name := range []string{"plain.db", "what?mode=ro", "a#b", "100%25 sure.db", ":memory:", "file:x"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			s := open(t, name)
			commit(t, s, changed(get(t, s, "a"), "kept"))

			for _, suffix := range []string{"", "-wal", "-shm"} {
				if info, err := os.Stat(name + suffix); err != nil {
					t.Error(err)
				} else if info.Mode().Perm() != 0o600 {
					t.Errorf("%s has the mode %v", info.Name(), info.Mode())
				}
			}
			again, err := sqlite.OpenExisting(name)
			if err != nil {
				t.Fatal(err)
			}
			defer again.Close()
			if body := string(get(t, again, "a").Body); body != "kept" {
				t.Errorf("a second handle reads %q", body)
			}
		})
	}
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	path := tempPath(t)
	if _, err := sqlite.OpenExisting(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want fs.ErrNotExist with the path", err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 0 {
		t.Errorf("it left %v", entries)
	}
}

func TestManyMayCreateTheFileAtOnce(t *testing.T) {
	path := tempPath(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			s, err := sqlite.Open(path)
			if err == nil {
				err = s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestAFileThatCannotBeUsedIsNamedAndLeftAlone(t *testing.T) {
	for cause, prepare := range map[string]func(path string) error{
		"not a database":  func(path string) error { return os.WriteFile(path, []byte("some notes\n"), 0o600) },
		"another program": func(path string) error { return execute(path, "CREATE TABLE recipes (name)") },
		"a newer duegate": func(path string) error {
			s, err := sqlite.Open(path)
			if err != nil {
				return err
			}
			return errors.Join(s.Close(), execute(path, "PRAGMA user_version = 2"))
		},
		"a directory": func(path string) error { return os.Mkdir(path, 0o700) },
		"no such":     func(path string) error { return os.Remove(filepath.Dir(path)) },
	} {
		t.Run(cause, func(t *testing.T) {
			path := tempPath(t)
			if err := prepare(path); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(path)
			if _, err := sqlite.Open(path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want the path and %q", err, cause)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func execute(path, statement string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.Exec(statement)
	return errors.Join(err, db.Close())
}
