package workflows

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/aymanbagabas/go-udiff"

	"duegate/internal/cli"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/adopt"
	"duegate/internal/workflowfile/readers"
)

type adoptCommand struct {
	File   string `arg:"" help:"The workflow file."`
	Action string `required:"" placeholder:"OWNER/REPO@REF" help:"Your organisation's copy of the action."`
	Write  bool   `help:"Replace the file. Without it, the change is only shown."`

	Job    []string `sep:"none" placeholder:"ID" help:"A costly job, by its id in the file. Repeat it for several."`
	Step   []string `sep:"none" placeholder:"NAME" help:"The step that spends the money, as GitHub lists it. Repeat it for several."`
	Repo   *string  `placeholder:"OWNER/NAME" help:"The repository whose recent runs show the costly steps; by default the checkout's, if there is a token."`
	Cron   string   `placeholder:"CRON" help:"A new, more frequent cron. By default the workflow keeps its own."`
	Starts bool     `help:"Let the service start the workflow on its cron. GitHub keeps a weekly one as a backstop."`
	RunsOn string   `placeholder:"LABEL" help:"The gate's runner; by default ubuntu-slim, or one of the workflow's if all are self-hosted."`
	OnSkip string   `placeholder:"HOW" help:"How a tick that skips ends: repeat, cancel or pass. By default cancel if something reads the workflow's results."`

	Policy cli.FieldFlags `kong:"-"`
}

// Flags makes a flag of each field that sets a policy.
func (c *adoptCommand) Flags() []*kong.Flag {
	return c.Policy.Flags(request.PolicyFields(), map[string]string{
		"branch": "By default the run's own.", "tick": "By default the workflow's crons say.", "gated_events": "By default schedule.",
	})
}

func (c *adoptCommand) options() adopt.Options {
	options := adopt.Options{
		Action: strings.TrimSpace(c.Action), Jobs: c.Job, Steps: c.Step, Starts: c.Starts,
		Cron: strings.Join(strings.Fields(c.Cron), " "), RunsOn: strings.TrimSpace(c.RunsOn), OnSkip: strings.ToLower(strings.TrimSpace(c.OnSkip)),
	}
	for _, field := range request.PolicyFields() {
		if value := c.Policy.Text(field.Name); value != "" {
			options.Policy = append(options.Policy, adopt.Input{Name: request.InputOf(field.Name), Value: value})
		}
	}
	return options
}

func (c *adoptCommand) Run(ctx context.Context, p *cli.Process) error {
	options := c.options()
	if err := options.Check(); err != nil {
		return cli.Usage(cli.AsFlag(err))
	}
	repository, err := cli.RepositoryFlag(c.Repo, "")
	if err != nil {
		return err
	}
	old, err := readFile(c.File)
	if err != nil {
		return c.refuse(p, err)
	}
	if (len(c.Job) == 0 || len(c.Step) == 0) && adopt.IsOpen(old, options) {
		if options.History, err = readHistory(ctx, p, repository, c.File); err != nil {
			return c.refuse(p, err)
		}
	}
	options.Place = readers.Place{File: filepath.Base(c.File), Beside: readingsIn(filepath.Dir(c.File))}
	result, err := adopt.File(old, options)
	if err != nil {
		return c.refuse(p, err)
	}
	if result.AlreadyGated {
		fmt.Fprintf(p.Stderr, "%s has a gate already, and was left as it is. Check it with duegate lint.\n", cli.Plain(c.File))
		if c.Starts {
			fmt.Fprintln(p.Stderr, "To have it started, give the gate a start-cron, add workflow_dispatch, and thin the schedule to once a week.")
		}
		return nil
	}
	if c.Write {
		if err := replace(c.File, result.Text); err != nil {
			return c.refuse(p, err)
		}
	}
	c.show(p, old, result)
	return nil
}

// show keeps standard output for the diff, which git apply and patch -p1 take.
func (c *adoptCommand) show(p *cli.Process, old []byte, result adopt.Result) {
	name := cli.Plain(strings.TrimPrefix(filepath.ToSlash(filepath.Clean(c.File)), "/"))
	diff := udiff.Unified("a/"+name, "b/"+name, string(old), string(result.Text))
	if p.StdoutIsTerminal {
		fmt.Fprint(p.Stdout, strings.ReplaceAll(diff, "\r\n", "\n"))
	} else {
		fmt.Fprint(cli.Verbatim(p.Stdout), diff)
	}
	fmt.Fprintln(p.Stderr)
	for _, note := range result.Notes {
		fmt.Fprintln(p.Stderr, note)
	}
	if c.Write {
		fmt.Fprintf(p.Stderr, "Wrote %s.\n", cli.Plain(c.File))
	} else {
		fmt.Fprintln(p.Stderr, "Nothing was written. Add --write to make this change.")
	}
}

func (c *adoptCommand) refuse(p *cli.Process, err error) error {
	place := c.File
	if line := workflowfile.LineOf(err); line > 0 {
		place += fmt.Sprint(":", line)
	}
	fmt.Fprintln(p.Stderr, cli.Plain(fmt.Sprintf("duegate: %s: not adopted, because %v", place, err)))
	if refusal, ok := errors.AsType[*adopt.Refusal](err); ok {
		fmt.Fprint(p.Stderr, "\n", refusal.ByHand)
	}
	return cli.ExitCode(cli.ExitFailure)
}

type contents []byte

func (c contents) Write(w io.Writer) error {
	_, err := w.Write(c)
	return err
}

// replace swaps the file in one step, which needs leave only from its folder: so the file's own mode is honoured first.
func replace(path string, text contents) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only: make it writable, or leave --write out")
	}
	if err := cli.WritePage(path, text); err != nil {
		return fmt.Errorf("it could not be replaced, and is as it was: %w", withoutPath(err))
	}
	return nil
}
