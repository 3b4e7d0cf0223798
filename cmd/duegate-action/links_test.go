package main

import (
	"os/exec"
	"strings"
	"testing"
)

// Every job that uses the action downloads its programs, and a Lambda loads all that it links at each cold start.
func TestWhatEachProgramMayLink(t *testing.T) {
	const aws, sqlite = "github.com/aws/", "modernc.org/"
	const workflowFiles, scan, testkit = "duegate/internal/workflowfile", "duegate/internal/cli/scan", "duegate/internal/testkit"
	const sandbox, prometheus = "duegate/internal/sandbox", "github.com/prometheus/"
	lambda := []string{sqlite, prometheus, workflowFiles, "duegate/internal/cli", sandbox, testkit}
	for program, links := range map[string]struct{ needed, barred []string }{
		"cmd/duegate-action": {
			needed: []string{"duegate/internal/gate", "duegate/internal/action"},
			barred: []string{aws, sqlite, prometheus, workflowFiles, "duegate/internal/cli", sandbox, testkit, "duegate/internal/server", "duegate/internal/notify", "html/template"},
		},
		"functions/decide": {needed: []string{aws}, barred: lambda},
		"functions/record": {needed: []string{aws}, barred: lambda},
		// This row shows that the names above still mean something.
		"cmd/duegate": {needed: []string{aws, sqlite, prometheus, sandbox, scan, workflowFiles}, barred: []string{testkit}},
	} {
		packages, err := exec.Command("go", "list", "-buildvcs=false", "-deps", "duegate/"+program).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, packages)
		}
		linked := func(prefix string) bool { return strings.Contains("\n"+string(packages), "\n"+prefix) }
		for _, prefix := range links.needed {
			if !linked(prefix) {
				t.Errorf("%s does not link %s", program, prefix)
			}
		}
		for _, prefix := range links.barred {
			if linked(prefix) {
				t.Errorf("%s links %s", program, prefix)
			}
		}
	}
}
