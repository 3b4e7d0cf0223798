package simulation

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var mutate = flag.Bool("mutants", false, "break the rules one at a time, and see each caught")

// mutants are edits to the real source. Each must be caught by a test, with a failure that matches the pattern.
var mutants = []struct{ name, file, from, to, test, failure string }{
	{"a fork counts", "core/workflow.go", "!run.Fork && g.covers", "g.covers", "Simulation", ruleSkip + "|" + ruleReason},
	{"no slack", "core/policy.go", "interval - min(p.Tick, Day, interval)/2", "interval", "Simulation", ruleSkip},
	{"a gate counts its own skips", "core/observe.go", "return c.grantOf(note.ID) != nil", "return true", "Simulation", ruleSkip},
	{"a carried job takes the re-run's date", "core/history.go", "!j.StartedAt.Before(r.StartedAt))", "true)", "Simulation", ruleSkip},
	{"a lost webhook may hide a failure", "core/inquiry.go", "retries := q.ask.Policy.Retry != nil", "retries := false", "Simulation", ruleSkip},
	{"a conflict is taken for success", "internal/gate/transaction.go", "conflicts == mostConflicts", "conflicts == 0", "Simulation", ruleLoud},
	{"a grant holds nobody back", "core/inquiry.go", "g.Run != q.ask.RunID && q.live(g)", "false", "Simulation", ruleExclusive},
	{"a grant outlives its run", "core/grant.go", "return !g.finished() && (", "return (", "Simulation", ruleReason},
	{"a run needs no look", "internal/gate/look.go", "nextPage: 1,", "nextPage: 0,", "Simulation", ruleTwice},
	{"no brake", "core/inquiry.go", "q.now.Before(q.brakeEnd(e))", "false", "Simulation", ruleHeld},
	{"a pool allows one more", "core/line.go", "paid >= q.pool.Limit", "paid > q.pool.Limit", "Simulation", rulePool},
	{"clocks expire early", "core/bounds.go", "return c.LastAsked.time().Add(", "return c.FirstAsked.time().Add(", "Simulation", ruleBack},
	{"outcomes pile up", "core/bounds.go", "old := len(c.Outcomes) - history;", "old := 0;", "Simulation", ruleBounded},
	{"the deferred lose their places", "core/line.go", "case e.clock.Ticket != 0:", "case false:", "TheKthInLine", "still waits"},
	{"a peek is stored", "core/policy.go", "return !a.Peek && a.Gate.covers", "return a.Gate.covers", "ExtraPeeks", "after peeks"},
	{
		"verify passes over unread jobs", "internal/gate/verify.go",
		"run.ID); err != nil {\n\t\t\t\t\treturn core.CheckResult{}, err", "run.ID); err != nil {\n\t\t\t\t\tcontinue",
		"VerifyNeverPasses", "the verdict is pass",
	},
}

func TestMutants(t *testing.T) {
	if !*mutate {
		t.Skip("run by make simulate-mutants")
	}
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			overlay := writeOverlay(t, m.file, m.from, m.to)
			output, err := exec.CommandContext(t.Context(),
				"go", "test", "-overlay", overlay, "-vet=off", "-count=1", "-run", "^Test"+m.test, ".", "-years=1000").CombinedOutput()
			caught := regexp.MustCompile(`(?m)_test\.go:\d+: (.*(` + m.failure + `).*)$`).FindSubmatch(output)
			if err == nil || caught == nil {
				t.Fatalf("not caught as %q:\n%.2000s", m.failure, output)
			}
			t.Logf("caught: %s", caught[1])
		})
	}
}

func writeOverlay(t *testing.T, file, from, to string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	original, err := filepath.Abs(filepath.Join("..", "..", file))
	must(err)
	source, err := os.ReadFile(original)
	must(err)
	if n := strings.Count(string(source), from); n != 1 {
		t.Fatalf("the mutation no longer applies: %s holds %q %d times", file, from, n)
	}
	dir := t.TempDir()
	mutant, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	must(os.WriteFile(mutant, []byte(strings.Replace(string(source), from, to, 1)), 0o600))
	text, err := json.Marshal(map[string]any{"Replace": map[string]string{original: mutant}})
	must(err)
	must(os.WriteFile(overlay, text, 0o600))
	return overlay
}
