package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

type dueCommand struct {
	Repo   string     `required:"" placeholder:"OWNER/NAME" help:"The repository whose jobs should run."`
	Narrow clockFlags `embed:""`
	Reason *string    `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *dueCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, badSelector := c.Narrow.selector(c.Repo)
	reason, badReason := reasonFlag(c.Reason)
	if err := cmp.Or(badSelector, badReason); err != nil {
		return err
	}
	return withFleet(ctx, p, func(f *opened) error {
		done, err := f.apply(ctx, fleet.Control{Action: logbook.Due, Selector: selector, Reason: reason})
		if warnOfFaults(p, done.Faults); done.Changed == 0 {
			return cmp.Or(err, f.noMatch(selector, done.Known))
		}
		err = cmp.Or(err, dashboard.WriteList(p.Stdout, done.Clocks, done.At))
		fmt.Fprintf(p.Stdout, "\nMade %s due in %s, until the work has been done. A pause, a pool, a run in flight and the brake still hold.\n",
			cli.Count(done.Changed, "clock", "clocks"), f.place)
		if i := slices.IndexFunc(done.Clocks, func(clock core.Status) bool { return clock.Pause != nil }); i >= 0 {
			fmt.Fprintln(p.Stdout, dashboard.DescribePause(*done.Clocks[i].Pause, done.At))
		}
		return err
	})
}
