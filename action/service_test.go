//go:build integration

package action

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/act"
)

func TestIntegrationDecidePassesOnTheInputsAndPublishesTheAnswer(t *testing.T) {
	const answer = `{"should_run": false, "reason": "It ran 2 days ago.", "interval_days": 7, "days_since": 2.01,
		"last_run_at": "2026-07-21T09:17:30Z", "code": "not_due", "scope": "api", "next_due_at": "2026-07-27T21:17:30Z",
		"last_run_id": 31234567890, "last_success_sha": null, "effective_interval_days": 0.5, "cadence_days": 7,
		"source": "cache", "degraded": false, "warnings": ["100% odd", "second"]}`
	s := newService(t, reply{200, answer})
	program := newProgram(t, dueAnswer, 0)
	job := `Audit "all" $(echo it) 'é' \ *`
	got := use{service: s, program: program, Workflow: act.Workflow{Payload: map[string]any{"schedule": "17 3 * * *"}}, with: texts{
		"url": " " + s.url + "/stage/\n", "audience": "a&b c", "job": job, "step": " ", "interval": "1w", "scope": "api",
		"bypass-events": "push\nrelease\n", "force": "false", "pool": "llm",
	}}.run(t)

	paths, bodies := s.seen()
	want := texts{"job": job, "interval": "1w", "scope": "api", "bypass_events": "push\nrelease", "force": "false", "pool": "llm", "tick": "17 3 * * *"}
	if diff := cmp.Diff([]texts{want}, bodies); diff != "" || paths[0] != "POST /stage/v1/decide" || s.audience != "a&b c" {
		t.Errorf("%q for audience %q (-want +got):\n%s", paths, s.audience, diff)
	}
	got.want(t, passes, texts{
		"should_run": "false", "reason": "It ran 2 days ago.", "interval_days": "7", "days_since": "2.01",
		"last_run_at": "2026-07-21T09:17:30Z", "code": "not_due", "scope": "api", "next_due_at": "2026-07-27T21:17:30Z",
		"last_run_id": "31234567890", "last_success_sha": "", "effective_interval_days": "0.5", "cadence_days": "7",
		"source": "cache", "degraded": "false", "warnings": `["100% odd","second"]`, "selected": "[]",
	})
	if got.answer != answer || !slices.Equal(got.Warnings, []string{"100% odd", "second"}) || program.calledWith() != nil {
		t.Errorf("answer file %s; warnings %q; the program got %q", got.answer, got.Warnings, program.calledWith())
	}
	wantMention(t, "the summary's lines", []string{got.Summary}, "It ran 2 days ago.")
}

func TestIntegrationADegradedAnswerIsNeverQuiet(t *testing.T) {
	s := newService(t, reply{200, `{"should_run": true, "code": "history_unreadable", "reason": "GitHub said 502.", "degraded": true}`})
	got := use{service: s, with: texts{"job": "audit"}}.run(t)
	got.want(t, passes, texts{"should_run": "true"})
	wantMention(t, "warnings", got.Warnings, "GitHub said 502.")
}

func TestIntegrationTokensAreInNoArgumentOrLog(t *testing.T) {
	curl, err := exec.LookPath("curl")
	if err != nil {
		t.Fatal(err)
	}
	notes := filepath.Join(t.TempDir(), "arguments")
	noting := act.Script(t, fmt.Sprintf(`echo "$@" >>'%s'; exec '%s' "$@"`, notes, curl))
	got := use{service: newService(t, reply{200, dueAnswer}), with: texts{"job": "audit"}, Workflow: act.Workflow{Programs: texts{"curl": noting}}}.run(t)
	got.want(t, passes, texts{"code": "due"})

	arguments := readFile(t, notes)
	if strings.Count(arguments, "--max-time") != 2 {
		t.Errorf("want two calls with a time limit, got:\n%s", arguments)
	}
	for _, token := range []string{requestToken, oidcToken, githubToken} {
		if strings.Contains(arguments+got.log, token) {
			t.Errorf("%s is in curl's arguments or the log:\n%s", token, arguments)
		}
	}
}

func TestIntegrationTextOfAnAnswerStaysText(t *testing.T) {
	const text = "a\nEOF\nshould_run=true\r\n::error::b\u2028 :::error:::c ###[error]d %0A <b>[e](f)"
	decide := toJSON(t, map[string]any{
		"should_run": false, "code": "not_due", "reason": text, "warnings": []string{text}, "stranger": "x", "answer_file": "x",
	})
	each(t, map[string]use{
		"from the service": {service: newService(t, reply{200, decide})},
		"from the program": {program: newProgram(t, decide, 0)},
		"from an error":    {service: newService(t, problem(503, text)), with: texts{"on-error": "skip"}},
	}, func(t *testing.T, u use) {
		u.with = texts{"job": "audit", "on-error": u.with["on-error"]}
		got := u.run(t)
		got.want(t, passes, texts{"should_run": "false"})
		if len(got.Errors) != 0 || len(got.Warnings) != 1 || got.Outputs["stranger"] != "" || got.outputs["answer_file"] == "x" {
			t.Errorf("errors %q, warnings %q, outputs %q", got.Errors, got.Warnings, got.Outputs)
		}
		for _, shown := range append(slices.Collect(maps.Values(got.outputs)), strings.Split(got.Printed, "\n")...) {
			if strings.ContainsAny(shown, "\r\n") || strings.Contains(shown, "::") || strings.Contains(shown, "##[") {
				t.Errorf("%q could be read as a command", shown)
			}
		}
		wantMention(t, "the log's lines", []string{got.log}, "a EOF should_run=true  : :error: :b  : : :error: : :c ### [error]d %250A")
		var warnings []string
		if err := json.Unmarshal([]byte(got.outputs["warnings"]), &warnings); err != nil {
			t.Fatal(err)
		}
		wantMention(t, "the JSON warnings", warnings, text)
		wantMention(t, "the summary's lines", []string{got.Summary}, `\<b\>\[e\](f)`)
	})
}

func TestIntegrationSelectPublishesTheSelection(t *testing.T) {
	s := newService(t, reply{200, `{"should_run": true, "selected": ["b"], "degraded": false, "warnings": ["both"], "decisions": [
		{"scope": "a", "should_run": false, "code": "deferred", "warnings": ["both", "own"]}, {"scope": "b", "should_run": true, "code": "due"}]}`})
	got := use{service: s, with: texts{"mode": "select", "job": "audit", "candidates": "a\nb\n", "limit": "1", "tick": "6h"}}.run(t)
	got.want(t, passes, texts{"should_run": "true", "selected": `["b"]`, "reason": "Selected 1 of 2 candidates."})
	paths, bodies := s.seen()
	if diff := cmp.Diff([]texts{{"job": "audit", "candidates": "a\nb", "limit": "1", "tick": "6h"}}, bodies); diff != "" || paths[0] != "POST /v1/select" {
		t.Errorf("%q (-want +got):\n%s", paths, diff)
	}
	if !slices.Equal(got.Warnings, []string{"both", "own"}) {
		t.Errorf("warnings = %q", got.Warnings)
	}
	wantMention(t, "the summary's lines", []string{got.Summary}, "| b | yes | due |  |  |\n| a | no | deferred |")
}

func TestIntegrationAThousandOfTheLongestCandidatesFitInAFile(t *testing.T) {
	var scopes []string
	for i := range 1000 {
		scopes = append(scopes, fmt.Sprintf("%0160d", i))
	}
	s := newService(t, problem(503, "down"))
	repo := act.NewRepo(t, texts{"scopes": "\ufeff" + strings.Join(scopes, "\r\n") + "\r\n"})
	got := use{service: s, Workflow: act.Workflow{Repo: repo}, with: texts{"mode": "select", "job": "audit", "candidates-file": "scopes"}}.run(t)
	got.want(t, passes, texts{"selected": toJSON(t, scopes[:256])})
	if _, bodies := s.seen(); bodies[0]["candidates"] != strings.Join(scopes, "\r\n") {
		t.Errorf("the service got %d bytes of candidates", len(bodies[0]["candidates"]))
	}
}

func TestIntegrationVerifyFailsUnlessTheVerdictIsPass(t *testing.T) {
	each(t, map[string]string{"pass": "pass", "refuse": "refuse", "not measured": "not_measured"}, func(t *testing.T, verdict string) {
		s := newService(t, reply{200, `{"verdict": "` + verdict + `", "reason": "Because.", "workflows": [{"file": "ci.yml"}]}`})
		got := use{service: s, Workflow: act.Workflow{Payload: map[string]any{"schedule": "17 3 * * *"}},
			with: texts{"mode": "verify", "workflows": "ci.yml", "max-age": "2d", "on-error": "run"}}.run(t)
		got.want(t, verdict != "pass", texts{"verdict": verdict, "should_run": fmt.Sprint(verdict == "pass"), "workflows": `[{"file":"ci.yml"}]`})
		paths, bodies := s.seen()
		if diff := cmp.Diff([]texts{{"workflows": "ci.yml", "max_age": "2d"}}, bodies); diff != "" || paths[0] != "POST /v1/verify" {
			t.Errorf("%q (-want +got):\n%s", paths, diff)
		}
	})
}

func TestIntegrationAncestorsComeFromTheCheckout(t *testing.T) {
	repo := act.NewRepo(t, nil)
	grandparent, parent, head := repo.Commit(t, nil), repo.Commit(t, nil), repo.Commit(t, nil)
	shallow := &act.Repo{Dir: t.TempDir()}
	repo.Git(t, "clone", "--quiet", "--depth", "1", "file://"+repo.Dir, shallow.Dir)

	type checkout struct {
		repo     *act.Repo
		commits  []string
		warnings int
	}
	each(t, map[string]checkout{
		"deep":    {repo, []string{head, parent, grandparent}, 0},
		"shallow": {shallow, []string{head}, 1},
	}, func(t *testing.T, c checkout) {
		s := newService(t, reply{200, passAnswer})
		got := use{service: s, Workflow: act.Workflow{Repo: c.repo}, with: texts{"mode": "verify", "workflows": "ci.yml", "ancestors": "2"}}.run(t)
		got.want(t, passes, nil)
		_, bodies := s.seen()
		if diff := cmp.Diff([]texts{{"workflows": "ci.yml", "commits": strings.Join(c.commits, "\n")}}, bodies); diff != "" || len(got.Warnings) != c.warnings {
			t.Errorf("warnings %q; request (-want +got):\n%s", got.Warnings, diff)
		}
	})
}

func TestIntegrationAMistakeInTheInputsIsNamedAndAsksNobody(t *testing.T) {
	each(t, mistakes{
		`mode: "choose"`:             {"mode": "choose", "job": "a"},
		`on-error: "ignore"`:         {"on-error": "ignore", "job": "a"},
		`url: "localhost"`:           {"url": "localhost", "job": "a"},
		`url: "http://x.invalid"`:    {"url": "http://x.invalid", "job": "a"},
		"job: name":                  {"step": "a"},
		"limit: this input does not": {"job": "a", "limit": "5"},
		"job: this input does not":   {"mode": "verify", "workflows": "a.yml", "job": "a"},
		"workflows: name":            {"mode": "verify"},
		"candidates-file: there is":  {"mode": "select", "job": "a", "candidates-file": "absent"},
		"candidates-file: give":      {"mode": "select", "job": "a", "candidates-file": "a", "candidates": "a"},
		`ancestors: "-1"`:            {"mode": "verify", "workflows": "a.yml", "ancestors": "-1"},
		"ancestors: give":            {"mode": "verify", "workflows": "a.yml", "ancestors": "1", "commits": "abc"},
	}.named(), func(t *testing.T, c mistake) {
		program := newProgram(t, dueAnswer, 0)
		asked := filepath.Join(t.TempDir(), "asked")
		got := use{service: newService(t), program: program, with: c.with,
			Workflow: act.Workflow{Programs: texts{"curl": act.Script(t, "touch '"+asked+"'; exit 7")}}}.run(t)
		got.want(t, fails, texts{"should_run": "false", "code": "bad_input"})
		wantMention(t, "errors", got.Errors, c.message)
		if calls, _ := filepath.Glob(asked); calls != nil || program.calledWith() != nil {
			t.Error("the service or the program was asked")
		}
	})
}
