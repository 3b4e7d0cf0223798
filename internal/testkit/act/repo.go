//go:build integration

package act

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Repo is a git repository, on the branch main, for a workflow to run in.
type Repo struct {
	Dir string
}

// NewRepo makes a repository whose first commit holds the files.
func NewRepo(t testing.TB, files map[string]string) *Repo {
	t.Helper()
	r := &Repo{Dir: t.TempDir()}
	r.Git(t, "init", "--quiet", "--initial-branch", "main")
	r.Commit(t, files)
	return r
}

// Commit writes the files, from path to text, and returns the new commit. A text that starts with "#!" is executable.
func (r *Repo) Commit(t testing.TB, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		writeFile(t, filepath.Join(r.Dir, name), text)
	}
	r.Git(t, "add", "--all")
	r.Git(t, "commit", "--quiet", "--allow-empty", "--message", "Change something")
	return r.Head(t)
}

// Head returns the newest commit.
func (r *Repo) Head(t testing.TB) string {
	t.Helper()
	return r.Git(t, "rev-parse", "HEAD")
}

// Git runs git in the repository, without the user's own settings, and returns what it printed.
func (r *Repo) Git(t testing.TB, args ...string) string {
	t.Helper()
	cmd := exec.Command(lookPath(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = []string{"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"}
	return output(t, cmd)
}
