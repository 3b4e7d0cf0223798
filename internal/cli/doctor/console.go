package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/links"
)

// checkConsole says nothing of a service that was never meant to have one.
func (e *exam) checkConsole(ctx context.Context) {
	const store = "Store them with `duegate setup --console`."
	secrets := *cmp.Or(e.secrets, &e.settings.Secrets)
	if e.ConsoleSecretARN != "" {
		var err error
		read := func(ctx context.Context) ([]byte, error) { return e.ReadSecret(ctx, e.ConsoleSecretARN) }
		if secrets, err = config.NewSource(func(string) string { return "" }, config.Console, read, e.Now).Secrets(ctx); err != nil {
			e.fault("console-secret", "The console's secret has no usable credentials.", store, strings.Split(err.Error(), "\n")...)
			return
		}
	}
	if e.ServiceURL != "" {
		switch r, err := e.callService(ctx, http.MethodGet, links.Root+"v1/app", "", http.Header{}); {
		case err != nil: // checkService has said so.
		case r.Error.Code == "not_configured" && strings.Contains(r.Error.Message, "console"):
			e.fault("console-not-configured", "The console cannot read its Client ID and client secret.", store)
		case r.status == http.StatusNotFound && secrets.ClientID != "":
			e.fault("console-off", "There are credentials for a console, but the service has none.", "Set DUEGATE_PUBLIC_URL for serve, or Terraform's console.")
		case r.status == http.StatusOK && secrets.ClientID == "":
			e.skip("console", "The console is on, but its credentials were not checked.", "Pass --console-secret-arn, or set DUEGATE_CLIENT_ID and DUEGATE_CLIENT_SECRET.")
		}
	}
	if secrets.ClientID == "" {
		return
	}
	callback := links.Console(cmp.Or(e.settings.PublicURL, e.ServiceURL)).Callback()
	switch err := github.CheckSignIn(ctx, github.SiteURL(e.settings.GitHubAPIURL), github.OAuthApp{ClientID: secrets.ClientID, ClientSecret: secrets.ClientSecret}, callback); {
	case errors.Is(err, github.ErrCallback):
		e.fault("console-callback", "GitHub would not send people back to the console.", "Add "+cmp.Or(callback, "the console's")+" as a callback URL in the App's settings.")
	case err != nil:
		e.fault("console-credentials", fmt.Sprintf("Nobody can sign in: %v.", err), "Generate a client secret in the App's settings. "+store)
	default:
		e.ok("console", "GitHub accepts the console's Client ID and client secret.")
	}
}
