package fleet

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/gate"
	"duegate/internal/request"
)

type forgetCommand struct {
	Repo     *string `xor:"what" required:"" placeholder:"OWNER/NAME" help:"The repository whose clocks to remove."`
	Workflow *string `placeholder:"FILE" help:"Only this workflow's."`
	Job      *string `placeholder:"NAME" help:"Only this job's, spelt as status shows it."`
	Scope    *string `placeholder:"SCOPE" help:"Only this scope's; \"\" is the clock that has no scope."`
	Damaged  bool    `xor:"what" required:"" help:"Remove the records that cannot be opened instead, but none that a newer release wrote."`
	Yes      bool    `short:"y" help:"Do not ask first."`
}

// anyScope stands for a --scope that was not given, since "" is a scope. No scope can be spelt so.
const anyScope = "*"

// clockPattern picks clocks of one repository. An empty workflow or job matches every one.
type clockPattern struct{ repository, workflow, job, scope string }

func (c *forgetCommand) pattern() (clockPattern, error) {
	repository, badRepository := cli.RepositoryFlag(c.Repo, "")
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	scope, badScope := cli.OptionalFlag("--scope", c.Scope, request.ParseScope, anyScope)
	job, badJob := cli.OptionalFlag("--job", c.Job, func(text string) (string, error) {
		if text = strings.TrimSpace(text); text == "" {
			return "", errors.New("it is blank: leave it out to mean every job")
		}
		return text, nil
	}, "")
	return clockPattern{repository, workflow, job, scope}, cmp.Or(badRepository, badWorkflow, badJob, badScope)
}

func (c clockPattern) matches(clock core.Status) bool {
	return (c.workflow == "" || c.workflow == clock.Workflow) && (c.scope == anyScope || c.scope == clock.Scope) &&
		(c.job == "" || strings.EqualFold(c.job, clock.Job) || c.job == cli.Plain(clock.Job))
}

// forgetPlan is what would be removed.
type forgetPlan struct {
	// workflows hold only the clocks that match.
	workflows []gate.Report
	clocks    []core.Status
	known     bool
	faults    []dashboard.Fault
}

func (c *forgetCommand) Run(ctx context.Context, p *cli.Process) error {
	if c.Damaged {
		return c.forgetDamaged(ctx, p)
	}
	pattern, err := c.pattern()
	if err != nil {
		return err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer fleet.close()
	plan, err := fleet.planForget(ctx, p, pattern)
	if err != nil {
		return err
	}
	unreadable := reportFaults(p, plan.faults)
	if len(plan.clocks) == 0 {
		if plan.known {
			fmt.Fprintf(p.Stderr, "duegate: warning: no clock of %s matches: `duegate status --repo %[1]s` lists them\n", pattern.repository)
		} else {
			fleet.warnUnknown(p, pattern.repository)
		}
		fmt.Fprintln(p.Stdout, "Nothing was removed.")
		return unreadable
	}
	if err := dashboard.WriteList(p.Stdout, plan.clocks, p.Now()); err != nil {
		return err
	}
	question := fmt.Sprintf("\nA job that asks again is judged by the run history that GitHub still has, and may run early.\nRemove %s from %s?",
		cli.Count(len(plan.clocks), "clock", "clocks"), fleet.place)
	if !c.Yes && !userAgrees(ctx, p, question) {
		fmt.Fprintln(p.Stdout, "Nothing was removed. Answer y, or pass --yes.")
		return cli.ExitCode(cli.ExitFailure)
	}
	removed, err := fleet.forgetShown(ctx, plan)
	fmt.Fprintf(p.Stdout, "Removed %s.\n", cli.Count(removed, "clock", "clocks"))
	return cmp.Or(err, unreadable)
}

func (f *fleetStore) planForget(ctx context.Context, p *cli.Process, pattern clockPattern) (plan forgetPlan, err error) {
	progress := p.StartProgress("workflow", "workflows")
	defer progress.End()
	for report, err := range f.Survey(ctx) {
		if err != nil {
			return plan, err
		}
		progress.Step()
		if report.Fault != nil {
			plan.faults = append(plan.faults, dashboard.FaultOf(report))
		}
		if len(report.Clocks) == 0 || !strings.EqualFold(report.Clocks[0].Repository, pattern.repository) {
			continue
		}
		plan.known = true
		if report.Clocks = slices.DeleteFunc(report.Clocks, func(c core.Status) bool { return !pattern.matches(c) }); len(report.Clocks) > 0 {
			plan.workflows, plan.clocks = append(plan.workflows, report), append(plan.clocks, report.Clocks...)
		}
	}
	return plan, nil
}

// forgetShown spares any clock that has appeared since the plan was shown.
func (f *fleetStore) forgetShown(ctx context.Context, plan forgetPlan) (removed int, err error) {
	for _, workflow := range plan.workflows {
		n, err := f.Forget(ctx, workflow.Key, func(g core.Gate, scope string) bool {
			return slices.ContainsFunc(workflow.Clocks, func(c core.Status) bool {
				step := cmp.Or(c.Step, new(string))
				return c.Scope == scope && strings.EqualFold(c.Job, g.JobPattern()) && *step == g.StepName() && c.Branch == g.Branch
			})
		})
		if err != nil {
			return removed, fmt.Errorf("%s: %w", cli.Plain(workflow.Key.Name), err)
		}
		removed += n
	}
	return removed, nil
}

// userAgrees takes anything but a yes for a no, the end of input and an interrupt included.
func userAgrees(ctx context.Context, p *cli.Process, question string) bool {
	fmt.Fprintf(p.Stderr, "%s [y/N] ", question)
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.Stdin).ReadString('\n')
		lines <- line
	}()
	var line string
	select {
	case line = <-lines:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(p.Stderr)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
