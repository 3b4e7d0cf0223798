//go:build integration

package action

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
)

func startRig(t *testing.T, settings texts) *rig.Rig {
	r, err := rig.Start(rig.Options{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// firstTick is the first scheduled run of a new repository.
func firstTick(r *rig.Rig, repository string) act.Workflow {
	return act.Workflow{Env: r.GitHub.AddRepo(repository).Start(sandbox.Spec{}).Env(), Token: sandbox.PlainToken}
}

func TestIntegrationRepositoriesShareAPool(t *testing.T) {
	r := startRig(t, texts{"DUEGATE_POOLS": "llm=1/1d"})
	ask := func(repository, pool string) outcome {
		return use{Workflow: firstTick(r, repository), with: texts{"url": r.URL, "job": "audit", "pool": pool}}.run(t)
	}
	ask("acme/first", "llm").want(t, passes, texts{"should_run": "true", "code": "first_run"})
	ask("acme/second", "llm").want(t, passes, texts{"should_run": "false", "code": "pool_spent"})

	typo := ask("acme/third", "lmm")
	typo.want(t, fails, texts{"should_run": "false", "code": "bad_input"})
	wantMention(t, "errors", typo.Errors, "lmm")
}

func TestIntegrationTheRealServiceSelectsFromAThousand(t *testing.T) {
	var scopes, candidates []string
	for i := range 1000 {
		scopes = append(scopes, fmt.Sprintf("services/%050d", i))
		candidates = append(candidates, fmt.Sprintf(`{"scope": %q, "fingerprint": "%064d"}`, scopes[i], i))
	}
	r := startRig(t, nil)
	w := firstTick(r, "acme/widgets")
	w.Repo = act.NewRepo(t, texts{"list": strings.Join(candidates, "\n")})
	got := use{Workflow: w, with: texts{"url": r.URL, "mode": "select", "job": "audit", "candidates-file": "list"}}.run(t)
	got.want(t, passes, texts{"selected": toJSON(t, scopes[:256]), "reason": "Selected 256 of 1000 candidates.", "degraded": "false"})
}

func TestIntegrationAPullRequestIsIdleUntilItsHeadMoves(t *testing.T) {
	each(t, map[string]bool{"with the service": true, "without it": false}, func(t *testing.T, served bool) {
		r := startRig(t, nil)
		r.Clock.Set(time.Now().Add(-time.Hour)) // The program reads the real time.
		repo, duegate := r.GitHub.AddRepo("acme/widgets"), program{file: act.Duegate(t)}
		for i, push := range []struct{ head, code string }{{"a", "first_run"}, {"a", "idle"}, {"b", "due"}} {
			head, merge := strings.Repeat(push.head, 40), fmt.Sprintf("%040d", i)
			run := repo.Start(sandbox.Spec{Event: "pull_request", Branch: "topic", SHA: head})
			u := use{program: duegate, with: plus(audit, texts{"interval": "0", "idle-interval": "30d", "gated-events": "pull_request"})}
			u.Workflow = act.Workflow{
				Event: "pull_request", Token: sandbox.PlainToken,
				Env:     plus(run.Env(), texts{"GITHUB_SHA": merge, "SHA_REF": merge, "GITHUB_REF": "refs/pull/7/merge"}),
				Payload: map[string]any{"pull_request": map[string]any{"head": texts{"ref": "topic", "sha": head}}},
			}
			if served {
				issuer := newService(t)
				issuer.token.body = toJSON(t, texts{"value": run.TokenWith(map[string]any{"sha": merge, "ref": "refs/pull/7/merge", "head_ref": "topic"})})
				u.with["url"], u.Env["ACTIONS_ID_TOKEN_REQUEST_URL"], u.Env["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] = r.URL, issuer.url+"/token", requestToken
			}
			u.run(t).want(t, passes, texts{"code": push.code, "degraded": "false"})
			work := sandbox.Job("audit", "success", sandbox.Step("Audit", "success"))
			if push.code == "idle" {
				work = sandbox.Job("audit", "skipped")
			}
			run.Finish(work)
			r.Clock.Advance(10 * time.Minute)
		}
	})
}
