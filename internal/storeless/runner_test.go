package storeless

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheCommitOfAPullRequestIsItsHead(t *testing.T) {
	event := filepath.Join(t.TempDir(), "event.json")
	env := map[string]string{"GITHUB_SHA": "merge", "GITHUB_EVENT_PATH": event}
	for payload, want := range map[string]string{`{"pull_request": {"head": {"sha": "head"}}}`: "head", `{"schedule": "0 3 * * *"}`: "merge", "<": "merge"} {
		if err := os.WriteFile(event, []byte(payload), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := Runner(func(name string) string { return env[name] }).Commit(); got != want {
			t.Errorf("with %s the commit is %q, want %q", payload, got, want)
		}
	}
}
