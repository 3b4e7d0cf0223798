package scan

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/core/money"
	"duegate/internal/cli"
	"duegate/internal/request"
)

// Commands is this package's part of the command line.
type Commands struct {
	Scan command `cmd:"" help:"Estimate what each cron costs, and what a gate would save. It only reads, with GH_TOKEN or GITHUB_TOKEN."`
}

type command struct {
	Org   []string `placeholder:"ORG" help:"Scan every repository of this organisation or person. Repeatable."`
	Repo  []string `placeholder:"OWNER/NAME" help:"Scan this repository. Repeatable."`
	Since string   `default:"30d" placeholder:"30d" help:"How far back to look: a duration, or a date such as 2026-03-01."`
	JSON  bool     `name:"json" help:"Print JSON."`
}

func (c *command) Run(ctx context.Context, p *cli.Process) error {
	query, err := c.query(p.Now())
	if err != nil {
		return cli.Usage(err)
	}
	scanner, err := newScanner(p)
	if err != nil {
		return err
	}
	meter := newMeter(p)
	scanner.Progress = meter.show
	report, err := scanner.Scan(ctx, query)
	if meter.erase(); err != nil {
		return errors.New("scan was interrupted")
	}
	if c.JSON {
		err = cli.WriteJSON(p.Stdout, report)
	} else {
		err = report.WriteText(p.Stdout)
	}
	if err == nil && len(report.Unread) > 0 {
		report.WriteUnread(p.Stderr)
		return cli.ExitCode(cli.ExitFailure)
	}
	return err
}

func newScanner(p *cli.Process) (s Scanner, err error) {
	if !p.HasGitHubToken() {
		return s, errors.New("scan needs a GitHub token that may read Actions: set GH_TOKEN or GITHUB_TOKEN, as in GH_TOKEN=$(gh auth token)")
	}
	s.Now, s.Sleep = p.Now, p.Sleep
	if s.Prices, err = money.ParsePrices(p.Getenv("DUEGATE_PRICES")); err != nil {
		return s, fmt.Errorf("DUEGATE_PRICES: %w", err)
	}
	s.GitHub, err = p.GitHub()
	return s, err
}

var login = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

func (c *command) query(now time.Time) (query Query, err error) {
	for _, text := range c.Org {
		owner := strings.TrimPrefix(strings.TrimSpace(text), "@")
		if !login.MatchString(owner) {
			return query, fmt.Errorf("--org: %.80q is not an organisation's name, such as acme; one repository is --repo OWNER/NAME", text)
		}
		query.Owners = appendOnce(query.Owners, owner)
	}
	for _, text := range c.Repo {
		name, err := request.ParseRepository(text)
		if err != nil {
			return query, cli.FlagError("--repo", err)
		}
		query.Repositories = appendOnce(query.Repositories, name)
	}
	if query.Owners == nil && query.Repositories == nil {
		return query, errors.New("say what to scan, with --org ORG or --repo OWNER/NAME")
	}
	query.Since, err = parseSince(c.Since, now)
	return query, cli.FlagError("--since", err)
}

func appendOnce(names []string, name string) []string {
	if slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }) {
		return names
	}
	return append(names, name)
}

func parseSince(text string, now time.Time) (time.Time, error) {
	since, err := request.ParseTimeAsUTC(text)
	if err != nil {
		period, err := request.Unambiguous(request.ParseDuration, text)
		if err != nil {
			return since, fmt.Errorf("%w; a date such as 2026-03-01 will do too", err)
		}
		since = now.Add(-period)
	}
	if !since.Before(now) {
		return since, fmt.Errorf("%.80q leaves no time to scan: give a period such as 30d, or a day that has begun", text)
	}
	return since, nil
}
