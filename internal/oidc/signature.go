package oidc

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
)

var errMalformed = errors.New("the token is not a JWT")

// signedToken is a token whose signature has been checked. It is the gooidc.KeySet for that token alone: go-oidc would
// flatten a key set's errors into text, and an outage could not be told from a forgery.
type signedToken struct {
	raw     string
	payload []byte
}

func (t signedToken) VerifySignature(_ context.Context, raw string) ([]byte, error) {
	if raw != t.raw {
		return nil, errors.New("this is not the token that was checked")
	}
	return t.payload, nil
}

type parsedHeader struct {
	raw   []byte
	keyID string
}

func (v *Verifier) checkSignature(ctx context.Context, raw string) (signedToken, error) {
	header, payload, signature, err := split(raw)
	if err != nil {
		return signedToken{}, err
	}
	parsed := v.lastHeader.Load()
	if parsed == nil || !bytes.Equal(parsed.raw, header) {
		parsed = &parsedHeader{raw: header}
		if parsed.keyID, err = keyID(header); err != nil {
			return signedToken{}, err
		}
		v.lastHeader.Store(parsed)
	}
	key, err := v.keys.find(ctx, parsed.keyID)
	if err != nil {
		return signedToken{}, err
	}
	digest := sha256.Sum256([]byte(raw[:strings.LastIndexByte(raw, '.')]))
	if rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], signature) != nil {
		return signedToken{}, errors.New("the token's signature is wrong")
	}
	return signedToken{raw: raw, payload: payload}, nil
}

func split(raw string) (header, payload, signature []byte, err error) {
	var decoded [3][]byte
	parts := strings.SplitN(raw, ".", len(decoded))
	if len(parts) != len(decoded) {
		return nil, nil, nil, errMalformed
	}
	for i, part := range parts {
		if decoded[i], err = base64.RawURLEncoding.DecodeString(part); err != nil {
			return nil, nil, nil, errMalformed
		}
	}
	return decoded[0], decoded[1], decoded[2], nil
}

func keyID(rawHeader []byte) (string, error) {
	var header struct {
		Algorithm string   `json:"alg"`
		KeyID     string   `json:"kid"`
		Critical  []string `json:"crit"`
	}
	switch {
	case json.Unmarshal(rawHeader, &header) != nil:
		return "", errMalformed
	case header.Algorithm != gooidc.RS256:
		return "", errors.New("the token is not signed with RS256")
	case header.KeyID == "":
		return "", errors.New("the token names no key (kid)")
	case len(header.Critical) > 0:
		return "", errors.New("the token demands an extension (crit)")
	}
	return header.KeyID, nil
}
