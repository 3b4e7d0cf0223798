package fleet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/request"
)

type reportCommand struct {
	Month    *string `placeholder:"YYYY-MM" help:"The month, in UTC. By default this one."`
	Repo     *string `placeholder:"GLOB" help:"Only these repositories, such as acme/ml-*."`
	Baseline *string `placeholder:"DURATION" help:"Measure savings against a run this often. By default a day, or the tick if that is longer."`
	JSON     bool    `name:"json" xor:"form" help:"Print JSON instead of the table."`
	CSV      bool    `name:"csv" xor:"form" help:"Print a row a workflow, for a spreadsheet."`
}

func (c *reportCommand) Run(ctx context.Context, p *cli.Process) error {
	query, err := c.query()
	if err != nil {
		return cli.Usage(err)
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	progress := p.StartProgress("workflow", "workflows")
	query.Step = progress.Step
	report, err := fleet.Books().Report(ctx, query)
	progress.End()
	if err != nil {
		return err
	}
	faults := []dashboard.Fault{}
	for _, fault := range report.Faults {
		faults = append(faults, dashboard.FaultOf(fault))
	}
	switch {
	case !report.Month.Kept(p.Now()):
		fmt.Fprintf(p.Stderr, "duegate: warning: a month's figures are kept for %d months, so those of %s are gone\n", money.KeptMonths, report.Month)
	case c.Repo != nil && !report.Known:
		fmt.Fprintf(p.Stderr, "duegate: warning: no repository in %s matches %s: check its spelling\n", fleet.place, cli.Plain(*c.Repo))
	}
	switch {
	case c.JSON:
		err = cli.WriteJSON(p.Stdout, struct {
			books.Report
			Pools      []dashboard.PoolJSON `json:"pools"`
			Unreadable []dashboard.Fault    `json:"unreadable"`
		}{report, dashboard.PoolsJSON(report.Pools), faults})
	case c.CSV:
		err = writeReportCSV(p.Stdout, report)
	default:
		err = writeReportTable(p.Stdout, report, query.Baseline)
	}
	if err != nil {
		return err
	}
	return reportFaults(p, faults)
}

func (c *reportCommand) query() (query books.Query, err error) {
	if c.Month != nil {
		if query.Month, err = money.ParseMonth(*c.Month); err != nil {
			return query, fmt.Errorf("--month: %w", err)
		}
	}
	if c.Repo != nil {
		repositories, err := request.ParseGlob(*c.Repo)
		if err != nil {
			return query, fmt.Errorf("--repo: %w", err)
		}
		query.Repositories = repositories.Matches
	}
	if c.Baseline != nil {
		if query.Baseline, err = request.ParseDuration(*c.Baseline); err == nil && query.Baseline.Minutes() < 5 {
			err = errors.New("no cron runs more often than every five minutes, and m means minutes")
		}
		if err != nil {
			return query, fmt.Errorf("--baseline: %w", err)
		}
	}
	return query, nil
}

// writeReportCSV has no row of totals, so that a column's sum is right.
func writeReportCSV(w io.Writer, report books.Report) error {
	rows := [][]string{{
		"month", "repository", "workflow", "runs", "failed_runs", "ticks", "skips", "minutes", "unpriced_minutes",
		"runner_dollars", "outside_dollars", "dollars", "saved_dollars", "baseline_days",
	}}
	for _, r := range report.Workflows {
		row := []string{report.Month.String(), textCell(r.Repository), textCell(r.Workflow)}
		for _, count := range []int64{r.Runs, r.FailedRuns, r.Ticks, r.Skips, r.Minutes, r.UnpricedMinutes} {
			row = append(row, strconv.FormatInt(count, 10))
		}
		rows = append(rows, append(row, r.RunnerDollars.Decimal(), r.OutsideDollars.Decimal(), r.Dollars.Decimal(), r.SavedDollars.Decimal(),
			strconv.FormatFloat(r.BaselineDays, 'f', -1, 64)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if name = cli.Plain(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}
