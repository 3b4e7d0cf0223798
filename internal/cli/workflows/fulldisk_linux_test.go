package workflows

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"duegate/internal/testkit/shell"
)

// A limit on the size of files stands for a full disk. It binds a whole process, so the test runs itself again.
func TestAFullDiskLeavesTheOldFileWhole(t *testing.T) {
	const variable = "DUEGATE_TEST_FULL_DISK"
	if path := os.Getenv(variable); path != "" {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100}))
		code, _, stderr := runAdopt(t, shell.Shell{}, path, "--write")
		_, _ = os.Stdout.WriteString(stderr)
		os.Exit(code)
	}
	path := shell.WriteFile(t, "nightly.yml", nightly)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = []string{variable + "=" + path}
	printed, _ := child.Output()
	expectAll(t, string(printed), "could not be replaced, and is as it was: file too large")
	left, err := os.ReadDir(filepath.Dir(path))
	if child.ProcessState.ExitCode() != 1 || textOf(t, path) != nightly || err != nil || len(left) != 1 {
		t.Errorf("%v, and the folder holds %v, %v", child.ProcessState, left, err)
	}
}
