package config

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
)

const redacted = "[redacted]"

// Secrets are duegate's credentials. They hold a token or an App, never both: the token wins.
// Printed, logged or marshalled, they show nothing; nor does any error about them.
type Secrets struct {
	AppID       int64
	AppKey      *rsa.PrivateKey
	GitHubToken string
	// WebhookSecrets has two entries during a rotation.
	WebhookSecrets []string
	// ClientID and ClientSecret let people sign in through the App.
	ClientID, ClientSecret string

	// notify is DUEGATE_NOTIFY as the environment has it, and storedNotify as the secret does.
	notify, storedNotify string
}

// Format implements fmt.Formatter, for every verb.
func (Secrets) Format(state fmt.State, _ rune) { fmt.Fprint(state, redacted) }

// LogValue implements slog.LogValuer.
func (Secrets) LogValue() slog.Value { return slog.StringValue(redacted) }

// MarshalText covers JSON too, which is how slog writes a struct that holds Secrets.
func (Secrets) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// ParseSecrets reads the secret variables. Its error names each one that is bad or that role lacks.
func ParseSecrets(getenv func(string) string, role Role) (Secrets, error) {
	env := &environment{getenv: getenv}
	secrets := env.secrets()
	env.requireSecrets(role)
	return secrets, errors.Join(env.problems...)
}

func (e *environment) secrets() Secrets {
	secrets := Secrets{
		AppID:          parse(e, envAppID, parseAppID),
		AppKey:         parse(e, envAppKey, parsePrivateKey),
		GitHubToken:    parse(e, envGitHubToken, parseToken),
		WebhookSecrets: parse(e, envWebhookSecret, parseWebhookSecrets),
		ClientID:       parse(e, envClientID, ParseClientID),
		ClientSecret:   parse(e, envClientSecret, parseToken),
		notify:         e.get(envNotify),
	}
	if secrets.GitHubToken != "" {
		secrets.AppID, secrets.AppKey = 0, nil
	}
	return secrets
}

func (e *environment) requireSecrets(role Role) {
	if role == Console {
		e.require(envClientID, "the GitHub App's Client ID")
		e.require(envClientSecret, "a client secret of the GitHub App")
		return
	}
	if role != Operator && !e.has(envGitHubToken) {
		const otherwise = ", or use " + envGitHubToken + " instead of an App"
		e.require(envAppID, "the GitHub App's id"+otherwise)
		e.require(envAppKey, "the GitHub App's private key"+otherwise)
	}
	if role == Record || role == Serve {
		e.require(envWebhookSecret, "the secret with which GitHub signs its deliveries")
	}
}

func parseAppID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 {
		return 0, errors.New("it is not a positive number: use the App ID, not the Client ID")
	}
	return id, nil
}

func parseToken(text string) (string, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("it holds a space or another character that no token has")
	}
	return text, nil
}

func parseWebhookSecrets(text string) ([]string, error) {
	secrets := list(text)
	if len(secrets) < 1 || len(secrets) > 2 {
		return nil, errors.New("it must be one secret, or two with a comma between them; a secret cannot hold a comma")
	}
	return secrets, nil
}

// parsePrivateKey takes PEM as it is, with \n for its line ends, or in base64.
func parsePrivateKey(text string) (*rsa.PrivateKey, error) {
	if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err == nil {
		text = clean(string(decoded))
	}
	block, _ := pem.Decode([]byte(strings.NewReplacer(`\r`, "", `\n`, "\n").Replace(text)))
	if block == nil {
		return nil, errors.New(`it is not PEM: give the contents of the App's .pem file, raw, in base64 or with \n escapes`)
	}
	if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
		return key, nil
	}
	parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
	if key, ok := parsed.(*rsa.PrivateKey); ok {
		return key, nil
	}
	return nil, errors.New("it is PEM, but not an unencrypted RSA private key")
}
