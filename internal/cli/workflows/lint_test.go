package workflows

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duegate/internal/testkit/shell"
)

// repository makes the current folder one with these workflow files.
func repository(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll(".github/workflows", 0o755))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(".github/workflows", name), []byte(text), 0o644))
	}
}

func gated(t *testing.T) string {
	path := shell.WriteFile(t, "nightly.yml", nightly)
	if code, _, stderr := runAdopt(t, shell.Shell{}, path, "--write"); code != 0 {
		t.Fatal(stderr)
	}
	return textOf(t, path)
}

func runLint(t *testing.T, env map[string]string, args ...string) (code int, stdout, stderr string) {
	return shell.Shell{Env: env}.Run(t, &Commands{}, append([]string{"lint"}, args...)...)
}

func TestLintFindsALaterRename(t *testing.T) {
	text := gated(t)
	repository(t, map[string]string{"a.yml": text, "b.yaml": strings.Replace(text, "  upload:\n", "  upload:\n    name: Upload all\n", 1), "c.yml": nightly, "README.md": "["})
	if code, stdout, _ := runLint(t, nil, "--json", ".github/workflows/a.yml"); code != 0 || stdout != `{"findings":[]}`+"\n" {
		t.Errorf("exit %d: %s", code, stdout)
	}
	for _, paths := range [][]string{nil, {"."}, {".github/workflows", "./.github/workflows/b.yaml"}} {
		code, stdout, stderr := runLint(t, nil, paths...)
		if code != 1 || !strings.HasPrefix(stdout, ".github/workflows/b.yaml:17: fault: ") || !strings.HasSuffix(stdout, " write \"Upload all\". [job-unmatched]\n") ||
			stderr != "Checked 2 gates in 3 files: 1 fault, 0 warnings.\n" {
			t.Errorf("%q: exit %d: %s%s", paths, code, stdout, stderr)
		}
	}
	_, stdout, _ := runLint(t, nil, "--json")
	var report struct{ Findings []map[string]any }
	must(t, json.Unmarshal([]byte(stdout), &report))
	if f := report.Findings[0]; len(f) != 5 || f["file"] != ".github/workflows/b.yaml" || f["line"] != 17.0 || f["id"] != "job-unmatched" || f["level"] != "fault" || f["message"] == "" {
		t.Errorf("the finding is %v", f)
	}
}

func TestAFileThatCannotBeReadDoesNotPass(t *testing.T) {
	repository(t, map[string]string{"off.yml": "# on: push\n"})
	for _, c := range []struct {
		path, want string
		code       int
	}{
		{".", "off.yml:1: warning: The file was not checked", 0},
		{".github/workflows/off.yml", "off.yml:1: fault: The file was not checked", 1},
		{shell.WriteFile(t, "broken.yml", nightly+"\t- x"), "broken.yml:11: fault", 1},
		{"absent", "absent: no such file", 1},
	} {
		if code, stdout, stderr := runLint(t, nil, c.path); code != c.code || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%s: exit %d: %s%s", c.path, code, stdout, stderr)
		}
	}
}

func TestNamesStayTextInAnnotations(t *testing.T) {
	repository(t, map[string]string{"a,b::c.yml": strings.Replace(gated(t), "  upload:\n", "  upload:\n    name: \"100%0A\\n::stop-commands::x\\e[2J\"\n", 1)})
	code, stdout, _ := runLint(t, map[string]string{"GITHUB_ACTIONS": "true"})
	const start = "::error file=.github/workflows/a%2Cb%3A%3Ac.yml,line=17,title=duegate job-unmatched::"
	if code != 1 || !strings.HasPrefix(stdout, start) || strings.Count(stdout, "\n") != 1 || strings.Contains(stdout, "\x1b") || !strings.Contains(stdout, "100%250A") {
		t.Errorf("exit %d: %q", code, stdout)
	}
}

func TestTheRecipesHaveNoFinding(t *testing.T) {
	code, stdout, stderr := runLint(t, nil, "../../../examples", "../../../examples/reusable")
	if code != 0 || stdout != "" || strings.Contains(stderr, " 0 gates") {
		t.Errorf("exit %d: %s%s", code, stdout, stderr)
	}
}
