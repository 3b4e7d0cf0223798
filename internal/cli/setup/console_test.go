package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

func TestTheConsolesCredentialsAreStoredOnlyIfGitHubTakesThem(t *testing.T) {
	hub, err := sandbox.Start(time.Now)
	path := filepath.Join(t.TempDir(), "duegate.env")
	if err != nil || os.WriteFile(path, []byte("export DUEGATE_APP_ID=31\nDUEGATE_CLIENT_ID=old\n"), 0o600) != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	for _, secret := range []string{"mistyped", sandbox.ClientSecret} {
		code, stdout, stderr := shell.Shell{Stdin: strings.NewReader(secret + "\r\n"), Now: time.Now}.Run(t, &Commands{}, "setup", "--console", "--env-file", path,
			"--url=https://gate.example", "--github-api-url", hub.URL, "--client-id", sandbox.ClientID, "--client-secret-file=-")
		stored, _ := os.ReadFile(path)
		good := secret == sandbox.ClientSecret
		if code == 0 != good || strings.Contains(string(stored), secret) != good || strings.Contains(string(stored), "old") == good ||
			!strings.Contains(string(stored), "APP_ID=31") || strings.Contains(stdout+stderr, secret) {
			t.Errorf("%s gave %d, %s%s, and left\n%s", secret, code, stdout, stderr, stored)
		}
	}
}
