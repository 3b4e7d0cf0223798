package fleet

import (
	"context"
	"errors"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/records"
)

func (c *forgetCommand) forgetDamaged(ctx context.Context, p *cli.Process) error {
	if c.Narrow != (clockFlags{}) {
		return cli.Usage(errors.New("--damaged cannot be narrowed: a damaged record does not say what it held"))
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	damaged, err := fleet.findDamaged(ctx, p)
	if err != nil {
		return err
	}
	if len(damaged) == 0 {
		fmt.Fprintln(p.Stdout, "No record is damaged.")
		return nil
	}
	question := fmt.Sprintf("\nClocks are learnt again from history, a pool starts its window afresh, notices are sent again, and pauses and a month's figures are lost.\nRemove %s from %s?",
		cli.Count(len(damaged), "record", "records"), fleet.place)
	if !c.Yes && !userAgrees(ctx, p, question) {
		fmt.Fprintln(p.Stdout, "Nothing was removed. Answer y, or pass --yes.")
		return cli.ExitCode(cli.ExitFailure)
	}
	count := 0
	defer func() { fmt.Fprintf(p.Stdout, "Removed %s.\n", cli.Count(count, "record", "records")) }()
	for _, report := range damaged {
		removed, err := fleet.Fleet().ForgetDamaged(ctx, report.Key)
		if err != nil {
			return fmt.Errorf("%s: %w", cli.Plain(dashboard.FaultOf(report).Record), err)
		}
		if removed {
			count++
		}
	}
	return nil
}

// findDamaged names each record that cannot be opened, and returns those that no release could.
func (f *fleetStore) findDamaged(ctx context.Context, p *cli.Process) (damaged []records.Report, err error) {
	for report, err := range f.Fleet().Survey(ctx) {
		switch {
		case err != nil:
			return nil, err
		case errors.Is(report.Fault, records.ErrDamaged):
			damaged = append(damaged, report)
			fmt.Fprintf(p.Stdout, "%s: %s\n", cli.Plain(dashboard.FaultOf(report).Record), cli.Plain(report.Fault.Error()))
		case report.Fault != nil:
			fmt.Fprintf(p.Stderr, "duegate: keeping %s: %s\n", cli.Plain(dashboard.FaultOf(report).Record), cli.Plain(report.Fault.Error()))
		}
	}
	return damaged, nil
}
