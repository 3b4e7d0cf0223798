//go:build integration

package action

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
)

func TestIntegrationStatusTellsTheAnswersAsText(t *testing.T) {
	r := startRig(t, nil)
	repo := r.GitHub.AddRepo("acme/widgets")
	const job = "![x](y) <img> ::error::"
	if err := r.Handler.Service.Fleet().Pause(t.Context(), core.Pause{Repository: "acme/widgets", Reason: "moving house", Until: r.Clock.Now().Add(150 * time.Minute)}); err != nil {
		t.Fatal(err)
	}
	for range 4 {
		if _, err := r.Decide(repo.Start(sandbox.Spec{}), rig.Fields{"job": job}); err != nil {
			t.Fatal(err)
		}
		r.Clock.Advance(time.Hour)
	}
	viewer := act.Workflow{Env: repo.Start(sandbox.Spec{File: "status.yml"}).Env(), Token: sandbox.PlainToken}
	got := use{Workflow: viewer, with: texts{"url": r.URL, "mode": "status"}}.run(t)
	got.want(t, passes, texts{"reason": "Clocks: 1. In need of attention: 0.", "should_run": ""})
	rest := got.Summary
	for _, part := range []string{`job \!\[x\](y) \<img\> : :error: :`, "3 asks were told to skip", "moving house", "was told to run", "It has never run"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, got.Summary)
		}
	}
}

func TestIntegrationStatusWithoutTheService(t *testing.T) {
	got := use{with: texts{"mode": "status"}}.run(t)
	got.want(t, fails, texts{"code": "bad_input"})
	wantMention(t, "errors", got.Errors, "only the service")
	for onError, failed := range map[string]bool{"check": passes, "fail": fails} {
		got = use{service: newService(t, problem(503, "down")), with: texts{"mode": "status", "on-error": onError}}.run(t)
		got.want(t, failed, texts{"code": "unavailable", "degraded": "true"})
	}
}

func TestIntegrationSpendNeverFailsTheJob(t *testing.T) {
	type report struct {
		with     texts
		reply    reply
		requests int
		warning  string
	}
	figure := texts{"dollars": "$2.50", "key": "review", "on-error": "fail"}
	each(t, map[string]report{
		"taken":         {with: figure, reply: reply{200, `{"dollars": 2.5}`}, requests: 1},
		"no figure":     {with: texts{"dollars": " "}},
		"no url":        {with: plus(figure, texts{"url": ""})},
		"no grant":      {with: figure, reply: problem(409, "this run has no grant"), requests: 1, warning: "no grant"},
		"an outage":     {with: figure, reply: problem(503, "down"), requests: 3, warning: "down"},
		"a wrong input": {with: plus(figure, texts{"interval": "7d"}), warning: "does not apply"},
	}, func(t *testing.T, c report) {
		s := newService(t, c.reply)
		got := use{service: s, with: plus(c.with, texts{"mode": "spend"})}.run(t)
		got.want(t, passes, nil)
		paths, bodies := s.seen()
		if len(paths) != c.requests || c.requests > 0 && (paths[0] != "POST /v1/spend" || toJSON(t, bodies[0]) != `{"dollars":"$2.50","key":"review"}`) {
			t.Errorf("it sent %q with %q", paths, bodies)
		}
		if wantMention(t, "warnings", got.Warnings, c.warning); c.warning == "" && len(got.Warnings) > 0 || len(got.Errors) > 0 {
			t.Errorf("the warnings are %q, and the errors %q", got.Warnings, got.Errors)
		}
	})
	got := use{Workflow: act.Workflow{Programs: texts{"jq": ""}}, with: texts{"mode": "spend", "dollars": "1"}}.run(t)
	got.want(t, passes, nil)
	wantMention(t, "warnings", got.Warnings, "needs jq")
}

func TestIntegrationStartCronTakesThePlaceOfTheCronThatFired(t *testing.T) {
	s := newService(t, reply{200, dueAnswer})
	backstop := act.Workflow{Event: "schedule", Payload: map[string]any{"schedule": "0 4 * * 1"}}
	use{Workflow: backstop, service: s, with: texts{"job": "audit", "start-cron": "17 * * * *", "cost": "4"}}.run(t).want(t, passes, nil)
	if _, bodies := s.seen(); toJSON(t, bodies) != `[{"cost":"4","job":"audit","start_cron":"17 * * * *"}]` {
		t.Errorf("it sent %q", bodies)
	}
}
