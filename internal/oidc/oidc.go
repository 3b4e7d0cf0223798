// Package oidc checks the tokens with which GitHub Actions vouches for a run.
//
// The issuer signs a token for an audience, and publishes its keys at an address found by discovery. A token's claims
// say which run is asking. Whether that run's owner may ask is for the caller to decide.
package oidc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
)

// ErrUnavailable means that the token could not be judged. Any other error of Verify means that it is bad.
var ErrUnavailable = errors.New("the issuer's keys cannot be fetched")

// clockSkew is how far the issuer's clock may run ahead. go-oidc alone would allow five minutes.
const clockSkew = 30 * time.Second

// Verifier checks the tokens of one issuer for one audience. It is safe for concurrent use.
type Verifier struct {
	issuer string
	config *gooidc.Config
	keys   *keyCache
	// lastHeader saves parsing the header, which is the same in every token of one key.
	lastHeader atomic.Pointer[parsedHeader]
}

// New returns a verifier, which fetches no key until it needs one.
func New(issuer, audience string, client *http.Client, now func() time.Time) *Verifier {
	if client == nil {
		client = http.DefaultClient
	}
	return &Verifier{
		issuer: issuer,
		config: &gooidc.Config{ClientID: audience, SupportedSigningAlgs: []string{gooidc.RS256}, Now: now},
		keys: &keyCache{now: now, fetch: func(ctx context.Context) (keysByID, error) {
			return fetchKeys(ctx, client, issuer)
		}},
	}
}

// Verify returns the claims of a good token. Its errors never quote the token, so they may be shown and logged.
func (v *Verifier) Verify(ctx context.Context, rawToken string) (Claims, error) {
	token, err := v.checkSignature(ctx, rawToken)
	if err != nil {
		return Claims{}, err
	}
	if _, err := gooidc.NewVerifier(v.issuer, token, v.config).Verify(ctx, rawToken); err != nil {
		return Claims{}, explain(err)
	}
	return parseClaims(token.payload, v.config.Now())
}

// explain may repeat a claim, such as the audience: by now the issuer is known to have written it.
func explain(err error) error {
	expired, ok := errors.AsType[*gooidc.TokenExpiredError](err)
	switch {
	case !ok:
		return fmt.Errorf("the token is not acceptable: %s", strings.TrimPrefix(err.Error(), "oidc: "))
	case expired.Expiry.IsZero():
		return errors.New("the token has no exp claim")
	}
	return fmt.Errorf("the token expired at %s", expired.Expiry.UTC().Format(time.RFC3339))
}
