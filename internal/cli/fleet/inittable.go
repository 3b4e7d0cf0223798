package fleet

import (
	"context"
	"errors"
	"fmt"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/store/dynamo"
)

type initTableCommand struct{}

func (initTableCommand) Run(ctx context.Context, p *cli.Process) error {
	settings, err := config.Load(p.Getenv, config.Operator)
	if err != nil {
		return err
	}
	if settings.Table == "" {
		return errors.New("DUEGATE_TABLE must name the table to create")
	}
	cfg, err := app.AWSConfig(ctx)
	if err != nil {
		return err
	}
	created, err := dynamo.New(cfg, settings.Table).CreateTable(ctx)
	switch {
	case err != nil:
		return err
	case created:
		fmt.Fprintf(p.Stdout, "Created the table %s.\n", settings.Table)
	default:
		fmt.Fprintf(p.Stdout, "The table %s already exists.\n", settings.Table)
	}
	return nil
}
