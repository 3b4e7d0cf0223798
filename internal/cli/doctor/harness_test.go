package doctor

import (
	"bytes"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"duegate/core/evidence"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/shell"
)

// doctorDeployment is a service that is well set up, with the shell that started it.
type doctorDeployment struct {
	*rig.Rig
	t     *testing.T
	app   *sandbox.App
	repo  *sandbox.Repo
	db    *sqlite.Store
	env   map[string]string
	stdin string
	// fronts maps a path to a handler that answers in the service's place.
	fronts sync.Map
}

func doctorDeploy(t *testing.T) *doctorDeployment {
	d, path := &doctorDeployment{t: t}, filepath.Join(t.TempDir(), "duegate.db")
	var err error
	if d.db, err = sqlite.Open(path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.db.Close() })
	d.Rig, err = rig.Start(rig.Options{Store: d.db, Wrap: func(service http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			front, _ := d.fronts.Load(r.URL.Path)
			handler, _ := front.(http.Handler)
			if handler == nil {
				handler = service
			}
			handler.ServeHTTP(w, r)
		})
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	d.app, d.repo, d.env = d.GitHub.ServeApp(d.URL), d.GitHub.AddRepo("acme/api"), d.GitHub.Settings()
	d.env["DUEGATE_DB"], d.env["DUEGATE_URL"] = path, d.URL
	d.env["DUEGATE_METRICS_LISTEN"] = "127.0.0.1:9464"
	d.delivered("first", 200)
	return d
}

func (d *doctorDeployment) delivered(guid string, code int) {
	d.app.Edit(func(s *sandbox.AppSettings) {
		s.Attempts = append(s.Attempts, sandbox.HookAttempt{GUID: guid, Event: "workflow_run", Code: code, At: d.Clock.Now()})
	})
}

func (d *doctorDeployment) front(path string, status int, body string) {
	d.fronts.Store(path, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }))
}

// tick asks about the job audit and its step Audit, and ends the run with these jobs.
func (d *doctorDeployment) tick(scope string, jobs ...evidence.Job) {
	d.t.Helper()
	run := d.repo.Start(sandbox.Spec{})
	_, err := d.Decide(run, rig.Fields{"job": "audit", "step": "Audit", "scope": scope})
	if err == nil {
		err = d.Deliver(run.Finish(jobs...))
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *doctorDeployment) run(args ...string) (code int, output string) {
	d.t.Helper()
	var out bytes.Buffer
	code = cli.Run(d.t.Context(), &Commands{}, append([]string{"doctor"}, args...), &cli.Process{
		Stdin: strings.NewReader(d.stdin), Stdout: &out, Stderr: &out, Now: d.Clock.Now, Sleep: d.Clock.Sleep,
		Getenv: func(name string) string { return d.env[name] },
	})
	shell.ExpectNoSecret(d.t, out.String())
	return code, out.String()
}

// expect compares the findings that are not ok, as "level id, level id", and returns them all by id.
func (d *doctorDeployment) expect(want string, args ...string) map[string]Finding {
	d.t.Helper()
	code, output := d.run(append(args, "--json")...)
	var report Report
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		d.t.Fatalf("%v: %s", err, output)
	}
	var got []string
	byID := map[string]Finding{}
	for _, f := range report.Findings {
		if byID[f.ID] = f; f.Level != OK {
			got = append(got, string(f.Level)+" "+f.ID)
		}
		if (f.Remedy == "") != (f.Level == OK) {
			d.t.Errorf("the remedy does not suit the level: %+v", f)
		}
	}
	if strings.Join(got, ", ") != want || code != min(strings.Count(want, "fault "), 1) {
		d.t.Errorf("got %q and exit code %d, want %q:\n%s", got, code, want, output)
	}
	return byID
}

func (d *doctorDeployment) expectItems(f Finding, want ...string) {
	d.t.Helper()
	if !slices.Equal(f.Items, want) {
		d.t.Errorf("%s lists %q, want %q", f.ID, f.Items, want)
	}
}
