//go:build integration

package action

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/act"
)

func plus(base, more texts) texts {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func TestIntegrationAnEventThatIsNotGatedNeedsNoTokenRequestOrBuild(t *testing.T) {
	type ungated struct {
		event   string
		with    texts
		service bool
	}
	each(t, map[string]ungated{
		"a push":         {"push", texts{}, true},
		"a pull request": {"pull_request", texts{"gated-events": "Schedule,\r\npull_request_target", "peek": "False"}, true},
		"none":           {"push", texts{"gated-events": "none"}, true},
		"with no url":    {"push", texts{"gated-events": `["schedule"]`}, false},
	}, func(t *testing.T, c ungated) {
		u := use{Workflow: act.Workflow{Event: c.event}, with: plus(c.with, texts{"job": "audit", "scope": "./api/", "on-error": "fail"})}
		s := newService(t, reply{200, notDueAnswer})
		if c.service {
			u.service = s
		}
		got := u.run(t)
		got.want(t, passes, texts{"should_run": "true", "code": "bypassed", "scope": "api", "source": "none", "degraded": "false", "warnings": "[]"})
		if paths, _ := s.seen(); paths != nil || s.audience != "" || stubsUsed(got) != "" || got.Outputs["needs-program"] != "" {
			t.Errorf("requests %q, a token for %q, stubs %q, outputs %q", paths, s.audience, stubsUsed(got), got.Outputs)
		}
	})
}

func TestIntegrationEveryOtherQuestionIsAsked(t *testing.T) {
	type asked struct {
		event string
		with  texts
	}
	each(t, map[string]asked{
		"a gated push":    {"push", texts{"gated-events": "schedule, PUSH"}},
		"a tick":          {"schedule", texts{"gated-events": "push"}},
		"a dispatch":      {"workflow_dispatch", texts{"gated-events": "schedule"}},
		"a peek":          {"push", texts{"gated-events": "schedule", "peek": "true"}},
		"a select":        {"push", texts{"gated-events": "schedule", "mode": "select"}},
		"only a bypass":   {"push", texts{"bypass-events": "release"}},
		"all":             {"push", texts{"gated-events": "all"}},
		"broken JSON":     {"push", texts{"gated-events": `["schedule"`}},
		"names in a line": {"push", texts{"gated-events": "schedule push"}},
	}, func(t *testing.T, c asked) {
		s := newService(t, problem(400, "the service was asked"))
		got := use{service: s, Workflow: act.Workflow{Event: c.event}, with: plus(audit, c.with)}.run(t)
		wantMention(t, "errors", got.Errors, "the service was asked")
	})
}

func TestIntegrationOnAPullRequestTheCommitIsItsHead(t *testing.T) {
	repo := act.NewRepo(t, nil)
	base := repo.Head(t)
	repo.Git(t, "checkout", "--quiet", "-b", "topic")
	head := repo.Commit(t, nil)
	repo.Git(t, "checkout", "--quiet", "main")
	repo.Git(t, "merge", "--quiet", "--no-ff", "--message", "Merge", "topic")
	merge := repo.Head(t)

	type question struct {
		with texts
		// field and sent are what the service gets, and flag what the program does.
		field, sent, flag string
	}
	idle, verify := texts{"job": "audit", "idle-interval": "30d"}, inputs("verify", "check")
	each(t, map[string]question{
		"idle":                  {idle, "fingerprint", head, "--sha=" + head},
		"its own fingerprint":   {plus(idle, texts{"fingerprint": "abc"}), "fingerprint", "abc", "--fingerprint=abc"},
		"its own time":          {plus(idle, texts{"changed-at": "1700000000"}), "fingerprint", "", "--changed-at=1700000000"},
		"verify":                {verify, "commits", head, "--commits=" + head},
		"verify ancestors":      {plus(verify, texts{"ancestors": "1"}), "commits", head + "\n" + base, "--commits=" + head + "\n" + base},
		"verify another branch": {plus(verify, texts{"branch": "main"}), "commits", "", "--commits=" + merge},
	}, func(t *testing.T, c question) {
		checkout := &act.Repo{Dir: t.TempDir()}
		repo.Git(t, "clone", "--quiet", repo.Dir, checkout.Dir)
		s, program := newService(t, problem(403, "not allowed")), newProgram(t, dueAnswer, 0)
		use{service: s, program: program, with: c.with, Workflow: act.Workflow{
			Event: "pull_request", Repo: checkout, Env: texts{"GITHUB_REF": "refs/pull/7/merge"},
			Payload: map[string]any{"pull_request": map[string]any{"head": texts{"ref": "topic", "sha": head}}},
		}}.run(t)
		if _, bodies := s.seen(); bodies[0][c.field] != c.sent {
			t.Errorf("the service got %q, want %s %q", bodies, c.field, c.sent)
		}
		// The program has no store, so with a fingerprint it would never find a clock idle.
		if flags := program.calledWith(); !slices.Contains(flags, c.flag) || slices.Contains(flags, "--fingerprint="+head) {
			t.Errorf("the program got %q, want %s", flags, c.flag)
		}
	})
}

func TestIntegrationACronThatCannotBeReadFailsNothing(t *testing.T) {
	const cron = "0 3 L * *"
	fired := func(env texts) act.Workflow { return act.Workflow{Env: env, Payload: map[string]any{"schedule": cron}} }

	s := newService(t, problem(400, "tick: not a cron"), reply{200, notDueAnswer})
	got := use{service: s, Workflow: fired(nil), with: audit}.run(t)
	got.want(t, passes, texts{"code": "not_due"})
	wantMention(t, "warnings", got.Warnings, cron)
	if _, bodies := s.seen(); !cmp.Equal(bodies, []texts{plus(audit, texts{"tick": cron}), audit}) {
		t.Errorf("the service got %q", bodies)
	}

	got = use{program: program{file: act.Duegate(t)}, Workflow: fired(emptyHistory(t)), with: audit}.run(t)
	got.want(t, passes, texts{"code": "first_run", "degraded": "false"})
	wantMention(t, "warnings", got.Warnings, cron)

	s = newService(t, problem(400, "tick: not a cron"), reply{200, notDueAnswer})
	typed := use{service: s, Workflow: fired(nil), with: plus(audit, texts{"tick": cron})}.run(t)
	typed.want(t, fails, texts{"code": "bad_input"})
}

func TestIntegrationListsReachTheServiceAndTheProgramWhole(t *testing.T) {
	given := texts{
		"job": "test (linux, arm)\n!test (docs)", "step": `["Unit, fast", "Soak *"]`, "tick": "0 6 * * *\n0 18 * * 1,3",
		"gated-events": "schedule\npush", "failure-interval": "7d", "failure-limit": "2",
	}
	s, program := newService(t, problem(403, "not allowed")), newProgram(t, notDueAnswer, 0)
	use{service: s, program: program, with: given, Workflow: act.Workflow{Payload: map[string]any{"schedule": "0 6 * * *"}}}.run(t)
	_, bodies := s.seen()
	for name, value := range given {
		if got := bodies[0][strings.ReplaceAll(name, "-", "_")]; got != value || !slices.Contains(program.calledWith(), "--"+name+"="+value) {
			t.Errorf("%s: the service got %q, and the program %q", name, got, program.calledWith())
		}
	}
}
