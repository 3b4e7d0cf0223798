package demo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/testkit/shell"
)

func TestTheDemoWritesADashboardWithNoStore(t *testing.T) {
	if code, _, stderr := (shell.Shell{}).Run(t, &Commands{}, "demo", "--html", ""); code != cli.ExitUsage || !strings.Contains(stderr, "--html:") {
		t.Errorf("a blank --html: exit %d, %s", code, stderr)
	}
	path := filepath.Join(t.TempDir(), "demo.html")
	code, _, stderr := shell.Shell{}.Run(t, &Commands{}, "demo", "--html", path)
	page, err := os.ReadFile(path)
	if code != 0 || err != nil {
		t.Fatal(code, stderr, err)
	}
	for _, health := range core.Healths() {
		if !strings.Contains(string(page), `data-healths="`+string(health)+` "`) {
			t.Errorf("no clock is %s", health)
		}
	}
}
