package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Owner is an organisation or a user.
type Owner struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

// Access is what an App asks for, or what an installation has accepted.
type Access struct {
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
}

// Extra is a permission to write, which only an optional feature needs. It has the name on GitHub's settings page.
type Extra string

// WriteIssues is for notices as issues, and WriteActions for starts.
const (
	WriteIssues  Extra = "Issues"
	WriteActions Extra = "Actions"
)

func (e Extra) key() string { return strings.ToLower(string(e)) }

// NeededAccess is all that duegate needs.
func NeededAccess(extras ...Extra) Access {
	access := Access{Permissions: map[string]string{"actions": "read", "metadata": "read"}, Events: []string{"workflow_run"}}
	for _, extra := range extras {
		access.Permissions[extra.key()] = "write"
	}
	return access
}

// LacksExtras names the extras that are not granted, in the words of GitHub's settings page.
func (a Access) LacksExtras(extras ...Extra) (lacking []string) {
	for _, extra := range extras {
		if a.Permissions[extra.key()] != "write" {
			lacking = append(lacking, fmt.Sprintf(`the permission "%s: write"`, extra))
		}
	}
	return lacking
}

// Lacks names what duegate needs and does not have, in the words of GitHub's settings page.
func (a Access) Lacks() (lacking []string) {
	if level := a.Permissions["actions"]; level != "read" && level != "write" {
		lacking = append(lacking, `the permission "Actions: read"`)
	}
	if !slices.Contains(a.Events, "workflow_run") {
		lacking = append(lacking, `the event "Workflow run"`)
	}
	return lacking
}

// Surplus names the permissions that duegate has no use for.
func (a Access) Surplus(extras ...Extra) (surplus []string) {
	for name, level := range a.Permissions {
		if needed := NeededAccess(extras...).Permissions[name]; needed != level && needed != "write" {
			surplus = append(surplus, name+": "+level)
		}
	}
	slices.Sort(surplus)
	return surplus
}

// App is a GitHub App's registration.
type App struct {
	Access
	ID    int64  `json:"id"`
	Slug  string `json:"slug"`
	Name  string `json:"name"`
	Page  string `json:"html_url"`
	Owner Owner  `json:"owner"`
}

// InstallURL is the page that installs the App.
func (a App) InstallURL() string { return a.Page + "/installations/new" }

// SettingsURL is the page that edits the App, on the GitHub whose API is at apiURL.
func (a App) SettingsURL(apiURL string) string {
	if a.Owner.Type == "Organization" {
		return AppsURL(apiURL, a.Owner.Login) + "/" + a.Slug
	}
	return AppsURL(apiURL, "") + "/" + a.Slug
}

// SiteURL is the web site that an API belongs to. Enterprise Server has its API under /api/v3, and the rest on a host api.SITE.
func SiteURL(apiURL string) string {
	site, enterpriseServer := strings.CutSuffix(strings.TrimRight(apiURL, "/"), "/api/v3")
	if enterpriseServer {
		return site
	}
	return strings.Replace(strings.ToLower(site), "://api.", "://", 1)
}

// SiteURL is the web site of the client's GitHub.
func (c *Client) SiteURL() string { return SiteURL(c.api.BaseURL.String()) }

// AppsURL is the page that lists an organisation's Apps or, with no org, the signed-in user's.
func AppsURL(apiURL, org string) string {
	site := SiteURL(apiURL)
	if org != "" {
		site += "/organizations/" + url.PathEscape(org)
	}
	return site + "/settings/apps"
}

// Hook is where and how an App's events are delivered.
type Hook struct {
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	// Secret is only stars when it is read, and empty if there is none.
	Secret string `json:"secret"`
	// InsecureSSL is 0 or 1, as a number or as text.
	InsecureSSL any `json:"insecure_ssl,omitempty"`
}

// SkipsTLSCheck tells whether GitHub delivers without checking the certificate.
func (h Hook) SkipsTLSCheck() bool { return fmt.Sprint(h.InsecureSSL) == "1" }

// HookAttempt is one try at a delivery. A redelivery has the same GUID.
type HookAttempt struct {
	GUID  string    `json:"guid"`
	At    time.Time `json:"delivered_at"`
	Event string    `json:"event"`
	// Code is the HTTP status, and Status is GitHub's words for it or for the lack of one.
	Code   int    `json:"status_code"`
	Status string `json:"status"`
}

// Succeeded tells whether the service took the delivery.
func (a HookAttempt) Succeeded() bool { return a.Code/100 == 2 }

// asApp makes a call in the App's own name.
func (c *Client) asApp(ctx context.Context, method, path string, body, reply any) (more bool, err error) {
	app, err := c.theApp(ctx)
	if err != nil {
		return false, err
	}
	return c.send(ctx, app, method, path, body, reply)
}

func (c *Client) theApp(ctx context.Context) (caller, error) {
	credentials, err := c.credentials(ctx)
	if err != nil {
		return caller{}, err
	}
	if credentials.AppKey == nil {
		return caller{}, errors.New("there is no App's key to sign with")
	}
	bearer, err := AppJWT(credentials.AppID, credentials.AppKey, c.now())
	return caller{bearer: bearer, account: account{app: credentials.AppID}}, err
}

// App reads the App's registration, which proves that the id and the key belong together.
func (c *Client) App(ctx context.Context) (app App, err error) {
	if _, err = c.asApp(ctx, http.MethodGet, "app", nil, &app); err == nil && app.ID == 0 {
		err = lacking("App")
	}
	return app, err
}

// Hook reads the App's webhook. An App that has none gives the zero Hook.
func (c *Client) Hook(ctx context.Context) (hook Hook, err error) {
	if _, err = c.asApp(ctx, http.MethodGet, "app/hook/config", nil, &hook); statusOf(err) == http.StatusNotFound {
		return Hook{}, nil
	}
	return hook, err
}

// SetHook changes the App's webhook.
func (c *Client) SetHook(ctx context.Context, hook Hook) error {
	_, err := c.asApp(ctx, http.MethodPatch, "app/hook/config", hook, &Hook{})
	return err
}

// HookAttempts lists the newest hundred tries at a delivery, newest first.
func (c *Client) HookAttempts(ctx context.Context) (attempts []HookAttempt, err error) {
	_, err = c.asApp(ctx, http.MethodGet, "app/hook/deliveries?per_page=100", nil, &attempts)
	return attempts, err
}

// Refused tells whether GitHub turned the credentials down, as opposed to failing or being out of reach.
func Refused(err error) bool {
	return statusOf(err) == http.StatusUnauthorized || statusOf(err) == http.StatusNotFound
}
