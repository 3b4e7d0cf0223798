package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"duegate/core"
	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/fleet"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
	"duegate/internal/notify"
	"duegate/internal/records"
	"duegate/internal/usecases"
)

type sweepCommand struct {
	DryRun bool    `xor:"mode" help:"Print what would be sent. Send and store nothing."`
	Test   bool    `xor:"mode" help:"Send each destination a sample, and store nothing."`
	Repo   *string `placeholder:"OWNER/NAME" help:"With --test: where the sample issue is opened and closed (default: a repository of the fleet)."`
	JSON   bool    `name:"json" help:"Print JSON."`
}

var errNoDestination = errors.New("there is no destination: set DUEGATE_NOTIFY, or DUEGATE_SECRET_ARN to the secret that has it")

func (c *sweepCommand) Run(ctx context.Context, p *cli.Process) error {
	repository, err := cli.RepositoryFlag(c.Repo, "")
	if err != nil {
		return err
	}
	if repository != "" && !c.Test {
		return cli.Usage(errors.New("--repo is for --test: a sweep covers the whole fleet"))
	}
	destinations, err := readDestinations(ctx, p)
	if err != nil {
		return err
	}
	given := func(context.Context) ([]notice.Destination, error) { return destinations, nil }
	var census fleet.Census
	switch {
	case c.Test && len(destinations) == 0:
		return errNoDestination
	case c.Test:
		service := &usecases.Set{DB: records.DB{Now: p.Now, Sleep: p.Sleep}, Destinations: given}
		census.Deliveries = service.Notices().SendSamples(ctx, func(filters notice.Filters) (history.Repository, error) {
			return placeSample(ctx, p, repository, filters)
		})
	default:
		if census, err = c.sweep(ctx, p, given); err != nil {
			return err
		}
	}
	if !c.JSON {
		c.writeText(p.Stdout, census)
	} else if err := cli.WriteJSON(p.Stdout, sweepJSON(census)); err != nil {
		return err
	}
	if len(destinations) == 0 {
		fmt.Fprintf(p.Stderr, "duegate: warning: %v\n", errNoDestination)
	}
	if census.Unreadable > 0 {
		fmt.Fprintf(p.Stderr, "duegate: warning: %s cannot be opened: `duegate status` names each\n", cli.Count(census.Unreadable, "record", "records"))
	}
	for _, d := range census.Deliveries {
		for _, fault := range d.Faults {
			fmt.Fprintf(p.Stderr, "duegate: %s: %s\n", d.Destination, cli.Plain(fault.Error()))
		}
	}
	if census.Unsent() > 0 {
		return cli.ExitCode(cli.ExitFailure)
	}
	return nil
}

func (c *sweepCommand) sweep(ctx context.Context, p *cli.Process, destinations func(context.Context) ([]notice.Destination, error)) (fleet.Census, error) {
	opened, err := openFleet(ctx, p)
	if err != nil {
		return fleet.Census{}, err
	}
	defer opened.close()
	opened.Destinations = destinations
	if c.DryRun {
		return opened.Fleet().Rehearse(ctx, slog.New(slog.DiscardHandler))
	}
	return opened.Fleet().Sweep(ctx, slog.New(slog.DiscardHandler))
}

func readDestinations(ctx context.Context, p *cli.Process) ([]notice.Destination, error) {
	settings, err := config.Load(p.Getenv, config.Operator)
	if err != nil {
		return nil, err
	}
	var fetch func(context.Context) ([]byte, error)
	if settings.SecretARN != "" {
		secret, err := app.OpenSecret(ctx, settings.SecretARN)
		var stored []byte
		if err == nil {
			// Read here, since an operator's credentials may take longer than the service allows its own.
			stored, err = secret.Read(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("DUEGATE_SECRET_ARN: %w", err)
		}
		fetch = func(context.Context) ([]byte, error) { return stored, nil }
	}
	secrets := config.NewSource(p.Getenv, config.Operator, fetch, p.Now).Secrets
	client, err := notify.IssueClient(settings.GitHubAPIURL, secrets, p.Now)
	if err != nil {
		return nil, err
	}
	return notify.Destinations(client, secrets, p.Now, p.Sleep)(ctx)
}

// placeSample opens the store only if it must, so that destinations can be tried before there is one.
func placeSample(ctx context.Context, p *cli.Process, repository string, filters notice.Filters) (history.Repository, error) {
	if repository != "" {
		return history.Repository{Name: repository}, nil
	}
	var found history.Repository
	fleet, err := openFleet(ctx, p)
	if err == nil {
		defer fleet.close()
		found, err = fleet.Fleet().FirstRepository(ctx, filters)
	}
	if found.Name == "" {
		return found, fmt.Errorf("name a repository for the sample issue with --repo: %w", cmp.Or(err, errors.New("none of its repositories has a clock yet")))
	}
	return found, nil
}

func (c *sweepCommand) writeText(w io.Writer, census fleet.Census) {
	if !c.Test {
		var counts []string
		for _, health := range core.Healths() {
			if n := census.Clocks[health]; n > 0 {
				counts = append(counts, fmt.Sprintf("%d %s", n, health))
			}
		}
		fmt.Fprintf(w, "Clocks: %s.\n", cmp.Or(strings.Join(counts, ", "), "none"))
	}
	waiting := "the next sweep will send"
	if c.DryRun {
		waiting = "would send"
	}
	for _, d := range census.Deliveries {
		switch {
		case d.Busy:
			fmt.Fprintf(w, "%s: another sweep is sending to it.\n", d.Destination)
		case len(d.Sent)+len(d.Unsent)+len(d.Waiting)+len(d.Faults)+len(d.WrittenOff) == 0:
			fmt.Fprintf(w, "%s: nothing to tell.\n", d.Destination)
		}
		c.writeNotices(w, d.Destination+": sent", d.Sent)
		c.writeNotices(w, d.Destination+": could not send", d.Unsent)
		c.writeNotices(w, d.Destination+": "+waiting, d.Waiting)
		for _, failure := range d.WrittenOff {
			fmt.Fprintf(w, "%s: wrote off %s.\n", d.Destination, cli.Plain(failure.Error()))
		}
	}
}

func (c *sweepCommand) writeNotices(w io.Writer, heading string, notices []notice.Notice) {
	switch {
	case len(notices) == 0:
	case c.Test:
		fmt.Fprintf(w, "%s a sample for %s.\n", heading, cli.Plain(notices[0].Repository))
	case !c.DryRun:
		fmt.Fprintf(w, "%s %s.\n", heading, cli.Count(len(notices), "notice", "notices"))
	default:
		fmt.Fprintf(w, "%s %s:\n", heading, cli.Count(len(notices), "notice", "notices"))
		for _, n := range notices {
			name := strings.TrimSpace(fmt.Sprintf("%s %s %s %s", n.Repository, n.Workflow, n.Job, n.Scope))
			switch n.Kind {
			case notice.Budget:
				name = "The pool " + n.Pool
			case notice.Control:
				name = n.Control.Where()
			}
			fmt.Fprintf(w, "  %s\n", cli.Plain(strings.TrimSpace(fmt.Sprintf("%s %s. %s", name, notify.State(n), n.Hint))))
		}
	}
}

func sweepJSON(census fleet.Census) any {
	type destination struct {
		Name    string          `json:"name"`
		Sent    []notice.Notice `json:"sent"`
		Unsent  []notice.Notice `json:"unsent"`
		Waiting []notice.Notice `json:"waiting"`
		Errors  []string        `json:"errors"`
		Busy    bool            `json:"busy"`
	}
	list := func(notices []notice.Notice) []notice.Notice { return append([]notice.Notice{}, notices...) }
	destinations := []destination{}
	for _, d := range census.Deliveries {
		faults := []string{}
		for _, fault := range d.Faults {
			faults = append(faults, fault.Error())
		}
		destinations = append(destinations, destination{d.Destination, list(d.Sent), list(d.Unsent), list(d.Waiting), faults, d.Busy})
	}
	return struct {
		Clocks       map[core.Health]int `json:"clocks,omitzero"`
		Unreadable   int                 `json:"unreadable"`
		Destinations []destination       `json:"destinations"`
	}{census.Clocks, census.Unreadable, destinations}
}
