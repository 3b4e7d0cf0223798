package demo

import (
	"context"
	"fmt"

	"duegate/internal/cli"
)

// Commands is this package's part of the command line.
type Commands struct {
	Demo command `cmd:"" help:"Play some weeks of a repository through the whole system on loopback, then scan, adopt, lint and report."`
}

type command struct {
	JSON  bool    `name:"json" help:"Print the timeline as JSON." xor:"output"`
	HTML  *string `name:"html" placeholder:"FILE" help:"Instead, write the dashboard of a made-up fleet that shows every health." xor:"output"`
	Serve bool    `help:"Instead, run that fleet's console on loopback, with a reader, a writer and an operator to sign in as." xor:"output"`
}

func (c *command) Run(ctx context.Context, p *cli.Process) error {
	if c.Serve {
		return serveConsole(ctx, p)
	}
	if c.HTML != nil {
		return c.writeDashboard(ctx, p)
	}
	chapters, report, err := Play(ctx)
	if err != nil {
		return err
	}
	exchanges, err := Adopt(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return cli.WriteJSON(p.Stdout, map[string]any{"chapters": chapters, "commands": exchanges, "report": report})
	}
	return Print(p.Stdout, chapters, exchanges, report)
}

func (c *command) writeDashboard(ctx context.Context, p *cli.Process) error {
	path, err := cli.PageFlag(c.HTML)
	if err != nil {
		return err
	}
	page, err := Fleet(ctx)
	if err != nil {
		return err
	}
	if err := cli.WritePage(path, page); err != nil {
		return err
	}
	fmt.Fprintf(p.Stdout, "Wrote %s. %s\n", *c.HTML, page.Summary())
	return nil
}
