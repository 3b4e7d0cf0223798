package fleet

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"duegate/internal/cli"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
)

type statusCommand struct {
	Repo   *string  `placeholder:"OWNER/NAME" help:"Show only this repository."`
	Health []string `sep:"none" placeholder:"LIST" help:"Show only these, comma-separated: silent, miswired, overdue, declined, failing, late, paused, retired, ok. A paused clock also matches what it would be."`
	JSON   bool     `name:"json" help:"Print JSON instead of the table."`
	HTML   *string  `name:"html" placeholder:"FILE" help:"Write a dashboard, as one self-contained page, instead of the table."`
}

func (c *statusCommand) Run(ctx context.Context, p *cli.Process) error {
	selector, err := c.selector()
	if err != nil {
		return err
	}
	pagePath, err := cli.PageFlag(c.HTML)
	if err != nil {
		return err
	}
	if selector.Brief = pagePath == ""; pagePath != "" {
		selector.Spend = &fleet.Period{}
	}
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, selector)
		if err != nil {
			return err
		}
		if selector.Repository != "" && !view.Known {
			fmt.Fprintln(p.Stderr, "duegate: warning:", f.noMatch(selector, false))
		}
		if pagePath != "" {
			apiURL, err := f.apiURL(ctx)
			if err == nil {
				err = cli.WritePage(pagePath, dashboard.Page{Fleet: view, APIURL: apiURL})
			}
			if err != nil {
				return err
			}
		}
		switch {
		case c.JSON:
			err = view.WriteJSON(p.Stdout)
		case pagePath != "":
			fmt.Fprintf(p.Stdout, "Wrote %s. %s\n", *c.HTML, view.Summary())
		default:
			err = view.WriteTable(cli.Verbatim(p.Stdout), p.WantsColour())
		}
		return cmp.Or(err, reportFaults(p, view.Faults))
	})
}

func (c *statusCommand) selector() (selector fleet.Selector, err error) {
	for _, list := range c.Health {
		for name := range strings.SplitSeq(list, ",") {
			health, err := dashboard.ParseHealth(name)
			if err != nil {
				return selector, cli.Usage(fmt.Errorf("--health: %w", err))
			}
			selector.Healths = append(selector.Healths, health)
		}
	}
	selector.Repository, err = cli.RepositoryFlag(c.Repo, "")
	return selector, err
}
