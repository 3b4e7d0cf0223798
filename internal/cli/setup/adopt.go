package setup

import (
	"context"
	"fmt"
	"strings"

	"duegate/internal/github"
)

// Adopt stores the credentials of an App that exists, once GitHub has accepted them. It changes nothing on GitHub:
// the App may have other users.
func (s Setup) Adopt(ctx context.Context, credentials Credentials) (Result, error) {
	credentials, err := credentials.normalised()
	if err != nil {
		return Result{}, err
	}
	if err := s.checkDestination(ctx); err != nil {
		return Result{}, err
	}
	result, err := s.verify(ctx, credentials)
	if err != nil {
		return Result{}, err
	}
	return result, s.store(ctx, result.App, credentials)
}

func (s Setup) verify(ctx context.Context, credentials Credentials) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	client, err := s.appClient(credentials)
	if err != nil {
		return Result{}, err
	}
	app, err := client.App(ctx)
	switch {
	case github.Refused(err):
		return Result{}, fmt.Errorf("%s does not know this key as App %s's: %w. Check the App ID, the key and this machine's clock",
			s.APIURL, credentials.AppID, err)
	case err != nil:
		return Result{}, fmt.Errorf("cannot verify the App at %s: %w", s.APIURL, err)
	}
	settings := app.SettingsURL(s.APIURL)
	if lacking := append(app.Lacks(), app.LacksExtras(s.Extras...)...); len(lacking) > 0 {
		return Result{}, fmt.Errorf("the App %s lacks %s: mend that at %s/permissions", app.Name, strings.Join(lacking, " and "), settings)
	}
	result := Result{App: app}
	if surplus := app.Surplus(s.Extras...); len(surplus) > 0 {
		result.warn("The App has permissions that duegate does not need (%s), and whoever reads its key can use them.", strings.Join(surplus, ", "))
	}
	switch hook, err := client.Hook(ctx); {
	case err != nil:
		result.warn("The App's webhook could not be read: %v.", err)
	case hook.URL == "" || hook.Secret == "":
		result.warn("The App has no webhook with a secret. Give it the service's webhook URL and this secret at %s", settings)
	case s.WebhookURL != "" && hook.URL != s.WebhookURL:
		result.warn("The App delivers somewhere else. Set its webhook URL to %s at %s", s.WebhookURL, settings)
	}
	return result, nil
}

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
