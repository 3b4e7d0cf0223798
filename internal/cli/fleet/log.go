package fleet

import (
	"context"
	"errors"
	"fmt"

	"duegate/internal/cli"
	"duegate/internal/fleet"
	"duegate/internal/request"
)

type logCommand struct {
	Repo  *string `placeholder:"GLOB" help:"Only what bears on this repository, or on those of a pattern such as acme/ml-*."`
	Limit int     `default:"200" placeholder:"N" help:"How many of the newest entries to show (default: ${default})."`
	JSON  bool    `name:"json" help:"Print JSON."`
}

func (c *logCommand) Run(ctx context.Context, p *cli.Process) error {
	repository, err := cli.OptionalFlag("--repo", c.Repo, request.ParseRepositories, "")
	if err != nil {
		return err
	}
	if c.Limit < 1 {
		return cli.Usage(errors.New("--limit: it must be at least 1"))
	}
	return withFleet(ctx, p, func(f *opened) error {
		view, err := f.snapshot(ctx, fleet.Selector{Repository: repository, NoClocks: true, Log: &fleet.LogPage{Limit: c.Limit}})
		if err != nil {
			return err
		}
		if view.MoreLog {
			fmt.Fprintln(p.Stderr, "duegate: there are older entries: raise --limit to see them")
		}
		if c.JSON {
			return view.WriteLogJSON(p.Stdout)
		}
		return view.WriteLog(p.Stdout)
	})
}
