package fleet

import (
	"cmp"
	"context"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
)

type forgetCommand struct {
	Repo    *string    `xor:"what" required:"" placeholder:"OWNER/NAME" help:"The repository whose clocks to remove."`
	Narrow  clockFlags `embed:""`
	Damaged bool       `xor:"what" required:"" help:"Remove the records that cannot be opened instead, but none that a newer release wrote."`
	Yes     bool       `short:"y" help:"Do not ask first."`
}

func (c *forgetCommand) Run(ctx context.Context, p *cli.Process) error {
	if c.Damaged {
		return c.forgetDamaged(ctx, p)
	}
	c.Narrow.wholeLists = true
	fleet, picked, err := pickClocks(ctx, p, *c.Repo, c.Narrow)
	if err != nil {
		return err
	}
	defer fleet.close()
	unreadable := reportFaults(p, picked.faults)
	if len(picked.clocks) == 0 {
		fmt.Fprintln(p.Stderr, "duegate: warning:", fleet.noMatch(picked))
		fmt.Fprintln(p.Stdout, "Nothing was removed.")
		return unreadable
	}
	if err := dashboard.WriteList(p.Stdout, picked.clocks, p.Now()); err != nil {
		return err
	}
	question := fmt.Sprintf("\nA job that asks again is judged by the run history that GitHub still has, and may run early.\nRemove %s from %s?",
		cli.Count(len(picked.clocks), "clock", "clocks"), fleet.place)
	if !c.Yes && !userAgrees(ctx, p, question) {
		fmt.Fprintln(p.Stdout, "Nothing was removed. Answer y, or pass --yes.")
		return cli.ExitCode(cli.ExitFailure)
	}
	removed, err := picked.change(ctx, fleet.Fleet().Forget)
	fmt.Fprintf(p.Stdout, "Removed %s.\n", cli.Count(removed, "clock", "clocks"))
	return cmp.Or(err, unreadable)
}
