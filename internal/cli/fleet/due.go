package fleet

import (
	"cmp"
	"context"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
)

type dueCommand struct {
	Repo   string     `required:"" placeholder:"OWNER/NAME" help:"The repository whose jobs should run."`
	Narrow clockFlags `embed:""`
}

func (c *dueCommand) Run(ctx context.Context, p *cli.Process) error {
	fleet, picked, err := pickClocks(ctx, p, c.Repo, c.Narrow)
	if err != nil {
		return err
	}
	defer fleet.close()
	warnOfFaults(p, picked.faults)
	if len(picked.clocks) == 0 {
		return fleet.noMatch(picked)
	}
	requested, err := picked.change(ctx, fleet.Fleet().Request)
	if requested == 0 {
		return cmp.Or(err, fleet.noMatch(picked))
	}
	err = cmp.Or(err, dashboard.WriteList(p.Stdout, picked.clocks, p.Now()))
	fmt.Fprintf(p.Stdout, "\nMade %s due in %s, until the work has been done. A pause, a pool, a run in flight and the brake still hold.\n",
		cli.Count(requested, "clock", "clocks"), fleet.place)
	for _, clock := range picked.clocks {
		if clock.Pause != nil {
			fmt.Fprintln(p.Stdout, dashboard.DescribePause(*clock.Pause, p.Now()))
			break
		}
	}
	return err
}
