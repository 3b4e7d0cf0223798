package fleet

import (
	"context"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
)

type whyCommand struct {
	Repo   string     `required:"" placeholder:"OWNER/NAME" help:"The repository."`
	Narrow clockFlags `embed:""`
	JSON   bool       `name:"json" help:"Print status --json for these clocks, with their answers."`
}

func (c *whyCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, err := c.Narrow.selector(c.Repo)
	if err != nil {
		return err
	}
	selector.Log = &fleet.LogPage{Limit: dashboard.ControlsTold}
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, selector)
		if err != nil {
			return err
		}
		if warnOfFaults(p, view.Faults); len(view.Clocks) == 0 {
			fmt.Fprintln(p.Stderr, "duegate: warning:", f.noMatch(selector, view.Known))
		}
		if c.JSON {
			return view.WriteWhyJSON(p.Stdout)
		}
		return view.WriteWhy(p.Stdout)
	})
}
