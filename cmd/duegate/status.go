package main

import (
	"context"
	"fmt"
	"strings"

	"duegate/internal/cli/dashboard"
)

type statusCommand struct {
	Repo   *string  `placeholder:"OWNER/NAME" help:"Show only this repository."`
	Health []string `sep:"none" placeholder:"LIST" help:"Show only these, comma-separated: silent, miswired, overdue, failing, paused, retired, ok."`
	JSON   bool     `name:"json" help:"Print JSON instead of the table."`
	HTML   *string  `name:"html" placeholder:"FILE" help:"Write a dashboard, as one self-contained page, instead of the table."`
}

func (c *statusCommand) Run(ctx context.Context, p *process) error {
	filter, err := c.filter()
	if err != nil {
		return err
	}
	pagePath, err := pageFlag(c.HTML)
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	progress := startScan(p)
	snapshot, err := dashboard.Gather(ctx, fleet.Service, filter, progress.step)
	progress.end()
	if err != nil {
		return err
	}
	if filter.Repository != "" && !snapshot.Known {
		fleet.warnUnknown(p, filter.Repository)
	}
	if pagePath != "" {
		if err := writePage(pagePath, dashboard.Page{Fleet: snapshot, APIURL: fleet.settings.GitHubAPIURL}); err != nil {
			return err
		}
	}
	switch {
	case c.JSON:
		err = snapshot.WriteJSON(p.stdout)
	case pagePath != "":
		fmt.Fprintf(p.stdout, "Wrote %s. %s\n", *c.HTML, snapshot.Summary())
	default:
		err = snapshot.WriteTable(p.stdout, p.wantsColour())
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
				return filter, usageError{fmt.Errorf("--health: %w", err)}
			}
			filter.Healths = append(filter.Healths, health)
		}
	}
	filter.Repository, err = repositoryFlag(c.Repo, "")
	return filter, err
}
