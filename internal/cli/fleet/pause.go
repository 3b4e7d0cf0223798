package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/request"
)

// placeFlags say what a pause covers.
type placeFlags struct {
	Repo     *string `placeholder:"OWNER/NAME" help:"Only this repository, instead of the whole fleet."`
	Workflow *string `placeholder:"FILE" help:"Only this workflow of the repository."`
}

func (c placeFlags) selector() (fleet.Selector, error) {
	repository, badRepository := cli.RepositoryFlag(c.Repo, "")
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	if c.Workflow != nil && c.Repo == nil {
		badWorkflow = cli.Usage(errors.New("--workflow needs --repo"))
	}
	return fleet.Selector{Repository: repository, Workflow: workflow}, cmp.Or(badRepository, badWorkflow)
}

type pauseCommand struct {
	Place  placeFlags `embed:""`
	For    string     `required:"" placeholder:"DURATION" help:"How long, such as 2h or 3d. The pause then ends by itself."`
	Reason string     `required:"" placeholder:"TEXT" help:"Why. Every run that is held back is told."`
}

func (c *pauseCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, badPlace := c.Place.selector()
	length, badLength := request.Unambiguous(request.ParsePositiveDuration, c.For)
	reason, badReason := reasonFlag(&c.Reason)
	if err := cmp.Or(badPlace, cli.FlagError("--for", badLength), badReason); err != nil {
		return cli.Usage(err)
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, fleet.Control{Action: fleet.Pause, Selector: selector, For: length, Reason: reason})
		if err != nil {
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
	case done.Matched == 0 && selector.Repository != "":
		fmt.Fprintln(f.process.Stderr, "duegate: warning:", f.noMatch(selector, done.Known))
	}
}

// printCovered lists a repository's clocks, and only counts the fleet's.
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
	Place placeFlags `embed:""`
}

func (c *resumeCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, err := c.Place.selector()
	if err != nil {
		return err
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, fleet.Control{Action: fleet.Resume, Selector: selector})
		if err != nil {
			return err
		}
		f.warnOfPlace(selector, done)
		if subject := dashboard.PlaceOf(*done.Pause); done.Changed > 0 {
			fmt.Fprintf(p.Stdout, "Ended the pause of %s.\n", subject)
			err = printCovered(p, done)
		} else {
			fmt.Fprintf(p.Stdout, "There is no pause of %s in %s.\n", subject, f.place)
		}
		if done.Wider != nil {
			fmt.Fprintf(p.Stdout, "Another pause still covers it; `duegate resume` ends that one:\n  %s\n", dashboard.DescribePause(*done.Wider, done.At))
		}
		if len(done.Within) > 0 {
			fmt.Fprintln(p.Stdout, "These pauses remain; `duegate resume --repo OWNER/NAME [--workflow FILE]` ends one:")
		}
		for _, pause := range done.Within {
			fmt.Fprintln(p.Stdout, " ", dashboard.DescribePause(pause, done.At))
		}
		return err
	})
}
