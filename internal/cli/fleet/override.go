package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/request"
)

type overrideCommand struct {
	Repo     string  `required:"" placeholder:"GLOB" help:"The repositories, such as acme/ml-* or *."`
	Workflow *string `placeholder:"GLOB" help:"Only the workflows whose file has such a name."`
	Interval *string `placeholder:"DURATION" help:"The interval that replaces theirs, such as 30d."`
	Reason   *string `placeholder:"TEXT" help:"Why. Every answer repeats it."`
	For      *string `placeholder:"DURATION" help:"How long it lasts. By default, until it is cleared."`
	Clear    bool    `help:"End the override of these workflows."`
}

func (c *overrideCommand) Run(ctx context.Context, p *cli.Process) error {
	control, err := c.control()
	if err != nil {
		return cli.Usage(err)
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, control)
		if warnOfFaults(p, done.Faults); done.Matched == 0 {
			return cmp.Or(err, f.noMatch(control.Selector, done.Known))
		}
		if done.Dormant > 0 {
			fmt.Fprintf(p.Stdout, "Changed the override of %s whose clocks have expired.\n", cli.Count(done.Dormant, "workflow", "workflows"))
		}
		if done.Changed == 0 {
			if done.Dormant == 0 && err == nil {
				fmt.Fprintln(p.Stdout, "None of these workflows has an override.")
			}
			return err
		}
		return cmp.Or(err, f.describeOverride(p, done))
	})
}

func (f *opened) describeOverride(p *cli.Process, done fleet.Outcome) error {
	err := dashboard.WriteList(p.Stdout, done.Clocks, done.At)
	switch clocks, override := cli.Count(done.Changed, "clock", "clocks"), done.Override; {
	case override == nil:
		fmt.Fprintf(p.Stdout, "\nEnded the override of %s in %s.\n", clocks, f.place)
	case override.Until.IsZero():
		fmt.Fprintf(p.Stdout, "\nSet the interval of %s in %s to %s, until --clear ends it.\n", clocks, f.place, core.Span(override.Interval))
	default:
		fmt.Fprintf(p.Stdout, "\nSet the interval of %s in %s to %s, until %s.\n", clocks, f.place, core.Span(override.Interval), core.Moment(override.Until))
	}
	return err
}

func (c *overrideCommand) control() (control fleet.Control, err error) {
	var badRepository, badWorkflow, badInterval, badReason, badEnd error
	control.Selector.Repository, badRepository = patternFlag("--repo", &c.Repo)
	control.Selector.WorkflowPattern, badWorkflow = cli.OptionalFlag("--workflow", c.Workflow, func(text string) (string, error) {
		return request.ParsePattern(strings.TrimPrefix(strings.TrimSpace(text), ".github/workflows/"))
	}, "")
	switch err = cmp.Or(badRepository, badWorkflow); {
	case err != nil:
		return control, err
	case c.Clear && cmp.Or(c.Interval, c.For) != nil:
		return control, errors.New("--clear takes no --interval or --for")
	case c.Clear:
		control.Action = logbook.ClearOverride
		control.Reason, err = reasonFlag(c.Reason)
		return control, err
	case c.Interval == nil || c.Reason == nil:
		return control, errors.New("give --interval and --reason, or --clear")
	}
	if control.Interval, badInterval = request.Unambiguous(request.ParseDuration, *c.Interval); strings.TrimSpace(*c.Interval) == "" {
		badInterval = errors.New("it is blank")
	}
	control.Action = logbook.Override
	if control.Reason, badReason = reasonFlag(c.Reason); c.For != nil {
		control.For, badEnd = request.Unambiguous(request.ParsePositiveDuration, *c.For)
	}
	return control, cmp.Or(cli.FlagError("--interval", badInterval), badReason, cli.FlagError("--for", badEnd))
}
