package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"duegate/core/money"
	"duegate/internal/cli"
	"duegate/internal/fleet"
	"duegate/internal/request"
)

type reportCommand struct {
	Month    *string `placeholder:"YYYY-MM" help:"The month, in UTC. By default this one."`
	Repo     *string `placeholder:"GLOB" help:"Only these repositories, such as acme/ml-*."`
	Baseline *string `placeholder:"DURATION" help:"Measure savings against a run this often. By default the gate's baseline, or else a day or its tick."`
	By       string  `enum:"workflow,pool" default:"workflow" help:"What a row is: workflow or pool."`
	JSON     bool    `name:"json" xor:"form" help:"Print JSON instead of the table."`
	CSV      bool    `name:"csv" xor:"form" help:"Print the rows for a spreadsheet."`
}

func (c *reportCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, err := c.selector()
	if err != nil {
		return cli.Usage(err)
	}
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, selector)
		switch month := view.Spend.Month; {
		case err != nil:
			return err
		case !month.Kept(view.At):
			fmt.Fprintf(p.Stderr, "duegate: warning: a month's figures are kept for %d months, so those of %s are gone\n", money.KeptMonths, month)
		case c.Repo != nil && !view.Known:
			fmt.Fprintf(p.Stderr, "duegate: warning: no repository in %s matches %s: check its spelling\n", f.place, cli.Plain(*c.Repo))
		}
		switch {
		case c.JSON:
			err = view.WriteReportJSON(p.Stdout)
		case c.CSV:
			err = view.WriteCSV(p.Stdout)
		default:
			err = view.WriteReport(p.Stdout)
		}
		return cmp.Or(err, reportFaults(p, view.Faults))
	})
}

func (c *reportCommand) selector() (selector fleet.Selector, err error) {
	period := &fleet.Period{ByPool: c.By == "pool"}
	if c.Month != nil {
		if period.Month, err = money.ParseMonth(*c.Month); err != nil {
			return selector, fmt.Errorf("--month: %w", err)
		}
	}
	if selector.Repository, err = patternFlag("--repo", c.Repo); err != nil {
		return selector, err
	}
	if c.Baseline != nil {
		if period.Baseline, err = request.Unambiguous(request.ParseDuration, *c.Baseline); err == nil && period.Baseline.Minutes() < 5 {
			err = errors.New("no cron runs more often than every five minutes, and m means minutes")
		}
		if err != nil {
			return selector, fmt.Errorf("--baseline: %w", err)
		}
	}
	selector.Spend, selector.NoClocks = period, true
	return selector, nil
}
