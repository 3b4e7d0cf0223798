// Package doctor finds what is misconfigured in a deployment. It leaves everything as it was, and reports no secret.
//
// A check looks at one part: the settings, the secret, the store, the service, the App, and so on. What it sees is a
// finding, with an id that stays the same between releases and, unless all is well, a remedy. A fault stops gates from
// working as they should; a warning does not. A check that lacks what it needs says that it was skipped.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/store"
)

const (
	// checkTimeout bounds a check of a few requests, and longTimeout one that reads a fleet or a page of runs.
	checkTimeout = 30 * time.Second
	longTimeout  = 15 * time.Minute
)

// ErrNoStore is OpenStore's answer when the operator has named no store.
var ErrNoStore = errors.New("no store was named")

// ErrNoToken is AsUser's answer when the user has given none.
var ErrNoToken = errors.New("no token was given")

// Doctor is a deployment as the operator describes it.
type Doctor struct {
	Getenv func(string) string
	// ServiceURL may be empty.
	ServiceURL string
	ReadSecret func(ctx context.Context, arn string) ([]byte, error)
	OpenStore  func(context.Context, config.Settings) (store.Store, error)
	// Expected are the gates that should be asking. Nil is no expectation.
	Expected []Expected
	// Wiring, if set, is a workflow whose names to check.
	Wiring *Wiring
	// AsUser, if set, says that there is no deployment to examine: only Wiring is checked, with the user's own token.
	AsUser func() (*github.Client, error)
	// ConsoleSecretARN is the secret of the console's function, if there is one.
	ConsoleSecretARN string
	// AlarmTopic is the SNS topic that hears the Lambdas' alarms, if there is one.
	AlarmTopic string
	Now        func() time.Time
	Sleep      func(context.Context, time.Duration) error
}

// exam is one run of the checks. Each leaves what it learned for those that follow.
type exam struct {
	Doctor
	settings config.Settings
	findings []Finding

	// secrets and github are nil until the secret has been read, and GitHub has accepted it.
	secrets *config.Secrets
	github  *github.Client
	app     github.App
	// extras are the permissions to write that the settings call for. unmatched has those that no stored clock belongs to.
	destinations, unmatched []config.Destination
	extras                  []github.Extra
	// asked has the expected gates that have, and is nil if the store was not read. wired has the clocks of Wiring's workflow.
	asked map[Expected]bool
	wired []core.Status
	// lateStarts names the workflows whose start is long owed.
	lateStarts []string
	// declared has the gates in the workflow's file. Where that was sought in vain, undeclared says why.
	declared   []evidence.Gate
	undeclared string
}

type check struct {
	run     func(context.Context)
	timeout time.Duration
}

// Examine runs every check.
func (d Doctor) Examine(ctx context.Context) Report {
	e := &exam{Doctor: d}
	var checks []check
	switch {
	case d.AsUser != nil && d.ServiceURL != "":
		checks = []check{{e.checkService, checkTimeout}, {e.checkAsUser, longTimeout}}
	case d.AsUser != nil:
		checks = []check{{e.checkAsUser, longTimeout}}
	case e.checkSettings():
		checks = []check{
			{e.checkSecret, checkTimeout}, {e.readDestinations, checkTimeout}, {e.readStarts, checkTimeout}, {e.checkService, checkTimeout},
			{e.checkApp, checkTimeout}, {e.checkWebhook, checkTimeout}, {e.checkInstallations, longTimeout},
			{e.checkStore, longTimeout}, {e.checkTimer, checkTimeout}, {e.checkDestinations, checkTimeout},
			{e.checkConsole, checkTimeout}, {e.checkExpected, checkTimeout}, {e.checkWiring, longTimeout},
		}
	}
	for _, check := range checks {
		ctx, cancel := context.WithTimeout(ctx, check.timeout)
		check.run(ctx)
		cancel()
	}
	return newReport(e.findings)
}

// checkSettings ends the exam on a bad value, since going on with a default would examine some other deployment.
func (e *exam) checkSettings() (usable bool) {
	var err error
	if e.settings, err = config.Load(e.Getenv, config.Operator); err != nil {
		e.fault("settings-invalid", "Some settings are not valid, so nothing else was checked.",
			"Mend each variable, or the flag that stands for it.", strings.Split(err.Error(), "\n")...)
		return false
	}
	for _, warning := range e.settings.Warnings {
		e.warn("settings-unused", warning+".", "Unset the one that you do not mean to use.")
	}
	if e.settings.SecretARN == "" && len(e.settings.OwnerIDs) == 0 {
		e.fault("settings-missing", "DUEGATE_OWNER_IDS is not set, so serve would not start.",
			"For serve, run doctor with the same variables. For the Lambdas, pass --secret-arn.")
	} else {
		e.ok("settings", "The settings are valid; GitHub is "+e.settings.GitHubAPIURL+".")
	}
	e.checkIssuer()
	return true
}

// checkIssuer allows a path after the issuer, which is how an enterprise has one of its own.
func (e *exam) checkIssuer() {
	issuer, wanted := e.settings.Issuer, config.IssuerOf(e.settings.GitHubAPIURL)
	if wanted == "" || strings.HasPrefix(issuer+"/", wanted+"/") {
		return
	}
	level := Fault
	// An Enterprise Server's API may be reached by another name than the one in its tokens.
	if strings.HasSuffix(wanted, "/_services/token") && !strings.HasPrefix(issuer, config.PublicIssuer) {
		level = Warning
	}
	e.add(level, "settings-issuer", fmt.Sprintf("The issuer is %s, but that of %s is %s. With the wrong one, every ask is refused.", issuer, e.settings.GitHubAPIURL, wanted),
		"Unset DUEGATE_OIDC_ISSUER, and it follows DUEGATE_GITHUB_API_URL.", nil)
}

func (e *exam) checkSecret(ctx context.Context) {
	var stored []byte
	var err error
	where := "The environment"
	if arn := e.settings.SecretARN; arn != "" {
		where = "The secret"
		if stored, err = e.ReadSecret(ctx, arn); err != nil {
			e.fault("secret-unreadable", fmt.Sprintf("The secret cannot be read: %v.", err),
				"Check --secret-arn, and that your AWS credentials allow secretsmanager:GetSecretValue.")
			return
		}
	}
	// The service's own reader, so that doctor accepts exactly what it does.
	secrets, err := config.NewSource(e.Getenv, config.Serve, func(context.Context) ([]byte, error) { return stored, nil }, e.Now).Secrets(ctx)
	switch {
	case err != nil && e.settings.SecretARN != "" && len(stored) == 0:
		e.fault("secret-empty", "The secret has not been filled.", "Run `duegate setup`.")
	case err != nil:
		problems := strings.TrimPrefix(err.Error(), config.ErrNotConfigured.Error()+": ")
		e.fault("secret-invalid", where+" lacks usable credentials.",
			"Mend these, or run `duegate setup`. If setup has run, pass its --secret-arn or read its env file.", strings.Split(problems, "\n")...)
	case secrets.GitHubToken != "":
		e.secrets = &secrets
		e.ok("secret", where+" holds a token and a webhook secret.")
	default:
		e.secrets = &secrets
		e.ok("secret", fmt.Sprintf("%s holds the key of App %d and a webhook secret.", where, secrets.AppID))
	}
	if len(secrets.WebhookSecrets) > 1 {
		e.warn("secret-rotating", "Two webhook secrets are accepted.", "Once GitHub signs with the new one, remove the old.")
	}
}
