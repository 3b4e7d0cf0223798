package config_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"duegate/internal/config"
)

func sourceOf(env vars, document string) *config.Source {
	return config.NewSource(env.getenv, config.Record, func(context.Context) ([]byte, error) { return []byte(document), nil }, time.Now)
}

func TestWithNoFetchTheEnvironmentIsTheSource(t *testing.T) {
	got, err := config.NewSource(complete(nil).getenv, config.Serve, nil, time.Now).Secrets(t.Context())
	if err != nil || got.GitHubToken != "the-token" {
		t.Errorf("got the token %q, %v", got.GitHubToken, err)
	}
}

func TestStoredValuesOverrideTheEnvironmentUnlessBlank(t *testing.T) {
	document := fmt.Sprintf("\ufeff"+`{"DUEGATE_APP_ID": 12345678, "DUEGATE_APP_PRIVATE_KEY": %q,
		"DUEGATE_WEBHOOK_SECRET": " ", "DUEGATE_GITHUB_TOKEN": null, "note": []}`+"\r\n", appPEM())
	got, err := sourceOf(vars{"APP_ID": "1", "WEBHOOK_SECRET": "the-hook"}, document).Secrets(t.Context())
	if err != nil || got.AppID != 12345678 || !appKey().Equal(got.AppKey) || !slices.Equal(got.WebhookSecrets, []string{"the-hook"}) {
		t.Errorf("got the App %d and the webhook secrets %q, %v", got.AppID, got.WebhookSecrets, err)
	}
}

func TestAnUnusableSecretIsNotConfigured(t *testing.T) {
	for document, cause := range map[string]string{
		``:                                   "DUEGATE_APP_ID is missing",
		`{}`:                                 "DUEGATE_APP_PRIVATE_KEY is missing",
		`{"DUEGATE_GITHUB_TOKEN": "hush"}`:   "DUEGATE_WEBHOOK_SECRET is missing",
		`{"DUEGATE_APP_ID": "hush"}`:         "DUEGATE_APP_ID: it is not",
		`{"DUEGATE_GITHUB_TOKEN": ["hush"]}`: "DUEGATE_GITHUB_TOKEN in the secret",
		`hush`:                               "not a JSON object",
		`{} hush`:                            "not a JSON object",
	} {
		_, err := sourceOf(nil, document).Secrets(t.Context())
		if !errors.Is(err, config.ErrNotConfigured) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want ErrNotConfigured with %q and no secret", document, err, cause)
		}
	}
}

func TestTheSecretIsReadAgainAsTimePasses(t *testing.T) {
	const outage = "outage"
	errOutage := errors.New(outage)
	now, stored, fetches := time.Unix(1_800_000_000, 0), "", 0
	source := config.NewSource(vars{}.getenv, config.Decide, func(context.Context) ([]byte, error) {
		if fetches++; stored == outage {
			return nil, errOutage
		}
		return fmt.Appendf(nil, `{"DUEGATE_GITHUB_TOKEN": %q}`, stored), nil
	}, func() time.Time { return now })

	for n, step := range []struct {
		after        time.Duration
		stored, want string
		wantErr      error
		fetches      int // so far
	}{
		{0, outage, "", errOutage, 1},
		{5 * time.Second, "", "", config.ErrNotConfigured, 2},
		{4 * time.Second, "first", "", config.ErrNotConfigured, 2},
		{time.Second, "first", "first", nil, 3},
		{2 * time.Minute, "second", "first", nil, 3},
		{time.Minute, "second", "second", nil, 4},
		{3 * time.Minute, outage, "second", nil, 5},
		{time.Second, outage, "second", nil, 5},
		{3 * time.Minute, "", "second", nil, 6},
		{3 * time.Minute, "third", "third", nil, 7},
	} {
		now, stored = now.Add(step.after), step.stored
		got, err := source.Secrets(t.Context())
		if got.GitHubToken != step.want || !errors.Is(err, step.wantErr) || fetches != step.fetches {
			t.Fatalf("step %d: got %q, %v after %d fetches; want %+v", n, got.GitHubToken, err, fetches, step)
		}
	}
}

func TestAHangingFetchIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := config.NewSource(vars{}.getenv, config.Decide, func(ctx context.Context) ([]byte, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}, time.Now)
		if _, err := source.Secrets(t.Context()); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want a deadline", err)
		}
	})
}
