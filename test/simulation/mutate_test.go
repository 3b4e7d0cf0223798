package simulation

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var mutate = flag.Bool("mutants", false, "break the rules one at a time, and see each caught")

// mutant breaks one rule, by putting another expression in the place of one in the real source.
type mutant struct {
	name, file string
	// at occurs once in the file. The expression is the part of it between « and », or else all of it.
	at, to string
	// by is the test that must fail, or else the -with of the worlds in which the simulation must catch it.
	by string
}

// mutantSwitch joins each mutated package, so that one build holds every mutant and MUTANT picks one by name.
const mutantSwitch = `package %s

import "os"

var activeMutant = os.Getenv("MUTANT")

func mutated[T any](name string, sound, broken T) T {
	if name == activeMutant {
		return broken
	}
	return sound
}
`

var (
	firstFailure = regexp.MustCompile(`_test\.go:\d+: (seed \d+: .*)|--- FAIL: Test[^S].*\n(?: +--- .*\n)* +\S+_test\.go:\d+: (.*)`)
	failedSeed   = regexp.MustCompile(`^seed (\d+)`)
)

func TestMutants(t *testing.T) {
	if !*mutate {
		t.Skip("run by make simulate-mutants")
	}
	program := buildMutants(t)
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			test, worlds := "TestSimulation", m.by
			if strings.HasPrefix(m.by, "Test") {
				test, worlds = m.by, ""
			}
			play := func(mutant, flag string) ([]byte, error) {
				cmd := exec.CommandContext(t.Context(), program, "-test.run=^"+test, "-with="+worlds, flag)
				cmd.Env = append(os.Environ(), "MUTANT="+mutant, "GOMAXPROCS=1")
				return cmd.CombinedOutput()
			}
			output, _ := play(m.name, fmt.Sprint("-years=", *years))
			found := firstFailure.FindSubmatch(output)
			if found == nil {
				t.Fatalf("%s is not caught: %.300s", m.name, output)
			}
			caught, seed := string(found[1])+string(found[2]), "0"
			if number := failedSeed.FindStringSubmatch(caught); number != nil {
				seed = number[1]
			}
			if _, err := play("", "-seed="+seed); err != nil {
				t.Fatalf("the sound rules fail too: %s", caught)
			}
			t.Logf("%s: %.200s", m.name, caught)
		})
	}
}

func TestEveryMutantStillApplies(t *testing.T) {
	mutatedSources(t)
	// A search for worlds that no seed makes would never end.
	var descriptions []string
	for seed := range uint64(4000) {
		for _, r := range newWorld(seed).repos {
			descriptions = append(descriptions, r.describe())
		}
	}
	for _, m := range mutants {
		if !strings.HasPrefix(m.by, "Test") && !slices.ContainsFunc(descriptions, func(d string) bool { return holdsEach(d, m.by) }) {
			t.Errorf("%q is sought in worlds with %q, and there are none", m.name, m.by)
		}
	}
}

// mutatedSources has, by path, each file with all its mutants in place, and the switch for its package.
func mutatedSources(t *testing.T) map[string]string {
	sources := map[string]string{}
	for _, m := range mutants {
		file, err := filepath.Abs(filepath.Join("..", "..", m.file))
		if err == nil && sources[file] == "" {
			var source []byte
			source, err = os.ReadFile(file)
			sources[file] = string(source)
		}
		if err != nil {
			t.Errorf("%q no longer applies: %v", m.name, err)
			continue
		}
		sources[file] = m.applyTo(t, sources[file])
		sources[filepath.Join(filepath.Dir(file), "mutant.go")] = fmt.Sprintf(mutantSwitch, filepath.Base(filepath.Dir(file)))
	}
	return sources
}

// buildMutants compiles this package's tests against an overlay, so the product has no hooks and its files stay as they are.
func buildMutants(t *testing.T) (program string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, copies := t.TempDir(), map[string]string{}
	for file, source := range mutatedSources(t) {
		copies[file] = filepath.Join(dir, fmt.Sprint(len(copies), ".go"))
		must(os.WriteFile(copies[file], []byte(source), 0o600))
	}
	overlay, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "mutants.test")
	text, err := json.Marshal(map[string]any{"Replace": copies})
	must(err)
	must(os.WriteFile(overlay, text, 0o600))
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("the mutants do not build: %v\n%s", err, output)
	}
	return program
}

func (m mutant) applyTo(t *testing.T, source string) string {
	before, expression, after := "", m.at, ""
	if parts := strings.Split(strings.ReplaceAll(m.at, "»", "«"), "«"); len(parts) == 3 {
		before, expression, after = parts[0], parts[1], parts[2]
	}
	at := before + expression + after
	if n := strings.Count(source, at); n != 1 {
		t.Errorf("%q no longer applies: %s holds %q %d times", m.name, m.file, at, n)
		return source
	}
	return strings.Replace(source, at, fmt.Sprintf("%smutated(%q, %s, %s)%s", before, m.name, expression, m.to, after), 1)
}
