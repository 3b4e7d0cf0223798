package action

import (
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"
	"time"

	"duegate/internal/sandbox"
)

func TestWithNoAnswerTheHistoryIsRead(t *testing.T) {
	type trouble struct {
		reply    reply
		requests int
		warning  string
	}
	each(t, map[string]trouble{
		"401":              {failure(401, "wrong audience"), 1, "HTTP 401: wrong audience"},
		"403":              {failure(403, "owner not allowed"), 1, "HTTP 403: owner not allowed"},
		"429":              {reply{429, `{"message": "Too Many Requests"}`}, 3, "HTTP 429: Too Many Requests; 3 attempts"},
		"502":              {reply{502, "<html>"}, 3, "HTTP 502; 3 attempts"},
		"redirect":         {reply{307, ""}, 1, "HTTP 307"},
		"dropped":          {reply{}, 3, "gave no answer (EOF"},
		"200 with a page":  {reply{200, "<html>"}, 3, "not an answer"},
		"200 with nothing": {reply{200, ""}, 3, "not an answer"},
		"200 with text":    {reply{200, `{"should_run": "true", "code": "due", "reason": "."}`}, 3, "not an answer"},
		"200 with two":     {reply{200, dueAnswer + dueAnswer}, 3, "not an answer"},
	}, func(t *testing.T, c trouble) {
		j, s := answered(t, c.reply)
		j.ran(2, "success", "audit")
		j.use(audit).want(passes, texts{"should_run": "false", "code": "not_due", "degraded": "true"}).warned(c.warning)
		if paths, _ := s.seen(); len(paths) != c.requests {
			t.Errorf("requests = %q, want %d", paths, c.requests)
		}
	})
}

func TestWithNoWayToAskTheHistoryIsRead(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for warning, spoil := range map[string]func(*job, *stub){
		"id-token: write":                      func(j *job, _ *stub) { j.withEnv(texts{"ACTIONS_ID_TOKEN_REQUEST_URL": ""}) },
		"no OIDC token (HTTP 500; 3 attempts)": func(_ *job, s *stub) { s.token = reply{500, ""} },
		"without a token":                      func(_ *job, s *stub) { s.token = reply{200, "{}"} },
		"refused; 3 attempts":                  func(j *job, _ *stub) { j.withEnv(texts{"INPUT_URL": closed.URL}) },
	} {
		j, s := answered(t, reply{200, dueAnswer})
		j.ran(2, "success", "audit")
		spoil(j, s)
		j.use(audit).want(passes, texts{"should_run": "false", "code": "not_due"}).warned(warning)
	}
}

func TestAPassingFaultIsRetriedQuietly(t *testing.T) {
	j, _ := answered(t, failure(503, "busy"), reply{}, reply{200, notDueAnswer})
	j.use(audit, texts{"on-error": "fail"}).want(passes, texts{"code": "not_due"}).quiet()
	if !slices.Equal(j.slept, []time.Duration{time.Second, 2 * time.Second}) {
		t.Errorf("it waited %v", j.slept)
	}
}

var (
	selecting = texts{"mode": "select", "job": "audit", "step": "Audit", "candidates": "a,b,c", "limit": "2"}
	verifying = texts{"mode": "verify", "workflows": sandbox.DefaultFile}
)

func TestOnError(t *testing.T) {
	type row struct {
		with    texts
		onError string
		failed  bool
		outputs texts
	}
	runs, nothing := texts{"should_run": "true", "code": "unavailable"}, texts{"should_run": "false", "selected": "[]", "code": "unavailable"}
	unverified, pool := texts{"should_run": "false", "verdict": "not_measured"}, texts{"pool": "llm"}
	each(t, map[string]row{
		"decide run":      {audit, "RUN", passes, runs},
		"decide skip":     {audit, "skip", passes, nothing},
		"decide fail":     {audit, "fail", fails, nothing},
		"a pool":          {plus(audit, pool), "", fails, nothing},
		"a pool, check":   {plus(audit, pool), "check", passes, texts{"code": "first_run"}},
		"select check":    {selecting, "", passes, texts{"selected": `["b","c"]`}},
		"select run":      {selecting, "run", passes, texts{"selected": `["a","b"]`}},
		"select skip":     {selecting, "skip", passes, nothing},
		"select fail":     {selecting, "fail", fails, nothing},
		"select, a pool":  {plus(selecting, pool), "", fails, nothing},
		"verify check":    {verifying, "", passes, texts{"verdict": "pass"}},
		"verify run":      {verifying, "run", fails, unverified},
		"verify skip":     {verifying, "skip", fails, unverified},
		"verify fail":     {verifying, "fail", fails, unverified},
		"status":          {texts{"mode": "status"}, "", passes, texts{"code": "unavailable"}},
		"status and fail": {texts{"mode": "status"}, "fail", fails, texts{"code": "unavailable"}},
	}, func(t *testing.T, c row) {
		j, _ := answered(t, failure(503, "down"))
		j.ran(2, "success", "audit (scoped: a)")
		j.use(c.with, texts{"on-error": c.onError}).want(c.failed, plus(c.outputs, texts{"degraded": "true"})).warned("HTTP 503: down")
	})
}

func TestARefusedRequestTurnsTheRunRed(t *testing.T) {
	for status, with := range map[int]texts{400: audit, 404: verifying, 413: selecting} {
		j, s := answered(t, failure(status, "pool: there is none named gpu"))
		j.use(with, texts{"on-error": "run"}).want(fails, texts{"should_run": "false", "selected": "[]", "code": "bad_input"}).erred("pool: there is none named gpu")
		if paths, _ := s.seen(); len(paths) != 1 {
			t.Errorf("requests = %q", paths)
		}
	}
}

func TestWithNoURLTheHistoryAnswers(t *testing.T) {
	type call struct {
		spec      sandbox.Spec
		with, env texts
		failed    bool
		outputs   texts
		mention   string
	}
	topic, tag := sandbox.Spec{Branch: "topic"}, sandbox.Spec{Event: "push", Branch: "v1", Tag: true}
	each(t, map[string]call{
		"a recent run":        {with: plus(audit, texts{"on-error": "fail"}), outputs: texts{"code": "not_due", "source": "github", "degraded": "false"}},
		"on another branch":   {spec: topic, with: audit, outputs: texts{"code": "first_run"}},
		"any branch":          {spec: topic, with: plus(audit, texts{"branch": "*"}), outputs: texts{"code": "not_due"}},
		"a pool":              {with: plus(audit, texts{"pool": "llm"}), outputs: texts{"code": "not_due"}, mention: "not charged"},
		"other names":         {with: texts{"job": "audit", "interval-days": "3", "path": "web", "force": "TRUE"}, outputs: texts{"code": "bypassed", "scope": "web", "interval_days": "3"}},
		"a bad interval":      {with: plus(audit, texts{"interval": "-3"}), outputs: texts{"interval_days": "7"}, mention: "-3"},
		"a bad value":         {with: plus(audit, texts{"max-retries": "x"}), outputs: texts{"should_run": "true", "code": "bad_input"}, mention: "max-retries"},
		"a bad token":         {with: plus(audit, texts{"token": "other"}), outputs: texts{"should_run": "true", "code": "history_unreadable"}, mention: "401"},
		"no workflow's name":  {with: audit, env: texts{"GITHUB_WORKFLOW_REF": "x"}, outputs: texts{"should_run": "true", "code": "unavailable"}, mention: "GITHUB_WORKFLOW_REF"},
		"a release":           {with: verifying, outputs: texts{"verdict": "pass"}},
		"a tag":               {spec: tag, with: verifying, outputs: texts{"verdict": "pass"}},
		"a release branch":    {spec: topic, with: verifying, failed: true, outputs: texts{"verdict": "refuse"}},
		"a bad age":           {with: plus(verifying, texts{"max-age": "soon"}), failed: true, outputs: texts{"code": "bad_input"}, mention: "max-age"},
		"no GitHub to verify": {with: verifying, env: texts{"GITHUB_API_URL": "x"}, failed: true, outputs: texts{"verdict": "not_measured"}, mention: "GITHUB_API_URL"},
	}, func(t *testing.T, c call) {
		w := newWorld(t)
		w.ran(2, "success", "audit")
		wantMention(t, w.start(c.spec).withEnv(c.env).use(c.with).want(c.failed, c.outputs).log, c.mention)
	})
}

func TestSelectWithoutTheServiceRotates(t *testing.T) {
	type turn struct {
		number               int
		candidates, selected string
	}
	each(t, map[string]turn{
		"lines":               {1, "a\r\n\n./b/\nc\nd\ne", `["a","b"]`},
		"commas":              {2, "a, b, c, d, e", `["c","d"]`},
		"JSON, wrapping":      {3, `["a", "b", "c", {"scope": "d"}, {"scope": 5, "changed_at": 1700000000}]`, `["5","a"]`},
		"a JSON value a line": {2, "{\"path\": \"a\"}\n\"b\"\n[\n\"c\"]", `["c","a"]`},
		"fewer than limit":    {7, "a", `["a"]`},
		"none":                {7, "[]", `[]`},
		"among the rest":      {2, "a, fresh, b, c, d", `["c","d"]`},
		"all fresh":           {1, "fresh", `[]`},
		"forced":              {2, `["a", "b", {"scope": "fresh", "force": true}]`, `["fresh","b"]`},
	}, func(t *testing.T, c turn) {
		w := newWorld(t)
		w.ran(2, "success", "audit (scoped: fresh)")
		w.tick().withEnv(texts{"GITHUB_RUN_NUMBER": strconv.Itoa(c.number)}).use(selecting, texts{"candidates": c.candidates}).
			want(passes, texts{"selected": c.selected, "should_run": strconv.FormatBool(c.selected != "[]")}).warned("no url")
	})
	newWorld(t).tick().use(selecting, texts{"candidates": " "}).want(passes, texts{"selected": "[]"}).warned("No candidates")
}

// Each tick leaves out the one that ran last, so by the list's own order a and c would take turns for ever.
func TestTheRotationLeavesNoCandidateOut(t *testing.T) {
	w := newWorld(t)
	last := map[string]int{}
	for number := 1; number <= 18; number++ {
		j := w.tick().withEnv(texts{"GITHUB_RUN_NUMBER": strconv.Itoa(number)})
		scope := j.use(selecting, texts{"limit": "1", "interval": "2d"}).outputs["selected"][2:3]
		j.run.Finish(sandbox.Job("audit (scoped: "+scope+")", "success", sandbox.Step("Audit", "success")))
		last[scope] = number
		for _, scope := range []string{"a", "b", "c"} {
			if number-last[scope] > 5 {
				t.Fatalf("by run %d, the last turns were %v", number, last)
			}
		}
		w.Clock.Advance(24 * time.Hour)
	}
}

func TestAHistoryThatCannotBeReadProvesNoCandidateFresh(t *testing.T) {
	w := newWorld(t)
	w.ran(2, "success", "audit (scoped: a)")
	w.repo.Fail(sandbox.Fault{Status: 403})
	w.tick().use(selecting).want(passes, texts{"selected": `["a","b"]`}).warned("403")
}

func TestTheRotationRefusesWhatTheServiceWould(t *testing.T) {
	for message, with := range map[string]texts{
		"not valid JSON":      {"candidates": `["a"`},
		`"../a" must not`:     {"candidates": "../a"},
		`"a b" may hold only`: {"candidates": "a b"},
		`"a" is listed twice`: {"candidates": "a,./a"},
		`limit: "0"`:          {"limit": "0"},
	} {
		newWorld(t).tick().use(selecting, with).want(fails, texts{"should_run": "false", "selected": "[]"}).erred(message)
	}
}
