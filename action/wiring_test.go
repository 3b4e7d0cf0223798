// Package action holds the shell and jq behind action.yml, and their tests.
package action

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type manifest struct {
	Inputs  map[string]struct{ Description string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, Name, Run, Uses string
			Env                 map[string]string
		}
	}
}

func readFile(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readManifest(t *testing.T) manifest {
	t.Helper()
	var m manifest
	if err := yaml.Unmarshal([]byte(readFile(t, "../action.yml")), &m); err != nil {
		t.Fatal(err)
	}
	if len(m.Inputs) == 0 || len(m.Outputs) == 0 || len(m.Runs.Steps) == 0 {
		t.Fatalf("action.yml lacks inputs, outputs or steps: %+v", m)
	}
	return m
}

func TestInputsReachTheShellOnlyThroughTheEnvironment(t *testing.T) {
	m := readManifest(t)
	for _, step := range m.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %q has an expression in its script", step.Name)
		}
	}
	for name := range m.Inputs {
		variable := "DUEGATE_INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		want := "${{ inputs." + name + " }}"
		if name == "token" { // these variables become the request, which must not hold it
			want = ""
		}
		if got := m.Runs.Steps[0].Env[variable]; got != want {
			t.Errorf("%s is %q, want %q", variable, got, want)
		}
	}
}

func TestNestedActionsArePinnedByCommit(t *testing.T) {
	pinned := regexp.MustCompile(`@[0-9a-f]{40}$`)
	for _, step := range readManifest(t).Runs.Steps {
		if step.Run == "" && !pinned.MatchString(step.Uses) {
			t.Errorf("step %q uses %q, which fails at set-up where an organisation requires commits", step.Name, step.Uses)
		}
	}
}

func TestEachOutputComesFromItsNamesake(t *testing.T) {
	for name, output := range readManifest(t).Outputs {
		if !strings.HasPrefix(output.Value, "${{ steps.answer.outputs."+name+" ") {
			t.Errorf("output %s is %s", name, output.Value)
		}
	}
}

func TestTheManualNamesEveryInputAndOutput(t *testing.T) {
	m, manual := readManifest(t), readFile(t, "../docs/action.md")
	for name := range m.Inputs {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("input %s is not in docs/action.md", name)
		}
	}
	for name := range m.Outputs {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("output %s is not in docs/action.md", name)
		}
	}
}
