package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestActionsCommitIsAPullRequestsHead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "event.json")
	env := map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_SHA": "checked-out", "GITHUB_EVENT_PATH": file}
	p := &Process{Getenv: func(name string) string { return env[name] }}
	for payload, want := range map[string]string{
		`{"schedule": "0 3 * * *"}`: "checked-out", `not JSON`: "checked-out", `{"pull_request": {"head": {"sha": "head"}}}`: "head",
	} {
		if err := os.WriteFile(file, []byte(payload), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := p.ActionsCommit(); got != want {
			t.Errorf("with %s: got %q, want %q", payload, got, want)
		}
	}
	delete(env, "GITHUB_ACTIONS")
	if got := p.ActionsCommit(); got != "" {
		t.Errorf("outside Actions: got %q", got)
	}
}
