package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

// WriteFile makes a file in a folder of its own, and returns its path.
func WriteFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// ExpectEmpty fails the test if the folder holds anything.
func ExpectEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("%s holds %v, %v; want nothing", dir, entries, err)
	}
}

// ExpectNoSecret fails the test if the text shows any of the sandbox's credentials.
func ExpectNoSecret(t *testing.T, text string) {
	t.Helper()
	for _, secret := range []string{strings.Split(sandbox.AppKeyPEM(), "\n")[2], "LS0tLS1CRUdJTi", sandbox.WebhookSecret, "ghs_"} {
		if strings.Contains(text, secret) {
			t.Errorf("a secret is shown in:\n%s", text)
		}
	}
}
