//go:build integration

package secrets_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"duegate/internal/config/secrets"
	"duegate/internal/testkit/emulator"
)

func TestIntegrationSecretsManager(t *testing.T) {
	moto := emulator.StartMoto(t)
	elsewhere := moto.Config.Copy()
	elsewhere.Region = "eu-west-1"
	created, err := secretsmanager.NewFromConfig(elsewhere).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new("duegate")})
	if err != nil {
		t.Fatal(err)
	}

	secret := secrets.New(moto.Config, *created.ARN)
	if value, err := secret.Read(t.Context()); value != nil || err != nil {
		t.Errorf("an unfilled secret reads %q, %v; want neither", value, err)
	}
	for _, want := range []string{`{"DUEGATE_APP_ID": 1}`, `{"DUEGATE_APP_ID": 2}`} {
		if err := secret.Write(t.Context(), []byte(want)); err != nil {
			t.Fatal(err)
		}
		if value, err := secret.Read(t.Context()); string(value) != want || err != nil {
			t.Errorf("got %q, %v; want %q", value, err, want)
		}
	}

	missing := secrets.New(moto.Config, "misspelt")
	_, readErr := missing.Read(t.Context())
	for _, err := range []error{readErr, missing.Write(t.Context(), []byte("{}"))} {
		if err == nil || !strings.Contains(err.Error(), "misspelt") {
			t.Errorf("a secret that does not exist gave %v, want an error with its name", err)
		}
	}
}
