package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"duegate/core/release"
	"duegate/internal/cli"
	"duegate/internal/history"
	"duegate/internal/request"
	"duegate/internal/storeless"
)

const (
	exitRefused     = 1
	exitNotMeasured = 3
)

// verifyCommand adds up a list that is given twice, since dropping a workflow could pass a release that it would refuse.
type verifyCommand struct {
	Repo      string   `placeholder:"OWNER/NAME" help:"The repository. Inside Actions, this one."`
	Workflows []string `required:"" sep:"none" placeholder:"LIST" help:"File names between commas, or JSON: [{\"file\": \"nightly.yml\", \"job\": \"suite\"}]."`
	Branch    string   `placeholder:"NAME" help:"The branch whose runs count. Inside Actions, this one; otherwise, or for a tag, the default branch."`
	Events    []string `sep:"none" placeholder:"LIST" help:"The events whose runs count: by default schedule and push."`
	Commits   []string `sep:"none" placeholder:"LIST" help:"The release commit, then its first-parent ancestors. Inside Actions, this commit."`
	Ancestors string   `placeholder:"N" help:"Take the commits from git: HEAD, or the one given in --commits, and N of its ancestors."`
	MaxAge    string   `placeholder:"DURATION" help:"How old a success may be."`
	JSON      bool     `name:"json" help:"Print JSON."`
}

func (c *verifyCommand) Run(ctx context.Context, p *cli.Process) error {
	repo, asked, err := c.parse(ctx, p)
	if err != nil {
		return cli.Usage(err)
	}
	service, err := standalone(p)
	if err != nil {
		return cli.Usage(err)
	}
	verification, _, err := service.Verify(ctx, repo, asked)
	if err != nil {
		return cli.Usage(err)
	}
	if !c.JSON {
		fmt.Fprintln(p.Stdout, verification.Reason)
	} else if err := cli.WriteJSON(p.Stdout, verification); err != nil {
		return cli.ExitCode(exitNotMeasured)
	}
	switch verification.Verdict {
	case release.Pass:
		return nil
	case release.Refuse:
		return cli.ExitCode(exitRefused)
	}
	return cli.ExitCode(exitNotMeasured)
}

func (c *verifyCommand) parse(ctx context.Context, p *cli.Process) (history.Repository, release.Release, error) {
	name, err := request.ParseRepository(cmp.Or(c.Repo, p.ActionsEnv("GITHUB_REPOSITORY")))
	if err != nil {
		return history.Repository{}, release.Release{}, cli.FlagError("--repo", err)
	}
	var commits any = c.Commits
	if strings.TrimSpace(c.Ancestors) != "" {
		if commits, err = ancestry(ctx, p, cmp.Or(strings.TrimSpace(strings.Join(c.Commits, " ")), "HEAD"), c.Ancestors); err != nil {
			return history.Repository{}, release.Release{}, cli.FlagError("--ancestors", err)
		}
	}
	// This run's branch and commit say nothing of another repository's.
	branch, commit := "", ""
	if strings.EqualFold(name, p.ActionsEnv("GITHUB_REPOSITORY")) {
		branch, commit = request.ReleaseBranchOf(p.ActionsEnv("GITHUB_HEAD_REF"), p.ActionsEnv("GITHUB_REF")), p.ActionsEnv("GITHUB_SHA")
		if named := strings.TrimSpace(c.Branch); named == "" || named == branch {
			commit = storeless.Runner(p.ActionsEnv).Commit() // A pull request's runs are listed under its head.
		}
	}
	asked, err := request.Verify(request.Fields{
		"workflows": c.Workflows, "branch": c.Branch, "events": c.Events, "commits": commits, "max_age": c.MaxAge,
	}, branch, commit)
	return history.Repository{Name: name}, asked, cli.AsFlag(err)
}

// ancestry lists a commit and its first-parent ancestors, one a line.
func ancestry(ctx context.Context, p *cli.Process, revision, count string) (string, error) {
	n, err := storeless.ParseAncestors(count)
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(revision, ", \r\n[") {
		return "", errors.New("--commits may then name only the release commit")
	}
	commits, warning, err := storeless.Ancestry(ctx, "", revision, n)
	if warning != "" {
		fmt.Fprintln(p.Stderr, "warning:", warning)
	}
	return commits, err
}
