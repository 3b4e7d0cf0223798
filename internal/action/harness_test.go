package action

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const (
	requestToken = "request-token-of-the-runner"
	oidcToken    = "header.claims.signature"

	dueAnswer    = `{"should_run": true, "code": "due", "reason": "It is due."}`
	notDueAnswer = `{"should_run": false, "code": "not_due", "reason": "It is not due."}`
	passAnswer   = `{"verdict": "pass", "reason": "All passed.", "workflows": []}`

	passes, fails = false, true
)

type texts = map[string]string

var audit = texts{"job": "audit", "step": "Audit"}

func plus(all ...texts) texts {
	sum := texts{}
	for _, more := range all {
		maps.Copy(sum, more)
	}
	return sum
}

// world is a repository on the sandbox's GitHub, and the real service.
type world struct {
	*rig.Rig
	t    *testing.T
	repo *sandbox.Repo
}

func newWorld(t *testing.T, settings ...texts) *world {
	t.Helper()
	r, err := rig.Start(rig.Options{Settings: plus(settings...)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return &world{r, t, r.GitHub.AddRepo("acme/widgets")}
}

// ran adds a run in which these jobs ended so, in their step Audit.
func (w *world) ran(daysAgo int, conclusion string, jobs ...string) *sandbox.Run {
	var listed []evidence.Job
	for _, name := range jobs {
		listed = append(listed, sandbox.Job(name, conclusion, sandbox.Step("Audit", conclusion)))
	}
	return w.repo.Start(sandbox.Spec{At: w.Clock.Now().AddDate(0, 0, -daysAgo)}).Finish(listed...)
}

// job is one job of a run, on a runner.
type job struct {
	*world
	run   *sandbox.Run
	env   texts
	slept []time.Duration
	// posts holds each step's variables for its post step.
	posts []texts
}

func (w *world) tick() *job { return w.start(sandbox.Spec{}) }

func (w *world) start(spec sandbox.Spec) *job {
	run := w.repo.Start(spec)
	return &job{world: w, run: run, env: plus(run.Env(), texts{
		"GITHUB_TOKEN": "", "INPUT_TOKEN": sandbox.PlainToken, "GITHUB_SERVER_URL": "https://github.example", "GITHUB_JOB": "gate",
		"RUNNER_TEMP": w.t.TempDir(), "GITHUB_WORKSPACE": w.t.TempDir(),
	})}
}

func (j *job) withEnv(env texts) *job {
	maps.Copy(j.env, env)
	return j
}

func (j *job) withEvent(payload string) *job {
	return j.withEnv(texts{"GITHUB_EVENT_PATH": j.write("event.json", payload)})
}

func (j *job) write(name, text string) string {
	file := filepath.Join(j.env["GITHUB_WORKSPACE"], name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		j.t.Fatal(err)
	}
	return file
}

// outcome is what a step left behind.
type outcome struct {
	t                *testing.T
	failed           bool
	outputs, state   texts
	log, summary     string
	warnings, errors []string
}

// use runs the action's main step.
func (j *job) use(with ...texts) outcome {
	env := maps.Clone(j.env)
	for name, value := range plus(with...) {
		env["INPUT_"+strings.ToUpper(name)] = value
	}
	o := j.execute(Step.Main, env)
	for name, value := range o.state {
		env["STATE_"+name] = value
	}
	j.posts = append([]texts{env}, j.posts...)
	return o
}

// end runs the post steps, the last one first, and sums them up.
func (j *job) end() outcome {
	sum := outcome{t: j.t}
	for _, env := range j.posts {
		o := j.execute(Step.Post, env)
		sum.failed, sum.errors, sum.warnings = sum.failed || o.failed, append(sum.errors, o.errors...), append(sum.warnings, o.warnings...)
	}
	return sum
}

func (j *job) execute(entry func(Step, context.Context) bool, env texts) outcome {
	dir := j.t.TempDir()
	files := texts{"GITHUB_OUTPUT": dir + "/output", "GITHUB_STATE": dir + "/state", "GITHUB_STEP_SUMMARY": dir + "/summary"}
	var log strings.Builder
	var mu sync.Mutex
	passed := entry(Step{
		Env: func(name string) string { return cmp.Or(env[name], files[name]) }, Log: &log, Now: j.Clock.Now,
		Sleep: func(_ context.Context, d time.Duration) error {
			mu.Lock()
			defer mu.Unlock()
			j.slept = append(j.slept, d)
			return nil
		},
	}, j.t.Context())
	o := outcome{
		t: j.t, failed: !passed, log: log.String(), summary: read(files["GITHUB_STEP_SUMMARY"]),
		outputs: assignments(read(files["GITHUB_OUTPUT"])), state: assignments(read(files["GITHUB_STATE"])),
	}
	for _, found := range regexp.MustCompile(`(?m)^::(warning|error) title=duegate::(.*)$`).FindAllStringSubmatch(o.log, -1) {
		if text := strings.ReplaceAll(found[2], "%25", "%"); found[1] == "warning" {
			o.warnings = append(o.warnings, text)
		} else {
			o.errors = append(o.errors, text)
		}
	}
	return o
}

func read(file string) string {
	text, _ := os.ReadFile(file) // A file that was never written is empty.
	return string(text)
}

// assignments reads a file of outputs as the runner does.
func assignments(text string) texts {
	values := texts{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name, delimiter, isBlock := strings.Cut(line, "<<"); isBlock {
			values[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		} else {
			name, value, _ := strings.Cut(line, "=")
			values[name] = value
		}
	}
	return values
}

// want checks whether the step failed, and the named outputs.
func (o outcome) want(failed bool, outputs texts) outcome {
	o.t.Helper()
	if o.failed != failed {
		o.t.Errorf("failed = %v, want %v\n%.2000s%q", o.failed, failed, o.log, o.errors)
	}
	for name, want := range outputs {
		if got, ok := o.outputs[name]; got != want || !ok {
			o.t.Errorf("output %s = %.200q, want %.200q\n%.2000s", name, got, want, o.log)
		}
	}
	if selected, set := o.outputs["selected"]; len(o.outputs) > 0 && (!set || !json.Valid([]byte(selected))) {
		o.t.Errorf("selected is %q, which is not JSON", selected)
	}
	return o
}

func (o outcome) warned(parts ...string) outcome {
	o.t.Helper()
	wantMention(o.t, strings.Join(o.warnings, "\n"), parts...)
	return o
}

func (o outcome) erred(parts ...string) outcome {
	o.t.Helper()
	wantMention(o.t, strings.Join(o.errors, "\n"), parts...)
	return o
}

func (o outcome) quiet() {
	o.t.Helper()
	if len(o.warnings)+len(o.errors) > 0 {
		o.t.Errorf("warnings %q, errors %q", o.warnings, o.errors)
	}
}

// wantMention checks that the text holds the parts, in order.
func wantMention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for rest, found := text, false; len(parts) > 0; parts = parts[1:] {
		if _, rest, found = strings.Cut(rest, parts[0]); !found {
			t.Errorf("%q is missing or out of order in %q", parts[0], text)
			return
		}
	}
}

// reply is one response of a stub. Status 0 drops the connection.
type reply struct {
	status int
	body   string
}

func failure(status int, message string) reply {
	return reply{status, encode(map[string]texts{"error": {"code": "some_code", "message": message}})}
}

// stub stands in for the runner's token endpoint and for the service. Its last reply repeats.
type stub struct {
	url string

	mu       sync.Mutex
	token    reply
	audience string
	paths    []string
	bodies   []texts
}

// askingStub points the job at a new stub.
func (j *job) askingStub(replies ...reply) *stub {
	s := &stub{token: reply{200, `{"value": "` + oidcToken + `"}`}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		next, bearer := s.token, requestToken
		if r.URL.Path == "/token" {
			s.audience = r.URL.Query().Get("audience")
		} else {
			next, bearer = replies[min(len(s.paths), len(replies)-1)], oidcToken
			var body texts
			if err := json.NewDecoder(r.Body).Decode(&body); err != nil && r.Method != http.MethodGet {
				j.t.Errorf("the request is not an object of strings: %v", err)
			}
			s.paths, s.bodies = append(s.paths, r.Method+" "+r.URL.Path), append(s.bodies, body)
		}
		if got := r.Header.Get("Authorization"); got != "Bearer "+bearer {
			j.t.Errorf("%s came with Authorization %q", r.URL.Path, got)
		}
		if next.status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	j.t.Cleanup(server.Close)
	s.url = server.URL
	j.withEnv(texts{"INPUT_URL": s.url, "ACTIONS_ID_TOKEN_REQUEST_URL": s.url + "/token?api-version=2.0", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": requestToken})
	return s
}

// answered is a tick whose service gives these replies.
func answered(t *testing.T, replies ...reply) (*job, *stub) {
	j := newWorld(t).tick()
	return j, j.askingStub(replies...)
}

func (s *stub) seen() (paths []string, bodies []texts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paths, s.bodies
}

// wantOnly checks that the stub got just one request, and what it was.
func (s *stub) wantOnly(t *testing.T, path string, body texts) {
	t.Helper()
	if paths, bodies := s.seen(); len(paths) != 1 || paths[0] != path || !maps.Equal(bodies[0], body) {
		t.Errorf("the service got %q with %.300q, want %s with %.300q", paths, bodies, path, body)
	}
}

func each[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { test(t, c) })
	}
}
