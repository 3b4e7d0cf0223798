package demo

import (
	"strings"
	"testing"

	"duegate/internal/testkit/shell"
)

func TestTheDemoAdoptsWhatItsScanSuggestsAndLeavesNothingBehind(t *testing.T) {
	here, temporary := t.TempDir(), t.TempDir()
	t.Chdir(here)
	t.Setenv("TMPDIR", temporary)
	code, rest, stderr := shell.Shell{}.Run(t, &Commands{}, "demo")
	if code != 0 {
		t.Fatal(code, stderr)
	}
	all := rest
	for _, want := range []string{
		"$ duegate scan --org acme", "$176.70", "acme/mobile devices.yml", "acme/docs stale.yml (a gate is not worth it)",
		"$ duegate adopt .github/workflows/devices.yml --repo acme/mobile", "uses: acme/duegate@v1", "Run the suite", "idle-interval: 7d",
		"$ duegate lint", "1 gate in 1 file: 0 faults, 0 warnings", "renames the job", "[job-unmatched]",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", want, all)
		}
	}
	shell.ExpectEmpty(t, ".")
	shell.ExpectEmpty(t, temporary)
}
