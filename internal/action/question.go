package action

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/request"
	"duegate/internal/storeless"
)

// question is the inputs, completed from the runner.
type question struct {
	inputs
	fields request.Fields
	// commit is the one that it is about. head is the same on a pull request, and otherwise blank.
	commit, head string
	warnings     []string
}

func (s Step) question(ctx context.Context, in inputs) (q question, err error) {
	event := s.Env.Event()
	q = question{inputs: in, fields: in.fields(), head: event.PullRequest.Head.SHA}
	// A release that is held to another branch's runs is about the commit that was checked out.
	branch := strings.TrimPrefix(in.given["branch"], "refs/heads/")
	if in.mode == request.Verifying && !slices.Contains([]string{"", evidence.AnyBranch, s.Env("GITHUB_HEAD_REF")}, branch) {
		q.head = ""
	}
	q.commit = cmp.Or(q.head, s.Env("GITHUB_SHA"))

	// With start-cron, the cron that fired is only a backstop, and not how often the workflow ticks.
	if in.asks() && !in.has("tick") && !in.has("start-cron") && event.Schedule != "" {
		q.takeTick(event.Schedule)
	}
	switch workspace := s.Env("GITHUB_WORKSPACE"); {
	case in.has("candidates-file"):
		err = q.readCandidates(workspace)
	case in.has("ancestors"):
		err = q.listAncestors(ctx, workspace)
	}
	return q, err
}

// takeTick only warns of a cron that it cannot read: GitHub has accepted it, and nobody typed it as an input.
func (q *question) takeTick(cron string) {
	if _, err := request.Decide(request.Fields{"tick": cron}, core.Caller{}); err != nil {
		q.warnings = append(q.warnings, fmt.Sprintf("The cron that fired, %.200q, could not be read, so ticks are taken to be daily. Give tick as a duration.", cron))
		return
	}
	q.fields["tick"] = cron
}

func (q *question) readCandidates(workspace string) error {
	file := q.given["candidates-file"]
	if !filepath.IsAbs(file) {
		file = filepath.Join(workspace, file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("candidates-file: there is no readable file at %s", q.given["candidates-file"])
	}
	if text, err = request.DecodeText(text); err != nil {
		return fmt.Errorf("candidates-file: %w", err)
	}
	// An empty file is an empty list, where a blank input may be a misspelt expression and gets a warning.
	q.fields["candidates"] = cmp.Or(strings.TrimSpace(string(text)), "[]")
	return nil
}

func (q *question) listAncestors(ctx context.Context, workspace string) error {
	n, err := storeless.ParseAncestors(q.given["ancestors"])
	if err != nil {
		return fmt.Errorf("ancestors: %w", err)
	}
	commits, warning, err := storeless.Ancestry(ctx, workspace, q.commit, n)
	if err != nil {
		return fmt.Errorf("ancestors: git cannot list this run's commit; check out the repository first (%w)", err)
	}
	if q.fields["commits"] = commits; warning != "" {
		q.warnings = append(q.warnings, "ancestors: "+warning+".")
	}
	return nil
}

// posted is the body for the service. That takes the commit from the token, which on a pull request names a merge commit, so
// the head goes in the field that the commit is the default of.
func (q question) posted() request.Fields {
	fields := maps.Clone(q.fields)
	switch {
	case q.head == "":
	case q.mode == request.Verifying && fields["commits"] == nil:
		fields["commits"] = q.head
	case q.mode == request.Deciding && q.has("idle-interval") && !q.has("changed-at") && !q.has("fingerprint"):
		fields["fingerprint"] = q.head
	}
	return fields
}
