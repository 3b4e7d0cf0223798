package config

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	hiddenURL = "https://hidden.example/hidden-path"
	hiddenKey = "whsec_hiddenhiddenhiddenhiddenhiddenhidden"
)

var withHidden = strings.NewReplacer("$URL", hiddenURL, "$KEY", hiddenKey)

func notifyEnv(list string) func(string) string {
	return func(name string) string { return map[string]string{envNotify: withHidden.Replace(list)}[name] }
}

func TestABadDestinationIsNamedAndNotQuoted(t *testing.T) {
	for list, want := range map[string]string{
		`$URL`:                             "stops being JSON at byte 1",
		`{"kind": "slack", "url": "$URL"}`: "a JSON list of objects",
		`["$URL"]`:                         "a JSON list of objects",
		`[null]`:                           "destination 1: its kind must be",
		`[{"kind": "issue"}, {"kind": "pigeon"}]`:                        `destination 2: its kind, "pigeon", must be`,
		`[{"kind": "$URL"}]`:                                             "its kind must be",
		`[{"kind": "slack"}]`:                                            "url: it is missing",
		`[{"kind": "slack", "$URL": 1}]`:                                 "a key that the kind slack does not take",
		`[{"kind": "issue", "url": "$URL"}]`:                             `a key, "url", that`,
		`[{"kind": "slack", "url": "hidden.example/x"}]`:                 "not a URL",
		`[{"kind": "slack", "url": "$URL/%zz"}]`:                         "not a URL",
		`[{"kind": "slack", "url": "http://hidden.example"}]`:            "only on loopback",
		`[{"kind": "webhook", "url": "$URL"}]`:                           "secret: it must be whsec_",
		`[{"kind": "webhook", "url": "$URL", "secret": "whsec_hidden"}]`: "at least 24 bytes",
		`[{"kind": "issue", "repositories": "acme/*"}]`:                  "repositories: it must be a list",
		`[{"kind": "issue", "repositories": []}]`:                        "empty list",
		`[{"kind": "issue", "repositories": ["api"]}]`:                   `entry 1, "api", is not OWNER/NAME`,
		`[{"kind": "issue", "repositories": ["$URL"]}]`:                  "entry 1 is not",
		`[{"kind": "issue", "healths": ["silent", "paused"]}]`:           `healths: entry 2, "paused", is not one of`,
		`[{"kind": "issue", "healths": ["$KEY"]}]`:                       "entry 1 is not",
	} {
		_, err := Load(notifyEnv(list), Operator)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "DUEGATE_NOTIFY: ") || !strings.Contains(text, want) || strings.Contains(text, "hidden") {
			t.Errorf("%s gave %v, want %q", list, err, want)
		}
	}
}

func secretsWith(t *testing.T, stored, given string) Secrets {
	t.Helper()
	fetch := func(context.Context) ([]byte, error) { return []byte(withHidden.Replace(stored)), nil }
	secrets, err := NewSource(notifyEnv(given), Operator, fetch, time.Now).Secrets(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return secrets
}

func TestTheSecretsDestinationsAndTheEnvironmentsAreJoined(t *testing.T) {
	const list = `[{"kind": "Slack", "url": " $URL?a=b ", "repositories": ["acme/ml-*", "!*-old"]}, {"kind": "webhook", "url": "$URL", "secret": "$KEY"}]`
	asText, _ := json.Marshal(list)
	for _, stored := range []string{list, string(asText)} {
		got, err := secretsWith(t, `{"DUEGATE_NOTIFY": `+stored+`}`,
			"\ufeff"+`[{"kind": "issue", "repositories": ["!acme/old"]}, {"kind": "webhook", "url": "$URL", "secret": "$KEYnext"}]`+"\r\n").Destinations()
		marshalled, _ := json.Marshal(got)
		if shown := fmt.Sprintf("%+v", got); err != nil || shown != "[destination 1 (slack) destination 2 (webhook) destination 3 (issue)]" ||
			strings.Contains(string(marshalled), "hidden") {
			t.Fatalf("got %s, %s, %v", shown, marshalled, err)
		}
		if got[0].URL != hiddenURL+"?a=b" || len(got[1].SigningKeys) != 2 {
			t.Errorf("the URL is %q, and the webhook has %d keys", got[0].URL, len(got[1].SigningKeys))
		}
		for repository, want := range map[string]string{"ACME/ml-train": "true true", "acme/ml-old": "false true", "acme/old": "false false"} {
			if covered := fmt.Sprint(got[0].Filters.Cover(repository), got[2].Filters.Cover(repository)); covered != want {
				t.Errorf("%s is covered: %s, want %s", repository, covered, want)
			}
		}
	}
}

func TestABadListInTheSecretLeavesTheCredentialsUsable(t *testing.T) {
	secrets := secretsWith(t, `{"DUEGATE_GITHUB_TOKEN": "t", "DUEGATE_NOTIFY": {"url": "$URL"}}`, "")
	if _, err := secrets.Destinations(); secrets.GitHubToken != "t" || !strings.HasPrefix(fmt.Sprint(err), "DUEGATE_NOTIFY in the secret: ") {
		t.Errorf("got %v", err)
	}
}
