package backup_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/backup"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

var now = time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *sqlite.Store {
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "duegate.db"))
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// filledStore has documents of no kind that duegate knows.
func filledStore(t *testing.T, count int) *sqlite.Store {
	db := newStore(t)
	for i := range count {
		d := store.Document{Key: store.Key{Partition: fmt.Sprint("unknown/", i%3), Name: fmt.Sprintf("é\n\"%d", i)}, Format: 1 + 40*i}
		if i > 0 {
			d.Body, d.ExpiresAt = []byte{0xff, 0, byte(i)}, now.Add(time.Duration(i-2)*time.Hour)
		}
		must(t, db.Commit(t.Context(), store.Write{Document: d}))
	}
	return db
}

func contents(t *testing.T, db store.Store) (all []store.Document) {
	for document, err := range db.List(t.Context(), "") {
		must(t, err)
		all = append(all, document)
	}
	return all
}

func export(t *testing.T, db store.Portable) []byte {
	var out bytes.Buffer
	_, err := backup.Export(t.Context(), db, &out, now)
	must(t, err)
	return out.Bytes()
}

func load(t *testing.T, content []byte, db store.Portable) error {
	file, err := backup.Check(t.Context(), bytes.NewReader(content))
	must(t, err)
	return file.Import(t.Context(), db)
}

func TestEveryDocumentArrivesAsItWas(t *testing.T) {
	for _, count := range []int{0, 5} {
		from, to := filledStore(t, count), newStore(t)
		must(t, load(t, export(t, from), to))
		if diff := cmp.Diff(contents(t, from), contents(t, to)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAStoreInUseIsRefusedAndLeftAlone(t *testing.T) {
	db := filledStore(t, 1)
	before := contents(t, db)
	if err := load(t, export(t, filledStore(t, 5)), db); !errors.Is(err, backup.ErrNotEmpty) || !cmp.Equal(before, contents(t, db)) {
		t.Errorf("got %v, and %+v", err, contents(t, db))
	}
}

func TestWhatAProbeLeftIsNoData(t *testing.T) {
	from, to := newStore(t), newStore(t)
	for name, db := range map[string]store.Store{"from": from, "to": to} {
		must(t, db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "probe", Name: name}, Format: 1}}))
	}
	if err := load(t, export(t, from), to); err != nil || len(contents(t, to)) != 1 {
		t.Errorf("got %v, and %+v", err, contents(t, to))
	}
}

func TestEveryCutAndEveryChangedByteIsFound(t *testing.T) {
	const gzipHeader = 10 // It holds nothing of the export.
	whole := export(t, filledStore(t, 5))
	for i := range whole {
		if _, err := backup.Check(t.Context(), bytes.NewReader(whole[:i])); !strings.Contains(fmt.Sprint(err), "cut short") {
			t.Errorf("cut to %d of %d bytes: got %v", i, len(whole), err)
		}
		changed := slices.Clone(whole)
		changed[i] ^= 0xff
		if _, err := backup.Check(t.Context(), bytes.NewReader(changed)); err == nil && i >= gzipHeader {
			t.Errorf("a change to byte %d passed", i)
		}
	}
}

func TestOtherFilesAreRefusedForWhatTheyAre(t *testing.T) {
	zip := func(text string) []byte {
		var out bytes.Buffer
		zipper := gzip.NewWriter(&out)
		fmt.Fprint(zipper, text)
		must(t, zipper.Close())
		return out.Bytes()
	}
	const head = `{"duegate_export": 1, "id": "x"}`
	for want, content := range map[string][]byte{
		"not a file that":    []byte("SQLite format 3\x00"),
		"`duegate export`":   zip(`{"clocks": []}`),
		"newer duegate":      zip(`{"duegate_export": 2}`),
		"cut short":          zip(head),
		"0 documents, not 3": zip(head + `{"documents": 3}`),
		"no version":         zip(head + `{"partition": "p", "name": "n"}{"documents": 1}`),
		"after its last":     bytes.Repeat(export(t, newStore(t)), 2),
	} {
		if _, err := backup.Check(t.Context(), bytes.NewReader(content)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// dying restores two documents and then fails, as a table can.
type dying struct{ *sqlite.Store }

func (d dying) Restore(ctx context.Context, documents iter.Seq2[store.Document, error]) error {
	return errors.Join(context.Canceled, d.Store.Restore(ctx, func(yield func(store.Document, error) bool) {
		left := 2
		for document, err := range documents {
			if left--; left < 0 || !yield(document, err) {
				return
			}
		}
	}))
}

func TestAnInterruptedImportIsKnownAndOnlyItsOwnFileFinishesIt(t *testing.T) {
	from, to := filledStore(t, 5), newStore(t)
	content := export(t, from)
	if err := load(t, content, dying{to}); !strings.Contains(fmt.Sprint(err), "again") {
		t.Fatalf("got %v", err)
	}
	_, exported := backup.Export(t.Context(), to, new(bytes.Buffer), now)
	if probed := store.Probe(t.Context(), to, now); !errors.Is(probed, store.ErrHalfImported) || !errors.Is(exported, store.ErrHalfImported) {
		t.Errorf("the probe got %v, and an export %v", probed, exported)
	}
	if err := load(t, export(t, filledStore(t, 1)), to); !errors.Is(err, backup.ErrNotEmpty) {
		t.Errorf("another file got %v", err)
	}
	must(t, load(t, content, to))
	must(t, store.Probe(t.Context(), to, now))
	if diff := cmp.Diff(contents(t, from), contents(t, to)); diff != "" {
		t.Error(diff)
	}
}

func TestADumpIsOfOneInstant(t *testing.T) {
	db := filledStore(t, 200)
	before := contents(t, db)
	var dumped []store.Document
	for document, err := range db.Dump(t.Context()) {
		must(t, err)
		if dumped = append(dumped, document); len(dumped) == 1 {
			must(t, db.Commit(t.Context(), store.Write{Document: before[len(before)-1], Delete: true}))
		}
	}
	if diff := cmp.Diff(before, dumped); diff != "" {
		t.Error(diff)
	}
}
