// Package setup gives the service its GitHub App.
//
// It creates an App from a manifest that a person confirms in a browser, or adopts one that exists. Either way the
// App's credentials go to a destination: a secret in Secrets Manager, or an env file. GitHub shows a new App's key only
// once, so a key that the destination refuses goes to a rescue file, from which a later run can adopt it.
package setup

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"duegate/internal/config"
	"duegate/internal/github"
)

// callTimeout bounds each exchange with GitHub or the destination.
const callTimeout = 30 * time.Second

// Setup is what creating and adopting have in common.
type Setup struct {
	// APIURL is GitHub's, and WebhookURL the service's.
	APIURL, WebhookURL string
	Destination        Destination
	// Force lets the new credentials replace those that the destination holds.
	Force bool
	// Extras are the permissions to write that the operator has asked for.
	Extras []github.Extra
	Now    func() time.Time
}

// Result is an App whose credentials are at the destination.
type Result struct {
	App github.App
	// Warnings are what a person should still mend.
	Warnings []string
}

// Destination is where the service finds its credentials.
type Destination interface {
	fmt.Stringer
	// Flag is the command line's way to name it.
	Flag() string
	// Check fails if a write is bound to, and tells whether one would replace credentials. It changes nothing.
	Check(ctx context.Context) (filled bool, err error)
	// Write replaces the credentials, all or none, and keeps whatever else is there. Suggested settings are added
	// where the destination can hold settings and lacks them.
	Write(ctx context.Context, credentials Credentials, suggested map[string]string) error
}

// ErrFilled means that the destination holds credentials already.
var ErrFilled = errors.New("already holds credentials")

func (s Setup) checkDestination(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	filled, err := s.Destination.Check(ctx)
	if err == nil && filled && !s.Force {
		return fmt.Errorf("%s %w: `duegate doctor` checks them, and --force replaces them", s.Destination, ErrFilled)
	}
	return err
}

// store checks again, because a person may have spent an hour in the browser since the first check.
func (s Setup) store(ctx context.Context, app github.App, credentials Credentials) error {
	if err := s.checkDestination(ctx); err != nil {
		return err
	}
	suggested := map[string]string{}
	if app.Owner.ID != 0 {
		suggested["DUEGATE_OWNER_IDS"] = strconv.FormatInt(app.Owner.ID, 10)
	}
	if s.APIURL != publicAPI {
		suggested["DUEGATE_GITHUB_API_URL"] = s.APIURL
	}
	if issuer := config.IssuerOf(s.APIURL); issuer != "" && issuer != config.PublicIssuer {
		suggested["DUEGATE_OIDC_ISSUER"] = issuer
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return s.Destination.Write(ctx, credentials, suggested)
}

const publicAPI = "https://api.github.com"

// client is new for each purpose, so that a rate limit on one call cannot hold back the call that fetches the key.
func (s Setup) client(credentials github.Credentials) (*github.Client, error) {
	return github.New(s.APIURL, func(context.Context) (github.Credentials, error) { return credentials, nil }, s.Now)
}

func (s Setup) appClient(credentials Credentials) (*github.Client, error) {
	secrets, err := credentials.parse()
	if err != nil {
		return nil, err
	}
	return s.client(github.Credentials{AppID: secrets.AppID, AppKey: secrets.AppKey})
}
