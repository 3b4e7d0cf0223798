package transfer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duegate/internal/store"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/shell"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheCommandsNameTheirFaultsAndLoseNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	live := must(sqlite.Open("live.db"))
	defer live.Close()
	if err := live.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "p", Name: "n"}, Format: 1}}); err != nil {
		t.Fatal(err)
	}
	expect := func(database string, code int, want string, args ...string) {
		t.Helper()
		got, stdout, stderr := shell.Shell{Env: map[string]string{"DUEGATE_DB": database}}.Run(t, &Commands{}, args...)
		if got != code || !strings.Contains(stdout+stderr, want) {
			t.Errorf("%v exited with %d, want %d and %q: %s%s", args, got, code, want, stdout, stderr)
		}
	}
	expect("live.db", 0, "Exported 1 document from "+must(filepath.Abs("live.db")), "export", "--out", "whole")
	whole := must(os.ReadFile("whole"))
	if mode := must(os.Stat("whole")).Mode(); mode.Perm() != 0o600 {
		t.Errorf("the export's mode is %v", mode)
	}
	expect("live.db", 2, "is a database", "export", "--out", "live.db")
	expect("live.db", 2, "a part of the store", "export", "--out", "live.db-wal")
	expect("live.db", 2, "does not exist", "export", "--out", "nowhere/file")
	expect("missing.db", 1, "missing.db", "export", "--out", "whole")
	expect("live.db", 1, "not empty", "import", "whole")

	if err := os.WriteFile("cut", whole[:len(whole)-1], 0o600); err != nil {
		t.Fatal(err)
	}
	expect("new.db", 1, "from cut: it is cut short", "import", "cut")
	expect("new.db", 1, "not a file that `duegate export` wrote", "import", "live.db")
	expect("new.db", 1, "not a regular file", "import", ".")
	if left := must(filepath.Glob("[mn.]*")); len(left) > 0 {
		t.Errorf("the failures left %v", left)
	}
	expect("new.db", 0, "Imported 1 document", "import", "whole")
}
