//go:build integration

package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestIntegrationPublishingKeepsMainCleanAndPinsAlive(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull) // As on a runner, git knows no identity.
	source, remote := cloneAt(t), t.TempDir()
	runIn(t, remote, "git", "init", "--quiet", "--bare")
	runIn(t, source, "git", "remote", "add", "copy", remote)
	runIn(t, source, "git", "push", "--quiet", "copy", "HEAD:refs/heads/main", "HEAD:refs/tags/v1")
	git := func(args ...string) string {
		return strings.TrimSpace(runIn(t, remote, append([]string{"git"}, args...)...))
	}
	main := git("rev-parse", "main")
	publish := func(settings ...string) string {
		printed := strings.Fields(runIn(t, source, append([]string{"make", "-s", "publish-action", "TARGETS=" + runtime.GOOS + "/" + runtime.GOARCH}, settings...)...))
		return printed[len(printed)-1]
	}

	first := publish("REMOTE=" + remote)
	program := "duegate-action-" + runtime.GOOS + "-" + runtime.GOARCH
	want := "LICENSE README.md action.yml action/launch.cjs action/main.cjs action/post.cjs bin/" + program + " licenses/" + program + ".txt"
	if files := strings.Join(strings.Fields(git("ls-tree", "-r", "--name-only", "v1")), " "); files != want || git("rev-list", "v1") != first {
		t.Errorf("it printed %s; v1 has the commits %s and the files %s", first, git("rev-list", "v1"), files)
	}
	if again := publish("REMOTE=copy", "TAG=v2"); again != first || git("rev-parse", "v2") != first {
		t.Errorf("the same source was published as %s and %s", first, again)
	}
	if err := os.WriteFile(filepath.Join(source, "action", "post.cjs"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if second := publish("REMOTE=" + remote); git("rev-list", "v1") != second+"\n"+first {
		t.Errorf("after %s and %s, v1 has the commits %s", first, second, git("rev-list", "v1"))
	}
	if changed := runIn(t, source, "git", "status", "--short", "--ignored"); git("rev-parse", "main") != main || changed != " M action/post.cjs\n" {
		t.Errorf("main has moved, or the source has changed:\n%s", changed)
	}
}

func TestIntegrationPublishingNamesAMistakeBeforeItBuilds(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	for want, c := range map[string]struct{ remote, tag, target string }{
		"REMOTE=":       {" ", "v1", "linux/amd64"},
		`TAG "v 1"`:     {absent, "v 1", "linux/amd64"},
		`"plan9/mips"`:  {absent, "v1", "plan9/mips"},
		"git ls-remote": {absent, "v1", "linux/amd64"},
	} {
		if err := publishAction(io.Discard, c.remote, c.tag, "dev", []string{c.target}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
