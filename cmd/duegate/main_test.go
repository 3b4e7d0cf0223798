package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"duegate/internal/testkit/shell"
)

func TestTheCommandsAreWired(t *testing.T) {
	want := func(args string, code int, words string) {
		t.Helper()
		if got, stdout, stderr := (shell.Shell{}).Run(t, &commands{}, strings.Fields(args)...); got != code || !strings.Contains(stdout+stderr, words) {
			t.Errorf("%s: exit %d with %q, want %d with %q", args, got, stdout+stderr, code, words)
		}
	}
	want("", 0, "Commands:")
	want("--version", 0, "duegate ")
	want("serve", 1, "DUEGATE_OWNER_IDS")
	want("init-table", 1, "DUEGATE_TABLE")
	for _, command := range kong.Must(&commands{}).Model.Children {
		want(command.Name+" --help", 0, "Usage: duegate "+command.Name)
	}
}
