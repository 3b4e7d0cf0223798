package github_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"duegate/internal/history"
	"duegate/internal/sandbox"
)

func TestADispatchHasATokenOfItsOwn(t *testing.T) {
	b := newBench(t)
	run, err := b.Dispatcher().Dispatch(t.Context(), b.id, "audit.yml", "main")
	sent := b.repo.TakeDispatches()
	if err := errors.Join(err, b.list(t)); err != nil || len(sent) != 1 || sent[0].Run.ID != run || sent[0].Ref != "main" {
		t.Fatalf("got run %d and %v, from %+v", run, err, sent)
	}
	levels := map[string]int{}
	for _, token := range b.hub.MintedTokens() {
		if len(token.RepositoryIDs) == 1 && len(token.Permissions) == 1 {
			levels[token.Permissions["actions"]]++
		}
	}
	if levels["read"] != 1 || levels["write"] != 1 {
		t.Errorf("the narrow tokens are %v", levels)
	}
}

func TestADispatchIsNeverRepeated(t *testing.T) {
	for name, c := range map[string]struct {
		fault    sandbox.Fault
		requests int
		want     *history.Error
	}{
		"no content":     {sandbox.Fault{Status: 204}, 1, nil},
		"a server error": {sandbox.Fault{Status: 500}, 1, &history.Error{Status: 500}},
		"a reset":        {sandbox.Fault{Reset: true}, 1, &history.Error{}},
		"a refusal":      {sandbox.Fault{Status: 422, Body: `{"message": "No ref found"}`}, 1, &history.Error{Status: 422}},
		"a rate limit":   {sandbox.Fault{Status: 403, Header: map[string]string{"Retry-After": "120"}}, 1, &history.Error{Status: 403, RateLimited: true}},
		"but for an old server's refusal of the run's id": {
			sandbox.Fault{Status: 422, Times: 1, Body: `{"message": "Invalid request.\n\n\"return_run_details\" is not a permitted key."}`}, 2, nil,
		},
	} {
		b := newBench(t)
		c.fault.Path = "/dispatches"
		b.repo.Fail(c.fault)
		_, err := b.Dispatcher().Dispatch(t.Context(), b.id, "audit.yml", "main")
		got, failed := errors.AsType[*history.Error](err)
		switch sent := len(b.repo.TakeDispatches()); {
		case sent != c.requests || failed != (c.want != nil):
			t.Errorf("%s: %d requests gave %v", name, sent, err)
		case !failed:
		case got.Status != c.want.Status || got.Unsent || got.RateLimited != c.want.RateLimited:
			t.Errorf("%s: got %+v", name, *got)
		case got.RateLimited && got.RetryAt.Sub(b.clock.Now()) != 2*time.Minute:
			t.Errorf("%s: it would come back at %s", name, got.RetryAt)
		}
	}
}

func TestAMissingPermissionLeavesReadsWorking(t *testing.T) {
	b := newBench(t)
	b.hub.ServeApp("")
	dispatcher := b.Dispatcher()
	if app, err := dispatcher.App(t.Context()); err != nil || app != (history.App{Bot: sandbox.Bot}) {
		t.Errorf("got %+v, %v", app, err)
	}
	_, err := dispatcher.Dispatch(t.Context(), b.id, "audit.yml", "main")
	if got, _ := errors.AsType[*history.Error](err); got == nil || got.Status != http.StatusUnprocessableEntity || !got.Unsent {
		t.Errorf("got %v", err)
	}
	b.id.Starting = true
	if err := b.list(t); err != nil {
		t.Error(err)
	}
}

func TestADispatchFollowsOnlyARedirectThatKeepsItAWrite(t *testing.T) {
	for status, want := range map[int]int{http.StatusTemporaryRedirect: 2, http.StatusMovedPermanently: 1} {
		b := newBench(t)
		b.repo.Fail(sandbox.Fault{Path: "/dispatches", Status: status, Times: 1, Header: map[string]string{"Location": "dispatches"}})
		_, err := b.Dispatcher().Dispatch(t.Context(), b.id, "audit.yml", "main")
		if sent := len(b.repo.TakeDispatches()); sent != want || (err == nil) != (want == 2) {
			t.Errorf("after a %d, %d requests gave %v", status, sent, err)
		}
	}
}
