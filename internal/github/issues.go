package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v66/github"

	"duegate/internal/history"
)

var (
	// ErrNoIssue means that an issue was deleted or moved away.
	ErrNoIssue = errors.New("there is no such issue")
	// ErrNoCredentials means that there is nothing to write with.
	ErrNoCredentials = errors.New("writing an issue takes the App's id and key, or DUEGATE_GITHUB_TOKEN")
)

// OutOfReach tells whether a failure to write issues means that the repository was deleted or archived, or that the App or
// the token no longer covers it. Only GitHub's words tell the 403 and the 422 from those of a missing permission.
func OutOfReach(err error) bool {
	switch status := statusOf(err); status {
	case http.StatusForbidden:
		return strings.Contains(err.Error(), "was archived")
	case http.StatusUnprocessableEntity:
		return strings.Contains(err.Error(), "does not exist")
	default:
		return status == http.StatusNotFound || status == http.StatusUnavailableForLegalReasons
	}
}

// Issues writes the issues of one repository.
type Issues struct {
	client      *Client
	as          caller
	owner, name string
	sleep       func(context.Context, time.Duration) error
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
// The repository's id may be unknown. Sleep is for waiting until the token works.
func (c *Client) Issues(ctx context.Context, repo history.Repository, sleep func(context.Context, time.Duration) error) (*Issues, error) {
	credentials, err := c.credentials(ctx)
	issues := &Issues{client: c, sleep: sleep, as: caller{bearer: credentials.Token, account: account{app: credentials.AppID}}}
	issues.owner, issues.name, _ = strings.Cut(repo.Name, "/")
	switch {
	case err != nil || credentials.Token != "":
		return issues, err
	case credentials.AppKey == nil:
		return nil, ErrNoCredentials
	}
	app, err := c.theApp(ctx)
	if err != nil {
		return nil, err
	}
	installation, err := c.installationOf(ctx, app, repo.Name)
	if err != nil {
		return nil, fmt.Errorf("finding the App's installation: %w", err)
	}
	minted, err := c.createToken(ctx, app, installation, repo, gogithub.InstallationPermissions{Issues: new("write")})
	if err != nil {
		return nil, fmt.Errorf("no token for issues: %w", err)
	}
	issues.as = issues.as.with(minted)
	return issues, nil
}

// RestOfIssues is how long to wait after a write of issues has met a rate limit.
func (c *Client) RestOfIssues(ctx context.Context) time.Duration {
	credentials, _ := c.credentials(ctx) // They have just been used.
	c.mu.Lock()
	defer c.mu.Unlock()
	return max(c.rests[account{app: credentials.AppID}].Sub(c.now()), time.Second)
}

func (i *Issues) listOpen(ctx context.Context, paging gogithub.ListOptions) (listed []*gogithub.Issue, more bool, err error) {
	err = history.WhileYoung(ctx, i.sleep, func() error {
		listed, more, err = do(ctx, i.client, i.as, func(ctx context.Context) ([]*gogithub.Issue, *gogithub.Response, error) {
			return i.client.api.Issues.ListByRepo(ctx, i.owner, i.name, &gogithub.IssueListByRepoOptions{State: string(Open), ListOptions: paging})
		})
		return err
	})
	return listed, more, err
}

// write waits for a young token by reading, since GitHub limits writes, the refused ones too.
func write[T any](ctx context.Context, i *Issues, send request[T]) (T, error) {
	reply, _, err := do(ctx, i.client, i.as, send)
	if history.TooYoung(err) {
		if _, _, unread := i.listOpen(ctx, gogithub.ListOptions{PerPage: 1}); unread == nil {
			reply, _, err = do(ctx, i.client, i.as, send)
		}
	}
	return reply, err
}

// FindOpen returns the open issue whose body begins with the marker, or zero. It reads the newest 300, and passes over
// those of outsiders, since anybody can copy a marker.
func (i *Issues) FindOpen(ctx context.Context, marker string) (number int, err error) {
	const mostPages = 3
	for page, more := 1, true; more && page <= mostPages; page++ {
		var listed []*gogithub.Issue
		if listed, more, err = i.listOpen(ctx, gogithub.ListOptions{PerPage: 100, Page: page}); err != nil {
			return 0, err
		}
		for _, issue := range listed {
			insider := issue.GetUser().GetType() == "Bot" || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, issue.GetAuthorAssociation())
			if insider && !issue.IsPullRequest() && strings.HasPrefix(issue.GetBody(), marker) {
				return issue.GetNumber(), nil
			}
		}
	}
	return 0, nil
}

// Open creates an issue.
func (i *Issues) Open(ctx context.Context, text IssueText) (number int, err error) {
	created, err := write(ctx, i, func(ctx context.Context) (*gogithub.Issue, *gogithub.Response, error) {
		return i.client.api.Issues.Create(ctx, i.owner, i.name, &gogithub.IssueRequest{Title: &text.Title, Body: &text.Body})
	})
	if err == nil && created.GetNumber() == 0 {
		err = lacking("issue")
	}
	return created.GetNumber(), err
}

// Edit replaces an issue's body and state. It leaves the title, which people may have changed.
func (i *Issues) Edit(ctx context.Context, number int, body string, state IssueState) error {
	change := &gogithub.IssueRequest{Body: &body, State: new(string(Open))}
	if state != Open {
		change.State, change.StateReason = new("closed"), new(string(state))
	}
	_, err := write(ctx, i, func(ctx context.Context) (*gogithub.Issue, *gogithub.Response, error) {
		return i.client.api.Issues.Edit(ctx, i.owner, i.name, number, change)
	})
	if status := statusOf(err); !history.TooYoung(err) && slices.Contains([]int{http.StatusMovedPermanently, http.StatusNotFound, http.StatusGone}, status) {
		return fmt.Errorf("%w: %w", ErrNoIssue, err)
	}
	return err
}

// Comment adds a comment, of which GitHub tells the issue's watchers.
func (i *Issues) Comment(ctx context.Context, number int, body string) error {
	_, err := write(ctx, i, func(ctx context.Context) (*gogithub.IssueComment, *gogithub.Response, error) {
		return i.client.api.Issues.CreateComment(ctx, i.owner, i.name, number, &gogithub.IssueComment{Body: &body})
	})
	return err
}
