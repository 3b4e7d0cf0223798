package setup

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"duegate/internal/config"
	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

func (w *setupWorld) expectStoredApp() {
	w.t.Helper()
	stored := w.stored()
	settings, err := config.Load(func(name string) string { return stored[name] }, config.Serve)
	if err != nil {
		w.t.Fatalf("serve would not start: %v", err)
	}
	key, _ := base64.StdEncoding.DecodeString(stored["DUEGATE_APP_PRIVATE_KEY"])
	if string(key) != sandbox.AppKeyPEM() || settings.Secrets.AppID != sandbox.AppID || !slices.Equal(settings.OwnerIDs, []int64{sandbox.OwnerID}) ||
		stored["DUEGATE_WEBHOOK_SECRET"] != w.app.Settings().HookSecret || !strings.HasPrefix(settings.GitHubAPIURL, w.github.URL) {
		w.t.Errorf("the env file does not describe the App: %v", stored)
	}
}

func TestSetupCreatesAnApp(t *testing.T) {
	for name, c := range map[string]struct {
		args      []string
		org, api  string
		hasSecret bool
	}{
		"for an organisation":            {[]string{"--org", "acme"}, "acme", "", true},
		"for a person":                   {[]string{"--personal", "--public", "--name", `Joe's "gate"`}, "", "", true},
		"on Enterprise Server":           {[]string{"--org", "acme"}, "acme", "/api/v3", true},
		"when GitHub makes it no secret": {[]string{"--org", "acme"}, "acme", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := setupNewWorld(t)
			w.github.Mux.Handle("/api/v3/", http.StripPrefix("/api/v3", w.github.Mux))
			if !c.hasSecret {
				w.app.Edit(func(s *sandbox.AppSettings) { s.HookSecret = "" })
			}
			r := w.create(append(c.args, "--github-api-url", w.github.URL+c.api)...)
			if status, page, _ := setupFetch(t, setupConfirm(t, r.page()), nil); status != http.StatusOK || !strings.Contains(page, "/installations/new") {
				t.Errorf("the last page is %d: %s", status, page)
			}
			r.expect(0, "Install the App: "+w.github.URL+"/apps/", "duegate doctor --url "+setupService)
			w.expectStoredApp()
			shell.ExpectEmpty(t, w.env["HOME"])

			app := w.app.Settings()
			if app.Org != c.org || app.Public != slices.Contains(c.args, "--public") || app.HookURL != setupService+"/v1/webhook" || app.HookContentType != "json" ||
				!maps.Equal(app.Permissions, map[string]string{"actions": "read", "metadata": "read"}) || !slices.Equal(app.Events, []string{"workflow_run"}) {
				t.Errorf("GitHub has %+v", app)
			}
			if issuer := w.stored()["DUEGATE_OIDC_ISSUER"]; (issuer == w.github.URL+"/_services/token") != (c.api != "") {
				t.Errorf("the issuer is %q", issuer)
			}
		})
	}
}

func TestSetupTakesOnlyItsOwnState(t *testing.T) {
	w := setupNewWorld(t)
	r := w.create("--org", "acme")
	start := r.page()
	callback := setupConfirm(t, start)
	state := regexp.MustCompile(`state=\w+`)
	for _, address := range []string{start, callback} {
		for _, other := range []string{"", "state=", "state=FROMANOTHERRUN"} {
			if status, page, _ := setupFetch(t, state.ReplaceAllString(address, other), nil); status != http.StatusForbidden || state.MatchString(page) {
				t.Errorf("with %q, %s gave %d: %s", other, address, status, page)
			}
		}
	}
	shell.ExpectEmpty(t, filepath.Dir(w.envFile))
	setupFetch(t, callback, nil)
	r.expect(0)
	w.expectStoredApp()
}

func TestSetupFetchesTheKeyAgainAfterAFaultOfGitHubs(t *testing.T) {
	w := setupNewWorld(t)
	w.app.Edit(func(s *sandbox.AppSettings) { s.Failing = map[string]int{"/conversions": 502} })
	r := w.create("--org", "acme")
	callback := setupConfirm(t, r.page())
	if status, page, _ := setupFetch(t, callback, nil); status != http.StatusBadGateway || !strings.Contains(page, "Reload") {
		t.Errorf("the page is %d: %s", status, page)
	}
	w.app.Edit(func(s *sandbox.AppSettings) { s.Failing = map[string]int{"PATCH /app/hook": 502} })
	setupFetch(t, callback, nil)
	r.expect(0, "could not be set to JSON")
	w.expectStoredApp()
}

func TestSetupSaysHowToRecoverAnAppWhoseKeyNeverCame(t *testing.T) {
	w := setupNewWorld(t)
	r := w.create("--org", "acme")
	r.page()
	r.interrupt()
	r.expect(1, "stored nothing", w.github.URL+"/organizations/acme/settings/apps")

	r = w.create("--org", "acme")
	setupFetch(t, strings.Replace(setupConfirm(t, r.page()), "code=", "code=OLD", 1), nil)
	r.expect(1, "spent or out of date", "--app-id")
	shell.ExpectEmpty(t, filepath.Dir(w.envFile))
}

var setupResumeCommand = regexp.MustCompile(`duegate (setup --resume .*)`)

func TestSetupRescuesTheKeyWhenTheWriteFails(t *testing.T) {
	w := setupNewWorld(t)
	r := w.create("--org", "acme")
	callback := setupConfirm(t, r.page())
	if err := os.Remove(filepath.Dir(w.envFile)); err != nil {
		t.Fatal(err)
	}
	_, page, _ := setupFetch(t, callback, nil)
	finish := strings.Fields(setupResumeCommand.FindStringSubmatch(r.expect(1, "was created", "They are safe in "+w.env["HOME"]))[1])
	if rescue := finish[2]; !strings.Contains(page, rescue) || !strings.Contains(setupReadPrivate(t, rescue), "PRIVATE KEY") {
		t.Errorf("%s has no key, or is not named on the page: %s", rescue, page)
	}
	if err := os.Mkdir(filepath.Dir(w.envFile), 0o700); err != nil {
		t.Fatal(err)
	}
	w.start(finish...).expect(0, "Delete the rescue file", "Install the App")
	w.expectStoredApp()
}

func TestSetupKeepsCredentialsThatArrivedWhileItWaited(t *testing.T) {
	w := setupNewWorld(t)
	r := w.create("--org", "acme")
	callback := setupConfirm(t, r.page())
	if err := os.WriteFile(w.envFile, []byte("DUEGATE_APP_ID=9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	setupFetch(t, callback, nil)
	r.expect(1, "already holds credentials", "They are safe in")
	if text := setupReadPrivate(t, w.envFile); text != "DUEGATE_APP_ID=9\n" {
		t.Errorf("the file became %q", text)
	}
}

func TestSetupRefusesBeforeAnAppCanBeCreated(t *testing.T) {
	w := setupNewWorld(t)
	gone := setupNewWorld(t)
	gone.github.Close()
	filled, dir := shell.WriteFile(t, "filled.env", "DUEGATE_GITHUB_TOKEN=t\n"), t.TempDir()
	paths := strings.NewReplacer("URL", setupService, "FILE", w.envFile, "FILLED", filled, "DIR", dir, "GONE", gone.github.URL)
	for _, c := range []struct {
		args   string
		code   int
		phrase string
	}{
		{"--org acme --url URL --env-file FILLED", 1, "--force"},
		{"--org acme --url URL --env-file DIR/none/x.env", 1, "no such file or directory"},
		{"--org acme --url URL --env-file DIR", 1, "not a regular file"},
		{"--org acme --url URL --env-file FILE --github-api-url GONE", 1, "cannot reach"},
		{"--org operator --url URL --env-file FILE", 1, "--personal"},
		{"--url URL --env-file FILE", 2, "--org or --personal"},
		{"--org acme --personal --url URL --env-file FILE", 2, "--org and --personal"},
		{"--org acme/api --url URL --env-file FILE", 2, "--org:"},
		{"--org acme --env-file FILE", 2, "--url:"},
		{"--org acme --url duegate.example --env-file FILE", 2, "--url:"},
		{"--org acme --url URL", 2, "--secret-arn or --env-file"},
		{"--org acme --url URL --secret-arn {}", 2, "--secret-arn:"},
		{"--org acme --url URL --env-file FILE --secret-arn x", 2, "--secret-arn and --env-file"},
		{"--org acme --url URL --env-file FILE --listen :8765", 2, "--listen:"},
		{"--org acme --url URL --env-file FILE --name " + strings.Repeat("n", 35), 2, "--name:"},
		{"--org acme --url URL --env-file FILE --key-file FILLED", 2, "--app-id"},
		{"--app-id 31 --env-file FILE", 2, "--key-file or DUEGATE_APP_PRIVATE_KEY"},
		{"--resume FILLED --env-file FILE", 2, "not a rescue file"},
	} {
		w.start(strings.Fields("setup "+paths.Replace(c.args))...).expect(c.code, c.phrase)
	}
	for _, untouched := range []string{filepath.Dir(w.envFile), dir, w.env["HOME"]} {
		shell.ExpectEmpty(t, untouched)
	}
}

func TestSetupAdoptsAnApp(t *testing.T) {
	w := setupNewWorld(t)
	w.envFile = shell.WriteFile(t, "duegate.env", "DUEGATE_GITHUB_TOKEN=old\nexport DUEGATE_POOLS=llm=3/1d\n")
	w.app.Edit(func(s *sandbox.AppSettings) {
		s.HookURL, s.Permissions["issues"] = "https://other.example/hook", "write"
	})
	w.stdin = sandbox.WebhookSecret + "\n"
	key := shell.WriteFile(t, "key.pem", "\ufeff"+strings.ReplaceAll(sandbox.AppKeyPEM(), "\n", "\r\n"))
	args := []string{"--app-id", "31", "--key-file", key, "--webhook-secret-file", "-"}
	w.create(args...).expect(1, "already holds credentials")
	w.create(append(args, "--force")...).expect(0, "Adopted the App duegate-acme", "issues: write", "Set its webhook URL to "+setupService+"/v1/webhook")
	w.expectStoredApp()
	if stored := w.stored(); stored["DUEGATE_POOLS"] != "llm=3/1d" || w.app.Settings().HookURL != "https://other.example/hook" {
		t.Errorf("adopting changed more than the credentials: %v, %+v", stored, w.app.Settings())
	}
}

func TestSetupAdoptsNothingThatGitHubDoesNotBearOut(t *testing.T) {
	other, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	otherPEM := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(other)}))
	for _, c := range []struct {
		id, key string
		edit    func(*sandbox.AppSettings)
		phrase  string
	}{
		{"31", otherPEM, nil, "does not know this key"},
		{"32", sandbox.AppKeyPEM(), nil, "does not know this key"},
		{"Iv1.abc", sandbox.AppKeyPEM(), nil, "not the Client ID"},
		{"31", "junk", nil, "not PEM"},
		{"31", sandbox.AppKeyPEM(), func(s *sandbox.AppSettings) { s.Events = nil }, "Workflow run"},
		{"31", sandbox.AppKeyPEM(), func(s *sandbox.AppSettings) { delete(s.Permissions, "actions") }, "Actions: read"},
		{"31", sandbox.AppKeyPEM(), func(s *sandbox.AppSettings) { s.Failing["GET /app"] = 503 }, "cannot verify"},
	} {
		w := setupNewWorld(t)
		if c.edit != nil {
			w.app.Edit(c.edit)
		}
		w.env["DUEGATE_APP_PRIVATE_KEY"], w.env["DUEGATE_WEBHOOK_SECRET"] = c.key, sandbox.WebhookSecret
		w.create("--app-id", c.id).expect(1, c.phrase)
		shell.ExpectEmpty(t, filepath.Dir(w.envFile))
	}
}
