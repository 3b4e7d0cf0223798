package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestSurvivorsAreListedTriedAgainAndExcused(t *testing.T) {
	t.Chdir("../..")
	const rules = "tools/mutate/testdata/rules"
	p := plan{
		rules: rules, suites: []*suite{{dir: rules}}, only: regexp.MustCompile(""), jobs: 1, patience: time.Minute,
		excusesFile: filepath.Join(t.TempDir(), "excused.txt"), caughtFile: filepath.Join(t.TempDir(), "caught.txt"),
	}
	expect := func(passes bool, lines ...string) {
		t.Helper()
		var out strings.Builder
		err := p.run(t.Context(), &out)
		if want := strings.Join(lines, "\n") + "\n"; out.String() != want || (err == nil) != passes {
			t.Fatalf("got %v, and\n%swant\n%s", err, &out, want)
		}
	}
	excuse := func(text string) {
		if err := os.WriteFile(p.excusesFile, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	forced, slim := "due: forced => false", `fee: case "slim" => false`

	// The clause that ends the loop is left for last, so that no other mutant races a short patience.
	p.only = regexp.MustCompile("due:|fee:|=> true")
	expect(false, "survived: "+rules+"/rules.go:5: "+forced, "survived: "+rules+"/rules.go:10: "+slim,
		"7 of 8 clauses tried: 5 caught, 0 hung, 0 excused, 2 survived")

	p.again = true
	excuse("# A reason.\n" + forced + "\n")
	expect(false, "survived: "+rules+"/rules.go:10: "+slim, "1 of 8 clauses tried: 0 caught, 0 hung, 0 excused, 1 survived")

	p.again, p.only = false, regexp.MustCompile("due:")
	expect(true, "4 of 8 clauses tried: 3 caught, 0 hung, 1 excused, 0 survived")

	p.only, p.patience = regexp.MustCompile("halvings.*false"), 100*time.Millisecond
	excuse("gone: x => true\n")
	expect(false, "hung: "+rules+"/rules.go:18: halvings: n <= 1 => false", "excused, but gone: gone: x => true",
		"1 of 8 clauses tried: 0 caught, 1 hung, 0 excused, 0 survived")
}
