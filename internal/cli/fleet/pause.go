package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"duegate/internal/advice"
	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/request"
)

// placeFlags say what a pause covers.
type placeFlags struct {
	Repo     *string `xor:"place" placeholder:"GLOB" help:"Only this repository, or those that a pattern such as acme/ml-* matches, instead of the whole fleet."`
	Workflow *string `placeholder:"FILE" help:"Only this workflow of the repository."`
	Pool     *string `xor:"place" placeholder:"NAME" help:"Only the jobs that draw on this pool."`
}

func (c placeFlags) selector() (fleet.Selector, error) {
	repository, badRepository := cli.OptionalFlag("--repo", c.Repo, request.ParseRepositories, "")
	pool, badPool := cli.OptionalFlag("--pool", c.Pool, notBlank, "")
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	if c.Workflow != nil && c.Repo == nil {
		badWorkflow = cli.Usage(errors.New("--workflow needs --repo"))
	}
	return fleet.Selector{Repository: repository, Workflow: workflow, Pool: pool}, cmp.Or(badRepository, badWorkflow, badPool)
}

type pauseCommand struct {
	Place  placeFlags `embed:""`
	For    string     `required:"" placeholder:"DURATION" help:"How long, such as 2h or 3d. The pause then ends by itself."`
	Reason string     `required:"" placeholder:"TEXT" help:"Why. Every run that is held back is told."`
	Yes    bool       `short:"y" help:"Replace a longer pause of the same place."`
}

func (c *pauseCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, badPlace := c.Place.selector()
	length, badLength := request.Unambiguous(request.ParsePositiveDuration, c.For)
	reason, badReason := reasonFlag(&c.Reason)
	if err := cmp.Or(badPlace, cli.FlagError("--for", badLength), badReason); err != nil {
		return cli.Usage(err)
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, fleet.Control{Action: logbook.Pause, Selector: selector, For: length, Reason: reason, CutShort: c.Yes})
		if refusal, refused := errors.AsType[*fleet.Refusal](err); refused && refusal.Code == fleet.CutsShort {
			return fmt.Errorf("%s Nothing was changed: pass --yes to replace it", cli.Plain(refusal.Message))
		} else if err != nil {
			return err
		}
		fmt.Fprintln(p.Stdout, dashboard.DescribePause(*done.Pause, done.At))
		if f.warnOfPlace(selector, done); done.Replaced != nil {
			fmt.Fprintln(p.Stdout, "This replaces its earlier pause.")
		}
		if done.Wider != nil {
			fmt.Fprintln(p.Stdout, "Another pause holds it for longer.", dashboard.DescribePause(*done.Wider, done.At))
		}
		fmt.Fprintf(p.Stdout, "Stored in %s. Runs under way go on, and a bypass still runs.\n", f.place)
		return printCovered(p, done)
	})
}

// warnOfPlace warns if a place has no clocks, as after a slip in a name.
func (f *opened) warnOfPlace(selector fleet.Selector, done fleet.Outcome) {
	switch {
	case done.Unlocated != "":
		fmt.Fprintln(f.process.Stderr, "duegate: warning: cannot tell which clocks this covers:", done.Unlocated)
	case done.Matched == 0 && selector.Pool != "":
		fmt.Fprintf(f.process.Stderr, "duegate: warning: no clock in %s draws on the pool %s: check its spelling\n", f.place, cli.Plain(selector.Pool))
	case done.Matched == 0 && selector.Repository != "":
		fmt.Fprintln(f.process.Stderr, "duegate: warning:", f.noMatch(selector, done.Known))
	}
}

// printCovered lists the clocks, but only counts the whole fleet's.
func printCovered(p *cli.Process, done fleet.Outcome) error {
	switch {
	case len(done.Clocks) > 0:
		fmt.Fprintln(p.Stdout)
		return dashboard.WriteList(p.Stdout, done.Clocks, done.At)
	case done.Matched > 0:
		fmt.Fprintf(p.Stdout, "That is %s.\n", cli.Count(done.Matched, "clock", "clocks"))
	}
	return nil
}

type resumeCommand struct {
	Place  placeFlags `embed:""`
	Reason *string    `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *resumeCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, badPlace := c.Place.selector()
	reason, badReason := reasonFlag(c.Reason)
	if err := cmp.Or(badPlace, badReason); err != nil {
		return err
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, fleet.Control{Action: logbook.Resume, Selector: selector, Reason: reason})
		if err != nil {
			return err
		}
		f.warnOfPlace(selector, done)
		if subject := cli.Plain(logbook.PlaceName(*done.Pause)); done.Changed > 0 {
			fmt.Fprintf(p.Stdout, "Ended the pause of %s.\n", subject)
			err = printCovered(p, done)
		} else {
			fmt.Fprintf(p.Stdout, "There is no pause of %s in %s.\n", subject, f.place)
		}
		if done.Wider != nil {
			fmt.Fprintf(p.Stdout, "Another pause still covers it; `%s` ends that one:\n  %s\n", cli.Plain(advice.ResumeCommand(*done.Wider)), dashboard.DescribePause(*done.Wider, done.At))
		}
		if len(done.Within) > 0 {
			fmt.Fprintln(p.Stdout, "These pauses remain; `duegate resume --repo OWNER/NAME [--workflow FILE]` or `--pool NAME` ends one:")
		}
		for _, pause := range done.Within {
			fmt.Fprintln(p.Stdout, " ", dashboard.DescribePause(pause, done.At))
		}
		return err
	})
}
