package check

import (
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

func TestTextFromGitHubOrAFlagCannotCommandTheTerminal(t *testing.T) {
	const escapes = "\x1b[2J\u009b1m\r\a."
	now := func() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) }
	hub, err := sandbox.Start(now)
	if err != nil {
		t.Fatal(err)
	}
	defer hub.Close()
	repo := hub.AddRepo("acme/shop")
	repo.Start(sandbox.Spec{At: now().Add(-48 * time.Hour)}).Finish(sandbox.Job("audit", "odd"+escapes, sandbox.Step("Audit", "skipped")))
	terminal := shell.Shell{Env: repo.Start(sandbox.Spec{}).Env(), Now: now, Terminal: true}

	for _, args := range [][]string{
		{"check", "--job", "audit", "--step", "Audit", "--explain"},
		{"check", "--interval", escapes},
		{"check", "--" + escapes},
		{"verify", "--workflows", "audit.yml"},
		{"verify", "--workflows", "audit.yml", "--json"},
		{"verify", "--workflows", "audit.yml", "--max-age", escapes},
	} {
		_, stdout, stderr := terminal.Run(t, &Commands{}, args...)
		if shown := strings.ToLower(stdout + stderr); strings.ContainsAny(shown, "\x1b\u009b\r\a") || !strings.Contains(shown, `1b[2j\`) {
			t.Errorf("%q shows %q", args, stdout+stderr)
		}
	}
}
