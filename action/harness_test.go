//go:build integration

package action

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"duegate/internal/testkit/act"
)

const (
	requestToken = "request-token-of-the-runner"
	oidcToken    = "header.claims.signature"
	githubToken  = "token-of-the-job"

	dueAnswer    = `{"should_run": true, "code": "due", "reason": "It is due."}`
	notDueAnswer = `{"should_run": false, "code": "not_due", "reason": "It is not due."}`
	passAnswer   = `{"verdict": "pass", "reason": "All passed.", "workflows": []}`
)

type texts = map[string]string

// reply is one response of the stub service. Status 0 drops the connection.
type reply struct {
	status int
	body   string
}

func problem(status int, message string) reply {
	body, _ := json.Marshal(map[string]texts{"error": {"code": "some_code", "message": message}})
	return reply{status, string(body)}
}

// service stands in for the runner's token endpoint and for duegate. Its last reply repeats.
type service struct {
	url string

	mu       sync.Mutex
	token    reply
	audience string
	paths    []string
	bodies   []texts
}

func newService(t *testing.T, replies ...reply) *service {
	s := &service{token: reply{200, `{"value": "` + oidcToken + `"}`}}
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
				t.Errorf("the request is not an object of strings: %v", err)
			}
			s.paths, s.bodies = append(s.paths, r.Method+" "+r.URL.Path), append(s.bodies, body)
		}
		if got := r.Header.Get("Authorization"); got != "Bearer "+bearer {
			t.Errorf("%s came with Authorization %q", r.URL.Path, got)
		}
		if next.status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// seen returns the requests so far.
func (s *service) seen() (paths []string, bodies []texts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paths, s.bodies
}

// program stands in for duegate on the PATH, and notes how it was called.
type program struct{ file, notes string }

func newProgram(t *testing.T, stdout string, status int) program {
	notes := filepath.Join(t.TempDir(), "notes")
	return program{notes: notes, file: act.Script(t, fmt.Sprintf(
		"printf '%%s\\0' \"GH_TOKEN=$GH_TOKEN\" \"$@\" >'%s'\ncat <<'END'\n%s\nEND\necho 'a complaint' >&2\nexit %d", notes, stdout, status))}
}

// calledWith returns the token and the arguments, sorted, or nil if it was not called.
func (p program) calledWith() []string {
	notes, err := os.ReadFile(p.notes)
	if err != nil {
		return nil
	}
	return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(string(notes), "\x00"), "\x00"))
}

// use is one use of the action in a workflow.
type use struct {
	act.Workflow
	with    texts
	service *service
	program program
}

// outcome is what a later step of the job sees.
type outcome struct {
	*act.Job
	failed  bool
	outputs texts
	answer  string // the text of answer_file
	log     string
}

const workflow = `
on: [push, pull_request, schedule, workflow_dispatch]
jobs:
  gate:
    runs-on: ubuntu-slim
    steps:
      - uses: actions/checkout@v6
      - id: due
        uses: YOUR-ORG/duegate@v1
        with: %s
      - if: always()
        env:
          FILE: ${{ steps.due.outputs.answer_file }}
        run: |
          cat >"$SEEN/outputs" <<'END'
          ${{ toJSON(steps.due.outputs) }}
          END
          if [ -n "$FILE" ]; then cp "$FILE" "$SEEN/answer"; fi
`

func (u use) run(t *testing.T) outcome {
	t.Helper()
	seen := t.TempDir()
	with, env := texts{}, texts{"SEEN": seen}
	programs := texts{"sleep": act.Script(t, ":"), "duegate": u.program.file}
	if u.service != nil {
		with["url"] = u.service.url
		env["ACTIONS_ID_TOKEN_REQUEST_URL"] = u.service.url + "/token?api-version=2.0"
		env["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] = requestToken
	}
	maps.Copy(with, u.with)
	maps.Copy(env, u.Env)
	maps.Copy(programs, u.Programs)
	u.Text, u.Env, u.Programs, u.Token = fmt.Sprintf(workflow, toJSON(t, with)), env, programs, cmp.Or(u.Token, githubToken)

	result := act.Run(t, u.Workflow)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%.20000s", result.Log)
		}
	})
	o := outcome{Job: result.Job("gate"), failed: !result.Succeeded, log: result.Log}
	if err := json.Unmarshal([]byte(readFile(t, filepath.Join(seen, "outputs"))), &o.outputs); err != nil {
		t.Fatal(err)
	}
	if !json.Valid([]byte(o.outputs["selected"])) {
		t.Errorf("selected is %q, which is not JSON", o.outputs["selected"])
	}
	if o.outputs["answer_file"] != "" {
		o.answer = readFile(t, filepath.Join(seen, "answer"))
	}
	return o
}

// want checks whether the step failed, and the named outputs.
func (o outcome) want(t *testing.T, failed bool, outputs texts) {
	t.Helper()
	if o.failed != failed {
		t.Errorf("failed = %v, want %v", o.failed, failed)
	}
	for name, want := range outputs {
		if got, ok := o.outputs[name]; got != want || !ok {
			t.Errorf("output %s = %q, want %q", name, got, want)
		}
	}
}

const (
	passes = false
	fails  = true
)

func wantMention(t *testing.T, what string, texts []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(texts, "\n"), part) {
		t.Errorf("%s %q do not mention %q", what, texts, part)
	}
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// each runs the cases of a table side by side.
func each[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// mistakes maps part of the expected error to the inputs that cause it.
type mistakes map[string]texts

type mistake struct {
	message string
	with    texts
}

func (m mistakes) named() map[string]mistake {
	cases := map[string]mistake{}
	for message, with := range m {
		cases[message] = mistake{message, with}
	}
	return cases
}
