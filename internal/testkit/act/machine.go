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
var shellTools = strings.Fields(`bash sh env curl jq git basename cat chmod cp cut date dirname find grep head ls mkdir
	mktemp mv od rm sed sleep sort tail tee touch tr wc xargs`)

// Path returns a directory to use as the whole PATH. It holds the shell tools and the given programs, from name to
// file. A program whose file is "" is left out.
func Path(t testing.TB, programs map[string]string) string {
	t.Helper()
	files := map[string]string{}
	for _, name := range shellTools {
		files[name] = lookPath(t, name)
	}
	for _, name := range []string{"sha256sum", "shasum"} {
		files[name], _ = exec.LookPath(name) // a system has one or the other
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

// GoEnv lets a job build duegate from this machine's module cache, and from nowhere else.
func GoEnv(t testing.TB) map[string]string {
	t.Helper()
	return map[string]string{"GOPROXY": "off", "GOMODCACHE": goSetting(t, "GOMODCACHE"), "GOCACHE": goSetting(t, "GOCACHE")}
}

// Root returns the directory of this checkout.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(goSetting(t, "GOMOD"))
}

// copySource copies what the action needs. act packs an action's whole directory, and the checkout may hold gigabytes of tools.
func copySource(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	root := Root(t)
	args := []string{"-R"}
	for _, pattern := range []string{"action*", "go.*", "cmd", "core", "internal"} {
		files, _ := filepath.Glob(filepath.Join(root, pattern))
		args = append(args, files...)
	}
	output(t, exec.Command("cp", append(args, dir)...))
	return dir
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
