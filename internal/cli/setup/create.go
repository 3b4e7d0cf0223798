package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"duegate/internal/cli"
	"duegate/internal/github"
)

const (
	// LongestName is GitHub's limit on an App's name.
	LongestName = 34
	// patience is as long as GitHub keeps a manifest's code.
	patience = time.Hour
)

// Registration is the App to create, and how to reach the person who confirms it.
type Registration struct {
	// Org will own the App. If it is empty, the person will.
	Org  string
	Name string
	// Public lets other accounts install the App.
	Public bool
	// Listen is a loopback address for setup's pages.
	Listen string
	// RescueDirs are tried in order.
	RescueDirs []string
	// Visit is called once, with the address that the person must open. Say is called with news while setup waits.
	Visit, Say func(string)
}

// Create waits for a person to confirm a new App, and stores its credentials. All that can be checked is checked
// before the person is asked. If the App is created and not stored, the error is an [UnsavedError].
func (s Setup) Create(ctx context.Context, r Registration) (Result, error) {
	if err := s.checkDestination(ctx); err != nil {
		return Result{}, err
	}
	if err := checkRescue(r.RescueDirs); err != nil {
		return Result{}, err
	}
	if err := s.checkGitHub(ctx, r); err != nil {
		return Result{}, err
	}
	site, err := listen(r.Listen)
	if err != nil {
		return Result{}, err
	}
	defer site.close()
	site.serve(offer{
		Manifest: s.manifest(r, site.callbackURL()), FormURL: github.AppsURL(s.APIURL, r.Org) + "/new",
		Org: r.Org, Destination: s.Destination.String(),
	})
	r.Visit(site.startURL())

	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("an hour has passed"))
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return Result{}, fmt.Errorf("stopped waiting for the browser (%w), and stored nothing. %s", context.Cause(ctx), s.orphanAdvice(r))
		case back := <-site.callbacks:
			// From here on an interruption could lose the key, so none is heeded.
			ctx := context.WithoutCancel(ctx)
			created, err := s.convert(ctx, back.code)
			if err != nil && !github.Refused(err) {
				r.Say(fmt.Sprintf("GitHub did not hand over the App's key: %v. Reload the page in the browser to try again.", err))
				back.answer(retryPage(err))
				continue
			}
			var result Result
			if err != nil {
				err = fmt.Errorf("GitHub says that the App's code is spent or out of date: %w. %s", err, s.orphanAdvice(r))
			} else {
				result, err = s.keep(ctx, created, r)
			}
			back.answer(outcomePage(result, s.Destination, err))
			return result, err
		}
	}
}

func (s Setup) orphanAdvice(r Registration) string {
	return fmt.Sprintf("If %s lists a new App, delete it, or generate a key for it and adopt it with --app-id", github.AppsURL(s.APIURL, r.Org))
}

func (s Setup) checkGitHub(ctx context.Context, r Registration) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	client, err := s.client(github.Credentials{})
	if err != nil {
		return err
	}
	if err := client.Reach(ctx); err != nil {
		return fmt.Errorf("cannot reach %s, which hands over the App's key: %w", s.APIURL, err)
	}
	if r.Org == "" {
		return nil
	}
	// Some organisations are hidden from a caller with no token, so not finding one proves nothing.
	switch owner, err := client.Owner(ctx, r.Org); {
	case owner.Type == "User":
		return fmt.Errorf("%s is a user, not an organisation: use --personal", r.Org)
	case github.Refused(err):
		r.Say(fmt.Sprintf("GitHub shows no public organisation named %s. If its page says 404, check --org.", r.Org))
	}
	return nil
}

func (s Setup) manifest(r Registration, callbackURL string) github.Manifest {
	// Names are unique across GitHub.
	name := "duegate-" + cmp.Or(r.Org, strings.ToLower(rand.Text()[:6]))
	access := github.NeededAccess(s.Extras...)
	m := github.Manifest{
		Name:        cmp.Or(r.Name, name[:min(len(name), LongestName)]),
		Description: "Reads the history of workflow runs, to tell a costly job whether it is due.",
		URL:         strings.TrimSuffix(s.WebhookURL, cli.WebhookPath), RedirectURL: callbackURL, Public: r.Public,
		Permissions: access.Permissions, Events: access.Events,
	}
	m.Hook.URL, m.Hook.Active = s.WebhookURL, true
	return m
}

func (s Setup) convert(ctx context.Context, code string) (github.CreatedApp, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	client, err := s.client(github.Credentials{})
	if err != nil {
		return github.CreatedApp{}, err
	}
	return client.ConvertManifest(ctx, code)
}

// keep stores the key before it does anything else.
func (s Setup) keep(ctx context.Context, created github.CreatedApp, r Registration) (Result, error) {
	credentials := Credentials{strconv.FormatInt(created.ID, 10), created.PEM, cmp.Or(created.WebhookSecret, rand.Text())}
	var unsaved error
	if err := s.store(ctx, created.App, credentials); err != nil {
		unsaved = s.rescue(r.RescueDirs, created.Name, credentials, err)
	}
	result := Result{App: created.App}
	switch err := s.finishHook(ctx, credentials); {
	case err != nil && created.WebhookSecret == "":
		result.warn("GitHub gave the webhook no secret, and setting one failed: %v. Enter the stored %s at %s",
			err, envWebhookSecret, created.SettingsURL(s.APIURL))
	case err != nil:
		result.warn("The webhook could not be set to JSON: %v. The service reads forms as well, so nothing is lost.", err)
	}
	return result, unsaved
}

// finishHook sets what a manifest cannot.
func (s Setup) finishHook(ctx context.Context, credentials Credentials) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	client, err := s.appClient(credentials)
	if err != nil {
		return err
	}
	return client.SetHook(ctx, github.Hook{URL: s.WebhookURL, ContentType: "json", Secret: credentials.WebhookSecret})
}
