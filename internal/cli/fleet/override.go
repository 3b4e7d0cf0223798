package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/request"
)

type overrideCommand struct {
	Repo     string  `required:"" placeholder:"GLOB" help:"The repositories, such as acme/ml-* or *."`
	Workflow *string `placeholder:"GLOB" help:"Only the workflows whose file has such a name."`
	Interval *string `placeholder:"DURATION" help:"The interval that replaces theirs, such as 30d."`
	Reason   *string `placeholder:"TEXT" help:"Why. Every answer repeats it."`
	For      *string `placeholder:"DURATION" help:"How long it lasts. By default, until it is cleared."`
	Clear    bool    `help:"End the override of these workflows."`
}

func (c *overrideCommand) Run(ctx context.Context, p *cli.Process) error {
	repositories, workflows, err := c.globs()
	if err != nil {
		return cli.Usage(err)
	}
	override, err := c.override(p.Now())
	if err != nil {
		return cli.Usage(err)
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	picked, err := fleet.pick(ctx, p, cli.Plain(c.Repo), repositories.Matches, func(clock core.Status) bool { return workflows.Matches(clock.Workflow) })
	if err != nil {
		return err
	}
	if warnOfFaults(p, picked.faults); len(picked.clocks)+len(picked.dormant) == 0 {
		return fleet.noMatch(picked)
	}
	for _, key := range picked.dormant {
		if _, err := fleet.Fleet().Override(ctx, key, override); err != nil {
			return fmt.Errorf("it stopped at %s, and can be run again: %w", cli.Plain(key.Name), err)
		}
	}
	if len(picked.dormant) > 0 {
		fmt.Fprintf(p.Stdout, "Changed the override of %s whose clocks have expired.\n", cli.Count(len(picked.dormant), "workflow", "workflows"))
	}
	var touched []core.Status
	for _, workflow := range picked.workflows {
		changed, fault := fleet.Fleet().Override(ctx, workflow.Key, override)
		if fault != nil {
			err = fmt.Errorf("it stopped at %s of %s, and can be run again: %w", workflow.Key.Name, workflow.Clocks[0].Repository, fault)
			break
		}
		if changed {
			touched = append(touched, workflow.Clocks...)
		}
	}
	if len(touched) == 0 && len(picked.dormant) > 0 {
		return err
	}
	return cmp.Or(err, fleet.describeOverride(p, touched, override))
}

func (f *fleetStore) describeOverride(p *cli.Process, touched []core.Status, override *core.Override) error {
	if len(touched) == 0 {
		fmt.Fprintln(p.Stdout, "None of these workflows has an override.")
		return nil
	}
	err := dashboard.WriteList(p.Stdout, touched, p.Now())
	clocks := cli.Count(len(touched), "clock", "clocks")
	switch {
	case override == nil:
		fmt.Fprintf(p.Stdout, "\nEnded the override of %s in %s.\n", clocks, f.place)
	case override.Until.IsZero():
		fmt.Fprintf(p.Stdout, "\nSet the interval of %s in %s to %s, until --clear ends it.\n", clocks, f.place, core.Span(override.Interval))
	default:
		fmt.Fprintf(p.Stdout, "\nSet the interval of %s in %s to %s, until %s.\n", clocks, f.place, core.Span(override.Interval), moment(override.Until))
	}
	return err
}

func (c *overrideCommand) globs() (repositories, workflows request.Glob, err error) {
	repositories, err = request.ParseGlob(c.Repo)
	if err != nil || c.Workflow == nil {
		return repositories, workflows, cli.FlagError("--repo", err)
	}
	workflows, err = request.ParseGlob(strings.TrimPrefix(strings.TrimSpace(*c.Workflow), ".github/workflows/"))
	return repositories, workflows, cli.FlagError("--workflow", err)
}

// override is nil for --clear.
func (c *overrideCommand) override(now time.Time) (*core.Override, error) {
	switch {
	case c.Clear && cmp.Or(c.Interval, c.Reason, c.For) != nil:
		return nil, errors.New("--clear takes no --interval, --reason or --for")
	case c.Clear:
		return nil, nil //nolint:nilnil // No override is what --clear sets.
	case c.Interval == nil || c.Reason == nil:
		return nil, errors.New("give --interval and --reason, or --clear")
	}
	var override core.Override
	var badInterval, badReason, badEnd error
	if override.Interval, badInterval = request.ParseDuration(*c.Interval); strings.TrimSpace(*c.Interval) == "" {
		badInterval = errors.New("it is blank")
	}
	override.Reason, badReason = parseReason(*c.Reason)
	if c.For != nil {
		override.Until, badEnd = parseEnd(*c.For, now)
	}
	return &override, cmp.Or(cli.FlagError("--interval", badInterval), badReason, badEnd)
}
