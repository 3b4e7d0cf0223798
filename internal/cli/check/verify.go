package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"duegate/core/release"
	"duegate/internal/cli"
	"duegate/internal/history"
	"duegate/internal/request"
)

const (
	exitRefused     = 1
	exitNotMeasured = 3
	mostAncestors   = 999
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
			commit = p.ActionsCommit() // A pull request's runs are listed under its head.
		}
	}
	asked, err := request.Verify(request.Fields{
		"workflows": c.Workflows, "branch": c.Branch, "events": c.Events, "commits": commits, "max_age": c.MaxAge,
	}, branch, commit)
	return history.Repository{Name: name}, asked, cli.AsFlag(err)
}

// ancestry lists a commit and its first-parent ancestors, one a line.
func ancestry(ctx context.Context, p *cli.Process, revision, count string) (string, error) {
	n, err := strconv.Atoi(strings.TrimSpace(count))
	if err != nil || n < 0 || n > mostAncestors {
		return "", fmt.Errorf("%q is not a whole number from 0 to %d", count, mostAncestors)
	}
	if strings.ContainsAny(revision, ", \r\n[") {
		return "", errors.New("--commits may then name only the release commit")
	}
	commits, err := git(ctx, "rev-list", "--first-parent", fmt.Sprintf("--max-count=%d", n+1), "--end-of-options", revision+"^{commit}", "--")
	if found := len(strings.Fields(commits)); err == nil && found <= n {
		if shallow, _ := git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			fmt.Fprintf(p.Stderr, "warning: the checkout is shallow and has only %d of %d ancestors: fetch more, as with fetch-depth\n", found-1, n)
		}
	}
	return commits, err
}

func git(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}
