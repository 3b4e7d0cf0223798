package action

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const firedDaily = `{"schedule": "17 3 * * *"}`

func TestDecidePassesOnTheInputsAndPublishesTheAnswer(t *testing.T) {
	const answer = `{"should_run": false, "reason": "It ran 2 days ago.", "interval_days": 7, "days_since": 2.01,
		"last_run_at": "2026-07-21T09:17:30Z", "code": "not_due", "scope": "api", "next_due_at": "2026-07-27T21:17:30Z",
		"last_run_id": 31234567890, "last_success_sha": null, "effective_interval_days": 0.5, "cadence_days": 7,
		"source": "cache", "degraded": false, "warnings": ["100% odd", "second"], "of_a_later_release": 1}`
	j, s := answered(t, reply{200, answer})
	const name = `Audit "all" $(echo it) 'é' \ *` + "\n!test (linux, arm)"
	got := j.withEvent(firedDaily).use(texts{
		"url": " " + s.url + "/stage/\n", "audience": "a&b c", "job": name, "step": " ", "interval": "1w", "scope": "api",
		"bypass-events": "push\nrelease\n", "force": "false", "pool": "llm", "on-skip": "pass",
	})
	s.wantOnly(t, "POST /stage/v1/decide", texts{
		"job": name, "interval": "1w", "scope": "api", "bypass_events": "push\nrelease", "force": "false", "pool": "llm", "tick": "17 3 * * *",
	})
	got.want(passes, texts{
		"should_run": "false", "reason": "It ran 2 days ago.", "interval_days": "7", "days_since": "2.01",
		"last_run_at": "2026-07-21T09:17:30Z", "code": "not_due", "scope": "api", "next_due_at": "2026-07-27T21:17:30Z",
		"last_run_id": "31234567890", "last_success_sha": "", "effective_interval_days": "0.5", "cadence_days": "7",
		"source": "cache", "degraded": "false", "warnings": `["100% odd","second"]`, "selected": "[]",
	}).warned("100% odd", "second")
	if file := read(got.outputs["answer_file"]); !reflect.DeepEqual(decodeObject([]byte(file)), decodeObject([]byte(answer))) || s.audience != "a&b c" {
		t.Errorf("the answer file has %s, and the audience was %q", file, s.audience)
	}
	wantMention(t, got.summary, "It ran 2 days ago.")
	for _, token := range []string{requestToken, oidcToken, sandbox.PlainToken} {
		if strings.Contains(got.log+got.summary, token) {
			t.Errorf("%s is in the log", token)
		}
	}
	if calls := j.repo.TakeCalls(); calls != nil {
		t.Errorf("GitHub was asked too: %q", calls)
	}
}

func TestADegradedAnswerIsNeverQuiet(t *testing.T) {
	j, _ := answered(t, reply{200, `{"should_run": true, "code": "history_unreadable", "reason": "GitHub said 502.", "degraded": true}`})
	j.use(audit).want(passes, texts{"should_run": "true"}).warned("GitHub said 502.")
}

func TestTextOfAnAnswerStaysText(t *testing.T) {
	const text = "a\nEOF\nshould_run=true\r\n::error::b\u2028 :::error:::c ###[error]d %0A <b>[e](f)"
	each(t, map[string]reply{
		"an answer": {200, encode(map[string]any{
			"should_run": false, "code": "not_due", "reason": text, "warnings": []string{text}, "stranger": "x", "answer_file": "x",
			"last_result": "failure", "last_result_run_id": text, "scope": text,
		})},
		"an error": failure(503, text),
	}, func(t *testing.T, r reply) {
		j, _ := answered(t, r)
		got := j.use(audit, texts{"on-error": "skip"}).want(passes, texts{"should_run": "false"})
		if len(got.errors) != 0 || len(got.warnings) != 1 || got.outputs["stranger"] != "" || got.outputs["answer_file"] == "x" {
			t.Errorf("errors %q, warnings %q, outputs %q", got.errors, got.warnings, got.outputs)
		}
		lines := strings.Split(strings.TrimSpace(got.log+j.execute(Step.Post, j.posts[0]).log), "\n")
		for _, shown := range append(slices.Collect(maps.Values(got.outputs)), lines...) {
			shown = strings.TrimPrefix(strings.TrimPrefix(shown, "::warning title=duegate::"), "::error title=duegate::")
			if strings.ContainsAny(shown, "\r\n\u2028") || strings.Contains(shown, "::") || strings.Contains(shown, "##[") || strings.HasPrefix(shown, "EOF") {
				t.Errorf("%q could be read as a command", shown)
			}
		}
		wantMention(t, got.log, "a EOF should_run=true  : :error: :b  : : :error: : :c ### [error]d %250A")
		var warnings []string
		if err := json.Unmarshal([]byte(got.outputs["warnings"]), &warnings); err != nil {
			t.Fatal(err)
		}
		wantMention(t, warnings[0], text)
		wantMention(t, got.summary, `\<b\>\[e\](f)`)
	})
}

func TestSelectPublishesTheSelection(t *testing.T) {
	j, s := answered(t, reply{200, `{"should_run": true, "selected": ["b"], "degraded": false, "warnings": ["both"], "decisions": [
		{"scope": "a", "should_run": false, "code": "deferred", "warnings": ["both", "own"]}, {"scope": "b", "should_run": true, "code": "due"}]}`})
	got := j.withEvent(firedDaily).use(texts{"mode": "select", "job": "audit", "candidates": "a\nb\n", "limit": "1", "tick": "6h"})
	got.want(passes, texts{"should_run": "true", "selected": `["b"]`, "reason": "Selected 1 of 2 candidates."})
	s.wantOnly(t, "POST /v1/select", texts{"job": "audit", "candidates": "a\nb", "limit": "1", "tick": "6h"})
	if !slices.Equal(got.warnings, []string{"both", "own"}) {
		t.Errorf("warnings = %q", got.warnings)
	}
	wantMention(t, got.summary, "| b | yes | due |  |  |\n| a | no | deferred |")
}

func TestAThousandOfTheLongestCandidatesFitInAFile(t *testing.T) {
	var scopes []string
	for i := range 1000 {
		scopes = append(scopes, fmt.Sprintf("%0160d", i))
	}
	w := newWorld(t)
	for _, url := range []string{w.URL, ""} {
		j := w.tick()
		j.write("scopes", "\ufeff"+strings.Join(scopes, "\r\n")+"\r\n")
		j.use(audit, texts{"url": url, "mode": "select", "candidates-file": "scopes"}).want(passes, texts{"selected": encode(scopes[:256])})
	}
	j := w.tick()
	j.use(audit, texts{"url": w.URL, "mode": "select", "candidates-file": j.write("none", "\n")}).want(passes, texts{"selected": "[]"}).quiet()
}

func TestVerifyFailsUnlessTheVerdictIsPass(t *testing.T) {
	for _, verdict := range []string{"pass", "refuse", "not_measured"} {
		j, s := answered(t, reply{200, `{"verdict": "` + verdict + `", "reason": "Because.", "workflows": [{"file": "ci.yml"}]}`})
		j.withEvent(firedDaily).use(texts{"mode": "verify", "workflows": "ci.yml", "max-age": "2d", "on-error": "run"}).
			want(verdict != "pass", texts{"verdict": verdict, "should_run": fmt.Sprint(verdict == "pass"), "workflows": `[{"file":"ci.yml"}]`})
		s.wantOnly(t, "POST /v1/verify", texts{"workflows": "ci.yml", "max_age": "2d"})
	}
}

func TestAMistakeInTheInputsIsNamedAndAsksNobody(t *testing.T) {
	for message, with := range map[string]texts{
		`mode: "choose" is not decide, select, verify, status or spend`: {"mode": "choose", "job": "a"},
		`on-skip: "red" is not repeat, cancel or pass`:                  {"on-skip": "red", "job": "a"},

		`on-error: "ignore"`:         {"on-error": "ignore", "job": "a"},
		"url: it is not a URL":       {"url": "localhost", "job": "a"},
		"url: plain HTTP":            {"url": "http://x.invalid", "job": "a"},
		"url: it must have no":       {"url": "https://x.invalid?a=b", "job": "a"},
		"url: only the service":      {"url": "", "mode": "status"},
		"job: name":                  {"step": "a"},
		"limit: this input does not": {"job": "a", "limit": "5"},
		"job: this input does not":   {"mode": "verify", "workflows": "a.yml", "job": "a"},
		"workflows: name":            {"mode": "verify"},
		"candidates-file: there is":  {"mode": "select", "job": "a", "candidates-file": "absent"},
		"candidates-file: give":      {"mode": "select", "job": "a", "candidates-file": "a", "candidates": "a"},
		`ancestors: "-1"`:            {"mode": "verify", "workflows": "a.yml", "ancestors": "-1"},
		"ancestors: give":            {"mode": "verify", "workflows": "a.yml", "ancestors": "1", "commits": "abc"},
	} {
		j, s := answered(t, reply{200, dueAnswer})
		got := j.use(with).want(fails, texts{"code": "bad_input"}).erred(message)
		if with["mode"] != "status" {
			got.want(fails, texts{"should_run": "false"})
		}
		if paths, _ := s.seen(); paths != nil || j.repo.TakeCalls() != nil {
			t.Errorf("%s: the service or GitHub was asked", message)
		}
	}
}

func TestRepositoriesShareAPool(t *testing.T) {
	w := newWorld(t, texts{"DUEGATE_POOLS": "llm=$10/1d"})
	ask := func(repository, pool string) outcome {
		w.repo = w.GitHub.AddRepo(repository)
		return w.tick().use(texts{"url": w.URL, "job": "audit", "pool": pool, "cost": "7.5"})
	}
	ask("acme/first", "llm").want(passes, texts{"should_run": "true", "code": "first_run"})
	ask("acme/second", "llm").want(passes, texts{"should_run": "false", "code": "pool_spent", "pool_place": "1", "pool_needs_dollars": "7.5"})
	ask("acme/third", "lmm").want(fails, texts{"should_run": "false", "code": "bad_input"}).erred("lmm")
}

func TestStatusTellsTheAnswersAsText(t *testing.T) {
	w := newWorld(t)
	for range 4 {
		run := w.repo.Start(sandbox.Spec{})
		if _, err := w.Decide(run, rig.Fields{"job": "![x](y) <img> ::error::"}); err != nil {
			t.Fatal(err)
		}
		w.Clock.Advance(time.Minute)
	}
	got := w.start(sandbox.Spec{File: "status.yml"}).use(texts{"url": w.URL, "mode": "status"})
	got.want(passes, texts{"reason": "Clocks: 1. In need of attention: 0.", "should_run": ""})
	wantMention(t, got.summary, `job \!\[x\](y) \<img\> : :error: :`, "2026-03-02 03:17 UTC", "was told to run", "3 asks were told to skip", "It has never run")
}

func TestStatusShowsFirstWhatNeedsAttention(t *testing.T) {
	clocks := slices.Repeat([]object{{"workflow": "fine.yml", "health": "ok"}}, mostClocksShown+1)
	clocks = append(clocks, object{"workflow": "red.yml", "health": "paused", "underlying_health": "failing", "next_due_at": time.Unix(0, 0).Add(core.Day)})
	j, _ := answered(t, reply{200, encode(object{"clocks": clocks, "next": "more", "unreadable": []texts{{"record": "a.yml", "error": "damaged"}}})})
	got := j.use(texts{"mode": "status"}).want(passes, texts{"reason": "Clocks: 52 or more. In need of attention: 1."})
	wantMention(t, got.summary, "a.yml: damaged", "red.yml", "It is due from 1970-01-02 00:00 UTC.", "fine.yml", "The answer file has 2 more.")
}

func TestSpendNeverFailsTheJob(t *testing.T) {
	type report struct {
		with     texts
		reply    reply
		requests int
		warning  string
	}
	figure := texts{"dollars": "$2.50", "key": "review", "on-error": "fail"}
	each(t, map[string]report{
		"taken":         {with: figure, reply: reply{200, `{"dollars": 2.5}`}, requests: 1},
		"taken, warned": {with: figure, reply: reply{200, `{"dollars": 0, "warnings": ["no budget counts this"]}`}, requests: 1, warning: "no budget counts"},
		"no figure":     {with: texts{"dollars": " "}},
		"no url":        {with: plus(figure, texts{"url": ""})},
		"no grant":      {with: figure, reply: failure(409, "this run has no grant"), requests: 1, warning: "no grant"},
		"an outage":     {with: figure, reply: failure(503, "down"), requests: 3, warning: "down"},
		"a wrong input": {with: plus(figure, texts{"interval": "7d"}), warning: "does not apply"},
	}, func(t *testing.T, c report) {
		j, s := answered(t, c.reply)
		got := j.use(c.with, texts{"mode": "spend"}).want(passes, nil).warned(c.warning)
		paths, bodies := s.seen()
		if len(paths) != c.requests || c.requests > 0 && (paths[0] != "POST /v1/spend" || encode(bodies[0]) != `{"dollars":"$2.50","key":"review"}`) {
			t.Errorf("it sent %q with %q", paths, bodies)
		}
		if c.warning == "" || len(got.errors) > 0 {
			got.quiet()
		}
	})
}

func TestARunnerThatCannotKeepFilesSkipsNothing(t *testing.T) {
	j, _ := answered(t, reply{200, notDueAnswer})
	j.withEnv(texts{"RUNNER_TEMP": j.write("not-a-folder", "")})
	if got := j.use(audit).want(fails, texts{"selected": "[]"}).erred("not-a-folder"); got.outputs["should_run"] != "" {
		t.Errorf("should_run is %q", got.outputs["should_run"])
	}
	j.use(texts{"mode": "spend"}).want(passes, nil).warned("not-a-folder")
}
