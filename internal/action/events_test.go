package action

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
)

type onEvent struct {
	event string
	with  texts
}

func TestAnEventThatIsNotGatedNeedsNoTokenOrRequest(t *testing.T) {
	each(t, map[string]onEvent{
		"a push":         {"push", nil},
		"a pull request": {"pull_request", texts{"gated-events": "Schedule,\r\npull_request_target", "peek": "False"}},
		"none":           {"push", texts{"gated-events": "none"}},
		"a bad policy":   {"push", texts{"max-retries": "many"}},
		"with no url":    {"push", texts{"gated-events": `["schedule"]`, "url": ""}},
	}, func(t *testing.T, c onEvent) {
		j := newWorld(t).start(sandbox.Spec{Event: c.event})
		s := j.askingStub(reply{200, notDueAnswer})
		j.use(c.with, texts{"job": "audit", "scope": "./api/", "on-error": "fail"}).
			want(passes, texts{"should_run": "true", "code": "bypassed", "scope": "api", "source": "none", "degraded": "false", "warnings": "[]"})
		if paths, _ := s.seen(); paths != nil || s.audience != "" || j.repo.TakeCalls() != nil {
			t.Errorf("requests %q, a token for %q, or a call to GitHub", paths, s.audience)
		}
	})
}

func TestEveryOtherQuestionIsAsked(t *testing.T) {
	each(t, map[string]onEvent{
		"a gated push":    {"push", texts{"gated-events": "schedule, PUSH"}},
		"a tick":          {"schedule", texts{"gated-events": "push"}},
		"a dispatch":      {"workflow_dispatch", texts{"gated-events": "schedule"}},
		"a peek":          {"push", texts{"gated-events": "schedule", "peek": "true"}},
		"a select":        {"push", texts{"gated-events": "schedule", "mode": "select"}},
		"only a bypass":   {"push", texts{"bypass-events": "release"}},
		"all":             {"push", texts{"gated-events": "all"}},
		"broken JSON":     {"push", texts{"gated-events": `["schedule"`}},
		"names in a line": {"push", texts{"gated-events": "schedule push"}},
		"a bad scope":     {"push", texts{"scope": "../a"}},
	}, func(t *testing.T, c onEvent) {
		j := newWorld(t).start(sandbox.Spec{Event: c.event})
		j.askingStub(failure(400, "the service was asked"))
		j.use(audit, c.with).erred("the service was asked")
	})
}

func (w *world) pullRequest(head, merge string) *job {
	return w.start(sandbox.Spec{Event: "pull_request", Branch: "topic", SHA: head}).
		withEnv(texts{"GITHUB_SHA": merge, "GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": "topic"}).
		withEvent(`{"pull_request": {"head": {"sha": "` + head + `"}}}`)
}

func TestOnAPullRequestTheServiceIsToldItsHead(t *testing.T) {
	type question struct {
		with        texts
		field, sent string
	}
	idle, verify := texts{"job": "audit", "idle-interval": "30d", "gated-events": "all"}, texts{"mode": "verify", "workflows": "ci.yml"}
	each(t, map[string]question{
		"idle":                  {idle, "fingerprint", "head"},
		"its own fingerprint":   {plus(idle, texts{"fingerprint": "abc"}), "fingerprint", "abc"},
		"its own time":          {plus(idle, texts{"changed-at": "1700000000"}), "fingerprint", ""},
		"verify":                {verify, "commits", "head"},
		"verify its own branch": {plus(verify, texts{"branch": "refs/heads/topic"}), "commits", "head"},
		"verify another branch": {plus(verify, texts{"branch": "main"}), "commits", ""},
	}, func(t *testing.T, c question) {
		j := newWorld(t).pullRequest("head", "merge")
		s := j.askingStub(failure(400, "no"))
		j.use(c.with)
		if _, bodies := s.seen(); bodies[0][c.field] != c.sent {
			t.Errorf("the service got %q, want %s %q", bodies, c.field, c.sent)
		}
	})
}

func TestAPullRequestIsIdleUntilItsHeadMoves(t *testing.T) {
	each(t, map[string]bool{"with the service": true, "without it": false}, func(t *testing.T, served bool) {
		w := newWorld(t)
		for i, push := range []struct{ head, code string }{{"a", "first_run"}, {"a", "idle"}, {"b", "due"}} {
			merge := fmt.Sprintf("%040d", i)
			j := w.pullRequest(strings.Repeat(push.head, 40), merge)
			if served {
				j.askingStub().token.body = encode(texts{"value": j.run.TokenWith(map[string]any{"sha": merge, "ref": "refs/pull/7/merge", "head_ref": "topic"})})
				j.withEnv(texts{"INPUT_URL": w.URL})
			}
			j.use(audit, texts{"interval": "0", "idle-interval": "30d", "gated-events": "pull_request"}).want(passes, texts{"code": push.code, "degraded": "false"})
			if push.code == "idle" {
				j.run.Finish(sandbox.Job("audit", "skipped"))
			} else {
				j.run.Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))
			}
			w.Clock.Advance(10 * time.Minute)
		}
	})
}

func TestACronThatCannotBeReadFailsNothing(t *testing.T) {
	const cron = "0 3 L * *"
	w := newWorld(t)
	for _, url := range []string{"", w.URL} {
		w.tick().withEvent(`{"schedule": "`+cron+`"}`).use(audit, texts{"url": url}).want(passes, texts{"code": "first_run", "degraded": "false"}).warned(cron)
	}
	w.tick().use(audit, texts{"url": w.URL, "tick": cron}).want(fails, texts{"code": "bad_input"})
}

func TestStartCronTakesThePlaceOfTheCronThatFired(t *testing.T) {
	j, s := answered(t, reply{200, dueAnswer})
	j.withEvent(`{"schedule": "0 4 * * 1"}`).use(texts{"job": "audit", "start-cron": "17 * * * *", "cost": "4"}).want(passes, nil)
	s.wantOnly(t, "POST /v1/decide", texts{"cost": "4", "job": "audit", "start_cron": "17 * * * *"})
}
