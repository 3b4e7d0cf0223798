package github

import (
	"context"
	"fmt"
	"net/http"
	"time"

	gogithub "github.com/google/go-github/v66/github"

	"duegate/internal/history"
)

// Installation is an App's place in one account.
type Installation struct {
	Access
	ID      int64  `json:"id"`
	Account Owner  `json:"account"`
	Page    string `json:"html_url"`
	// Selection is "all" or "selected".
	Selection   string `json:"repository_selection"`
	SuspendedAt string `json:"suspended_at"`
}

// Installations lists every installation of the App.
func (c *Client) Installations(ctx context.Context) (all []Installation, err error) {
	for page, more := 1, true; more; page++ {
		var listed []Installation
		if more, err = c.asApp(ctx, http.MethodGet, fmt.Sprintf("app/installations?per_page=100&page=%d", page), nil, &listed); err != nil {
			return nil, err
		}
		all = append(all, listed...)
	}
	return all, nil
}

// AsInstallation returns a client that can read the Actions of all of an installation's repositories, for an hour.
func (c *Client) AsInstallation(ctx context.Context, id int64) (*Client, error) {
	app, err := c.theApp(ctx)
	if err != nil {
		return nil, err
	}
	return c.withMintedToken(ctx, app, id, history.Repository{})
}

// AsRepository returns a client that can read the Actions of one repository, known only as owner/name, for an hour.
func (c *Client) AsRepository(ctx context.Context, repository string) (*Client, error) {
	app, err := c.theApp(ctx)
	if err != nil {
		return nil, err
	}
	installation, err := c.installationOf(ctx, app, repository)
	if err != nil {
		return nil, err
	}
	return c.withMintedToken(ctx, app, installation, history.Repository{Name: repository})
}

func (c *Client) withMintedToken(ctx context.Context, app caller, installation int64, repo history.Repository) (*Client, error) {
	minted, err := c.createToken(ctx, app, installation, repo, gogithub.InstallationPermissions{Actions: new("read")})
	if err != nil {
		return nil, err
	}
	return New(c.api.BaseURL.String(), func(context.Context) (Credentials, error) {
		return Credentials{Token: minted.value, minted: minted}, nil
	}, c.now)
}

func (c *Client) getWithToken(ctx context.Context, path string, reply any) (more bool, err error) {
	credentials, err := c.credentials(ctx)
	if err != nil {
		return false, err
	}
	return c.send(ctx, credentials.plain(), http.MethodGet, path, nil, reply)
}

// Repositories names the repositories of a client from [Client.AsInstallation].
func (c *Client) Repositories(ctx context.Context) (names []string, err error) {
	for page, more := 1, true; more; page++ {
		var reply struct{ Repositories []wireRepository }
		if more, err = c.getWithToken(ctx, fmt.Sprintf("installation/repositories?per_page=100&page=%d", page), &reply); err != nil {
			return nil, err
		}
		for _, repository := range reply.Repositories {
			names = append(names, repository.FullName)
		}
	}
	return names, nil
}

// Quota is a token's hourly allowance of requests. A Limit of zero is no limit.
type Quota struct {
	Limit, Remaining int
	Reset            time.Time
}

// Quota reads the allowance of the client's token, and spends none of it.
func (c *Client) Quota(ctx context.Context) (Quota, error) {
	var reply struct {
		Resources struct {
			Core struct {
				Limit, Remaining int
				Reset            int64
			}
		}
	}
	_, err := c.getWithToken(ctx, "rate_limit", &reply)
	quota := reply.Resources.Core
	switch {
	case statusOf(err) == http.StatusNotFound:
		return Quota{}, nil // Enterprise Server with rate limits turned off.
	case err == nil && quota.Limit == 0:
		err = lacking("quota")
	}
	return Quota{quota.Limit, quota.Remaining, time.Unix(quota.Reset, 0).UTC()}, err
}
