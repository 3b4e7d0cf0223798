//go:build integration

package check

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

func TestIntegrationVerifyTakesAncestorsFromGit(t *testing.T) {
	term := newTerminal(t)
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "none"))
	in := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	in("init")
	for range 3 {
		in("commit", "--allow-empty", "--message", "A change")
	}
	term.repo.Start(sandbox.Spec{File: "ci.yml", SHA: in("rev-parse", "HEAD~2")}).Finish()
	for flags, want := range map[string]string{
		"--ancestors 2": `"distance":2`, "--ancestors 1": `"refuse"`, "--ancestors 9 --commits HEAD~1": `"distance":1`, "--ancestors 1 --commits nowhere": "--ancestors: git",
	} {
		if _, stdout, stderr := term.run(strings.Fields("verify --json --repo acme/shop --workflows ci.yml " + flags)...); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: got %q, want %q", flags, stdout+stderr, want)
		}
	}
}
