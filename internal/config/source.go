package config

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"
)

// ErrNotConfigured means that the secrets are unfilled, incomplete or unusable, so someone has to mend them.
var ErrNotConfigured = errors.New("duegate is not configured")

const (
	fetchTimeout = 3 * time.Second
	// refreshEvery is how soon a rotation takes effect, and retryEvery how soon the first filling does.
	refreshEvery = 3 * time.Minute
	retryEvery   = 5 * time.Second
)

// Source supplies the current secrets: the environment's, overridden by a stored JSON object whose keys are the
// variables' names. It is safe for concurrent use.
type Source struct {
	getenv func(string) string
	role   Role
	fetch  func(context.Context) ([]byte, error)
	now    func() time.Time

	mu       sync.Mutex
	good     *Secrets // the last usable value
	err      error    // why there has been none
	nextRead time.Time
}

// NewSource returns a source that reads the stored object with fetch, or only the environment if fetch is nil.
func NewSource(getenv func(string) string, role Role, fetch func(context.Context) ([]byte, error), now func() time.Time) *Source {
	return &Source{getenv: getenv, role: role, fetch: fetch, now: now}
}

// Secrets returns the last usable secrets. Until there are any, it returns fetch's error or one that wraps
// ErrNotConfigured. It reads in the foreground, since Lambda freezes background work.
func (s *Source) Secrets(ctx context.Context) (Secrets, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if settled := s.fetch == nil && s.good != nil; !settled && !s.now().Before(s.nextRead) {
		s.refresh(ctx)
	}
	if s.good == nil {
		return Secrets{}, s.err
	}
	return *s.good, nil
}

func (s *Source) refresh(ctx context.Context) {
	// Other requests share the result, so this one's cancellation must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	secrets, err := s.read(ctx)
	pause := refreshEvery
	switch {
	case err == nil:
		s.good = &secrets
	case s.good == nil:
		s.err, pause = err, retryEvery
	default:
		slog.WarnContext(ctx, "the secrets could not be refreshed, so the last good ones stay in use", "error", err)
	}
	s.nextRead = s.now().Add(pause)
}

func (s *Source) read(ctx context.Context) (Secrets, error) {
	var document []byte
	if s.fetch != nil {
		var err error
		if document, err = s.fetch(ctx); err != nil {
			return Secrets{}, fmt.Errorf("%s: %w", envSecretARN, err)
		}
	}
	stored, err := parseStored(document)
	if err != nil {
		return Secrets{}, fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	// The environment's destinations are added to the secret's, since Terraform sets one list and a person the other.
	notify := stored[envNotify]
	delete(stored, envNotify)
	secrets, err := ParseSecrets(func(name string) string { return cmp.Or(stored[name], s.getenv(name)) }, s.role)
	if err != nil {
		return Secrets{}, fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	secrets.storedNotify = notify
	return secrets, nil
}

// parseStored hides the JSON decoder's errors, which quote the text.
func parseStored(document []byte) (map[string]string, error) {
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(clean(string(document)), "{}")))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) != nil || decoder.More() {
		return nil, fmt.Errorf("the secret named by %s is not a JSON object", envSecretARN)
	}
	stored := map[string]string{}
	for _, name := range []string{envAppID, envAppKey, envGitHubToken, envWebhookSecret, envClientID, envClientSecret} {
		switch value := object[name].(type) {
		case nil:
		case string:
			stored[name] = clean(value)
		case json.Number:
			stored[name] = value.String()
		default:
			return nil, fmt.Errorf("%s in the secret named by %s is not a string", name, envSecretARN)
		}
	}
	switch value := object[envNotify].(type) {
	case nil:
	case string:
		stored[envNotify] = clean(value)
	default:
		list, _ := json.Marshal(value) // It has just been decoded.
		stored[envNotify] = string(list)
	}
	return stored, nil
}
