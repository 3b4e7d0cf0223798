package setup

import (
	"bytes"
	"context"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"duegate/internal/cli"
	"duegate/internal/cli/doctor"
	"duegate/internal/cli/fleet"
	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
	"duegate/internal/wait"
)

// setupService is an address that setup only writes down.
const setupService = "https://duegate.example"

// setupWorld is an operator's shell, and a GitHub on loopback.
type setupWorld struct {
	t       *testing.T
	github  *sandbox.GitHub
	app     *sandbox.App
	env     map[string]string
	stdin   string
	envFile string
	now     func() time.Time
}

func setupNewWorld(t *testing.T) *setupWorld {
	github, err := sandbox.Start(time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(github.Close)
	return &setupWorld{
		t: t, now: time.Now, github: github, app: github.ServeApp(setupService), envFile: filepath.Join(t.TempDir(), "duegate.env"),
		env: map[string]string{"DUEGATE_GITHUB_API_URL": github.URL, "HOME": t.TempDir()},
	}
}

// commands are setup and those that follow it.
type commands struct {
	Setup  Commands        `embed:""`
	Doctor doctor.Commands `embed:""`
	Fleet  fleet.Commands  `embed:""`
}

// setupRun is a command that may be waiting for a browser.
type setupRun struct {
	t              *testing.T
	stdout, stderr bytes.Buffer
	pages          chan string
	ended          chan struct{}
	code           int
	interrupt      func()
}

var setupPageAddress = regexp.MustCompile(`http://\S+\?state=\w+`)

func (r *setupRun) Write(text []byte) (int, error) {
	if address := setupPageAddress.Find(text); address != nil {
		r.pages <- string(address)
	}
	return r.stdout.Write(text)
}

func (w *setupWorld) start(args ...string) *setupRun {
	ctx, cancel := context.WithCancel(w.t.Context())
	r := &setupRun{t: w.t, pages: make(chan string, 1), ended: make(chan struct{}), interrupt: cancel}
	p := &cli.Process{
		Stdin: strings.NewReader(w.stdin), Stdout: r, Stderr: &r.stderr, Now: w.now, Sleep: wait.Sleep,
		Getenv: func(name string) string { return w.env[name] },
	}
	go func() {
		defer close(r.ended)
		r.code = cli.Run(ctx, &commands{}, args, p)
	}()
	w.t.Cleanup(func() { <-r.ended })
	return r
}

func (w *setupWorld) create(args ...string) *setupRun {
	return w.start(append([]string{"setup", "--url", setupService, "--env-file", w.envFile}, args...)...)
}

// page is the address that the command asks a person to open.
func (r *setupRun) page() string {
	r.t.Helper()
	select {
	case address := <-r.pages:
		return address
	case <-r.ended:
		r.t.Fatalf("it ended with %d, and offered no page: %s", r.code, &r.stderr)
		return ""
	}
}

// expect waits for the end, and returns all that was printed.
func (r *setupRun) expect(code int, phrases ...string) string {
	r.t.Helper()
	select {
	case <-r.ended:
	case <-r.pages:
		r.t.Fatal("it offered a page, which could create an App")
	}
	output := r.stdout.String() + r.stderr.String()
	if r.code != code {
		r.t.Errorf("exit code %d, want %d:\n%s", r.code, code, output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			r.t.Errorf("no %q in:\n%s", phrase, output)
		}
	}
	shell.ExpectNoSecret(r.t, output)
	return output
}

// setupFetch gets a page or posts a form, and follows no redirect.
func setupFetch(t *testing.T, address string, form url.Values) (status int, body, location string) {
	t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	shell.ExpectNoSecret(t, string(text))
	return response.StatusCode, string(text), response.Header.Get("Location")
}

var setupForm = regexp.MustCompile(`(?s)action="([^"]*)".*name="manifest" value="([^"]*)"`)

// setupConfirm submits setup's form and GitHub's, and returns where GitHub sends the browser.
func setupConfirm(t *testing.T, address string) (callback string) {
	t.Helper()
	_, body, _ := setupFetch(t, address, nil)
	for range 2 {
		form := setupForm.FindStringSubmatch(body)
		base, err := url.Parse(address)
		if form == nil || err != nil {
			t.Fatalf("%s has no form: %s", address, body)
		}
		action, err := base.Parse(html.UnescapeString(form[1]))
		if err != nil {
			t.Fatal(err)
		}
		address = action.String()
		_, body, callback = setupFetch(t, address, url.Values{"manifest": {html.UnescapeString(form[2])}})
	}
	return callback
}

// setupReadPrivate reads a file that only its owner may.
func setupReadPrivate(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%s is not of mode 0600: %v, %v", path, info.Mode(), err)
	}
	return string(text)
}

// stored reads an env file whose values need no quotes.
func (w *setupWorld) stored() map[string]string {
	w.t.Helper()
	variables := map[string]string{}
	for line := range strings.Lines(setupReadPrivate(w.t, w.envFile)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		variables[name] = value
	}
	return variables
}
