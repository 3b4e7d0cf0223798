package fleet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/request"
)

// longestReason keeps the pauses, which share one record and are quoted in answers, small.
const longestReason = 200

type pauseCommand struct {
	Repo   *string `placeholder:"OWNER/NAME" help:"Pause only this repository, instead of the whole fleet."`
	For    string  `required:"" placeholder:"DURATION" help:"How long, such as 2h or 3d. The pause then ends by itself."`
	Reason string  `required:"" placeholder:"TEXT" help:"Why. Every run that is held back is told."`
}

func (c *pauseCommand) Run(ctx context.Context, p *cli.Process) error {
	pause, err := c.pause(p.Now())
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	earlier, err := fleet.Pauses(ctx)
	if err != nil {
		return err
	}
	if err := fleet.Pause(ctx, pause); err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, dashboard.DescribePause(pause, p.Now()))
	if earlier.Lift(pause.Repository) {
		fmt.Fprintln(p.Stdout, "This replaces its earlier pause.")
	}
	if wider, paused := earlier.Covering(pause.Repository, pause.Until); paused {
		fmt.Fprintln(p.Stdout, "Another pause holds it for longer.", dashboard.DescribePause(wider, p.Now()))
	}
	fmt.Fprintf(p.Stdout, "Stored in %s. Runs under way go on, and a bypass still runs.\n", fleet.place)
	// The brake comes first: this may take a scan of the whole fleet.
	fleet.checkKnown(ctx, p, pause.Repository)
	return nil
}

func (c *pauseCommand) pause(now time.Time) (core.Pause, error) {
	repository, err := cli.RepositoryFlag(c.Repo, core.Everything)
	if err != nil {
		return core.Pause{}, err
	}
	length, err := request.ParsePositiveDuration(c.For)
	if err != nil {
		return core.Pause{}, cli.Usage(fmt.Errorf("--for: %w", err))
	}
	reason := strings.TrimSpace(c.Reason)
	if reason == "" || utf8.RuneCountInString(reason) > longestReason {
		return core.Pause{}, cli.Usage(fmt.Errorf("--reason: say why, in 1 to %d characters", longestReason))
	}
	// Times are whole seconds, and a pause must not be shorter than was asked.
	until := now.Add(length + time.Second - 1).Truncate(time.Second).UTC()
	return core.Pause{Repository: repository, Reason: reason, Until: until}, nil
}

// checkKnown warns if no clock belongs to the repository, as after a slip in its name.
func (f *fleetStore) checkKnown(ctx context.Context, p *cli.Process, repository string) {
	if repository == core.Everything {
		return
	}
	switch known, err := f.knows(ctx, p, repository); {
	case err != nil:
		fmt.Fprintf(p.Stderr, "duegate: warning: cannot tell whether %s has any clock: %v\n", repository, err)
	case !known:
		f.warnUnknown(p, repository)
	}
}

func (f *fleetStore) knows(ctx context.Context, p *cli.Process, repository string) (bool, error) {
	progress := p.StartProgress("workflow", "workflows")
	defer progress.End()
	for report, err := range f.Survey(ctx) {
		if err != nil {
			return false, err
		}
		if len(report.Clocks) > 0 && strings.EqualFold(report.Clocks[0].Repository, repository) {
			return true, nil
		}
		progress.Step()
	}
	return false, nil
}

type resumeCommand struct {
	Repo *string `placeholder:"OWNER/NAME" help:"End this repository's pause, instead of the whole fleet's."`
}

func (c *resumeCommand) Run(ctx context.Context, p *cli.Process) error {
	repository, err := cli.RepositoryFlag(c.Repo, core.Everything)
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	lifted, err := fleet.Resume(ctx, repository)
	if err != nil {
		return err
	}
	subject := repository
	if repository == core.Everything {
		subject = "the whole fleet"
	}
	if lifted {
		fmt.Fprintf(p.Stdout, "Ended the pause of %s.\n", subject)
	} else {
		fmt.Fprintf(p.Stdout, "There is no pause of %s in %s.\n", subject, fleet.place)
		fleet.checkKnown(ctx, p, repository)
	}
	pauses, err := fleet.Pauses(ctx)
	if err != nil {
		return err
	}
	printRemainingPauses(p, pauses, repository)
	return nil
}

func printRemainingPauses(p *cli.Process, pauses core.Pauses, repository string) {
	if pause, paused := pauses.Covering(repository, p.Now()); paused {
		fmt.Fprintf(p.Stdout, "Another pause still covers it; `duegate resume` ends that one:\n  %s\n", dashboard.DescribePause(pause, p.Now()))
	} else if repository == core.Everything && len(pauses) > 0 {
		fmt.Fprintln(p.Stdout, "These pauses remain; `duegate resume --repo OWNER/NAME` ends one:")
		for _, key := range slices.Sorted(maps.Keys(pauses)) {
			fmt.Fprintf(p.Stdout, "  %s\n", dashboard.DescribePause(pauses[key], p.Now()))
		}
	}
}
