package fleet

import (
	"context"
	"errors"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

func (c *forgetCommand) forgetDamaged(ctx context.Context, p *cli.Process, reason string) error {
	if c.Narrow != (clockFlags{}) {
		return cli.Usage(errors.New("--damaged cannot be narrowed: a damaged record does not say what it held"))
	}
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, fleet.Selector{Brief: true})
		if err != nil {
			return err
		}
		control := fleet.Control{Action: logbook.ForgetDamaged, Reason: reason}
		for _, fault := range view.Faults {
			if !fault.Damaged {
				fmt.Fprintf(p.Stderr, "duegate: keeping %s: %s\n", cli.Plain(fault.Name()), cli.Plain(fault.Error))
				continue
			}
			control.Records = append(control.Records, fault.Key)
			fmt.Fprintf(p.Stdout, "%s: %s\n", cli.Plain(fault.Name()), cli.Plain(fault.Error))
		}
		if len(control.Records) == 0 {
			fmt.Fprintln(p.Stdout, "No record is damaged.")
			return nil
		}
		if err := c.agree(ctx, p, "Clocks are learnt again from history, a pool starts its window afresh, notices are sent again, and pauses and a month's figures are lost.",
			cli.Count(len(control.Records), "record", "records"), f.place); err != nil {
			return err
		}
		done, err := f.apply(ctx, control)
		fmt.Fprintf(p.Stdout, "Removed %s.\n", cli.Count(done.Changed, "record", "records"))
		return err
	})
}
