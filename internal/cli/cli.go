// Package cli is what every command shares: the process, exit codes, flags and the terminal.
//
// Each package below it exports a struct named Commands, in kong's tags, which a main embeds. A command is a struct of
// flags with the method Run(context.Context, *cli.Process) error.
package cli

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

	"duegate/internal/wait"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-isatty"
)

// Process is what a command may touch, so that tests can stand in for it.
type Process struct {
	Stdin io.Reader
	// Stdout and Stderr, as a command gets them, spell out control characters. See Plain and Verbatim.
	Stdout, Stderr                     io.Writer
	StdoutIsTerminal, StderrIsTerminal bool

	Getenv  func(string) string
	Now     func() time.Time
	Sleep   func(context.Context, time.Duration) error
	Version string
}

// ExitCode ends the program with that code. The command has already said why.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// The exit codes of an error, and of one marked by Usage.
const (
	ExitFailure = 1
	ExitUsage   = 2
)

type usageError struct{ error }

// Usage marks an error as a flag that is missing or bad.
func Usage(err error) error { return usageError{err} }

// Main runs the program's command line, and exits. With no version, the module's or the checkout's is shown.
func Main(commands any, version string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	os.Exit(Run(ctx, commands, os.Args[1:], &Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		StdoutIsTerminal: isatty.IsTerminal(os.Stdout.Fd()), StderrIsTerminal: isatty.IsTerminal(os.Stderr.Fd()),
		Getenv: os.Getenv, Now: time.Now, Sleep: wait.Sleep, Version: cmp.Or(version, "dev"),
	}))
}

// Run parses args into commands, a pointer to a struct, runs the one that they name, and returns its exit code.
func Run(ctx context.Context, commands any, args []string, process *Process) (code int) {
	p := new(*process)
	p.Stdout, p.Stderr = &plainWriter{out: p.Stdout}, &plainWriter{out: p.Stderr}
	// Kong ends --help and --version by calling its exit function, which must not return.
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case ExitCode:
			code = int(cause)
		default:
			panic(cause)
		}
	}()
	parser := kong.Must(commands,
		kong.Name("duegate"), kong.Description("Tells a GitHub Actions workflow whether its costly job is due."),
		kong.Writers(p.Stdout, p.Stderr), kong.Exit(func(code int) { panic(ExitCode(code)) }),
		kong.Vars{"version": "duegate " + p.Version}, kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(p),
		kong.PostBuild(addFieldFlags),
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
	var exit ExitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return int(exit)
	case errors.As(err, &usageError{}):
		fmt.Fprintf(p.Stderr, "duegate: %v (see --help)\n", err)
		return ExitUsage
	}
	fmt.Fprintf(p.Stderr, "duegate: %v\n", err)
	return ExitFailure
}

// WriteJSON writes a value on one line.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
