package github

import (
	"context"
	"net/http"
	"net/url"
)

// Manifest describes an App for a person to confirm in a browser.
type Manifest struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	URL         string `json:"url"`
	Hook        struct {
		URL    string `json:"url"`
		Active bool   `json:"active"`
	} `json:"hook_attributes"`
	// RedirectURL is where the browser is sent with the code for [Client.ConvertManifest].
	RedirectURL string            `json:"redirect_url"`
	Public      bool              `json:"public"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`
}

// CreatedApp is an App with its credentials, which GitHub hands out only once.
type CreatedApp struct {
	App
	PEM           string `json:"pem"`
	WebhookSecret string `json:"webhook_secret"`
}

// ConvertManifest trades the code of a confirmed manifest for the App. A code is good for an hour, and for one trade.
func (c *Client) ConvertManifest(ctx context.Context, code string) (created CreatedApp, err error) {
	_, err = c.send(ctx, caller{}, http.MethodPost, "app-manifests/"+url.PathEscape(code)+"/conversions", nil, &created)
	if err == nil && (created.ID == 0 || created.PEM == "") {
		err = lacking("App id and key")
	}
	return created, err
}

// Reach fails only if the API gives no answer at all: Enterprise Server refuses most calls that have no token.
func (c *Client) Reach(ctx context.Context) error {
	if _, err := c.send(ctx, caller{}, http.MethodGet, "rate_limit", nil, &struct{}{}); statusOf(err) == 0 {
		return err
	}
	return nil
}

// Owner reads an account's public profile, with no token.
func (c *Client) Owner(ctx context.Context, login string) (owner Owner, err error) {
	_, err = c.send(ctx, caller{}, http.MethodGet, "users/"+url.PathEscape(login), nil, &owner)
	return owner, err
}
