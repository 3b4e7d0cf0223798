package config_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"duegate/internal/config"
)

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

func appPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}))
}

func TestThePrivateKeyIsReadInEveryUsualForm(t *testing.T) {
	pkcs8, err := x509.MarshalPKCS8PrivateKey(appKey())
	if err != nil {
		t.Fatal(err)
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(appPEM()))
	for form, text := range map[string]string{
		"raw":            appPEM(),
		"from Windows":   "\ufeff" + strings.ReplaceAll(appPEM(), "\n", "\r\n"),
		"escaped":        strings.ReplaceAll(appPEM(), "\n", `\n`),
		"escaped CRLF":   strings.ReplaceAll(appPEM(), "\n", `\r\n`),
		"base64":         encoded,
		"wrapped base64": encoded[:76] + "\n" + encoded[76:] + "\n",
		"PKCS #8":        string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: pkcs8})),
	} {
		got, err := config.ParseSecrets(vars{"APP_ID": "12", "APP_PRIVATE_KEY": text}.getenv, config.Decide)
		if err != nil || got.AppID != 12 || !appKey().Equal(got.AppKey) {
			t.Errorf("%s: not read as the App's key: %v", form, err)
		}
	}
}

func TestATokenWinsOverAnAppWithAWarning(t *testing.T) {
	got, err := config.Load(complete(vars{"APP_ID": "12", "APP_PRIVATE_KEY": appPEM()}).getenv, config.Serve)
	if err != nil || got.Secrets.GitHubToken != "the-token" || got.Secrets.AppID != 0 || got.Secrets.AppKey != nil {
		t.Errorf("want only the token, got the App %d and %v", got.Secrets.AppID, err)
	}
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "DUEGATE_GITHUB_TOKEN") {
		t.Errorf("the warnings are %q", got.Warnings)
	}
}

func TestSecretsCannotBePrinted(t *testing.T) {
	secrets := config.Secrets{AppKey: appKey(), GitHubToken: "hush", WebhookSecrets: []string{"hush"}}
	settings := config.Settings{Secrets: secrets}
	for _, value := range []any{secrets, &secrets, settings, &settings} {
		var text, json strings.Builder
		slog.New(slog.NewTextHandler(&text, nil)).Info("started", "value", value)
		slog.New(slog.NewJSONHandler(&json, nil)).Info("started", "value", value)
		printed := []string{text.String(), json.String()}
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
			printed = append(printed, fmt.Sprintf(verb, value))
		}
		for _, output := range printed {
			if strings.Contains(output, "hush") || !strings.Contains(output, "[redacted]") {
				t.Errorf("a %T printed as %s", value, output)
			}
		}
	}
}
