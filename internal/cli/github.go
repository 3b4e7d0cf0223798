package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"duegate/internal/config"
	"duegate/internal/github"
)

// GitHub is a client of GITHUB_API_URL with the user's own token, from GH_TOKEN or GITHUB_TOKEN.
func (p *Process) GitHub() (*github.Client, error) {
	apiURL, err := config.ParseURL(cmp.Or(strings.TrimSpace(p.Getenv("GITHUB_API_URL")), "https://api.github.com"))
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	credentials := github.Credentials{Token: p.gitHubToken()}
	client, err := github.New(apiURL, func(context.Context) (github.Credentials, error) { return credentials, nil }, p.Now)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return client, nil
}

func (p *Process) gitHubToken() string {
	return cmp.Or(strings.TrimSpace(p.Getenv("GH_TOKEN")), strings.TrimSpace(p.Getenv("GITHUB_TOKEN")))
}

// HasGitHubToken tells whether the user has given a token.
func (p *Process) HasGitHubToken() bool { return p.gitHubToken() != "" }

// ActionsEnv reads a variable that GitHub Actions sets, and nothing outside it.
func (p *Process) ActionsEnv(name string) string {
	if p.Getenv("GITHUB_ACTIONS") != "true" {
		return ""
	}
	return p.Getenv(name)
}

// ActionsCommit is the commit under which GitHub lists this run, or "" outside Actions.
// On a pull request that is its head, while GITHUB_SHA is a merge commit that no run is listed under.
func (p *Process) ActionsCommit() string {
	var event struct {
		PullRequest struct{ Head struct{ SHA string } } `json:"pull_request"`
	}
	if payload, err := os.ReadFile(p.ActionsEnv("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(payload, &event) // An unreadable event names no pull request.
	}
	return cmp.Or(event.PullRequest.Head.SHA, p.ActionsEnv("GITHUB_SHA"))
}
