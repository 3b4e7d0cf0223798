package fleet

import (
	"cmp"
	"context"
	"errors"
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

// placeFlags say what a pause covers.
type placeFlags struct {
	Repo     *string `placeholder:"OWNER/NAME" help:"Only this repository, instead of the whole fleet."`
	Workflow *string `placeholder:"FILE" help:"Only this workflow of the repository."`
}

func (c placeFlags) place() (core.Pause, error) {
	repository, badRepository := cli.RepositoryFlag(c.Repo, core.Everything)
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	if c.Workflow != nil && c.Repo == nil {
		badWorkflow = cli.Usage(errors.New("--workflow needs --repo"))
	}
	return core.Pause{Repository: repository, Workflow: workflow}, cmp.Or(badRepository, badWorkflow)
}

type pauseCommand struct {
	Place  placeFlags `embed:""`
	For    string     `required:"" placeholder:"DURATION" help:"How long, such as 2h or 3d. The pause then ends by itself."`
	Reason string     `required:"" placeholder:"TEXT" help:"Why. Every run that is held back is told."`
}

func (c *pauseCommand) Run(ctx context.Context, p *cli.Process) error {
	pause, err := c.Place.place()
	if err != nil {
		return err
	}
	var badEnd, badReason error
	pause.Until, badEnd = parseEnd(c.For, p.Now())
	if pause.Reason, badReason = parseReason(c.Reason); cmp.Or(badEnd, badReason) != nil {
		return cli.Usage(cmp.Or(badEnd, badReason))
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	earlier, err := fleet.Pauses(ctx)
	if err == nil {
		err = fleet.Fleet().Pause(ctx, pause)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, dashboard.DescribePause(pause, p.Now()))
	// The pause holds by name at once. Finding the repository's id may take a scan of the whole fleet.
	covered := fleet.locate(ctx, p, &pause)
	if pause.RepositoryID != 0 {
		err = fleet.Fleet().Pause(ctx, pause)
	}
	if earlier.Remove(pause) {
		fmt.Fprintln(p.Stdout, "This replaces its earlier pause.")
	}
	if wider, paused := earlier.Over(pause, pause.Until); paused {
		fmt.Fprintln(p.Stdout, "Another pause holds it for longer.", dashboard.DescribePause(wider, p.Now()))
	}
	fmt.Fprintf(p.Stdout, "Stored in %s. Runs under way go on, and a bypass still runs.\n", fleet.place)
	return cmp.Or(err, printCovered(p, pause, covered))
}

// longestReason keeps small what answers quote, and the one record that the pauses share.
const longestReason = 200

func parseReason(text string) (string, error) {
	reason := strings.TrimSpace(text)
	if reason == "" || utf8.RuneCountInString(reason) > longestReason {
		return "", fmt.Errorf("--reason: say why, in 1 to %d characters", longestReason)
	}
	return reason, nil
}

// parseEnd rounds up: times are whole seconds, and a control must not be shorter than was asked.
func parseEnd(text string, now time.Time) (time.Time, error) {
	length, err := request.ParsePositiveDuration(text)
	return now.Add(length + time.Second - 1).Truncate(time.Second).UTC(), cli.FlagError("--for", err)
}

// locate returns the clocks of a place, and gives it the id of the repository that last asked under its name.
// It warns if there are none, as after a slip in a name.
func (f *fleetStore) locate(ctx context.Context, p *cli.Process, place *core.Pause) []core.Status {
	wholeFleet := place.Repository == core.Everything
	named := func(repository string) bool { return wholeFleet || strings.EqualFold(repository, place.Repository) }
	found, err := f.pick(ctx, p, place.Repository, named, func(core.Status) bool { return true })
	switch {
	case err != nil:
		fmt.Fprintf(p.Stderr, "duegate: warning: cannot tell which clocks this covers: %v\n", err)
		return nil
	case wholeFleet:
		return found.clocks
	case found.known:
		place.RepositoryID = slices.MaxFunc(found.clocks, func(a, b core.Status) int { return a.LastAskedAt.Compare(*b.LastAskedAt) }).RepositoryID
	}
	clocks := slices.DeleteFunc(found.clocks, func(clock core.Status) bool {
		return clock.RepositoryID != place.RepositoryID || place.Workflow != "" && clock.Workflow != place.Workflow
	})
	if len(clocks) == 0 {
		fmt.Fprintln(p.Stderr, "duegate: warning:", f.noMatch(found))
	}
	return clocks
}

// printCovered lists a repository's clocks, and only counts the fleet's.
func printCovered(p *cli.Process, place core.Pause, clocks []core.Status) error {
	if len(clocks) == 0 {
		return nil
	}
	if place.Repository == core.Everything {
		fmt.Fprintf(p.Stdout, "That is %s.\n", cli.Count(len(clocks), "clock", "clocks"))
		return nil
	}
	fmt.Fprintln(p.Stdout)
	return dashboard.WriteList(p.Stdout, clocks, p.Now())
}

type resumeCommand struct {
	Place placeFlags `embed:""`
}

func (c *resumeCommand) Run(ctx context.Context, p *cli.Process) error {
	place, err := c.Place.place()
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	// It may have been paused under this name, or under another that it had before.
	byName, err := fleet.Fleet().Resume(ctx, place)
	if err != nil {
		return err
	}
	covered := fleet.locate(ctx, p, &place)
	byID, err := fleet.Fleet().Resume(ctx, place)
	if err != nil {
		return err
	}
	subject := cli.Plain(strings.TrimPrefix(place.Workflow+" of "+place.Repository, " of "))
	if place.Repository == core.Everything {
		subject = "the whole fleet"
	}
	if byName || byID {
		fmt.Fprintf(p.Stdout, "Ended the pause of %s.\n", subject)
		err = printCovered(p, place, covered)
	} else {
		fmt.Fprintf(p.Stdout, "There is no pause of %s in %s.\n", subject, fleet.place)
	}
	return cmp.Or(err, fleet.printRemainingPauses(ctx, p, place))
}

func (f *fleetStore) printRemainingPauses(ctx context.Context, p *cli.Process, place core.Pause) error {
	pauses, err := f.Pauses(ctx)
	if wider, paused := pauses.Over(place, p.Now()); paused {
		fmt.Fprintf(p.Stdout, "Another pause still covers it; `duegate resume` ends that one:\n  %s\n", dashboard.DescribePause(wider, p.Now()))
	}
	heading := "These pauses remain; `duegate resume --repo OWNER/NAME [--workflow FILE]` ends one:\n"
	for _, key := range slices.Sorted(maps.Keys(pauses)) {
		if place.Covers(pauses[key]) {
			fmt.Fprintf(p.Stdout, "%s  %s\n", heading, dashboard.DescribePause(pauses[key], p.Now()))
			heading = ""
		}
	}
	return err
}
