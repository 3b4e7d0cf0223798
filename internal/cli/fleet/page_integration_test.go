//go:build integration

package fleet

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

func TestIntegrationAPageFromDynamoDBLinksToGitHub(t *testing.T) {
	moto := emulator.StartMoto(t)
	for _, variable := range moto.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	table := dynamo.New(moto.Config, "clocks")
	if _, err := table.CreateTable(t.Context()); err != nil {
		t.Fatal(err)
	}
	f := fleetStartOn(t, table, map[string]string{"DUEGATE_TABLE": "clocks"})
	fields := rig.Fields{"job": "audit", "step": "Audit"}
	failed, _ := f.ask("Acme/api.js", "nightly-audit.yaml", fields)
	if err := f.Deliver(failed.Finish(sandbox.Job("audit", "failure", sandbox.Step("Audit", "failure")))); err != nil {
		t.Fatal(err)
	}
	skipped, _ := f.ask("Acme/api.js", "nightly-audit.yaml", fields)

	path := filepath.Join(t.TempDir(), "fleet.html")
	for api, site := range map[string]string{
		"":                             "https://github.com",
		"https://api.acme.ghe.com":     "https://acme.ghe.com",
		"https://git.example/api/v3":   "https://git.example",
		"https://api.example:8/api/v3": "https://api.example:8",
	} {
		f.env["DUEGATE_GITHUB_API_URL"] = api
		f.cli(0, "status", "--html", path)
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		links := map[string]bool{}
		// A link that begins with # stays on the page.
		for _, match := range regexp.MustCompile(`<a href="([^"#][^"]*)"`).FindAllSubmatch(page, -1) {
			links[html.UnescapeString(string(match[1]))] = true
		}
		actions := site + "/Acme/api.js/actions/"
		want := []string{fmt.Sprint(actions, "runs/", failed.ID), fmt.Sprint(actions, "runs/", skipped.ID), actions + "workflows/nightly-audit.yaml"}
		if diff := cmp.Diff(want, slices.Sorted(maps.Keys(links))); diff != "" {
			t.Errorf("%q: %s", api, diff)
		}
		f.has(string(page), fmt.Sprintf(`<a href="%s">Run %d</a>`, want[0], failed.ID))
	}
}

// inShell runs a script in which duegate is a function with this body.
func inShell(t *testing.T, body, script, stdin string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-c", "duegate() { "+body+"; }\n"+script)
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader(stdin)
	out, err := command.Output()
	return string(out), err
}

// argumentsIn are those that a shell gives duegate in a script.
func argumentsIn(t *testing.T, script string) []string {
	t.Helper()
	out, err := inShell(t, `printf '%s\0' "$@"`, script, "")
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

func TestIntegrationAHintsCommandForgetsOnlyItsClock(t *testing.T) {
	clocks := []rig.Fields{
		{"job": "audit"}, {"job": "audit", "step": "Audit"}, {"job": "audit", "scope": "cli"}, {"job": "audit", "branch": "*"},
		{"job": []string{"audit", "fuzz"}}, {"job": "audit", "step": []string{"Audit", "Fuzz"}},
		{"job": "-it's  \"$HOME\" `pwd` * \\n!", "step": "a; b"}, {},
	}
	// A hint is copied from the API, which gives it as it is, or from a terminal, which spells out line feeds.
	for _, form := range []string{"json", "table"} {
		f := fleetStart(t)
		for _, fields := range clocks {
			f.ask("acme/api", "audit.yml", fields)
		}
		f.Clock.Advance(5 * core.Day)
		var commands []string
		if form == "table" {
			stdout, _ := f.cli(0, "status")
			commands = regexp.MustCompile(`duegate forget .*`).FindAllString(stdout, -1)
		} else {
			stdout, _ := f.cli(0, "status", "--json")
			var answer struct{ Clocks []core.Status }
			if err := json.Unmarshal([]byte(stdout), &answer); err != nil {
				t.Fatal(err)
			}
			for _, clock := range answer.Clocks {
				commands = append(commands, regexp.MustCompile(`(?s)duegate forget .*`).FindString(*clock.Hint))
			}
		}
		if len(commands) != len(clocks) {
			t.Fatalf("the %s has the commands %q", form, commands)
		}
		for _, command := range commands {
			stdout, _ := f.cli(0, append(argumentsIn(t, command), "--yes")...)
			f.has(stdout, "Removed 1 clock.")
		}
		f.expectClocks(nil)
	}
}

func TestIntegrationTheDocumentedScriptSeesThroughAPause(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/fleet.md")
	if err != nil {
		t.Fatal(err)
	}
	script := regexp.MustCompile("set -o pipefail\n([^|]*)[^`]*").FindStringSubmatch(string(docs))
	if script == nil {
		t.Fatal("docs/fleet.md has no script")
	}
	f := fleetStart(t)
	f.ran("acme/api", "success")
	f.cli(0, "pause", "--for=30d", "--reason=drill")
	for _, healthy := range []bool{true, false} {
		stdout, _ := f.cli(0, argumentsIn(t, script[1])...)
		if out, err := inShell(t, "cat", script[0], stdout); (err == nil) != healthy || out != fmt.Sprintln(healthy) {
			t.Errorf("healthy is %v, but the script gave %q, %v", healthy, out, err)
		}
		f.Clock.Advance(5 * core.Day)
	}
}
