package cli

import (
	"cmp"
	"context"
	"fmt"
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
	credentials := github.Credentials{Token: cmp.Or(strings.TrimSpace(p.Getenv("GH_TOKEN")), strings.TrimSpace(p.Getenv("GITHUB_TOKEN")))}
	client, err := github.New(apiURL, func(context.Context) (github.Credentials, error) { return credentials, nil }, p.Now)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return client, nil
}

// ActionsEnv reads a variable that GitHub Actions sets, and nothing outside it.
func (p *Process) ActionsEnv(name string) string {
	if p.Getenv("GITHUB_ACTIONS") != "true" {
		return ""
	}
	return p.Getenv(name)
}
