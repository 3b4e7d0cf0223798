package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/fleet"
	"duegate/internal/request"
)

// clockFlags narrow a command to some of a repository's clocks.
type clockFlags struct {
	Workflow *string `placeholder:"FILE" help:"Only this workflow's."`
	Job      *string `placeholder:"NAME" help:"Only this job's, spelt as status shows it. But for forget, one pattern of a list will do."`
	Step     *string `placeholder:"NAME" help:"Only those with this step; \"\" is those with none."`
	Branch   *string `placeholder:"NAME" help:"Only this branch's."`
	Scope    *string `placeholder:"SCOPE" help:"Only this scope's; \"\" is the clock that has no scope."`
}

func (c clockFlags) selector(repo string) (fleet.Selector, error) {
	repository, badRepository := cli.RepositoryFlag(&repo, "")
	workflow, badWorkflow := cli.OptionalFlag("--workflow", c.Workflow, request.ParseWorkflowFile, "")
	job, badJob := nameFlag("--job", c.Job, notBlank)
	step, _ := nameFlag("--step", c.Step, func(text string) (string, error) { return strings.TrimSpace(text), nil })
	branch, badBranch := nameFlag("--branch", c.Branch, notBlank)
	scope, badScope := nameFlag("--scope", c.Scope, request.ParseScope)
	return fleet.Selector{Repository: repository, Workflow: workflow, Names: fleet.Names{Job: job, Step: step, Branch: branch, Scope: scope}},
		cmp.Or(badRepository, badWorkflow, badJob, badBranch, badScope)
}

// nameFlag is nil if the flag was not given.
func nameFlag(flag string, text *string, parse func(string) (string, error)) (name *string, err error) {
	if text != nil {
		name = new(string)
		*name, err = cli.OptionalFlag(flag, text, parse, "")
	}
	return name, err
}

func patternFlag(flag string, text *string) (string, error) {
	return cli.OptionalFlag(flag, text, request.ParsePattern, "")
}

func notBlank(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("it is blank: leave it out to mean every one")
	}
	return text, nil
}

func (f *opened) noMatch(selector fleet.Selector, known bool) error {
	subject := cli.Plain(cmp.Or(selector.Repository, core.Everything))
	if !known {
		return fmt.Errorf("no clock in %s belongs to %s: check its spelling", f.place, subject)
	}
	return fmt.Errorf("no clock of %s matches: `duegate status` lists them", subject)
}

func reasonFlag(text *string) (string, error) {
	return cli.OptionalFlag("--reason", text, fleet.ParseReason, "")
}
