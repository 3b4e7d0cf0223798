package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"duegate/internal/gate/history"
)

var (
	// ErrNoIssue means that an issue was deleted or moved away.
	ErrNoIssue = errors.New("there is no such issue")
	// ErrNoCredentials means that there is nothing to write with.
	ErrNoCredentials = errors.New("writing an issue takes the App's id and key, or DUEGATE_GITHUB_TOKEN")
)

// Issues writes the issues of one repository.
type Issues struct {
	client *Client
	// base has the repository's path, the token and the account.
	base call
}

// IssueText is an issue's title, and its body in Markdown.
type IssueText struct{ Title, Body string }

// IssueState is open, or the reason for which an issue is closed.
type IssueState string

// The states, in GitHub's words.
const (
	Open       IssueState = "open"
	Completed  IssueState = "completed"
	NotPlanned IssueState = "not_planned"
)

// Issues mints a token that can write one repository's issues and nothing else. It is kept nowhere, so no read can use it.
// The repository's id may be unknown.
func (c *Client) Issues(ctx context.Context, repo history.Repository) (*Issues, error) {
	credentials, err := c.credentials(ctx)
	issues := &Issues{c, call{path: "repos/" + repo.Name + "/issues", bearer: credentials.Token, account: account{app: credentials.AppID}}}
	switch {
	case err != nil || credentials.Token != "":
		return issues, err
	case credentials.AppKey == nil:
		return nil, ErrNoCredentials
	}
	var found Installation
	if _, err := c.asApp(ctx, http.MethodGet, "repos/"+repo.Name+"/installation", nil, &found); err != nil {
		return nil, fmt.Errorf("finding the App's installation: %w", err)
	}
	reach := map[string]any{"permissions": map[string]string{"issues": "write"}}
	if _, name, _ := strings.Cut(repo.Name, "/"); repo.ID == 0 {
		reach["repositories"] = []string{name}
	} else {
		reach["repository_ids"] = []int64{repo.ID}
	}
	var minted struct{ Token string }
	if _, err := c.asApp(ctx, http.MethodPost, fmt.Sprintf("app/installations/%d/access_tokens", found.ID), reach, &minted); err != nil {
		return nil, fmt.Errorf("no token for issues: %w", err)
	}
	if issues.base.bearer = minted.Token; minted.Token == "" {
		return nil, lacking("token")
	}
	return issues, nil
}

// RestOfIssues is how long to wait after a write of issues has met a rate limit.
func (c *Client) RestOfIssues(ctx context.Context) time.Duration {
	credentials, _ := c.credentials(ctx) // They have just been used.
	c.mu.Lock()
	defer c.mu.Unlock()
	return max(c.rests[account{app: credentials.AppID}].Sub(c.now()), time.Second)
}

func (i *Issues) send(ctx context.Context, method, path string, body, reply any) (more bool, err error) {
	request := i.base
	request.method, request.path, request.body = method, request.path+path, body
	return i.client.send(ctx, request, reply)
}

// FindOpen returns the open issue whose body begins with the marker, or zero. It reads the newest 300, and passes over
// those of outsiders, since anybody can copy a marker.
func (i *Issues) FindOpen(ctx context.Context, marker string) (number int, err error) {
	const mostPages = 3
	for page, more := 1, true; more && page <= mostPages; page++ {
		var listed []struct {
			Number      int
			Body        string
			User        Owner
			Association string    `json:"author_association"`
			PullRequest *struct{} `json:"pull_request"`
		}
		if more, err = i.send(ctx, http.MethodGet, fmt.Sprintf("?state=open&per_page=100&page=%d", page), nil, &listed); err != nil {
			return 0, err
		}
		for _, issue := range listed {
			insider := issue.User.Type == "Bot" || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, issue.Association)
			if insider && issue.PullRequest == nil && strings.HasPrefix(issue.Body, marker) {
				return issue.Number, nil
			}
		}
	}
	return 0, nil
}

// Open creates an issue.
func (i *Issues) Open(ctx context.Context, text IssueText) (number int, err error) {
	var created struct{ Number int }
	_, err = i.send(ctx, http.MethodPost, "", map[string]string{"title": text.Title, "body": text.Body}, &created)
	if err == nil && created.Number == 0 {
		err = lacking("issue")
	}
	return created.Number, err
}

// Edit replaces an issue's body and state. It leaves the title, which people may have changed.
func (i *Issues) Edit(ctx context.Context, number int, body string, state IssueState) error {
	change := map[string]string{"body": body, "state": string(Open)}
	if state != Open {
		change["state"], change["state_reason"] = "closed", string(state)
	}
	_, err := i.send(ctx, http.MethodPatch, fmt.Sprint("/", number), change, &struct{}{})
	if status := statusOf(err); status == http.StatusNotFound || status == http.StatusGone {
		return fmt.Errorf("%w: %w", ErrNoIssue, err)
	}
	return err
}

// Comment adds a comment, of which GitHub tells the issue's watchers.
func (i *Issues) Comment(ctx context.Context, number int, body string) error {
	_, err := i.send(ctx, http.MethodPost, fmt.Sprintf("/%d/comments", number), map[string]string{"body": body}, &struct{}{})
	return err
}
