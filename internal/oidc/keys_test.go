package oidc_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"duegate/internal/oidc"
)

const accepted, refused, unavailable = "accepted", "refused", "unavailable"

func outcome(_ oidc.Claims, err error) string {
	switch {
	case err == nil:
		return accepted
	case errors.Is(err, oidc.ErrUnavailable):
		return unavailable
	}
	return refused
}

func TestWhenKeysAreFetched(t *testing.T) {
	type step struct {
		after     time.Duration
		published string // "" is an outage
		signedBy  string
		want      string
		fetches   int // so far
	}
	for name, steps := range map[string][]step{
		"a new key is found at once, even just after the start": {
			{0, "old", "old", accepted, 1},
			{0, "new", "new", accepted, 2},
			{0, "new", "old", refused, 2},
		},
		"unknown keys cost one fetch a minute": {
			{0, "old", "new", refused, 1},
			{0, "old", "new", refused, 2},
			{59 * time.Second, "new", "new", refused, 2},
			{time.Second, "new", "new", accepted, 3},
		},
		"a withdrawn key is trusted for an hour at most": {
			{0, "old", "old", accepted, 1},
			{59 * time.Minute, "new", "old", accepted, 1},
			{time.Minute, "new", "old", refused, 2},
		},
		"old keys outlast an outage": {
			{0, "old", "old", accepted, 1},
			{time.Hour, "", "old", accepted, 2},
			{time.Second, "", "old", accepted, 2},
			{0, "", "new", unavailable, 2},
			{time.Minute, "new", "old", refused, 3},
		},
		"a failed first fetch is tried again": {
			{0, "", "old", unavailable, 1},
			{0, "", "old", unavailable, 2},
			{0, "old", "old", accepted, 3},
		},
	} {
		t.Run(name, func(t *testing.T) {
			i := newIssuer(t)
			for n, s := range steps {
				i.now, i.down = i.now.Add(s.after), s.published == ""
				if !i.down {
					i.published = s.published
				}
				if got := outcome(i.verifier.Verify(t.Context(), i.token(t, s.signedBy, nil))); got != s.want || i.fetches != s.fetches {
					t.Fatalf("step %d: %s after %d fetches, want %s after %d", n, got, i.fetches, s.want, s.fetches)
				}
			}
		})
	}
}

func TestRequestsShareAFetchThatOutlivesItsStarter(t *testing.T) {
	i := newIssuer(t)
	token, release := i.token(t, "old", nil), make(chan struct{})
	impatient, giveUp := context.WithCancel(t.Context())
	i.onFetch = func() {
		giveUp()
		<-release
	}
	if got := outcome(i.verifier.Verify(impatient, token)); got != unavailable {
		t.Errorf("the request that gave up was %s", got)
	}
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			if _, err := i.verifier.Verify(t.Context(), token); err != nil {
				t.Error(err)
			}
		})
	}
	close(release)
	group.Wait()
	if i.fetches != 1 {
		t.Errorf("%d fetches, want 1", i.fetches)
	}
}

type hanging struct{}

func (hanging) RoundTrip(request *http.Request) (*http.Response, error) {
	<-request.Context().Done()
	return nil, request.Context().Err()
}

func TestAHangingIssuerIsGivenUpOn(t *testing.T) {
	i := newIssuer(t)
	token := i.token(t, "old", nil)
	synctest.Test(t, func(t *testing.T) {
		_, err := oidc.New(i.URL, "duegate", &http.Client{Transport: hanging{}}, time.Now).Verify(t.Context(), token)
		if !errors.Is(err, oidc.ErrUnavailable) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want ErrUnavailable for a deadline", err)
		}
	})
}

func TestBadDiscoveryIsAnOutageWithItsCause(t *testing.T) {
	i := newIssuer(t)
	plain := httptest.NewServer(i)
	defer plain.Close()
	for cause, discovery := range map[string]map[string]string{
		"describes the issuer":  {"issuer": i.URL + "/other", "jwks_uri": i.URL + "/keys"},
		"no jwks_uri":           {"issuer": i.URL},
		"no RSA signing key":    {"issuer": i.URL, "jwks_uri": i.URL + "/empty"},
		"not served over HTTPS": {"issuer": i.URL, "jwks_uri": plain.URL + "/keys"},
	} {
		i.discovery = discovery
		_, err := i.verifier.Verify(t.Context(), i.token(t, "old", nil))
		if !errors.Is(err, oidc.ErrUnavailable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrUnavailable with %q", err, cause)
		}
	}
}
