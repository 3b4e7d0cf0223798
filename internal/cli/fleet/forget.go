package fleet

import (
	"cmp"
	"context"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

type forgetCommand struct {
	Repo    *string    `xor:"what" required:"" placeholder:"OWNER/NAME" help:"The repository whose clocks to remove."`
	Narrow  clockFlags `embed:""`
	Damaged bool       `xor:"what" required:"" help:"Remove the records that cannot be opened instead, but none that a newer release wrote."`
	Reason  *string    `placeholder:"TEXT" help:"Why, for the log."`
	Yes     bool       `short:"y" help:"Do not ask first."`
}

func (c *forgetCommand) Run(ctx context.Context, p *cli.Process) error {
	reason, err := reasonFlag(c.Reason)
	if err != nil {
		return err
	}
	if c.Damaged {
		return c.forgetDamaged(ctx, p, reason)
	}
	selector, err := c.Narrow.selector(*c.Repo)
	if err != nil {
		return err
	}
	selector.WholeLists = true
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, selector)
		if err != nil {
			return err
		}
		unreadable := reportFaults(p, view.Faults)
		if len(view.Clocks) == 0 {
			fmt.Fprintln(p.Stderr, "duegate: warning:", f.noMatch(selector, view.Known))
			fmt.Fprintln(p.Stdout, "Nothing was removed.")
			return unreadable
		}
		if err := dashboard.WriteList(p.Stdout, view.Clocks, view.At); err != nil {
			return err
		}
		if err := c.agree(ctx, p, "A job that asks again is judged by the run history that GitHub still has, and may run early.",
			cli.Count(len(view.Clocks), "clock", "clocks"), f.place); err != nil {
			return err
		}
		control := fleet.Control{Action: logbook.Forget, Selector: selector, Reason: reason}
		for _, clock := range view.Clocks {
			control.Clocks = append(control.Clocks, fleet.ClockOf(clock))
		}
		done, err := f.apply(ctx, control)
		fmt.Fprintf(p.Stdout, "Removed %s.\n", cli.Count(done.Changed, "clock", "clocks"))
		return cmp.Or(err, unreadable)
	})
}

func (c *forgetCommand) agree(ctx context.Context, p *cli.Process, consequence, what, place string) error {
	if c.Yes || userAgrees(ctx, p, fmt.Sprintf("\n%s\nRemove %s from %s?", consequence, what, place)) {
		return nil
	}
	fmt.Fprintln(p.Stdout, "Nothing was removed. Answer y, or pass --yes.")
	return cli.ExitCode(cli.ExitFailure)
}
