package fleet

import (
	"context"
	"fmt"
	"strings"

	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
)

type statusCommand struct {
	Repo   *string  `placeholder:"OWNER/NAME" help:"Show only this repository."`
	Health []string `sep:"none" placeholder:"LIST" help:"Show only these, comma-separated: silent, miswired, overdue, declined, failing, paused, retired, ok. A paused clock also matches what it would be."`
	JSON   bool     `name:"json" help:"Print JSON instead of the table."`
	HTML   *string  `name:"html" placeholder:"FILE" help:"Write a dashboard, as one self-contained page, instead of the table."`
}

func (c *statusCommand) Run(ctx context.Context, p *cli.Process) error {
	filter, err := c.filter()
	if err != nil {
		return err
	}
	pagePath, err := cli.PageFlag(c.HTML)
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	progress := p.StartProgress("workflow", "workflows")
	snapshot, err := dashboard.Gather(ctx, fleet.Set, filter, progress.Step)
	if err == nil && pagePath != "" {
		err = snapshot.GatherSpend(ctx, fleet.Set)
	}
	progress.End()
	if err != nil {
		return err
	}
	if filter.Repository != "" && !snapshot.Known {
		fleet.warnUnknown(p, filter.Repository)
	}
	if pagePath != "" {
		if err := cli.WritePage(pagePath, dashboard.Page{Fleet: snapshot, APIURL: fleet.settings.GitHubAPIURL}); err != nil {
			return err
		}
	}
	switch {
	case c.JSON:
		err = snapshot.WriteJSON(p.Stdout)
	case pagePath != "":
		fmt.Fprintf(p.Stdout, "Wrote %s. %s\n", *c.HTML, snapshot.Summary())
	default:
		err = snapshot.WriteTable(cli.Verbatim(p.Stdout), p.WantsColour())
	}
	if err != nil {
		return err
	}
	return reportFaults(p, snapshot.Faults)
}

func (c *statusCommand) filter() (filter dashboard.Filter, err error) {
	for _, list := range c.Health {
		for name := range strings.SplitSeq(list, ",") {
			health, err := dashboard.ParseHealth(name)
			if err != nil {
				return filter, cli.Usage(fmt.Errorf("--health: %w", err))
			}
			filter.Healths = append(filter.Healths, health)
		}
	}
	filter.Repository, err = cli.RepositoryFlag(c.Repo, "")
	return filter, err
}
