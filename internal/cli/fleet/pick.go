package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
)

// clockFlags narrow a command to some of a repository's clocks.
type clockFlags struct {
	Workflow *string `placeholder:"FILE" help:"Only this workflow's."`
	Job      *string `placeholder:"NAME" help:"Only this job's, spelt as status shows it. But for forget, one pattern of a list will do."`
	Step     *string `placeholder:"NAME" help:"Only those with this step; \"\" is those with none."`
	Branch   *string `placeholder:"NAME" help:"Only this branch's."`
	Scope    *string `placeholder:"SCOPE" help:"Only this scope's; \"\" is the clock that has no scope."`

	// wholeLists keeps a pattern from picking a list that holds it, such as the one that replaced a retired job.
	wholeLists bool
}

// filter returns a test of whether a clock is one that the flags mean.
func (c clockFlags) filter() (func(core.Status) bool, error) {
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	scope, badScope := cli.OptionalFlag("--scope", c.Scope, request.ParseScope, "")
	job, badJob := cli.OptionalFlag("--job", c.Job, notBlank, "")
	branch, badBranch := cli.OptionalFlag("--branch", c.Branch, notBlank, "")
	return func(clock core.Status) bool {
		return (workflow == "" || workflow == clock.Workflow) && (c.Scope == nil || scope == clock.Scope) &&
			(job == "" || c.names(job, clock.Job, strings.EqualFold)) && (branch == "" || branch == clock.Branch) &&
			(c.Step == nil || c.names(strings.TrimSpace(*c.Step), stepOf(clock), func(a, b string) bool { return a == b }))
	}, cmp.Or(badWorkflow, badJob, badBranch, badScope)
}

func notBlank(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("it is blank: leave it out to mean every one")
	}
	return text, nil
}

// names tells whether a flag spells a gate's patterns, as they are or as a table or a hint shows them.
func (c clockFlags) names(flag, patterns string, same func(a, b string) bool) bool {
	spellings := []string{patterns, dashboard.Patterns(patterns)}
	if !c.wholeLists {
		spellings = append(spellings, strings.Split(patterns, "\n")...)
	}
	return slices.ContainsFunc(spellings, func(text string) bool {
		return same(flag, text) || flag == cli.Plain(text)
	})
}

func stepOf(clock core.Status) string { return *cmp.Or(clock.Step, new(string)) }

// picked are the clocks that a command is about.
type picked struct {
	// subject names the repositories, and known is true if the store has any clock of theirs.
	subject string
	known   bool
	// workflows hold only the clocks that match.
	workflows []records.Report
	clocks    []core.Status
	faults    []dashboard.Fault
	// dormant have an override and no clock.
	dormant []store.Key
}

// pickClocks opens the fleet, for the caller to close, and finds some of one repository's clocks.
func pickClocks(ctx context.Context, p *cli.Process, repo string, flags clockFlags) (*fleetStore, picked, error) {
	repository, badRepository := cli.RepositoryFlag(&repo, "")
	matches, err := flags.filter()
	if err = cmp.Or(badRepository, err); err != nil {
		return nil, picked{}, err
	}
	fleet, err := openFleet(ctx, p)
	if err != nil {
		return nil, picked{}, err
	}
	found, err := fleet.pick(ctx, p, repository, func(name string) bool { return strings.EqualFold(name, repository) }, matches)
	if err != nil {
		fleet.close()
	}
	return fleet, found, err
}

func (f *fleetStore) pick(ctx context.Context, p *cli.Process, subject string, inRepository func(string) bool, matches func(core.Status) bool) (picked, error) {
	found := picked{subject: subject}
	progress := p.StartProgress("workflow", "workflows")
	defer progress.End()
	for report, err := range f.Fleet().Survey(ctx) {
		if err != nil {
			return found, err
		}
		progress.Step()
		if report.Fault != nil {
			found.faults = append(found.faults, dashboard.FaultOf(report))
		}
		if report.Dormant != "" && inRepository(report.Dormant) && matches(core.Status{Workflow: report.Key.Name}) {
			found.dormant = append(found.dormant, report.Key)
		}
		if len(report.Clocks) == 0 || !inRepository(report.Clocks[0].Repository) {
			continue
		}
		found.known = true
		if report.Clocks = slices.DeleteFunc(report.Clocks, func(c core.Status) bool { return !matches(c) }); len(report.Clocks) > 0 {
			found.workflows, found.clocks = append(found.workflows, report), append(found.clocks, report.Clocks...)
		}
	}
	return found, nil
}

func (f *fleetStore) noMatch(found picked) error {
	if !found.known {
		return fmt.Errorf("no clock in %s belongs to %s: check its spelling", f.place, found.subject)
	}
	return fmt.Errorf("no clock of %s matches: `duegate status` lists them", found.subject)
}

// change applies a control to the clocks that were picked, sparing any that has appeared since. It returns how many it touched.
func (found picked) change(ctx context.Context, control func(context.Context, store.Key, fleet.ClockFilter) (int, error)) (touched int, err error) {
	for _, workflow := range found.workflows {
		n, err := control(ctx, workflow.Key, func(g core.Gate, scope string) bool {
			return slices.ContainsFunc(workflow.Clocks, func(c core.Status) bool {
				return c.Scope == scope && strings.EqualFold(c.Job, g.JobPattern()) && stepOf(c) == g.StepName() && c.Branch == g.Branch
			})
		})
		if err != nil {
			return touched, fmt.Errorf("%s: %w", cli.Plain(workflow.Key.Name), err)
		}
		touched += n
	}
	return touched, nil
}
