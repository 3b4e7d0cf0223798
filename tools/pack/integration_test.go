//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func runIn(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
	}
	return string(output)
}

// cloneAt clones this repository's last commit by URL, and gives it the tags.
func cloneAt(t *testing.T, tags ...string) string {
	t.Helper()
	// Whatever was given to the make that runs these tests must not reach the one that they run.
	for _, name := range []string{"VERSION", "MAKEFLAGS"} {
		t.Setenv(name, "")
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
	clone := t.TempDir()
	runIn(t, clone, "git", "clone", "--quiet", "--no-tags", "file://"+must(filepath.Abs("../..")), ".")
	for _, tag := range tags {
		runIn(t, clone, "git", "tag", tag)
	}
	return clone
}

func remove(t *testing.T, path string) {
	t.Helper()
	if err := os.RemoveAll(path); err != nil {
		t.Fatal(err)
	}
}

func checkVersion(t *testing.T, program, want string) {
	t.Helper()
	if got := runIn(t, t.TempDir(), program, "--version"); got != "duegate "+want+"\n" {
		t.Errorf("--version printed %q, want %s", got, want)
	}
}

func checkDemo(t *testing.T, program string) {
	t.Helper()
	dir := t.TempDir()
	timeline := runIn(t, dir, program, "demo")
	for _, code := range []string{"first_run", "not_due", "in_flight"} {
		if !strings.Contains(timeline, code) {
			t.Errorf("the demo never answered %s:\n%s", code, timeline)
		}
	}
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("the demo left %v behind", left)
	}
}

func TestIntegrationAnUnpackedArchiveRunsTheDemo(t *testing.T) {
	clone, unpacked := cloneAt(t), t.TempDir()
	runIn(t, clone, "make", "release", "VERSION=v9.8.7-rc.1", "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	stem := "duegate_v9.8.7-rc.1_" + runtime.GOOS + "_" + runtime.GOARCH
	runIn(t, unpacked, "tar", "-xzf", filepath.Join(clone, "dist", "duegate_v9.8.7-rc.1", stem+".tar.gz"))
	remove(t, clone)

	program := filepath.Join(unpacked, stem, "duegate")
	checkVersion(t, program, "v9.8.7-rc.1")
	checkDemo(t, program)
}

func TestIntegrationAnInstallFromAGitURLRunsTheDemo(t *testing.T) {
	// v9 is the moving tag by which workflows name the action. It is not a version.
	clone, gobin := cloneAt(t, "v9", "v9.8.7"), t.TempDir()
	t.Setenv("GOBIN", gobin)
	runIn(t, clone, "make", "install")
	remove(t, clone)

	program := filepath.Join(gobin, "duegate")
	checkVersion(t, program, "v9.8.7")
	checkDemo(t, program)
}

func TestIntegrationACheckoutBuildsWithoutGit(t *testing.T) {
	clone, path := cloneAt(t, "v9.8.7"), t.TempDir()
	for _, program := range []string{"go", "make"} {
		if err := os.Symlink(must(exec.LookPath(program)), filepath.Join(path, program)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", path)
	if output := runIn(t, clone, "make", "build"); strings.Contains(output, "git") {
		t.Errorf("make spoke of git:\n%s", output)
	}
	checkVersion(t, filepath.Join(clone, "bin", "duegate"), "dev")
}
