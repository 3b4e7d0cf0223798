package main

import (
	"context"
	"fmt"

	"duegate/internal/cli/demo"
)

type demoCommand struct {
	JSON bool    `name:"json" help:"Print the timeline as JSON." xor:"output"`
	HTML *string `name:"html" placeholder:"FILE" help:"Instead, write the dashboard of a made-up fleet that shows every health." xor:"output"`
}

func (c *demoCommand) Run(ctx context.Context, p *process) error {
	if c.HTML != nil {
		return c.writeDashboard(ctx, p)
	}
	chapters, err := demo.Play(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return writeJSON(p.stdout, map[string]any{"chapters": chapters})
	}
	return demo.Print(p.stdout, chapters)
}

func (c *demoCommand) writeDashboard(ctx context.Context, p *process) error {
	path, err := pageFlag(c.HTML)
	if err != nil {
		return err
	}
	page, err := demo.Fleet(ctx)
	if err != nil {
		return err
	}
	if err := writePage(path, page); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Wrote %s. %s\n", *c.HTML, page.Summary())
	return nil
}
