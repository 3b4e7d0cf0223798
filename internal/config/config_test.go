package config_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/money"
	"duegate/internal/config"
)

// vars is an environment, less each name's DUEGATE_.
type vars map[string]string

func (v vars) getenv(name string) string { return v[strings.TrimPrefix(name, "DUEGATE_")] }

// complete is enough for any role, after the changes.
func complete(changes vars) vars {
	all := vars{"OWNER_IDS": "7", "TABLE": "clocks", "GITHUB_TOKEN": "the-token", "WEBHOOK_SECRET": "the-hook"}
	maps.Copy(all, changes)
	return all
}

// blamed lists the variable that begins each line of err.
func blamed(err error) []string {
	if err == nil {
		return nil
	}
	var names []string
	for line := range strings.Lines(err.Error()) {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(strings.Fields(line)[0], "DUEGATE_"), ":"))
	}
	return names
}

func TestDefaults(t *testing.T) {
	got, err := config.Load(vars{"AUDIENCE": " \r\n"}.getenv, config.Operator)
	want := config.Settings{
		Audience: "duegate", Issuer: "https://token.actions.githubusercontent.com", GitHubAPIURL: "https://api.github.com", DB: "duegate.db",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestEverySettingIsReadAsPeopleTypeIt(t *testing.T) {
	const arn = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:duegate-AbCdEf"
	got, err := config.Load(vars{
		"OWNER_IDS": "\ufeff7, 8,7,\r\n9\r", "AUDIENCE": "gate\r", "OIDC_ISSUER": "http://[::1]:8080/",
		"GITHUB_API_URL": "https://git.example/api/v3/", "SECRET_ARN": arn, "TABLE": " clocks ", "DB": "my state.db",
		"POOLS": "llm=2000/1d, gpu.a_b-c = 1 / 6h,", "GITHUB_TOKEN": "the-token\n", "WEBHOOK_SECRET": "new, old",
	}.getenv, config.Record)
	want := config.Settings{
		OwnerIDs: []int64{7, 8, 9}, Audience: "gate", Issuer: "http://[::1]:8080", GitHubAPIURL: "https://git.example/api/v3",
		SecretARN: arn, Table: "clocks", DB: "my state.db",
		Pools:   map[string]money.Pool{"llm": {Limit: 2000, Window: 24 * time.Hour}, "gpu.a_b-c": {Limit: 1, Window: 6 * time.Hour}},
		Secrets: config.Secrets{GitHubToken: "the-token", WebhookSecrets: []string{"new", "old"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestEachRoleNamesAllThatItLacks(t *testing.T) {
	for _, c := range []struct {
		role config.Role
		env  vars
		want string
	}{
		{config.Decide, nil, "OWNER_IDS TABLE APP_ID APP_PRIVATE_KEY"},
		{config.Record, nil, "OWNER_IDS TABLE APP_ID APP_PRIVATE_KEY WEBHOOK_SECRET"},
		{config.Serve, nil, "OWNER_IDS APP_ID APP_PRIVATE_KEY WEBHOOK_SECRET"},
		{config.Serve, complete(vars{"GITHUB_TOKEN": "", "APP_ID": "1"}), "APP_PRIVATE_KEY"},
		{config.Record, vars{"SECRET_ARN": "duegate"}, "OWNER_IDS TABLE"},
		{config.Record, complete(nil), ""},
		{config.Operator, vars{"OWNER_IDS": "acme", "POOLS": "llm"}, "OWNER_IDS POOLS"},
	} {
		if _, err := config.Load(c.env.getenv, c.role); !slices.Equal(blamed(err), strings.Fields(c.want)) {
			t.Errorf("role %d with %v: got %v, want %q named", c.role, c.env, err, c.want)
		}
	}
}

func TestABadValueIsNamedWithItsCause(t *testing.T) {
	for _, c := range []struct{ name, value, cause string }{
		{"OWNER_IDS", "7,acme", `"acme"`},
		{"OWNER_IDS", "0", "numeric"},
		{"OWNER_IDS", ",", "no owner"},
		{"OIDC_ISSUER", "issuer.example", "not a URL"},
		{"OIDC_ISSUER", "http://issuer.example", "loopback"},
		{"GITHUB_API_URL", "http://127.0.0.1.example", "loopback"},
		{"GITHUB_API_URL", "https://me:hush@git.example", "no user"},
		{"GITHUB_API_URL", "https://git.example/?hush", "query"},
		{"TABLE", "my table", "table's name"},
		{"SECRET_ARN", `{"DUEGATE_GITHUB_TOKEN": "hush"}`, "ARN"},
		{"POOLS", "llm=many", "NAME=RUNS/WINDOW"},
		{"POOLS", "a b=1/1d", "name"},
		{"POOLS", "llm=0/1d", "1 to 2000"},
		{"POOLS", "llm=2001/1d", "1 to 2000"},
		{"POOLS", "llm=1/0", "window"},
		{"POOLS", "llm=1/soon", "window"},
		{"POOLS", "llm=1/1d,llm=2/1h", "twice"},
		{"APP_ID", "Iv1.hush", "Client ID"},
		{"APP_PRIVATE_KEY", "/keys/hush.pem", "contents"},
		{"APP_PRIVATE_KEY", "-----BEGIN PRIVATE KEY-----\nhush\n-----END PRIVATE KEY-----", "RSA"},
		{"GITHUB_TOKEN", "Bearer hush", "space"},
		{"WEBHOOK_SECRET", ",", "one secret"},
		{"WEBHOOK_SECRET", "hush,b,c", "one secret"},
	} {
		_, err := config.Load(complete(vars{c.name: c.value}).getenv, config.Serve)
		if !slices.Equal(blamed(err), []string{c.name}) || !strings.Contains(err.Error(), c.cause) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s=%s: got %v, want it named, with %q and no secret", c.name, c.value, err, c.cause)
		}
	}
}
