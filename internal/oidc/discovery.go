package oidc

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

const maxDocumentBytes = 1 << 20

// fetchKeys discovers where the issuer publishes its keys, and returns those that can check an RS256 signature.
func fetchKeys(ctx context.Context, client *http.Client, issuer string) (keysByID, error) {
	var discovered struct {
		Issuer  string `json:"issuer"`
		KeysURL string `json:"jwks_uri"`
	}
	httpsOnly := strings.HasPrefix(issuer, "https:")
	discoveryURL := strings.TrimSuffix(issuer, "/") + "/.well-known/openid-configuration"
	if err := getJSON(ctx, client, discoveryURL, httpsOnly, &discovered); err != nil {
		return nil, err
	}
	if discovered.Issuer != issuer {
		return nil, fmt.Errorf("%s describes the issuer %q, not %q", discoveryURL, discovered.Issuer, issuer)
	}
	if discovered.KeysURL == "" {
		return nil, fmt.Errorf("%s has no jwks_uri", discoveryURL)
	}

	var published struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := getJSON(ctx, client, discovered.KeysURL, httpsOnly, &published); err != nil {
		return nil, err
	}
	keys := keysByID{}
	for _, raw := range published.Keys {
		// One key of an unknown kind must not spoil the others.
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) != nil || key.Use == "enc" {
			continue
		}
		if public, ok := key.Key.(*rsa.PublicKey); ok {
			keys[key.KeyID] = public
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s lists no RSA signing key", discovered.KeysURL)
	}
	return keys, nil
}

func getJSON(ctx context.Context, client *http.Client, url string, httpsOnly bool, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if httpsOnly && response.Request.URL.Scheme != "https" {
		return fmt.Errorf("%s is not served over HTTPS", url)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered HTTP %d", url, response.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDocumentBytes)).Decode(into); err != nil {
		return fmt.Errorf("read %s: %w", url, err)
	}
	return nil
}
