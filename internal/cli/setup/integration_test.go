//go:build integration

package setup

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/chromedp/chromedp"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/browser"
	"duegate/internal/testkit/emulator"
	"duegate/internal/testkit/shell"
)

// setupUseMoto points the SDK at moto, through a front that refuses the operation in denied as IAM would.
func setupUseMoto(t *testing.T) (moto *emulator.Moto, denied *atomic.Value) {
	moto, denied = emulator.StartMoto(t), new(atomic.Value)
	for _, variable := range moto.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	backend, err := url.Parse(moto.URL)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), "."); operation == denied.Load() {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"__type": "AccessDeniedException", "Message": "not authorized to perform %s"}`, denied.Load())
			return
		}
		httputil.NewSingleHostReverseProxy(backend).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	t.Setenv("AWS_ENDPOINT_URL", front.URL)
	return moto, denied
}

func setupNewSecret(t *testing.T, moto *emulator.Moto, name string) (arn string) {
	created, err := secretsmanager.NewFromConfig(moto.Config).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: &name})
	if err != nil {
		t.Fatal(err)
	}
	return *created.ARN
}

// setupSee waits for an element, and returns the page's text. With -artifacts, go test keeps a picture of the page.
func setupSee(tab context.Context, t *testing.T, id string) string {
	t.Helper()
	if err := chromedp.Do(tab, chromedp.WaitVisible("#"+id)); err != nil {
		t.Fatalf("wait for %s: %v", id, err)
	}
	picture, err := chromedp.Run(tab, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(t.ArtifactDir(), id+".png"), picture, 0o600)
	}
	text, textErr := chromedp.Run(tab, chromedp.Evaluate[string]("document.body.innerText"))
	if err != nil || textErr != nil {
		t.Fatal(err, textErr)
	}
	shell.ExpectNoSecret(t, text)
	return text
}

func setupClickThrough(tab context.Context, t *testing.T, address string) {
	t.Helper()
	if err := chromedp.Do(tab, chromedp.EmulateViewport(900, 700), chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	if text := setupSee(tab, t, "continue"); !strings.Contains(text, "actions: read") || !strings.Contains(text, "/v1/webhook") {
		t.Errorf("the first page says:\n%s", text)
	}
	if err := chromedp.Do(tab, chromedp.Click("#continue"), chromedp.Click("#confirm")); err != nil {
		t.Fatal(err)
	}
}

func TestIntegrationSetupAndDoctorOnAWS(t *testing.T) {
	moto, denied := setupUseMoto(t)
	tab := browser.Start(t)

	t.Run("from an empty secret to a clean bill of health", func(t *testing.T) {
		arn := setupNewSecret(t, moto, "duegate")
		d, err := rig.Start(rig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(d.Close)
		app := d.GitHub.ServeApp(d.URL)
		d.GitHub.AddRepo("acme/api")
		app.Edit(func(s *sandbox.AppSettings) {
			s.Attempts = append(s.Attempts, sandbox.HookAttempt{GUID: "first", Event: "workflow_run", Code: 200, At: d.Clock.Now()})
		})
		w := &setupWorld{t: t, now: d.Clock.Now, env: map[string]string{"DUEGATE_GITHUB_API_URL": d.GitHub.URL, "HOME": t.TempDir()}}
		setup := []string{"setup", "--org", "acme", "--url", d.URL, "--secret-arn", arn}
		doctor := []string{"doctor", "--url", d.URL, "--secret-arn", arn, "--table", "duegate", "--alarm-topic", "arn:aws:sns:us-east-1:123456789012:alarms"}
		installed := app.Settings().Installations
		w.start(doctor...).expect(1, "secret-empty", "store-unreadable")
		w.start("setup", "--org", "acme", "--url", d.URL, "--secret-arn", "misspelt").expect(1, "misspelt")

		r := w.start(setup...)
		setupClickThrough(tab, t, r.page())
		setupSee(tab, t, "install")
		link, err := chromedp.Run(tab, chromedp.Evaluate[string]("document.getElementById('install').href"))
		if err != nil || link != d.GitHub.URL+"/apps/duegate-acme/installations/new" {
			t.Errorf("the page links to %q, %v", link, err)
		}
		r.expect(0, link)
		if w.start(setup...).expect(1, "already holds credentials"); app.Created() != 1 {
			t.Errorf("%d Apps were created", app.Created())
		}

		w.env["DUEGATE_TABLE"] = "duegate"
		w.start("init-table").expect(0)
		w.start(doctor...).expect(1, "installation-missing", link)
		app.Edit(func(s *sandbox.AppSettings) { s.Installations = installed })
		before := len(moto.Calls())
		w.start(doctor...).expect(0, "0 faults, 0 warnings")
		for _, call := range moto.Calls()[before:] {
			if !slices.Contains([]string{"GetSecretValue", "GetItem", "Scan", "Query", "PutItem", "DeleteItem"}, call.Operation) {
				t.Errorf("doctor called %s", call.Operation)
			}
		}
		denied.Store("PutItem")
		w.start(doctor...).expect(0, "0 faults, 0 warnings", "no write was tried")
		denied.Store("Query") // The first release's doctor did without it.
		w.start(doctor...).expect(0, "0 faults, 1 warning", "dynamodb:Query")
		denied.Store("nothing")
		w.env["DUEGATE_GITHUB_TOKEN"], w.env["DUEGATE_WEBHOOK_SECRET"] = sandbox.PlainToken, sandbox.WebhookSecret
		w.start("doctor", "--secret-arn", setupNewSecret(t, moto, "unfilled")).expect(1, "secret-empty")
	})

	t.Run("a write that IAM refuses", func(t *testing.T) {
		w, arn := setupNewWorld(t), setupNewSecret(t, moto, "guarded")
		denied.Store("PutSecretValue")
		r := w.start("setup", "--personal", "--url", setupService, "--secret-arn", arn)
		setupClickThrough(tab, t, r.page())
		finish := setupResumeCommand.FindStringSubmatch(setupSee(tab, t, "problem"))[1]
		r.expect(1, "AccessDeniedException", finish)
		denied.Store("nothing")
		w.start(strings.Fields(finish)...).expect(0, "Install the App")
		w.start("doctor", "--secret-arn", arn).expect(1, "holds the key of App 31", "installation-missing")
	})
}

func TestIntegrationSetupWritesAFileThatAShellReads(t *testing.T) {
	const awkward = "it's a \"$ecret\" `of` mine \\ #1"
	w := setupNewWorld(t)
	w.env["DUEGATE_APP_PRIVATE_KEY"], w.env["DUEGATE_WEBHOOK_SECRET"] = sandbox.AppKeyPEM(), awkward
	w.create("--app-id", "31").expect(0)
	out, err := exec.Command("sh", "-c", `. "$0" && env`, w.envFile).Output()
	if err != nil || !slices.Contains(strings.Split(string(out), "\n"), "DUEGATE_WEBHOOK_SECRET="+awkward) {
		t.Errorf("the shell does not pass the secret on: %v", err)
	}
}
