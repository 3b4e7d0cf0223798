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
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/request"
	"duegate/internal/rules/start"
)

// checkCommand takes every value as text, so that a bad one fails open instead of failing the parse.
type checkCommand struct {
	Repo         *string `placeholder:"OWNER/NAME" help:"The repository. Inside Actions, this one."`
	WorkflowFile *string `placeholder:"FILE" help:"The workflow's file name. Inside Actions, this one."`
	CurrentRunID *string `name:"current-run-id" placeholder:"ID" help:"The asking run, which does not count. Inside Actions, this one; by hand, 0."`
	EventName    string  `placeholder:"EVENT" help:"What started the run. Inside Actions, this run's event; otherwise schedule."`
	SHA          string  `name:"sha" placeholder:"COMMIT" help:"The run's commit, the default fingerprint. Inside Actions, this one."`

	Interval        string `aliases:"interval-days" placeholder:"7d" help:"Time between real runs: days, 36h, 2w, daily. Also --interval-days."`
	Scope           string `aliases:"path" placeholder:"SCOPE" help:"A part of the work with its own cadence. Also --path."`
	Job             string `placeholder:"NAME" help:"The costly job's name, or several, one a line; * matches any text, and ! leaves a job out."`
	Step            string `placeholder:"NAME" help:"The costly step's name, or several, one a line; * matches any text."`
	Branch          string `placeholder:"NAME" help:"Count only this branch's runs. By default every branch counts."`
	Tick            string `placeholder:"1d" help:"How often the workflow fires: a duration, or its crons, one a line."`
	StartCron       string `placeholder:"CRON" help:"The cron that the service keeps. It is the tick, and with it a bot's dispatch is gated as a scheduled run is."`
	BypassEvents    string `placeholder:"EVENTS" help:"Events that always run, or none. Given alone, every other event is gated."`
	GatedEvents     string `placeholder:"EVENTS" help:"The only events that are gated, such as schedule; the others always run. By default schedule, or with no --job all."`
	CountedEvents   string `placeholder:"EVENTS" help:"Other events on which the job does the same work, so that their runs count too; or all."`
	Force           toggle `help:"Run whatever the history says."`
	Peek            toggle `help:"Answer from history even on an event that would bypass."`
	RetryInterval   string `placeholder:"DURATION" help:"The interval after a failed run."`
	MaxRetries      string `placeholder:"3" help:"How many failures in a row are retried."`
	FailureInterval string `placeholder:"DURATION" help:"The wait after each failure, once the job keeps failing."`
	FailureLimit    string `placeholder:"3" help:"How many failures in a row bring that on."`
	IdleInterval    string `placeholder:"LADDER" help:"The interval while nothing changes: 30d, or \"2h after 1d, 1d after 7d\"."`
	ChangedAt       string `placeholder:"TIME" help:"When the work's input last changed."`
	Fingerprint     string `placeholder:"TEXT" help:"Identifies the work's input. Only the service remembers these."`
	Pool            string `placeholder:"NAME" help:"Ignored with a warning: only the service has pools."`
	Cost            string `placeholder:"DOLLARS" help:"Ignored with a warning: only the service keeps books."`

	Now              string        `placeholder:"TIME" help:"Decide as of this time."`
	Out              string        `placeholder:"FILE" help:"Also write the JSON to this file."`
	Explain          bool          `help:"Say on stderr why each run did or did not count."`
	JSON             bool          `name:"json" help:"Print JSON, as check always does."`
	NormalizeCadence optionalValue `placeholder:"INTERVAL" help:"Print an interval in whole days, at least 1, and exit."`
}

// toggle is a switch that may be given any value, which is judged later.
type toggle string

func (*toggle) IsBool() bool { return true }

func (t *toggle) Decode(ctx *kong.DecodeContext) error { //nolint:unparam // kong.MapperValue sets the signature.
	*t = "true"
	next := ctx.Scan.Peek()
	if next.Type == kong.FlagValueToken || !next.IsEOL() && !strings.HasPrefix(next.String(), "-") {
		*t = toggle(ctx.Scan.Pop().String())
	}
	return nil
}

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
		interval, _ := request.ParseInterval(c.Interval)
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
	_, file, _ := strings.Cut(p.ActionsEnv("GITHUB_WORKFLOW_REF"), "/.github/workflows/")
	file, _, _ = strings.Cut(file, "@")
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
	fill("--workflow-file", &c.WorkflowFile, file)
	fill("--current-run-id", &c.CurrentRunID, p.ActionsEnv("GITHUB_RUN_ID"))
	if missing != nil {
		return fmt.Errorf("missing flags: %s", strings.Join(missing, ", "))
	}
	c.EventName = cmp.Or(strings.TrimSpace(c.EventName), p.ActionsEnv("GITHUB_EVENT_NAME"), "schedule")
	c.SHA = cmp.Or(strings.TrimSpace(c.SHA), p.ActionsCommit())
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
			fmt.Fprintf(p.Stderr, "run %d  %s  %s\n", finding.Run.ID, finding.Run.CreatedAt.Format("2006-01-02 15:04"), finding.Why)
		}
		fmt.Fprintf(p.Stderr, "GitHub calls: %d\n", answer.Calls)
	}
	return answer.Only(), nil
}

func (c *checkCommand) parse(p *cli.Process) (target gate.Target, ask core.Ask, err error) {
	repo, repoErr := request.ParseRepository(*c.Repo)
	file, fileErr := request.ParseWorkflowFile(*c.WorkflowFile)
	runID, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(*c.CurrentRunID), "0"), 10, 64)
	if err != nil || runID < 0 {
		err = fmt.Errorf("%q is not a run's id", *c.CurrentRunID)
	}
	if err := cmp.Or(cli.FlagError("--repo", repoErr), cli.FlagError("--workflow-file", fileErr), cli.FlagError("--current-run-id", err)); err != nil {
		return target, ask, err
	}
	caller, branch := core.Caller{Repository: repo, RunID: runID, Event: c.EventName, SHA: strings.ToLower(c.SHA)}, c.Branch
	// The action passes the run's own branch where the service would take it from the token, and should get the same warnings.
	if ref := p.ActionsEnv("GITHUB_REF"); branch != "" && branch == request.BranchOf(p.ActionsEnv("GITHUB_HEAD_REF"), ref) {
		caller.Branch, caller.Ref, branch = branch, ref, ""
	}
	// With no App to compare it with, any bot is taken for the service's. Otherwise each start in an outage would be a paid run.
	firstAttempt := cmp.Or(p.ActionsEnv("GITHUB_RUN_ATTEMPT"), "1") == "1"
	caller.Started = strings.TrimSpace(c.StartCron) != "" && firstAttempt && start.ByBot(caller.Event, p.ActionsEnv("GITHUB_ACTOR"))
	ask, err = request.Decide(request.Fields{
		"interval": c.Interval, "scope": c.Scope, "job": c.Job, "step": c.Step, "branch": branch, "tick": c.Tick, "start_cron": c.StartCron,
		"bypass_events": c.BypassEvents, "gated_events": c.GatedEvents, "counted_events": c.CountedEvents,
		"force": string(c.Force), "peek": string(c.Peek),
		"retry_interval": c.RetryInterval, "max_retries": c.MaxRetries, "failure_interval": c.FailureInterval, "failure_limit": c.FailureLimit,
		"idle_interval": c.IdleInterval, "changed_at": c.ChangedAt, "fingerprint": c.Fingerprint,
	}, caller)
	ask.Branch = ask.Gate.Branch
	if strings.TrimSpace(c.Pool) != "" {
		ask.Warnings = append(ask.Warnings, "Only the service has pools, so this run is not charged to one.")
	}
	if strings.TrimSpace(c.Cost) != "" {
		ask.Warnings = append(ask.Warnings, "Only the service keeps books, so this run's cost is not counted.")
	}
	return gate.Target{Repository: history.Repository{Name: repo}, File: file}, ask, cli.AsFlag(err)
}
