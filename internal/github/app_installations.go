package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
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
	return c.withMintedToken(ctx, id, map[string]any{})
}

// AsRepository returns a client that can read the Actions of one repository, known only as owner/name, for an hour.
func (c *Client) AsRepository(ctx context.Context, repository string) (*Client, error) {
	var found Installation
	if _, err := c.asApp(ctx, http.MethodGet, "repos/"+repository+"/installation", nil, &found); err != nil {
		return nil, err
	}
	_, name, _ := strings.Cut(repository, "/")
	return c.withMintedToken(ctx, found.ID, map[string]any{"repositories": []string{name}})
}

func (c *Client) withMintedToken(ctx context.Context, installation int64, reach map[string]any) (*Client, error) {
	reach["permissions"] = map[string]string{"actions": "read"}
	var minted struct{ Token string }
	if _, err := c.asApp(ctx, http.MethodPost, fmt.Sprintf("app/installations/%d/access_tokens", installation), reach, &minted); err != nil {
		return nil, err
	}
	if minted.Token == "" {
		return nil, lacking("token")
	}
	return New(c.base.String(), func(context.Context) (Credentials, error) { return Credentials{Token: minted.Token}, nil }, c.now)
}

func (c *Client) getWithToken(ctx context.Context, path string, reply any) (more bool, err error) {
	credentials, err := c.credentials(ctx)
	if err != nil {
		return false, err
	}
	return c.send(ctx, call{method: http.MethodGet, path: path, bearer: credentials.Token}, reply)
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
