//go:build integration

package action

import (
	"fmt"
	"strings"
	"testing"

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
