// Duegate tells a GitHub Actions workflow whether its costly job is due.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"duegate/internal/gate"
)

// version is set by make; otherwise the module's or the checkout's is shown.
var version string

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Demo      demoCommand      `cmd:"" help:"Play some weeks of a repository through the whole system, on loopback."`
	Check     checkCommand     `cmd:"" help:"Decide from run history alone, with no service."`
	Verify    verifyCommand    `cmd:"" help:"Hold a release to its workflows: exit 0 pass, 1 refuse, 3 not measured."`
	Serve     serveCommand     `cmd:"" help:"Run the service in one process. The DUEGATE_ variables configure it."`
	Status    statusCommand    `cmd:"" help:"Show the health of every clock, as a table, JSON or a dashboard."`
	Pause     pauseCommand     `cmd:"" help:"Hold back the fleet's runs, or one repository's, for a while."`
	Resume    resumeCommand    `cmd:"" help:"End a pause early."`
	Forget    forgetCommand    `cmd:"" help:"Remove the clocks of a workflow or job that is gone."`
	Setup     setupCommand     `cmd:"" help:"Create the GitHub App, or adopt one, and store its credentials."`
	Doctor    doctorCommand    `cmd:"" help:"Find what is misconfigured: exit 1 if anything is a fault."`
	InitTable initTableCommand `cmd:"" help:"Create the DynamoDB table named by DUEGATE_TABLE, for local use."`
}

// process is what a command may touch, so that tests can stand in for it.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time
	sleep          func(context.Context, time.Duration) error
}

// exitCode ends the program with that code. The command has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usageError is a flag that is missing or bad.
type usageError struct{ error }

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], &process{os.Stdin, os.Stdout, os.Stderr, os.Getenv, time.Now, gate.Sleep}))
}

func run(ctx context.Context, args []string, p *process) (code int) {
	// Kong ends --help and --version by calling its exit function, which must not return.
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exitCode:
			code = int(cause)
		default:
			panic(cause)
		}
	}()
	parser := kong.Must(&commands{},
		kong.Name("duegate"), kong.Description("Tells a GitHub Actions workflow whether its costly job is due."),
		kong.Writers(p.stdout, p.stderr), kong.Exit(func(code int) { panic(exitCode(code)) }),
		kong.Vars{"version": "duegate " + currentVersion()}, kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(p),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		err = usageError{err}
	} else {
		err = command.Run()
	}
	var exit exitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return int(exit)
	case errors.As(err, &usageError{}):
		fmt.Fprintf(p.stderr, "duegate: %v (see --help)\n", err)
		return exitUsage
	}
	fmt.Fprintf(p.stderr, "duegate: %v\n", err)
	return exitFailure
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
