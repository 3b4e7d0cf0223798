package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var someApp = Credentials{AppID: "31", PrivateKey: "key", WebhookSecret: "it's $ecret"}

const someAppInShell = "export DUEGATE_APP_ID=31\nexport DUEGATE_APP_PRIVATE_KEY=a2V5\nexport DUEGATE_WEBHOOK_SECRET='it'\\''s $ecret'\n"

func TestAnEnvFileKeepsAllButTheOldCredentials(t *testing.T) {
	for name, c := range map[string]struct {
		before, kept string
		filled       bool
	}{
		"no last line end":   {"# don't commit\nA=1", "# don't commit\nA=1\n", false},
		"placeholders":       {"DUEGATE_APP_ID=\nexport DUEGATE_WEBHOOK_SECRET='' # later\n", "", false},
		"a comment":          {"# DUEGATE_APP_ID=3\n", "# DUEGATE_APP_ID=3\n", false},
		"a key pasted whole": {"A=1\nexport DUEGATE_APP_PRIVATE_KEY=\"--\nB=\\\"\n--\"\nC='x\ny'\n", "A=1\nC='x\ny'\n", true},
		"saved on Windows":   {"\ufeffDUEGATE_GITHUB_TOKEN=t\r\nA=1\r\n", "A=1\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			path, link := filepath.Join(t.TempDir(), "env"), filepath.Join(t.TempDir(), "link")
			if err := errors.Join(os.WriteFile(path, []byte(c.before), 0o644), os.Symlink(path, link)); err != nil {
				t.Fatal(err)
			}
			if filled, err := EnvFile(link).Check(t.Context()); filled != c.filled || err != nil {
				t.Errorf("filled is %v, %v", filled, err)
			}
			if err := EnvFile(link).Write(t.Context(), someApp, nil); err != nil {
				t.Fatal(err)
			}
			if after, _ := os.ReadFile(path); string(after) != c.kept+someAppInShell {
				t.Errorf("the file is:\n%s", after)
			}
		})
	}
}

func TestAnEnvFileKeepsItsOwnSettingsOverSuggestedOnes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "env")
	err := errors.Join(os.WriteFile(path, []byte("export A=mine\n"), 0o600), EnvFile(path).Write(t.Context(), someApp, map[string]string{"A": "1", "B": "2"}))
	if after, _ := os.ReadFile(path); err != nil || string(after) != "export A=mine\nexport B=2\n"+someAppInShell {
		t.Errorf("%v; the file is:\n%s", err, after)
	}
}

func TestAFileThatAShellCannotReadIsRefused(t *testing.T) {
	for _, text := range []string{"A='open\n", "SQLite format 3\x00"} {
		path := filepath.Join(t.TempDir(), "env")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := EnvFile(path).Check(t.Context()); err == nil || !strings.Contains(err.Error(), "not an env file") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

type vault struct{ value string }

func (v *vault) Read(context.Context) ([]byte, error) { return []byte(v.value), nil }

func (v *vault) Write(_ context.Context, value []byte) error {
	v.value = string(value)
	return nil
}

func TestASecretKeepsAllButTheOldCredentials(t *testing.T) {
	const stored = `{"DUEGATE_APP_ID":"31","DUEGATE_APP_PRIVATE_KEY":"key","DUEGATE_WEBHOOK_SECRET":"it's $ecret"`
	for _, c := range []struct {
		before, kept string
		filled       bool
	}{
		{"", "", false},
		{`{"DUEGATE_APP_ID": "", "note": 12345678901234567890}`, `,"note":12345678901234567890`, false},
		{`{"DUEGATE_APP_ID": 9}`, "", true},
		{`{"DUEGATE_GITHUB_TOKEN": "t"}`, "", true},
		{"another program's password", "", true},
	} {
		v := &vault{c.before}
		if filled, err := (Secret{Vault: v}).Check(t.Context()); filled != c.filled || err != nil || v.value != c.before {
			t.Errorf("%s: filled is %v, %v", c.before, filled, err)
		}
		if err := (Secret{Vault: v}).Write(t.Context(), someApp, map[string]string{"A": "1"}); err != nil || v.value != stored+c.kept+"}" {
			t.Errorf("%s became %s, %v", c.before, v.value, err)
		}
	}
}

func TestARescueTriesEachFolderAndThenHandsTheKeyBack(t *testing.T) {
	s := Setup{APIURL: publicAPI, Destination: EnvFile("my env")}
	good := t.TempDir()
	missing := filepath.Join(good, "missing")
	if err := checkRescue([]string{missing}); err == nil || checkRescue([]string{missing, good}) != nil {
		t.Errorf("checkRescue does not ask for exactly one good folder: %v", err)
	}
	unsaved := s.rescue([]string{missing, good}, "gate", someApp, ErrFilled)
	text, _ := os.ReadFile(unsaved.Path)
	if got, err := ParseRescue(text); got != someApp || unsaved.Contents != nil || !strings.HasSuffix(unsaved.Error(), "--env-file 'my env'") {
		t.Errorf("the file holds %v, %v; the message is %v", got, err, unsaved)
	}
	unsaved = s.rescue([]string{missing}, "gate", someApp, ErrFilled)
	if got, err := ParseRescue(unsaved.Contents); got != someApp || unsaved.Path != "" || strings.Contains(unsaved.Error(), "$ecret") {
		t.Errorf("the contents are %v, %v; the message is %v", got, err, unsaved)
	}
}
