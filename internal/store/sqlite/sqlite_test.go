package sqlite_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/store"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/storetest"
)

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "duegate.db") }

func open(t testing.TB, path string) *sqlite.Store {
	t.Helper()
	s, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func get(t testing.TB, s store.Store, name string) store.Document {
	t.Helper()
	document, err := s.Get(t.Context(), store.Key{Partition: "p", Name: name})
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func changed(document store.Document, body string) store.Write {
	document.Format, document.Body = 1, []byte(body)
	return store.Write{Document: document}
}

func commit(t testing.TB, s store.Store, writes ...store.Write) {
	t.Helper()
	if err := s.Commit(t.Context(), writes...); err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, tempPath(t)) })
}

// takingTurns reads through one handle, and writes through it and another in turn.
type takingTurns struct {
	store.Store
	other store.Store
	turn  atomic.Int64
}

func (s *takingTurns) Commit(ctx context.Context, writes ...store.Write) error {
	if s.turn.Add(1)%2 == 0 {
		return s.Store.Commit(ctx, writes...)
	}
	return s.other.Commit(ctx, writes...)
}

func TestContractWithTwoHandlesOnOneFile(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		path := tempPath(t)
		return &takingTurns{Store: open(t, path), other: open(t, path)}
	})
}

func TestPurgeDropsOnlyWhatHasExpired(t *testing.T) {
	s, now := open(t, tempPath(t)), time.Unix(1_800_000_000, 0)
	for name, expiresAt := range map[string]time.Time{"past": now.Add(-time.Hour), "now": now, "soon": now.Add(time.Second), "never": {}} {
		write := changed(get(t, s, name), name)
		write.ExpiresAt = expiresAt
		commit(t, s, write)
	}
	if dropped, err := s.Purge(t.Context(), now); dropped != 2 || err != nil {
		t.Errorf("Purge = %d, %v; want 2", dropped, err)
	}
	var left []string
	for document, err := range s.List(t.Context(), "") {
		if err != nil {
			t.Fatal(err)
		}
		left = append(left, document.Key.Name)
	}
	if want := []string{"never", "soon"}; !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}

// The test runs itself as a second process, which counts upwards in two documents and prints each acknowledged number.
func TestAcknowledgedCommitsSurviveAKill(t *testing.T) {
	const variable, awaited = "SQLITE_TEST_COUNT_IN", 200
	if path := os.Getenv(variable); path != "" {
		s := open(t, path)
		for n := 1; ; n++ {
			commit(t, s, changed(get(t, s, "a"), strconv.Itoa(n)), changed(get(t, s, "b"), strconv.Itoa(n)))
			fmt.Println(n)
		}
	}

	path := tempPath(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+path)
	output, err := child.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	acknowledged := 0
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if acknowledged, err = strconv.Atoi(lines.Text()); err != nil {
			t.Fatalf("the second process printed %q", lines.Text())
		}
		if acknowledged == awaited {
			_ = child.Process.Kill()
		}
	}
	_ = child.Wait()

	s := open(t, path)
	a, b := string(get(t, s, "a").Body), string(get(t, s, "b").Body)
	if stored, _ := strconv.Atoi(a); acknowledged < awaited || stored < acknowledged || a != b {
		t.Errorf("%d commits were acknowledged, but the documents hold %q and %q", acknowledged, a, b)
	}
}

func BenchmarkGetAndCommit(b *testing.B) {
	s, body := open(b, tempPath(b)), string(make([]byte, 1024))
	for b.Loop() {
		commit(b, s, changed(get(b, s, "a"), body))
	}
}
