package main

import (
	"context"

	"duegate/internal/demo"
)

type demoCommand struct {
	JSON bool `name:"json" help:"Print the timeline as JSON."`
}

func (c *demoCommand) Run(ctx context.Context, p *process) error {
	chapters, err := demo.Play(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return writeJSON(p.stdout, map[string]any{"chapters": chapters})
	}
	return demo.Print(p.stdout, chapters)
}
