//go:build integration

package action

import (
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/act"
)

func TestIntegrationWithNoAnswerTheProgramIsAsked(t *testing.T) {
	type trouble struct {
		reply    reply
		requests int
		warning  string
	}
	each(t, map[string]trouble{
		"401":              {problem(401, "wrong audience"), 1, "HTTP 401: wrong audience"},
		"403":              {problem(403, "owner not allowed"), 1, "HTTP 403: owner not allowed"},
		"429":              {reply{429, `{"message": "Too Many Requests"}`}, 3, "HTTP 429: Too Many Requests; 3 attempts"},
		"502":              {reply{502, "<html>"}, 3, "HTTP 502; 3 attempts"},
		"redirect":         {reply{307, ""}, 1, "HTTP 307"},
		"dropped":          {reply{}, 3, "curl: (52)"},
		"200 with a page":  {reply{200, "<html>"}, 3, "not an answer"},
		"200 with nothing": {reply{200, ""}, 3, "not an answer"},
		"200 with text":    {reply{200, `{"should_run": "true", "code": "due", "reason": "."}`}, 3, "not an answer"},
		"200 with two":     {reply{200, dueAnswer + dueAnswer}, 3, "not an answer"},
	}, func(t *testing.T, c trouble) {
		s := newService(t, c.reply)
		got := use{service: s, program: newProgram(t, notDueAnswer, 0), with: texts{"job": "audit"}}.run(t)
		got.want(t, passes, texts{"should_run": "false", "code": "not_due", "degraded": "true"})
		wantMention(t, "warnings", got.Warnings, c.warning)
		if paths, _ := s.seen(); len(paths) != c.requests {
			t.Errorf("requests = %q, want %d", paths, c.requests)
		}
	})
}

func TestIntegrationWithNoWayToAskTheProgramIsAsked(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	refusing, empty := newService(t), newService(t)
	refusing.token, empty.token = reply{500, ""}, reply{200, "{}"}
	type obstacle struct {
		service      *service
		url, warning string
	}
	each(t, map[string]obstacle{
		"no permission":   {url: closed.URL, warning: "id-token: write"},
		"no token issued": {service: refusing, url: refusing.url, warning: "no OIDC token (HTTP 500; 3 attempts)"},
		"a blank token":   {service: empty, url: empty.url, warning: "without a token"},
		"nobody listens":  {service: newService(t), url: closed.URL, warning: "curl: (7)"},
	}, func(t *testing.T, c obstacle) {
		got := use{service: c.service, program: newProgram(t, notDueAnswer, 0), with: texts{"job": "audit", "url": c.url}}.run(t)
		got.want(t, passes, texts{"should_run": "false", "code": "not_due"})
		wantMention(t, "warnings", got.Warnings, c.warning)
	})
}

func TestIntegrationAPassingFaultIsRetriedQuietly(t *testing.T) {
	s := newService(t, problem(503, "busy"), reply{}, reply{200, notDueAnswer})
	got := use{service: s, with: texts{"job": "audit", "on-error": "fail"}}.run(t)
	got.want(t, passes, texts{"code": "not_due"})
	if len(got.Warnings) != 0 {
		t.Errorf("warnings = %q", got.Warnings)
	}
}

var inputsOfMode = map[string]texts{
	"decide": {"job": "audit"},
	"select": {"job": "audit", "candidates": "a,b,c", "limit": "2"},
	"verify": {"workflows": "ci.yml"},
}

func inputs(mode, onError string) texts {
	with := texts{"mode": mode, "on-error": onError}
	for name, value := range inputsOfMode[mode] {
		with[name] = value
	}
	return with
}

func TestIntegrationOnError(t *testing.T) {
	type row struct {
		with    texts
		failed  bool
		outputs texts
	}
	nothing := texts{"should_run": "false", "selected": "[]", "code": "unavailable"}
	rotation := texts{"should_run": "true", "selected": `["a","b"]`, "degraded": "true"}
	unverified := texts{"should_run": "false", "verdict": "not_measured"}
	each(t, map[string]row{
		"decide run":   {inputs("decide", "run"), passes, texts{"should_run": "true", "code": "unavailable"}},
		"decide skip":  {inputs("decide", "skip"), passes, nothing},
		"decide fail":  {inputs("decide", "fail"), fails, nothing},
		"select check": {inputs("select", "check"), passes, rotation},
		"select run":   {inputs("select", "run"), passes, rotation},
		"select skip":  {inputs("select", "skip"), passes, nothing},
		"select fail":  {inputs("select", "fail"), fails, nothing},
		"verify run":   {inputs("verify", "run"), fails, unverified},
		"verify skip":  {inputs("verify", "skip"), fails, unverified},
		"verify fail":  {inputs("verify", "fail"), fails, unverified},
	}, func(t *testing.T, c row) {
		program := newProgram(t, notDueAnswer, 0)
		got := use{service: newService(t, problem(503, "down")), program: program, with: c.with}.run(t)
		got.want(t, c.failed, c.outputs)
		wantMention(t, "warnings", got.Warnings, "HTTP 503: down")
		if program.calledWith() != nil {
			t.Error("the program was asked")
		}
	})
}

func TestIntegrationARefusedRequestTurnsTheRunRed(t *testing.T) {
	type refusal struct {
		mode   string
		status int
	}
	each(t, map[string]refusal{"400": {"decide", 400}, "404": {"verify", 404}, "413": {"select", 413}}, func(t *testing.T, c refusal) {
		s := newService(t, problem(c.status, "pool: there is none named gpu"))
		got := use{service: s, with: inputs(c.mode, "run")}.run(t)
		got.want(t, fails, texts{"should_run": "false", "selected": "[]", "code": "bad_input"})
		wantMention(t, "errors", got.Errors, "pool: there is none named gpu")
		if paths, _ := s.seen(); len(paths) != 1 {
			t.Errorf("requests = %q", paths)
		}
	})
}

func TestIntegrationTheProgramGetsWhatTheServiceWouldUse(t *testing.T) {
	type call struct {
		with, env texts
		want      []string
	}
	const sha = "0123456789012345678901234567890123456789"
	check := func(flags ...string) []string { return append(flags, "check", "--job=audit", "--sha="+sha) }
	verify := func(flags ...string) []string {
		return append(flags, "verify", "--json", "--repo=acme/widgets", "--workflows=ci.yml")
	}
	each(t, map[string]call{
		"a branch": {
			inputs("decide", "fail"), texts{"GITHUB_REF": "refs/heads/fix/a"},
			check("--branch=fix/a", "--tick=17 3 * * *"),
		},
		"a pull request": {
			inputs("decide", ""), texts{"GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": "topic"},
			check("--branch=topic", "--tick=17 3 * * *"),
		},
		"the workflow's own values": {
			texts{"job": "audit", "branch": "*", "tick": "1h", "interval": "-3", "bypass-events": "a\nb", "peek": "true", "pool": "llm"}, nil,
			check("--branch=*", "--tick=1h", "--interval=-3", "--bypass-events=a\nb", "--peek=true", "--pool=llm"),
		},
		"a release branch": {
			inputs("verify", ""), texts{"GITHUB_REF": "refs/heads/stable"},
			verify("--branch=stable", "--commits="+sha),
		},
		"a tag": {
			texts{"mode": "verify", "workflows": "ci.yml", "commits": "abc", "max-age": "2d"}, texts{"GITHUB_REF": "refs/tags/v1"},
			verify("--branch=main", "--commits=abc", "--max-age=2d"),
		},
	}, func(t *testing.T, c call) {
		program := newProgram(t, map[bool]string{false: dueAnswer, true: passAnswer}[c.with["mode"] == "verify"], 0)
		w := act.Workflow{Env: texts{"SHA_REF": sha, "GITHUB_REF": "refs/heads/main"}, Payload: map[string]any{"schedule": "17 3 * * *"}}
		for name, value := range c.env {
			w.Env[name] = value
		}
		if head := c.env["GITHUB_HEAD_REF"]; head != "" {
			w.Event, w.Payload["pull_request"] = "pull_request", map[string]any{"head": texts{"ref": head}}
		}
		got := use{program: program, with: c.with, Workflow: w}.run(t)
		got.want(t, passes, texts{"should_run": "true"})
		want := slices.Sorted(slices.Values(append(c.want, "GH_TOKEN="+githubToken)))
		if diff := cmp.Diff(want, program.calledWith()); diff != "" || len(got.Warnings) != 0 {
			t.Errorf("warnings %q; call (-want +got):\n%s", got.Warnings, diff)
		}
	})
}

func TestIntegrationWhenTheProgramFailsToo(t *testing.T) {
	type fault struct {
		mode, stdout string
		status       int
		failed       bool
		outputs      texts
		annotation   string
	}
	runs, unverified := texts{"should_run": "true", "code": "unavailable"}, texts{"should_run": "false", "verdict": "not_measured"}
	each(t, map[string]fault{
		"check crashes":           {"decide", notDueAnswer, 1, passes, runs, "exit status 1: a complaint"},
		"check prints nonsense":   {"decide", "hello", 0, passes, runs, "duegate check gave no answer"},
		"check finds a bad value": {"decide", `{"should_run": true, "code": "bad_input", "reason": "Bad.", "warnings": ["scope: no"]}`, 0, passes, texts{"should_run": "true"}, "scope: no"},
		"verify refuses":          {"verify", `{"verdict": "refuse", "reason": "It failed.", "workflows": []}`, 1, fails, texts{"verdict": "refuse"}, "It failed."},
		"verify crashes":          {"verify", passAnswer, 1, fails, unverified, "exit status 1"},
		"verify prints nothing":   {"verify", "", 0, fails, unverified, "gave no answer"},
		"verify finds a bad flag": {"verify", "", 2, fails, texts{"code": "bad_input"}, "a complaint"},
	}, func(t *testing.T, c fault) {
		got := use{program: newProgram(t, c.stdout, c.status), with: inputs(c.mode, "")}.run(t)
		got.want(t, c.failed, c.outputs)
		wantMention(t, "annotations", append(got.Warnings, got.Errors...), c.annotation)
	})
}

func TestIntegrationSelectWithoutTheServiceRotates(t *testing.T) {
	type turn struct {
		number               int
		candidates, selected string
	}
	each(t, map[string]turn{
		"lines":               {1, "a\r\n\n./b/\nc\nd\ne", `["a","b"]`},
		"commas":              {2, "a, b, c, d, e", `["c","d"]`},
		"JSON, wrapping":      {3, `["a", "b", "c", {"scope": "d"}, {"scope": 5, "changed_at": 1}]`, `["5","a"]`},
		"a JSON value a line": {2, "{\"path\": \"a\"}\n\"b\"\n[\n\"c\"]", `["c","a"]`},
		"blank":               {7, " ", `[]`},
		"fewer than limit":    {7, "a", `["a"]`},
		"none":                {7, "[]", `[]`},
	}, func(t *testing.T, c turn) {
		got := use{
			with:     texts{"mode": "select", "job": "audit", "limit": "2", "candidates": c.candidates},
			Workflow: act.Workflow{Env: texts{"GITHUB_RUN_NUMBER": strconv.Itoa(c.number)}},
		}.run(t)
		got.want(t, passes, texts{"selected": c.selected, "should_run": strconv.FormatBool(c.selected != "[]")})
		wantMention(t, "warnings", got.Warnings, "no url")
		if c.candidates == " " {
			wantMention(t, "warnings", got.Warnings, "No candidates")
		}
	})
}

func TestIntegrationTheRotationRefusesWhatTheServiceWould(t *testing.T) {
	each(t, mistakes{
		"not valid JSON":        {"candidates": `["a"`},
		`"../a" is not a scope`: {"candidates": "../a"},
		`"a b" is not a scope`:  {"candidates": "a b"},
		"names no scope":        {"candidates": `[{"name": "a"}]`},
		`"a" is listed twice`:   {"candidates": "a,./a"},
		`limit: "0"`:            {"candidates": "a", "limit": "0"},
	}.named(), func(t *testing.T, c mistake) {
		c.with["mode"], c.with["job"] = "select", "audit"
		got := use{with: c.with}.run(t)
		got.want(t, fails, texts{"should_run": "false", "selected": "[]"})
		wantMention(t, "errors", got.Errors, c.message)
	})
}

func TestIntegrationWithoutJqTheJobIsNotSkipped(t *testing.T) {
	got := use{with: texts{"job": "audit"}, Workflow: act.Workflow{Programs: texts{"jq": ""}}}.run(t)
	got.want(t, fails, texts{"should_run": "", "selected": "[]"})
	wantMention(t, "errors", got.Errors, "needs jq")
}
