package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"duegate/internal/github"
	"duegate/internal/history"
)

func (e *exam) githubFailed(what string, err error) {
	id, remedy := "github-unreadable", "Check --github-api-url, the network and GitHub's status, then run doctor again."
	refusal := &history.Error{}
	switch errors.As(err, &refusal); {
	case refusal.RateLimited:
		remedy = "Wait until GitHub's rate limit ends, then run doctor again."
	case e.AsUser != nil && refusal.Status == http.StatusUnauthorized:
		id, remedy = "token-refused", "Check that GH_TOKEN, or else GITHUB_TOKEN, has not expired, and is for this GitHub."
	case e.AsUser != nil && refusal.Status == http.StatusForbidden:
		remedy = "Give the token Actions: read on the repository, and authorise it for single sign-on if the organisation uses that."
	}
	e.fault(id, fmt.Sprintf("Reading %s failed: %v.", what, err), remedy)
}

func (e *exam) hasApp() bool { return e.app.ID != 0 }

func (e *exam) appSettings() string { return e.app.SettingsURL(e.settings.GitHubAPIURL) }

func (e *exam) checkApp(ctx context.Context) {
	if e.secrets == nil {
		e.skip("app", "The App, its webhook and its installations were not checked.", "Mend the secret first.")
		return
	}
	credentials := github.Credentials{Token: e.secrets.GitHubToken, AppID: e.secrets.AppID, AppKey: e.secrets.AppKey}
	client, err := github.New(e.settings.GitHubAPIURL, func(context.Context) (github.Credentials, error) { return credentials, nil }, e.Now)
	if err != nil {
		e.githubFailed("the App", err)
		return
	}
	if credentials.Token != "" {
		e.checkToken(ctx, client)
		return
	}
	app, err := client.App(ctx)
	switch {
	case github.Refused(err):
		e.fault("app-refused", fmt.Sprintf("%s does not know this key as App %d's: %v.", e.settings.GitHubAPIURL, credentials.AppID, err),
			"Check this machine's clock. If the key was deleted, generate another and store it with `duegate setup --app-id ID --key-file FILE --force`.")
		return
	case err != nil:
		e.githubFailed("the App", err)
		return
	}
	e.github, e.app = client, app
	if lacking := app.Lacks(); len(lacking) > 0 {
		e.fault("app-access", fmt.Sprintf("The App %s lacks %s.", app.Name, strings.Join(lacking, " and ")),
			"Add that at "+e.appSettings()+"/permissions, then accept the change in each installation.")
	} else {
		e.ok("app", fmt.Sprintf("The App %s may read Actions, and hears of workflow runs.", app.Name))
	}
	if lacking := app.LacksExtras(e.extras...); len(lacking) > 0 {
		e.fault("app-extras", fmt.Sprintf("The App %s lacks %s, which the settings call for.", app.Name, strings.Join(lacking, " and ")),
			"Add that at "+e.appSettings()+"/permissions, then accept the change in each installation.")
	}
	if surplus := app.Surplus(e.extras...); len(surplus) > 0 {
		e.warn("app-surplus", "The App has permissions that duegate does not need, and whoever reads its key can use them.",
			"Take them away at "+e.appSettings()+"/permissions", surplus...)
	}
}

func (e *exam) checkToken(ctx context.Context, client *github.Client) {
	switch quota, err := client.Quota(ctx); {
	case github.Refused(err):
		e.fault("token-refused", fmt.Sprintf("GitHub refuses DUEGATE_GITHUB_TOKEN: %v.", err), "Replace the token, or create an App with `duegate setup --force`.")
	case err != nil:
		e.githubFailed("the token's quota", err)
	default:
		e.github = client
		e.skip("app", "A token stands in for an App, so there is no App's webhook or installation to check.",
			"See that a webhook of the organisation or repository sends workflow runs to the service.")
		e.judgeQuota("The token", quota)
	}
}

func (e *exam) checkInstallations(ctx context.Context) {
	if !e.hasApp() {
		return
	}
	installations, err := e.github.Installations(ctx)
	if err != nil {
		e.githubFailed("the App's installations", err)
		return
	}
	install := "Install it at " + e.app.InstallURL()
	if len(installations) == 0 {
		e.fault("installation-missing", "The App is not installed anywhere.", install)
		return
	}
	for _, owner := range e.settings.OwnerIDs {
		if !slices.ContainsFunc(installations, func(i github.Installation) bool { return i.Account.ID == owner }) {
			e.fault("installation-missing", fmt.Sprintf("The owner id %d may ask, but has not installed the App.", owner), install)
		}
	}
	var uncovered []string
	for _, gate := range e.Expected {
		uncovered = append(uncovered, gate.Repository)
	}
	for _, installation := range installations {
		covers := e.checkInstallation(ctx, installation)
		uncovered = slices.DeleteFunc(uncovered, func(repository string) bool {
			owner, _, _ := strings.Cut(repository, "/")
			return strings.EqualFold(owner, installation.Account.Login) && (covers == nil || covers[strings.ToLower(repository)])
		})
	}
	if slices.Sort(uncovered); len(uncovered) > 0 {
		e.fault("installation-partial", "The App is not installed on these repositories of the expected gates.",
			"Add them at "+e.app.InstallURL(), slices.Compact(uncovered)...)
	}
}

// checkInstallation returns the repositories that it covers, in lower case, or nil if none is known to be left out.
func (e *exam) checkInstallation(ctx context.Context, installation github.Installation) (covers map[string]bool) {
	subject := "The installation in " + installation.Account.Login
	switch owners, lacking := e.settings.OwnerIDs, installation.Lacks(); {
	case len(owners) > 0 && !slices.Contains(owners, installation.Account.ID):
		e.warn("installation-not-allowed", fmt.Sprintf("%s is ignored: its owner id, %d, is not in DUEGATE_OWNER_IDS.", subject, installation.Account.ID),
			"Add the id if the account is yours.")
		return nil
	case installation.SuspendedAt != "":
		e.fault("installation-suspended", subject+" is suspended.", "Unsuspend it at "+installation.Page)
		return nil
	case len(lacking) > 0:
		e.fault("installation-access", fmt.Sprintf("%s has not accepted %s.", subject, strings.Join(lacking, " and ")),
			"Once the App asks for that, accept it at "+installation.Page)
		return nil
	}
	if lacking := installation.LacksExtras(e.extras...); len(lacking) > 0 && e.app.LacksExtras(e.extras...) == nil {
		e.fault("installation-extras", fmt.Sprintf("%s has not accepted %s.", subject, strings.Join(lacking, " and ")), "Accept it at "+installation.Page)
	}
	client, err := e.github.AsInstallation(ctx, installation.ID)
	if err != nil {
		e.githubFailed("a token for "+installation.Account.Login, err)
		return nil
	}
	e.ok("installation", fmt.Sprintf("%s (owner id %d) covers %s repositories.", subject, installation.Account.ID, installation.Selection))
	var quota github.Quota
	if err := history.WhileYoung(ctx, e.Sleep, func() (err error) {
		quota, err = client.Quota(ctx)
		return err
	}); err != nil {
		e.githubFailed("the quota of "+installation.Account.Login, err)
	} else {
		e.judgeQuota(subject, quota)
	}
	if installation.Selection == "all" || len(e.Expected) == 0 {
		return nil
	}
	var names []string
	err = history.WhileYoung(ctx, e.Sleep, func() (err error) {
		names, err = client.Repositories(ctx)
		return err
	})
	if err != nil {
		e.githubFailed("the App's repositories in "+installation.Account.Login, err)
		return nil
	}
	covers = map[string]bool{}
	for _, name := range names {
		covers[strings.ToLower(name)] = true
	}
	return covers
}

func (e *exam) judgeQuota(subject string, quota github.Quota) {
	const remedy = "Wait for the reset. If it recurs, spread the crons over more hours, and find the heavy readers by github_calls in the service's log."
	left := fmt.Sprintf("%s has %d of %d requests left until %s.", subject, quota.Remaining, quota.Limit, quota.Reset.Format(time.RFC3339))
	switch {
	case quota.Limit == 0:
		e.ok("quota", subject+" has no rate limit.")
	case quota.Remaining == 0:
		e.fault("quota-spent", left, remedy)
	case quota.Remaining < quota.Limit/10:
		e.warn("quota-low", left, remedy)
	default:
		e.ok("quota", left)
	}
}
