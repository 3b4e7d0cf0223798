package setup

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"duegate/internal/config"
)

const (
	envAppID         = "DUEGATE_APP_ID"
	envAppKey        = "DUEGATE_APP_PRIVATE_KEY"
	envWebhookSecret = "DUEGATE_WEBHOOK_SECRET"
	envToken         = "DUEGATE_GITHUB_TOKEN"
)

// credentialNames are replaced together. The token is among them because the service would prefer it to the new App.
var credentialNames = []string{envAppID, envAppKey, envWebhookSecret, envToken}

// Credentials are an App's, as the service's variables hold them. In JSON they are the secret, and the rescue file.
type Credentials struct {
	AppID         string `json:"DUEGATE_APP_ID"`
	PrivateKey    string `json:"DUEGATE_APP_PRIVATE_KEY"`
	WebhookSecret string `json:"DUEGATE_WEBHOOK_SECRET"`
}

// Format implements fmt.Formatter, so that no message can show the key by mistake.
func (c Credentials) Format(state fmt.State, _ rune) {
	fmt.Fprintf(state, "the credentials of App %s", c.AppID)
}

// ParseRescue reads a rescue file. It hides the JSON decoder's errors, which quote the text.
func ParseRescue(text []byte) (credentials Credentials, err error) {
	if json.Unmarshal(text, &credentials) != nil || credentials.PrivateKey == "" {
		return Credentials{}, errors.New("it is not a rescue file of duegate setup")
	}
	return credentials, nil
}

func (c Credentials) variables() map[string]string {
	return map[string]string{envAppID: c.AppID, envAppKey: c.PrivateKey, envWebhookSecret: c.WebhookSecret}
}

// parse holds the credentials to the service's own rules.
func (c Credentials) parse() (config.Secrets, error) {
	variables := c.variables()
	return config.ParseSecrets(func(name string) string { return variables[name] }, config.Serve)
}

// normalised has the key as plain PEM, and no stray spaces, however they were given.
func (c Credentials) normalised() (Credentials, error) {
	secrets, err := c.parse()
	if err != nil {
		return Credentials{}, err
	}
	key := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(secrets.AppKey)})
	return Credentials{fmt.Sprint(secrets.AppID), string(key), strings.Join(secrets.WebhookSecrets, ",")}, nil
}
