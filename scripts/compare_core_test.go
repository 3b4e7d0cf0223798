//go:build integration

package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const releasedCore = `package core

const Format = 1
const Limit = 1

type Run struct{ ID int64 }

func Due(days int) bool { return days > 0 }
`

func TestIntegrationOnlyCompatibleChangesToCorePass(t *testing.T) {
	script, err := filepath.Abs("compare-core.sh")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"go.mod": {Data: []byte("module sample\n")}, "core/core.go": {Data: []byte(releasedCore)}}); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(script).CombinedOutput(); err == nil {
		t.Errorf("it passed with nothing to compare with: %s", output)
	}
	if output, err := exec.Command(script, "--write").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, c := range []struct{ from, to, complaint string }{
		{"", "", ""},
		{"ID int64", "ID, Attempt int64", ""},
		{"Format = 1", "Format = 2", ""},
		{"Format = 1", "Format = 20", "Format: value changed"},
		{"Limit = 1", "Limit = 2", "Limit: value changed"},
		{"Format = 1\nconst Limit = 1", "Format = 2", "Limit: removed"},
		{"ID int64", "ID int32", "Run.ID: changed"},
		{"func Due", "func due", "Due: removed"},
		{"days > 0", "weeks > 0", "undefined: weeks"},
	} {
		if err := os.WriteFile("core/core.go", []byte(strings.Replace(releasedCore, c.from, c.to, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		if output, err := exec.Command(script).CombinedOutput(); (err != nil) != (c.complaint != "") || !strings.Contains(string(output), c.complaint) {
			t.Errorf("%q to %q gave %v: %s\nwant the complaint %q", c.from, c.to, err, output, c.complaint)
		}
	}
}
