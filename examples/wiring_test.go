// Package examples runs each recipe, unedited, under act against the real service and the sandbox's GitHub.
package examples

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type texts = map[string]string

// recipe is what the tests read of a workflow file.
type recipe struct {
	On   struct{ Schedule []struct{ Cron string } }
	Jobs map[string]struct {
		Name, Uses  string
		Permissions texts
		Steps       []struct {
			Uses string
			With texts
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

func parseRecipe(t *testing.T, text string) (r recipe) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// calledFile is the recipe that a job's `uses` stands for.
func calledFile(uses string) string {
	file, _, _ := strings.Cut(path.Base(uses), "@")
	return filepath.Join("reusable", file)
}

// readmeExample is the workflow that the README says to paste.
func readmeExample(t *testing.T) string {
	t.Helper()
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(readFile(t, "../README.md"))
	if block == nil {
		t.Fatal("the README has no workflow")
	}
	return block[1]
}

// People copy a recipe and add triggers later, and either input could make the gate throttle those.
func TestEveryRecipeGatesOnlyTheSchedule(t *testing.T) {
	files, _ := filepath.Glob("*.yml")
	recipes := texts{"README.md": readmeExample(t)}
	manual := readFile(t, "../docs/recipes.md")
	for _, file := range files {
		recipes[file] = readFile(t, file)
		if !strings.Contains(manual, "(../examples/"+file+")") {
			t.Errorf("%s is not in docs/recipes.md", file)
		}
	}
	for file, text := range recipes {
		uses := 0
		for _, job := range parseRecipe(t, text).Jobs {
			steps := job.Steps
			if job.Uses != "" {
				steps = parseRecipe(t, readFile(t, calledFile(job.Uses))).Jobs["gate"].Steps
			}
			for _, step := range steps {
				if !strings.Contains(step.Uses, "/duegate@") {
					continue
				}
				if uses++; step.With["gated-events"]+step.With["bypass-events"] != "" {
					t.Errorf("%s has the inputs %q", file, step.With)
				}
			}
		}
		if uses == 0 {
			t.Errorf("%s does not use the action", file)
		}
	}
}

// GitHub refuses to start a call that asks for more than its caller grants. act does not check.
func TestTheCallerGrantsWhatTheReusableWorkflowAsks(t *testing.T) {
	call := parseRecipe(t, readFile(t, "migrate-caller.yml")).Jobs["groom"]
	for id, job := range parseRecipe(t, readFile(t, calledFile(call.Uses))).Jobs {
		for permission, level := range job.Permissions {
			if granted := call.Permissions[permission]; granted != level && granted != "write" {
				t.Errorf("%s asks for %s: %s, and is granted %q", id, permission, level, granted)
			}
		}
	}
}
