//go:build integration

package act

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

// published is kept in memory, since it is built once for all tests and a temporary folder lasts for only one.
var published struct {
	sync.Mutex
	files fstest.MapFS
}

// copyAction returns a folder that holds what the tag v1 does once this checkout has been published.
func copyAction(t testing.TB, withoutPrograms bool) string {
	t.Helper()
	published.Lock()
	defer published.Unlock()
	if published.files == nil {
		published.files = publish(t)
	}
	dir := t.TempDir()
	err := os.CopyFS(dir, published.files)
	if err == nil && withoutPrograms {
		err = os.RemoveAll(filepath.Join(dir, "bin"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func publish(t testing.TB) fstest.MapFS {
	t.Helper()
	remote, clone := t.TempDir(), t.TempDir()
	output(t, exec.Command("git", "init", "--quiet", "--bare", remote))
	output(t, exec.Command("make", "-C", Root(t), "publish-action", "REMOTE="+remote, "TAG=v1", "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH))
	output(t, exec.Command("git", "clone", "--quiet", "--branch", "v1", remote, clone))
	files := fstest.MapFS{}
	for name := range strings.Lines(output(t, exec.Command("git", "-C", clone, "ls-files"))) {
		name = strings.TrimSpace(name)
		var info fs.FileInfo
		data, err := os.ReadFile(filepath.Join(clone, name))
		if err == nil {
			info, err = os.Stat(filepath.Join(clone, name))
		}
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data, Mode: info.Mode()}
	}
	return files
}
