package oidc_test

import (
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"duegate/internal/oidc"
)

func TestAGoodTokenNamesItsRun(t *testing.T) {
	i := newIssuer(t)
	got, err := i.verifier.Verify(t.Context(), i.token(t, "old", nil))
	want := oidc.Claims{
		Repository: "acme/shop", RepositoryID: 42, OwnerID: 7, RunID: 9007199254740993, RunAttempt: 2,
		Event: "pull_request", SHA: "c0ffee", Ref: "refs/pull/5/merge", HeadRef: "topic", Workflow: "audit.yml",
	}
	if got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestTokensAtTheEdgeAreGood(t *testing.T) {
	i := newIssuer(t)
	for _, changes := range []claims{
		{"nbf": i.now.Unix() + 30}, {"nbf": nil}, {"exp": i.now.Unix() + 1}, {"aud": []string{"other", "duegate"}},
		{"sha": nil, "ref": nil, "head_ref": nil},
	} {
		if _, err := i.verifier.Verify(t.Context(), i.token(t, "old", changes)); err != nil {
			t.Errorf("%v: %v", changes, err)
		}
	}
}

func TestTheWorkflowIsTheFileOfWorkflowRef(t *testing.T) {
	i := newIssuer(t)
	for ref, want := range map[string]string{
		"acme/shop/.github/workflows/a.yaml@c0ffee":                           "a.yaml",
		"Acme/Shop/.github/workflows/Night run.yml@refs/heads/main":           "Night run.yml",
		"acme/shop/.github/workflows/a@b.yml@refs/tags/pkg@1.0":               "a@b.yml",
		"acme/shop/.github/workflows/a.yml@b.yml@c":                           "a.yml",
		"acme/shop/.github/workflows/a.yml@refs/x/.github/workflows/b.yml@v1": "a.yml",
		"acme/other/.github/workflows/a.yml@refs/heads/main":                  "",
		"acme/shop2/.github/workflows/a.yml@refs/heads/main":                  "",
		"acme/shop/.github/workflows/../a.yml@refs/heads/main":                "",
		"acme/shop/.github/workflows/a.yml":                                   "",
		"acme/shop/dynamic/pages/build@refs/heads/main":                       "",
	} {
		got, err := i.verifier.Verify(t.Context(), i.token(t, "old", claims{"workflow_ref": ref}))
		if got.Workflow != want || (want == "" && (err == nil || !strings.Contains(err.Error(), "workflow_ref"))) {
			t.Errorf("%s: got %q, %v; want %q", ref, got.Workflow, err, want)
		}
	}
}

func TestABadTokenIsRefusedWithItsCause(t *testing.T) {
	i := newIssuer(t)
	with := func(changes claims) string { return i.token(t, "old", changes) }
	good, other := strings.Split(with(nil), "."), strings.Split(with(claims{"repository_owner_id": "8"}), ".")
	header := func(text string) string {
		return base64.RawURLEncoding.EncodeToString([]byte(text)) + "." + good[1] + "."
	}
	type refusal struct{ cause, token string }
	refusals := []refusal{
		{"not a JWT", ""},
		{"not a JWT", "ghp_a-personal-access-token"},
		{"not a JWT", with(nil) + ".more"},
		{"not a JWT", header("[]")},
		{"RS256", header(`{"alg": "none", "kid": "old"}`)},
		{"RS256", i.sign(t, jose.HS256, jose.JSONWebKey{Key: make([]byte, 32), KeyID: "old"}, nil)},
		{"RS256", i.sign(t, jose.PS256, jose.JSONWebKey{Key: signingKeys()["old"], KeyID: "old"}, nil)},
		{"kid", header(`{"alg": "RS256"}`)},
		{"crit", header(`{"alg": "RS256", "kid": "old", "crit": ["b64"]}`)},
		{"signature", good[0] + "." + other[1] + "." + good[2]},
		{"signature", good[0] + "." + good[1] + "."},
		{"signature", i.sign(t, jose.RS256, jose.JSONWebKey{Key: signingKeys()["new"], KeyID: "old"}, nil)},
		{"does not publish", i.token(t, "new", nil)},
		{"audience", with(claims{"aud": "other"})},
		{"audience", with(claims{"aud": nil})},
		{"different provider", with(claims{"iss": i.URL + "/other"})},
		{"expired at 2026-07-21T08:59:59Z", with(claims{"exp": i.now.Unix() - 1})},
		{"no exp", with(claims{"exp": nil})},
		{"nbf", with(claims{"nbf": i.now.Unix() + 31})},
		{"nbf", with(claims{"nbf": i.now.Unix() + 900})},
		{"cannot be read", with(claims{"nbf": "soon"})},
		{"'s iss claim", with(claims{"iss": 7})},
		{"repository claim", with(claims{"repository": "shop"})},
		{"repository_id claim", with(claims{"repository_id": 42})},
		{"run_id claim", with(claims{"run_id": "99999999999999999999"})},
		{"run_attempt claim", with(claims{"run_attempt": "0"})},
	}
	for _, name := range strings.Fields("repository repository_id repository_owner_id run_id run_attempt event_name workflow_ref") {
		refusals = append(refusals, refusal{"'s " + name + " claim", with(claims{name: nil})})
	}
	for n, r := range refusals {
		got, err := i.verifier.Verify(t.Context(), r.token)
		if err == nil || errors.Is(err, oidc.ErrUnavailable) || !strings.Contains(err.Error(), r.cause) || got != (oidc.Claims{}) {
			t.Errorf("case %d: got %+v, %v; want a refusal that says %q", n, got, err, r.cause)
			continue
		}
		for part := range strings.SplitSeq(r.token, ".") {
			if len(part) > 8 && strings.Contains(err.Error(), part) {
				t.Errorf("case %d quotes the token: %v", n, err)
			}
		}
	}
}

func BenchmarkVerify(b *testing.B) {
	i := newIssuer(b)
	token := i.token(b, "old", nil)
	for b.Loop() {
		if _, err := i.verifier.Verify(b.Context(), token); err != nil {
			b.Fatal(err)
		}
	}
}
