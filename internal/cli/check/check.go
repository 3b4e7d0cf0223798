package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/storeless"
)

// checkCommand takes every value as text, so that a bad one fails open instead of failing the parse.
type checkCommand struct {
	Repo         *string `placeholder:"OWNER/NAME" help:"The repository. Inside Actions, this one."`
	WorkflowFile *string `placeholder:"FILE" help:"The workflow's file name. Inside Actions, this one."`
	CurrentRunID *string `name:"current-run-id" placeholder:"ID" help:"The asking run, which does not count. Inside Actions, this one; by hand, 0."`
	EventName    string  `placeholder:"EVENT" help:"What started the run. Inside Actions, this run's event; otherwise schedule."`
	SHA          string  `name:"sha" placeholder:"COMMIT" help:"The run's commit, the default fingerprint. Inside Actions, this one."`

	Fields cli.FieldFlags `kong:"-"`

	Now              string        `placeholder:"TIME" help:"Decide as of this time."`
	Out              string        `placeholder:"FILE" help:"Also write the JSON to this file."`
	Explain          bool          `help:"Say on stderr why each run did or did not count."`
	JSON             bool          `name:"json" help:"Print JSON, as check always does."`
	NormalizeCadence optionalValue `placeholder:"INTERVAL" help:"Print an interval in whole days, at least 1, and exit."`
}

// Flags makes a flag of each field of a decide.
func (c *checkCommand) Flags() []*kong.Flag {
	return c.Fields.Flags(request.Deciding.Fields(), map[string]string{
		"branch": "By default every branch counts.", "gated_events": "By default schedule, or with no --job all.",
		"start_cron": "With it, a bot's dispatch is gated as a scheduled run is.", "fingerprint": "Only the service remembers these.",
		"pool": ignored, "cost": ignored,
	})
}

const ignored = "Only the service can use it, so check warns and goes on."

// optionalValue is a flag whose value may be left off, as when an unquoted variable is empty.
type optionalValue struct {
	given bool
	text  string
}

func (o *optionalValue) Decode(ctx *kong.DecodeContext) error { //nolint:unparam // kong.MapperValue sets the signature.
	*o = optionalValue{given: true}
	if !ctx.Scan.Peek().IsEOL() {
		o.text = ctx.Scan.Pop().String()
	}
	return nil
}

func (c *checkCommand) Run(ctx context.Context, p *cli.Process) error {
	if c.NormalizeCadence.given {
		interval, _ := request.ParseInterval(c.NormalizeCadence.text)
		fmt.Fprintln(p.Stdout, core.CadenceDays(interval))
		return nil
	}
	if err := c.fillFromActions(p); err != nil {
		return cli.Usage(err)
	}
	decision, err := c.decide(ctx, p)
	if err != nil {
		interval, _ := request.ParseInterval(c.Fields.Text("interval"))
		decision = core.FailOpen(interval, err)
	} else {
		for _, warning := range decision.Warnings {
			fmt.Fprintln(p.Stderr, "warning:", warning)
		}
	}
	fmt.Fprintln(p.Stderr, decision.Reason)

	var text bytes.Buffer
	if err := cli.WriteJSON(&text, decision); err != nil {
		return err
	}
	if c.Out != "" {
		// A failed exit would skip the job, and the answer is still on stdout.
		if err := os.WriteFile(c.Out, text.Bytes(), 0o666); err != nil {
			fmt.Fprintln(p.Stderr, "warning: --out:", err)
		}
	}
	_, err = text.WriteTo(p.Stdout)
	return err
}

func (c *checkCommand) fillFromActions(p *cli.Process) error {
	runner := storeless.Runner(p.ActionsEnv)
	var missing []string
	fill := func(name string, flag **string, fallback string) {
		if fallback != "" && (*flag == nil || **flag == "") {
			*flag = &fallback
		}
		if *flag == nil {
			missing = append(missing, name)
		}
	}
	fill("--repo", &c.Repo, p.ActionsEnv("GITHUB_REPOSITORY"))
	fill("--workflow-file", &c.WorkflowFile, runner.WorkflowFile())
	fill("--current-run-id", &c.CurrentRunID, p.ActionsEnv("GITHUB_RUN_ID"))
	if missing != nil {
		return fmt.Errorf("missing flags: %s", strings.Join(missing, ", "))
	}
	c.EventName = cmp.Or(strings.TrimSpace(c.EventName), p.ActionsEnv("GITHUB_EVENT_NAME"), "schedule")
	c.SHA = cmp.Or(strings.TrimSpace(c.SHA), runner.Commit())
	return nil
}

func (c *checkCommand) decide(ctx context.Context, p *cli.Process) (core.Decision, error) {
	target, ask, err := c.parse(p)
	if err != nil {
		return core.Decision{}, err
	}
	service, err := standalone(p)
	if err != nil {
		return core.Decision{}, err
	}
	if strings.TrimSpace(c.Now) != "" {
		now, err := request.ParseTimeAsUTC(c.Now)
		if err != nil {
			return core.Decision{}, cli.FlagError("--now", err)
		}
		service.Now = func() time.Time { return now }
	}
	answer, err := service.Decide(ctx, target, ask)
	if err != nil {
		return core.Decision{}, err
	}
	if c.Explain {
		for _, finding := range answer.Explain() {
			fmt.Fprintf(p.Stderr, "run %d  %s  %s\n", finding.Run.ID, core.Moment(finding.Run.CreatedAt), finding.Why)
		}
		fmt.Fprintf(p.Stderr, "GitHub calls: %d\n", answer.Calls)
	}
	return answer.Only(), nil
}

func (c *checkCommand) parse(p *cli.Process) (target records.Target, ask core.Ask, err error) {
	repo, repoErr := request.ParseRepository(*c.Repo)
	file, fileErr := request.ParseWorkflowFile(*c.WorkflowFile)
	runID, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(*c.CurrentRunID), "0"), 10, 64)
	if err != nil || runID < 0 {
		err = fmt.Errorf("%q is not a run's id", *c.CurrentRunID)
	}
	if err := cmp.Or(cli.FlagError("--repo", repoErr), cli.FlagError("--workflow-file", fileErr), cli.FlagError("--current-run-id", err)); err != nil {
		return target, ask, err
	}
	caller := core.Caller{Repository: repo, RunID: runID, Event: c.EventName, SHA: strings.ToLower(c.SHA)}
	ask, err = storeless.Runner(p.ActionsEnv).Ask(request.Decide, c.Fields.Values(), caller)
	return records.Target{Repository: history.Repository{Name: repo}, File: file}, ask, cli.AsFlag(err)
}
