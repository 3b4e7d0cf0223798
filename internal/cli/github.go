package cli

import (
	"cmp"
	"strings"

	"duegate/internal/github"
	"duegate/internal/storeless"
)

// GitHub is a client of GITHUB_API_URL with the user's own token, from GH_TOKEN or GITHUB_TOKEN.
func (p *Process) GitHub() (*github.Client, error) {
	return storeless.GitHub(p.Getenv("GITHUB_API_URL"), p.gitHubToken(), p.Now)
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
