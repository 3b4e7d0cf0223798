// Package shell runs duegate's commands inside a test, as a person would from a shell.
package shell

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"duegate/internal/cli"
)

// Shell is the surroundings of a command. Its zero value has no variables, no input and the real time.
type Shell struct {
	Env   map[string]string
	Stdin io.Reader
	Now   func() time.Time
	// Terminal makes both streams pass for terminals.
	Terminal bool
}

// Run runs a command line against commands, a pointer to a fresh struct such as a package's Commands. Nothing sleeps.
func (s Shell) Run(t testing.TB, commands any, args ...string) (code int, stdout, stderr string) {
	if s.Stdin == nil {
		s.Stdin = strings.NewReader("")
	}
	if s.Now == nil {
		s.Now = time.Now
	}
	var out, errs strings.Builder
	code = cli.Run(t.Context(), commands, args, &cli.Process{
		Stdin: s.Stdin, Stdout: &out, Stderr: &errs, StdoutIsTerminal: s.Terminal, StderrIsTerminal: s.Terminal,
		Getenv: func(name string) string { return s.Env[name] }, Now: s.Now,
		Sleep: func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
	})
	return code, out.String(), errs.String()
}
