// Package config reads duegate's settings from the environment.
//
// A role is what a process does, and so which settings it cannot start without. Secrets are the credentials and the
// destinations of notices, which may also come from Secrets Manager; a Source keeps them fresh.
// A blank variable counts as unset.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"duegate/core/money"
)

// Role is what a process does.
type Role int

const (
	// Decide is the Lambda that answers workflows.
	Decide Role = iota
	// Record is the Lambda that takes webhooks.
	Record
	// Serve is both in one process.
	Serve
	// Console is the Lambda that serves people.
	Console
	// Operator is a command such as status, pause or doctor. It requires nothing, but what is set must be valid.
	Operator
)

const (
	envOwnerIDs      = "DUEGATE_OWNER_IDS"
	envAudience      = "DUEGATE_AUDIENCE"
	envIssuer        = "DUEGATE_OIDC_ISSUER"
	envGitHubAPIURL  = "DUEGATE_GITHUB_API_URL"
	envAppID         = "DUEGATE_APP_ID"
	envAppKey        = "DUEGATE_APP_PRIVATE_KEY"
	envGitHubToken   = "DUEGATE_GITHUB_TOKEN"
	envWebhookSecret = "DUEGATE_WEBHOOK_SECRET"
	envSecretARN     = "DUEGATE_SECRET_ARN"
	envTable         = "DUEGATE_TABLE"
	envDB            = "DUEGATE_DB"
	envNotify        = "DUEGATE_NOTIFY"
	envStarts        = "DUEGATE_STARTS"
	envPools         = "DUEGATE_POOLS"
	envMetricsListen = "DUEGATE_METRICS_LISTEN"
	envPoolOf        = "DUEGATE_POOL_OF"
	envPrices        = "DUEGATE_PRICES"
)

// Settings are the DUEGATE_ variables, checked and with their defaults.
type Settings struct {
	OwnerIDs []int64
	Audience string
	// Issuer and GitHubAPIURL never end in a slash.
	Issuer, GitHubAPIURL string
	SecretARN            string
	// DB is the embedded store's file, for when there is no Table.
	Table, DB string
	Pools     map[string]money.Pool
	PoolOf    PoolOf
	Prices    money.Prices
	// Starts lets duegate dispatch the workflows that give a start_cron.
	Starts bool
	// MetricsListen is where serve offers Prometheus metrics, or empty for nowhere.
	MetricsListen string
	// PublicURL is where people reach the service. It is empty while the console is off.
	PublicURL string
	// Operators are the ids of the users who may do everything in the console.
	Operators []int64
	// Secrets are the environment's alone. With a SecretARN they may be incomplete: ask a Source.
	Secrets Secrets
	// Warnings name settings that are valid, but have no effect.
	Warnings []string
}

// Load reads the settings. Its error names every variable that is bad or that role lacks, one a line; the settings
// that come with an error hold whatever was good.
func Load(getenv func(string) string, role Role) (Settings, error) {
	env := &environment{getenv: getenv}
	settings := Settings{
		OwnerIDs:      parse(env, envOwnerIDs, parseOwnerIDs),
		Audience:      cmp.Or(env.get(envAudience), "duegate"),
		Issuer:        parse(env, envIssuer, ParseURL),
		GitHubAPIURL:  parseOr(env, envGitHubAPIURL, ParseURL, "https://api.github.com"),
		SecretARN:     parse(env, envSecretARN, parseSecretARN),
		Table:         parse(env, envTable, parseTable),
		DB:            cmp.Or(env.get(envDB), "duegate.db"),
		Pools:         parse(env, envPools, parsePools),
		Prices:        parse(env, envPrices, money.ParsePrices),
		Starts:        parse(env, envStarts, parseSwitch),
		MetricsListen: parse(env, envMetricsListen, parseAddress),
		PublicURL:     parse(env, envPublicURL, ParsePublicURL),
		Operators:     parse(env, envOperators, parseOperators),
		Secrets:       env.secrets(),
	}
	settings.Issuer = cmp.Or(settings.Issuer, IssuerOf(settings.GitHubAPIURL), PublicIssuer)
	if poolsAreBad := env.has(envPools) && settings.Pools == nil; !poolsAreBad {
		settings.PoolOf = parse(env, envPoolOf, func(text string) (PoolOf, error) { return parsePoolOf(text, settings.Pools) })
	}
	parse(env, envNotify, parseDestinations)
	if role != Operator {
		env.require(envOwnerIDs, "the numeric ids of the owners that may ask, comma-separated")
	}
	env.settleConsole(&settings, role)
	if role == Decide || role == Record || role == Console {
		env.require(envTable, "the name of the DynamoDB table")
	}
	if !env.has(envSecretARN) {
		env.requireSecrets(role)
	}
	if env.has(envGitHubToken) && (env.has(envAppID) || env.has(envAppKey)) {
		settings.Warnings = append(settings.Warnings,
			fmt.Sprintf("%s is set, so %s and %s are not used", envGitHubToken, envAppID, envAppKey))
	}
	return settings, errors.Join(env.problems...)
}

// environment reads variables and collects what is wrong with them, so that one start reports it all.
type environment struct {
	getenv   func(string) string
	problems []error
}

func (e *environment) get(name string) string { return clean(e.getenv(name)) }

func (e *environment) has(name string) bool { return e.get(name) != "" }

func (e *environment) require(name, meaning string) {
	if !e.has(name) {
		e.problems = append(e.problems, fmt.Errorf("%s is missing: set it to %s", name, meaning))
	}
}

// parse returns the variable's value, or zero if it is unset or bad.
func parse[T any](env *environment, name string, parser func(string) (T, error)) T {
	var zero T
	return parseOr(env, name, parser, zero)
}

// parseOr returns the variable's value, fallback if it is unset, or zero if it is bad.
func parseOr[T any](env *environment, name string, parser func(string) (T, error), fallback T) (zero T) {
	if !env.has(name) {
		return fallback
	}
	value, err := parser(env.get(name))
	if err != nil {
		env.problems = append(env.problems, fmt.Errorf("%s: %w", name, err))
		return zero
	}
	return value
}

// clean drops what editors and shells add around a value: a byte-order mark, spaces and line ends.
func clean(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }
