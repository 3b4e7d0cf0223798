package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core/evidence"
	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

type bench struct {
	*github.Client
	clock *rig.Clock
	hub   *sandbox.GitHub
	repo  *sandbox.Repo
	id    history.Repository
}

func newBench(t *testing.T) *bench {
	b := &bench{clock: &rig.Clock{}}
	b.clock.Set(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC))
	var err error
	if b.hub, err = sandbox.Start(b.clock.Now); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.hub.Close)
	settings := b.hub.Settings()
	secrets, err := config.ParseSecrets(func(name string) string { return settings[name] }, config.Serve)
	if err != nil {
		t.Fatal(err)
	}
	b.Client = clientFor(t, b.hub.URL, github.Credentials{AppID: secrets.AppID, AppKey: secrets.AppKey}, b.clock.Now)
	b.repo = b.hub.AddRepo("acme/shop")
	b.id = history.Repository{ID: b.repo.ID, OwnerID: sandbox.OwnerID, Name: b.repo.Name}
	return b
}

func clientFor(t *testing.T, url string, credentials github.Credentials, now func() time.Time) *github.Client {
	client, err := github.New(url, func(context.Context) (github.Credentials, error) { return credentials, nil }, now)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func (b *bench) list(t *testing.T) error {
	_, _, err := b.Runs(t.Context(), b.id, "audit.yml", 1)
	return err
}

func TestTokensAreNarrowAndCachedUntilTheyExpireOrAreRefused(t *testing.T) {
	b := newBench(t)
	wantMinted := func(want int) {
		t.Helper()
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				if err := b.list(t); err != nil {
					t.Error(err)
				}
			})
		}
		if group.Wait(); len(b.hub.MintedTokens()) != want {
			t.Errorf("%d tokens were minted, want %d", len(b.hub.MintedTokens()), want)
		}
	}
	wantMinted(1)
	if m := b.hub.MintedTokens()[0]; !slices.Equal(m.RepositoryIDs, []int64{b.repo.ID}) || fmt.Sprint(m.Permissions) != "map[actions:read]" {
		t.Errorf("the token reaches %+v", m)
	}
	b.clock.Advance(54 * time.Minute)
	wantMinted(1)
	b.clock.Advance(2 * time.Minute)
	wantMinted(2)
	for _, young := range []bool{true, false} {
		wantMinted(2)
		b.repo.Fail(sandbox.Fault{Status: http.StatusUnauthorized, Times: 1})
		if err := b.list(t); err == nil || history.TooYoung(err) != young {
			t.Errorf("a 401 gave %#v", err)
		}
		b.clock.Advance(time.Minute)
	}
	wantMinted(3)
}

func TestAMissingInstallationIsNotAMissingRun(t *testing.T) {
	b := newBench(t)
	b.id.Name = "acme/elsewhere"
	if err := b.list(t); history.NotFound(err) || !strings.Contains(fmt.Sprint(err), "not installed on acme/elsewhere") {
		t.Errorf("got %v", err)
	}
}

func TestASpentQuotaRestsOnlyItsInstallation(t *testing.T) {
	b := newBench(t)
	reset := b.clock.Now().Add(10 * time.Minute)
	b.repo.Fail(sandbox.Fault{Status: 403, Times: 1, Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(reset.Unix())}})
	if first, second := b.list(t), b.list(t); first == nil || second == nil || len(b.repo.TakeCalls()) != 1 {
		t.Errorf("got %v, then %v", first, second)
	}
	other := b.hub.AddRepo("other/shop")
	if _, _, err := b.Runs(t.Context(), history.Repository{ID: other.ID, OwnerID: 5, Name: other.Name}, "audit.yml", 1); err != nil {
		t.Errorf("another owner got %v", err)
	}
	if b.clock.Set(reset); b.list(t) != nil {
		t.Error("the rest outlasted the reset")
	}
}

func rateLimited(err error) bool {
	failure, ok := errors.AsType[*history.Error](err)
	return ok && failure.RateLimited
}

func TestARateLimitIsToldFromARefusalAndRestsTheInstallation(t *testing.T) {
	for name, c := range map[string]struct {
		fault sandbox.Fault
		rest  time.Duration
	}{
		"a 429 that names no time": {sandbox.Fault{Status: 429}, time.Minute},
		"a 429 that names one":     {sandbox.Fault{Status: 429, Header: map[string]string{"Retry-After": "5"}}, 5 * time.Second},
		"a 403 that names one":     {sandbox.Fault{Status: 403, Header: map[string]string{"Retry-After": "90"}}, 90 * time.Second},
		"a spent quota":            {sandbox.Fault{Status: 403, Header: map[string]string{"X-RateLimit-Remaining": "0"}}, time.Minute},
		"a secondary limit":        {sandbox.Fault{Status: 403, Body: `{"message": "You have exceeded a secondary rate limit."}`}, time.Minute},
		"a missing permission":     {sandbox.Fault{Status: 403, Body: `{"message": "Resource not accessible by integration"}`}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			c.fault.Times = 1
			b.repo.Fail(c.fault)
			if err := b.list(t); err == nil || rateLimited(err) != (c.rest > 0) {
				t.Errorf("the refusal is %#v", err)
			}
			if c.rest > 0 {
				b.clock.Advance(c.rest - time.Second)
				// The neighbour has no token yet, so what is held back for it is the minting.
				neighbour := b.hub.AddRepo("acme/blog")
				_, _, unminted := b.Runs(t.Context(), history.Repository{ID: neighbour.ID, OwnerID: sandbox.OwnerID, Name: neighbour.Name}, "audit.yml", 1)
				if held := b.list(t); !rateLimited(held) || !rateLimited(unminted) || len(b.repo.TakeCalls()) != 1 || len(b.hub.MintedTokens()) != 1 {
					t.Errorf("during the rest, got %#v and %#v", held, unminted)
				}
				b.clock.Advance(time.Second)
			}
			if err := b.list(t); err != nil {
				t.Errorf("afterwards, got %v", err)
			}
		})
	}
}

func TestJunkDoesNotSpoilItsNeighbours(t *testing.T) {
	b := newBench(t)
	b.repo.Fail(sandbox.Fault{Path: "/jobs", Status: 200, Body: `{"jobs": [null, 7, {"name": 5},
		{"name": "audit", "run_attempt": "x", "started_at": "soon", "steps": [[], {"name": "Audit", "started_at": "2026-03-01T12:00:00.000+02:00"}]}]}`})
	b.repo.Fail(sandbox.Fault{Path: "/runs", Status: 200, Body: fmt.Sprintf(`{"workflow_runs": ["text", {"id": 1.5}, {"id": "2"},
		{"id": 3, "created_at": 9, "run_started_at": "2026-03-01T10:00:00", "head_repository": {"id": %d}},
		{"id": 4, "head_repository": {"id": 1}}, {"id": 5, "event": "pull_request", "head_repository": null}]}`, b.repo.ID)})
	ten := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	runs, _, err := b.Runs(t.Context(), b.id, "audit.yml", 1)
	if diff := cmp.Diff([]evidence.Run{{ID: 3, StartedAt: ten}, {ID: 4, Fork: true}, {ID: 5, Event: "pull_request", Fork: true}}, runs); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
	jobs, _, err := b.Jobs(t.Context(), b.id, 3, 1)
	if diff := cmp.Diff([]evidence.Job{{Name: "audit", Steps: []evidence.Step{{}, {Name: "Audit", StartedAt: ten}}}}, jobs); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
}

func TestPaging(t *testing.T) {
	b := newBench(t)
	for range 101 {
		b.repo.Start(sandbox.Spec{})
	}
	for page, want := range map[int]int{1: 100, 2: 1} {
		if runs, more, err := b.Runs(t.Context(), b.id, "audit.yml", page); err != nil || len(runs) != want || more != (page == 1) {
			t.Errorf("page %d has %d runs, more %v, %v", page, len(runs), more, err)
		}
	}
}

func TestRedirectsAreFollowedOnlyOnTheSameHost(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect left the host") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/v3/repos/acme/renamed":
			http.Redirect(w, r, "/api/v3/repositories/1", http.StatusMovedPermanently)
		case r.URL.Path == "/api/v3/repositories/1" && r.Header.Get("Authorization") == "Bearer t":
			fmt.Fprint(w, `{"default_branch": "trunk"}`)
		default:
			http.Redirect(w, r, elsewhere.URL, http.StatusMovedPermanently)
		}
	}))
	defer server.Close()
	client := clientFor(t, server.URL+"/api/v3", github.Credentials{Token: "t"}, time.Now)
	if branch, err := client.DefaultBranch(t.Context(), history.Repository{Name: "acme/renamed"}); branch != "trunk" {
		t.Errorf("got %q, %v", branch, err)
	}
	if _, err := client.DefaultBranch(t.Context(), history.Repository{Name: "acme/moved"}); !strings.Contains(fmt.Sprint(err), "another host") {
		t.Errorf("got %v", err)
	}
}

func TestARefusedConnectionIsFinal(t *testing.T) {
	b := newBench(t)
	b.hub.Close()
	var failure *history.Error
	if err := b.list(t); !errors.As(err, &failure) || failure.Transient {
		t.Errorf("got %+v", failure)
	}
}
