// Package oidc checks the tokens with which GitHub Actions vouches for a run, on go-jose.
//
// The issuer signs a token for an audience, and publishes its keys at an address found by discovery. A token's claims
// say which run is asking. Whether that run's owner may ask is for the caller to decide.
package oidc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// ErrUnavailable means that the token could not be judged. Any other error of Verify means that it is bad.
var ErrUnavailable = errors.New("the issuer's keys cannot be fetched")

// clockSkew is how far the issuer's clock may run ahead.
const clockSkew = 30 * time.Second

// Verifier checks the tokens of one issuer for one audience. It is safe for concurrent use.
type Verifier struct {
	issuer, audience string
	now              func() time.Time
	keys             *keyCache
}

// New returns a verifier, which fetches no key until it needs one.
func New(issuer, audience string, client *http.Client, now func() time.Time) *Verifier {
	if client == nil {
		client = http.DefaultClient
	}
	return &Verifier{
		issuer: issuer, audience: audience, now: now,
		keys: &keyCache{now: now, fetch: func(ctx context.Context) (keysByID, error) {
			return fetchKeys(ctx, client, issuer)
		}},
	}
}

// Verify returns the claims of a good token. Its errors never quote the token, so they may be shown and logged.
func (v *Verifier) Verify(ctx context.Context, token string) (Claims, error) {
	payload, err := v.signedPayload(ctx, token)
	if err != nil {
		return Claims{}, err
	}
	raw, err := readClaims(payload)
	if err != nil {
		return Claims{}, err
	}
	if err := v.accept(raw.Claims); err != nil {
		return Claims{}, err
	}
	return raw.identity()
}

// signedPayload passes on none of go-jose's errors, which may quote what a stranger wrote.
func (v *Verifier) signedPayload(ctx context.Context, token string) ([]byte, error) {
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.RS256})
	if _, other := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); other {
		return nil, errors.New("the token is not signed with RS256")
	} else if err != nil {
		return nil, errors.New("the token is not a JWT")
	}
	header := signed.Signatures[0].Header
	switch {
	case header.KeyID == "":
		return nil, errors.New("the token names no key (kid)")
	case header.ExtraHeaders["crit"] != nil:
		return nil, errors.New("the token demands an extension (crit)")
	}
	key, err := v.keys.find(ctx, header.KeyID)
	if err != nil {
		return nil, err
	}
	payload, err := signed.Verify(key)
	if err != nil {
		return nil, errors.New("the token's signature is wrong")
	}
	return payload, nil
}

// accept may repeat a claim, such as the audience: by now the issuer is known to have written it.
// jwt.Claims.Validate would take a token with no exp, and would allow the skew after exp too.
func (v *Verifier) accept(claims jwt.Claims) error {
	now := v.now()
	switch {
	case claims.Issuer != v.issuer:
		return fmt.Errorf("the token is from a different provider: its issuer is %q, not %q", claims.Issuer, v.issuer)
	case !claims.Audience.Contains(v.audience):
		return fmt.Errorf("the token's audience is %q, not %q", []string(claims.Audience), v.audience)
	case claims.Expiry == nil:
		return errors.New("the token has no exp claim")
	case claims.Expiry.Time().Before(now):
		return fmt.Errorf("the token expired at %s", claims.Expiry.Time().UTC().Format(time.RFC3339))
	case claims.NotBefore.Time().After(now.Add(clockSkew)):
		return fmt.Errorf("the token is not valid before %s (nbf)", claims.NotBefore.Time().UTC().Format(time.RFC3339))
	}
	return nil
}
