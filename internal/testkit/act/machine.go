//go:build integration

package act

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shellTools is what a job finds on its PATH.
var shellTools = strings.Fields(`node bash sh env curl jq git basename cat chmod cp cut date dirname find grep head ls mkdir
	mktemp mv od rm sed sleep sort tail tee touch tr wc xargs`)

// Path returns a directory to use as the whole PATH. It holds the shell tools and the given programs, from name to
// file. A program whose file is "" is left out.
func Path(t testing.TB, programs map[string]string) string {
	t.Helper()
	files := map[string]string{}
	for _, name := range shellTools {
		files[name] = lookPath(t, name)
	}
	for name, file := range programs {
		files[name] = file
	}
	dir := t.TempDir()
	for name, file := range files {
		if file == "" {
			continue
		}
		if err := os.Symlink(file, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Script writes a bash script, to stand in for a program, and returns its file.
func Script(t testing.TB, body string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "script")
	writeFile(t, file, "#!/usr/bin/env bash\n"+body+"\n")
	return file
}

// Duegate builds the command line and returns its file.
func Duegate(t testing.TB) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "duegate")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", file, "./cmd/duegate")
	cmd.Dir = Root(t)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	output(t, cmd)
	return file
}

// Root returns the directory of this checkout.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(goSetting(t, "GOMOD"))
}

func goSetting(t testing.TB, name string) string {
	t.Helper()
	return output(t, exec.Command("go", "env", name))
}

func lookPath(t testing.TB, name string) string {
	t.Helper()
	file, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on the PATH; `make integration` installs it", name)
	}
	return file
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, stderr.String())
	}
	return strings.TrimSpace(string(stdout))
}

func writeFile(t testing.TB, file, text string) {
	t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
}
