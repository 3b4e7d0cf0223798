package workflows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duegate/internal/testkit/shell"
)

// followed writes a workflow, with a follower and some clutter beside it.
func followed(t *testing.T, condition string) (path string) {
	path = shell.WriteFile(t, "nightly.yml", "name: Nightly\n"+nightly)
	for name, text := range map[string]string{
		"after.yaml": "on:\n  workflow_run: {workflows: [Nightly], types: [completed]}\njobs:\n  close:\n    if: " + condition + "\n    steps: [{run: ./close}]\n",
		"broken.yml": "workflow_run: [",
	} {
		must(t, os.WriteFile(filepath.Join(filepath.Dir(path), name), []byte(text), 0o644))
	}
	return path
}

func TestAReaderBesideTheFileMakesASkipCancel(t *testing.T) {
	path := followed(t, "github.event.workflow_run.conclusion == 'success'")
	_, _, stderr := runAdopt(t, shell.Shell{}, path, "--write")
	expectAll(t, stderr, "after.yaml:2 follows", "badge")
	expectAll(t, textOf(t, path), "actions: write", "on-skip: cancel")
	lints := func(wantCode int, want string) {
		t.Helper()
		code, stdout, _ := shell.Shell{}.Run(t, &Commands{}, "lint", path)
		if expectAll(t, stdout, want); code != wantCode {
			t.Errorf("lint exited %d: %s", code, stdout)
		}
	}
	lints(0, "")
	must(t, os.WriteFile(path, []byte(strings.Replace(textOf(t, path), "on-skip: cancel", "", 1)), 0o644))
	lints(1, "after.yaml:2 follows")
}

func TestAFollowerOfCancelledRunsStopsAdoptUnlessOverruled(t *testing.T) {
	path := followed(t, "github.event.workflow_run.conclusion != 'success'")
	for _, c := range []struct {
		onSkip string
		code   int
		want   []string
	}{
		{"", 1, []string{"in after.yaml, add `github.event.workflow_run.conclusion != 'cancelled'` to the if of its job \"close\""}},
		{"Repeat", 0, []string{"actions: read", "on-skip: repeat"}},
		{"cancel", 0, []string{"actions: write", "on-skip: cancel", "cancelled itself too"}},
		{"red", 2, []string{`--on-skip: "red" is not one of repeat, cancel, pass`}},
	} {
		code, stdout, stderr := runAdopt(t, shell.Shell{}, path, "--on-skip", c.onSkip)
		if expectAll(t, stdout+stderr, c.want...); code != c.code {
			t.Errorf("--on-skip %q: exit %d, want %d", c.onSkip, code, c.code)
		}
	}
}
