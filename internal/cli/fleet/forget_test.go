package fleet

import (
	"context"
	"io"
	"strings"
	"testing"

	"duegate/internal/cli"
	"duegate/internal/sandbox/rig"
)

func TestForgetAsksFirst(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	for _, answer := range []string{"", "\n", "n\n", "yesterday\n"} {
		f.stdin = strings.NewReader(answer)
		stdout, stderr := f.cli(cli.ExitFailure, "forget", "--repo=acme/api")
		f.has(stdout, "audit.yml", "Nothing was removed")
		f.has(stderr, "Remove 1 clock", "[y/N]")
		f.expectClocks(nil, "acme/api audit.yml audit")
	}
	f.stdin = strings.NewReader("Y\r\n")
	stdout, _ := f.cli(0, "forget", "--repo=acme/api")
	f.has(stdout, "Removed 1 clock.")
	f.expectClocks(nil)
}

func TestForgetTakesAnInterruptForANo(t *testing.T) {
	silence, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if userAgrees(ctx, &cli.Process{Stdin: silence, Stderr: io.Discard}, "Remove?") {
		t.Error("an interrupt was taken for a yes")
	}
}

func TestForgetRemovesOnlyWhatMatches(t *testing.T) {
	f := fleetStart(t)
	for _, fields := range []rig.Fields{{}, {"job": "Lint"}, {"job": "Lint", "scope": "cli"}, {"job": "Lint", "scope": "web"}} {
		f.ask("acme/api", "a.yml", fields)
	}
	f.ask("acme/api", "b.yml", rig.Fields{"job": "Lint"})
	f.ask("acme/web", "a.yml", rig.Fields{"job": "Lint"})
	forget := func(flags ...string) string {
		_, stderr := f.cli(0, append([]string{"forget", "--yes", "--repo=acme/api"}, flags...)...)
		return stderr
	}
	f.has(forget("--job=absent"), "warning: no clock of acme/api matches")
	forget("--workflow=.github/workflows/a.yml", "--job=lint", "--scope", "")
	forget("--scope=./cli/")
	f.expectClocks(nil, "acme/api a.yml *finder*", "acme/api a.yml Lint web", "acme/api b.yml Lint", "acme/web a.yml Lint")
	forget()
	f.expectClocks(nil, "acme/web a.yml Lint")
}

// fleetTypist does something else before typing y.
type fleetTypist func()

func (meanwhile fleetTypist) Read(line []byte) (int, error) {
	meanwhile()
	return copy(line, "y\n"), nil
}

func TestForgetSparesAClockThatItDidNotShow(t *testing.T) {
	f := fleetStart(t)
	f.ask("acme/api", "a.yml", rig.Fields{"job": "old"})
	f.stdin = fleetTypist(func() { f.ask("acme/api", "a.yml", rig.Fields{"job": "new"}) })
	f.cli(0, "forget", "--repo=acme/api")
	f.expectClocks(nil, "acme/api a.yml new")
}
