package oidc_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"duegate/internal/oidc"
)

var signingKeys = sync.OnceValue(func() map[string]*rsa.PrivateKey {
	keys := map[string]*rsa.PrivateKey{}
	for _, id := range []string{"old", "new"} {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			panic(err)
		}
		keys[id] = key
	}
	return keys
})

type claims = map[string]any

// issuer is a token service on loopback, with a verifier that trusts it. Tests change its fields between calls.
type issuer struct {
	*httptest.Server
	verifier *oidc.Verifier
	now      time.Time

	published string // the id of its one usable key
	down      bool
	discovery map[string]string
	onFetch   func()
	fetches   int
}

func newIssuer(t testing.TB) *issuer {
	i := &issuer{now: time.Date(2026, 7, 21, 9, 0, 0, 0, time.UTC), published: "old", onFetch: func() {}}
	i.Server = httptest.NewTLSServer(i)
	t.Cleanup(i.Close)
	i.discovery = map[string]string{"issuer": i.URL, "jwks_uri": i.URL + "/keys"}
	i.verifier = oidc.New(i.URL, "duegate", i.Client(), func() time.Time { return i.now })
	return i
}

func (i *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var answer any = struct{}{}
	switch r.URL.Path {
	case "/.well-known/openid-configuration":
		i.fetches++
		i.onFetch()
		answer = i.discovery
	case "/keys":
		answer = map[string][]any{"keys": {
			map[string]string{"kty": "not invented yet", "kid": "odd"},
			jose.JSONWebKey{Key: &signingKeys()[i.published].PublicKey, KeyID: i.published, Use: "sig"},
		}}
	}
	if i.down {
		w.WriteHeader(http.StatusBadGateway)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// token signs a good token's claims with the named key, after the changes. A nil value removes a claim.
func (i *issuer) token(t testing.TB, keyID string, changes claims) string {
	return i.sign(t, jose.RS256, jose.JSONWebKey{Key: signingKeys()[keyID], KeyID: keyID}, changes)
}

func (i *issuer) sign(t testing.TB, algorithm jose.SignatureAlgorithm, key jose.JSONWebKey, changes claims) string {
	t.Helper()
	all := claims{
		"iss": i.URL, "aud": "duegate", "nbf": i.now.Unix() - 600, "exp": i.now.Unix() + 300,
		"repository": "acme/shop", "repository_id": "42", "repository_owner_id": "7", "run_id": "9007199254740993",
		"run_attempt": "2", "event_name": "pull_request", "sha": "c0ffee", "ref": "refs/pull/5/merge", "head_ref": "topic",
		"workflow_ref":     "acme/shop/.github/workflows/audit.yml@refs/heads/main",
		"job_workflow_ref": "acme/shared/.github/workflows/gate.yml@refs/tags/v1",
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	payload := must(json.Marshal(all))
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil))
	return must(must(signer.Sign(payload)).CompactSerialize())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
