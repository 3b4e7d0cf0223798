// Package storeless answers from GitHub's run history alone. It is what check, verify and the action share.
package storeless

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/start"
	"duegate/internal/config"
	"duegate/internal/gate"
	"duegate/internal/github"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store/memory"
)

// GitHub is a client of apiURL, which is GITHUB_API_URL's value, with a plain token.
func GitHub(apiURL, token string, now func() time.Time) (*github.Client, error) {
	apiURL, err := config.ParseURL(cmp.Or(strings.TrimSpace(apiURL), "https://api.github.com"))
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return github.New(apiURL, func(context.Context) (github.Credentials, error) { return github.Credentials{Token: token}, nil }, now)
}

// Service is the service on a store that forgets.
func Service(client *github.Client, now func() time.Time, sleep func(context.Context, time.Duration) error) *gate.Service {
	return &gate.Service{DB: &records.DB{Store: memory.New(), Now: now, Sleep: sleep}, History: client}
}

// Ask parses a decide or a select, and takes from the runner what the service would take from the caller's token.
func (r Runner) Ask(parse func(request.Fields, core.Caller) (core.Ask, error), fields request.Fields, caller core.Caller) (core.Ask, error) {
	fields, warnings := fields.WithoutService()
	// The run's own branch is the service's default, and should get the same warnings.
	if branch := fields.Text("branch"); branch != "" && branch == request.BranchOf(r("GITHUB_HEAD_REF"), r("GITHUB_REF")) {
		caller.Branch, caller.Ref = branch, r("GITHUB_REF")
		delete(fields, "branch")
	}
	// With no App to compare it with, any bot is taken for the service's. Otherwise each start in an outage would be a paid run.
	firstAttempt := cmp.Or(r("GITHUB_RUN_ATTEMPT"), "1") == "1"
	caller.Started = fields.Text("start_cron") != "" && firstAttempt && start.ByBot(caller.Event, r("GITHUB_ACTOR"))
	ask, err := parse(fields, caller)
	ask.Branch, ask.Warnings = ask.Gate.Branch, append(ask.Warnings, warnings...)
	return ask, err
}
