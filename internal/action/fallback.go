package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/storeless"
)

func (s Step) withoutURL(ctx context.Context, q question) answer {
	a := s.fromHistory(ctx, q)
	if q.mode == request.Selecting && !a.failsStep {
		a.degrade("Only the service keeps a line of candidates, and no url is set. Those that history does not prove fresh take turns.")
	}
	return a
}

// onError is the answer when the service gave none.
func (s Step) onError(ctx context.Context, q question) answer {
	choice := q.onError()
	because := ": the service did not answer, and on-error is " + choice + "."
	if !q.has("on-error") {
		because = ": the service did not answer, and with a pool on-error is fail unless it is given."
	}
	var a answer
	switch {
	case q.mode == request.Reporting:
		a = standIn(q.mode, false, unavailable, "The cost was not reported, so the estimate stands.")
	case q.mode == request.Showing:
		a = standIn(q.mode, false, unavailable, "There is no status to show: the service did not answer.")
	case choice == "check":
		return s.fromHistory(ctx, q)
	case q.mode == request.Verifying:
		a = standIn(q.mode, false, unavailable, "Nothing was verified"+because)
	case choice == "run" && q.mode == request.Selecting:
		return s.rotate(ctx, q, false)
	case choice == "run":
		a = standIn(q.mode, true, unavailable, "Running"+because)
	case choice == "skip":
		a = standIn(q.mode, false, unavailable, "Skipping"+because)
	default:
		a = standIn(q.mode, false, unavailable, "Stopping"+because)
	}
	a.failsStep = choice == "fail"
	return a
}

func (s Step) fromHistory(ctx context.Context, q question) answer {
	switch q.mode {
	case request.Selecting:
		return s.rotate(ctx, q, true)
	case request.Verifying:
		return s.verify(ctx, q)
	}
	ask, err := s.parse(request.Decide, q)
	if err != nil {
		interval, _ := request.ParseInterval(cmp.Or(q.given["interval"], q.given["interval-days"]))
		return answerOf(core.FailOpen(interval, asInput(err)))
	}
	selection, err := s.consult(ctx, q, ask)
	if err != nil {
		a := standIn(q.mode, true, unavailable, "Running, because nothing could tell whether the job is due.")
		a.warn(unread(err))
		return a
	}
	return answerOf(selection.Only())
}

func unread(err error) string { return fmt.Sprintf("The run history was not read (%v).", err) }

// asInput rewords a bad field as the input that carried it.
func asInput(err error) error {
	if bad, ok := errors.AsType[*request.Error](err); ok {
		return fmt.Errorf("%s: %w", request.InputOf(bad.Field), bad.Cause)
	}
	return err
}

// parse takes from the runner the branch and the commit that the service would take from the token.
func (s Step) parse(parse func(request.Fields, core.Caller) (core.Ask, error), q question) (core.Ask, error) {
	fields := request.Fields{"branch": request.BranchOf(s.Env("GITHUB_HEAD_REF"), s.Env("GITHUB_REF"))}
	maps.Copy(fields, q.fields)
	return s.Env.Ask(parse, fields, core.Caller{
		Repository: s.Env("GITHUB_REPOSITORY"), RunID: s.number("GITHUB_RUN_ID"),
		Event: cmp.Or(s.Env("GITHUB_EVENT_NAME"), "schedule"), SHA: strings.ToLower(q.commit),
	})
}

// number is zero if the variable holds none.
func (s Step) number(variable string) int64 {
	n, _ := strconv.ParseInt(s.Env(variable), 10, 64)
	return max(n, 0)
}

func (s Step) gitHub(in inputs) (*github.Client, history.Repository, error) {
	name, err := request.ParseRepository(s.Env("GITHUB_REPOSITORY"))
	if err != nil {
		return nil, history.Repository{}, fmt.Errorf("GITHUB_REPOSITORY: %w", err)
	}
	token := cmp.Or(in.given["token"], strings.TrimSpace(s.Env("GH_TOKEN")), strings.TrimSpace(s.Env("GITHUB_TOKEN")))
	client, err := storeless.GitHub(s.Env("GITHUB_API_URL"), token, s.Now)
	return client, history.Repository{Name: name}, err
}

func (s Step) consult(ctx context.Context, q question, ask core.Ask) (core.Selection, error) {
	client, repo, err := s.gitHub(q.inputs)
	if err != nil {
		return core.Selection{}, err
	}
	file, err := request.ParseWorkflowFile(s.Env.WorkflowFile())
	if err != nil {
		return core.Selection{}, fmt.Errorf("GITHUB_WORKFLOW_REF: %w", err)
	}
	decided, err := storeless.Service(client, s.Now, s.Sleep).Decide(ctx, records.Target{Repository: repo, File: file}, ask)
	return decided.Selection, err
}

func (s Step) verify(ctx context.Context, q question) answer {
	branch := cmp.Or(request.ReleaseBranchOf(s.Env("GITHUB_HEAD_REF"), s.Env("GITHUB_REF")), s.Env.Event().Repository.DefaultBranch)
	candidate, err := request.Verify(q.fields, branch, q.commit)
	if err != nil {
		return refusal(q.mode, asInput(err).Error()+".")
	}
	client, repo, err := s.gitHub(q.inputs)
	var verification release.Verification
	if err == nil {
		verification, _, err = storeless.Service(client, s.Now, s.Sleep).Verify(ctx, repo, candidate)
	}
	if err != nil {
		return standIn(q.mode, false, unavailable, "Nothing was verified. "+unread(err))
	}
	return answerOf(verification)
}
