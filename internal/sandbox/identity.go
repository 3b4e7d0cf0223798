package sandbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const (
	keyID = "sandbox"
	// requestToken is what a job shows to get its OIDC token.
	requestToken = "sandbox-request-token"
)

// Minted is an installation token's reach.
type Minted struct {
	RepositoryIDs       []int64           `json:"repository_ids"`
	Permissions         map[string]string `json:"permissions"`
	mintedAt, expiresAt time.Time
}

// MintedTokens lists the installation tokens that the App has asked for.
func (g *GitHub) MintedTokens() []Minted {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.minted))
}

func (g *GitHub) routeIdentity() {
	g.Mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"issuer": g.URL, "jwks_uri": g.URL + "/.well-known/jwks"})
	})
	g.Mux.HandleFunc("GET /.well-known/jwks", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: issuerKey().Public(), KeyID: keyID, Algorithm: "RS256", Use: "sig"}}})
	})
	g.Mux.HandleFunc("GET /id-token", g.serveIDToken)
	g.Mux.HandleFunc("GET /repos/{owner}/{name}/installation", g.AsApp(func(w http.ResponseWriter, r *http.Request) {
		if g.repoOf(r) == nil {
			replyError(w, http.StatusNotFound)
			return
		}
		reply(w, http.StatusOK, object{"id": InstallationID, "account": object{"id": OwnerID, "login": r.PathValue("owner")}})
	}))
	g.Mux.HandleFunc(fmt.Sprintf("POST /app/installations/%d/access_tokens", InstallationID), g.AsApp(g.mint))
}

func bearer(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

// AsApp lets through only requests that carry the App's own signed token.
func (g *GitHub) AsApp(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.Claims
		token, err := jwt.ParseSigned(bearer(r), []jose.SignatureAlgorithm{jose.RS256})
		if err != nil || token.Claims(appKey().Public(), &claims) != nil ||
			claims.ValidateWithLeeway(jwt.Expected{Issuer: fmt.Sprint(AppID), Time: g.now()}, 0) != nil {
			replyError(w, http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func (g *GitHub) mint(w http.ResponseWriter, r *http.Request) {
	minted := Minted{mintedAt: g.now(), expiresAt: g.now().Add(time.Hour)}
	_ = json.NewDecoder(r.Body).Decode(&minted) // No body asks for the installation's whole reach.
	if minted.Permissions["actions"] == "write" && !g.mayStart() {
		reply(w, http.StatusUnprocessableEntity, object{"message": "The permissions requested are not granted to this installation."})
		return
	}
	token := "ghs_" + rand.Text()
	g.mu.Lock()
	g.minted[token] = minted
	g.mu.Unlock()
	reply(w, http.StatusCreated, object{"token": token, "expires_at": timestamp(minted.expiresAt)})
}

type tokenLag struct {
	lasts  time.Duration
	status int
}

// SetTokenLag makes every request with a new installation token get the status, until the token is so old.
func (g *GitHub) SetTokenLag(lasts time.Duration, status int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lag = tokenLag{lasts, status}
}

func (g *GitHub) refusingYoungTokens(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		minted, known := g.minted[bearer(r)]
		lag := g.lag
		g.mu.Unlock()
		if known && lag.lasts > 0 && g.now().Sub(minted.mintedAt) < lag.lasts {
			replyError(w, lag.status)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func (g *GitHub) mayRead(token string, repo *Repo) bool {
	minted, known := g.minted[token]
	return token == PlainToken ||
		known && g.now().Before(minted.expiresAt) && (minted.RepositoryIDs == nil || slices.Contains(minted.RepositoryIDs, repo.ID))
}

func (g *GitHub) serveIDToken(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseInt(r.FormValue("run"), 10, 64)
	g.mu.Lock()
	run := g.runs[id]
	g.mu.Unlock()
	if run == nil || bearer(r) != requestToken {
		replyError(w, http.StatusUnauthorized)
		return
	}
	reply(w, http.StatusOK, object{"value": run.TokenWith(object{"aud": cmp.Or(r.FormValue("audience"), "github")})})
}

func (run *Run) ref() string {
	switch {
	case run.spec.Tag:
		return "refs/tags/" + run.state.Branch
	case run.state.Event == "pull_request":
		return "refs/pull/1/merge"
	}
	return "refs/heads/" + run.state.Branch
}

func (run *Run) workflowRef() string { return run.Repo.Name + "/" + run.path() + "@" + run.ref() }

// Token is a fresh OIDC token for the run's latest attempt.
func (run *Run) Token() string { return run.TokenWith(nil) }

// TokenWith is Token with some claims replaced.
func (run *Run) TokenWith(changes map[string]any) string {
	g := run.Repo.github
	g.mu.Lock()
	now := g.now().Unix()
	claims := object{
		"iss": g.URL, "aud": Audience, "jti": rand.Text(), "iat": now, "nbf": now - 600, "exp": now + 300,
		"sub": "repo:" + run.Repo.Name + ":ref:" + run.ref(), "repository": run.Repo.Name,
		"repository_id": fmt.Sprint(run.Repo.ID), "repository_owner_id": fmt.Sprint(OwnerID),
		"run_id": fmt.Sprint(run.ID), "run_attempt": fmt.Sprint(run.state.Attempt), "event_name": run.state.Event,
		"actor": run.state.Actor, "sha": run.state.SHA, "ref": run.ref(), "workflow_ref": run.workflowRef(),
	}
	if claims["repository_visibility"] = "private"; g.profiles[run.Repo].Public {
		claims["repository_visibility"] = "public"
	}
	if run.state.Event == "pull_request" {
		claims["head_ref"] = run.state.Branch
	}
	g.mu.Unlock()
	maps.Copy(claims, changes)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: issuerKey(), KeyID: keyID}}, nil)
	if err != nil {
		panic(err) // The key is our own.
	}
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	if err != nil {
		panic(err)
	}
	return token
}

// Env is what a job of the run finds in its environment, with the means to get its OIDC token.
func (run *Run) Env() map[string]string {
	g := run.Repo.github
	g.mu.Lock()
	defer g.mu.Unlock()
	return map[string]string{
		"ACTIONS_ID_TOKEN_REQUEST_URL": fmt.Sprintf("%s/id-token?run=%d", g.URL, run.ID), "ACTIONS_ID_TOKEN_REQUEST_TOKEN": requestToken,
		"GITHUB_ACTIONS": "true", "GITHUB_API_URL": g.URL, "GITHUB_TOKEN": PlainToken, "GITHUB_REPOSITORY": run.Repo.Name,
		"GITHUB_RUN_ID": fmt.Sprint(run.ID), "GITHUB_RUN_ATTEMPT": fmt.Sprint(run.state.Attempt), "GITHUB_EVENT_NAME": run.state.Event,
		"GITHUB_ACTOR": run.state.Actor, "GITHUB_SHA": run.state.SHA, "GITHUB_REF": run.ref(), "GITHUB_WORKFLOW_REF": run.workflowRef(),
	}
}
