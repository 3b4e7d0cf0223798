package config_test

import (
	"fmt"
	"strings"
	"testing"

	"duegate/internal/config"
)

func loadOnly(variables map[string]string) (config.Settings, error) {
	return config.Load(func(name string) string { return variables[name] }, config.Operator)
}

func TestTheIssuerFollowsTheAPIUnlessItIsGiven(t *testing.T) {
	for _, c := range []struct{ api, given, want string }{
		{"", "", config.PublicIssuer},
		{"https://api.acme.ghe.com", "", "https://token.actions.acme.ghe.com"},
		{"https://API.Acme.ghe.com/", "", "https://token.actions.acme.ghe.com"},
		{"https://git.example/api/v3/", "", "https://git.example/_services/token"},
		{"https://proxy.example", "", config.PublicIssuer},
		{"https://api.acme.ghe.com", "https://token.actions.acme.ghe.com/acme", "https://token.actions.acme.ghe.com/acme"},
	} {
		if got, err := loadOnly(map[string]string{"DUEGATE_GITHUB_API_URL": c.api, "DUEGATE_OIDC_ISSUER": c.given}); err != nil || got.Issuer != c.want {
			t.Errorf("%+v: got %s, %v", c, got.Issuer, err)
		}
	}
}

func TestDiscordAndTeamsAreNotSlack(t *testing.T) {
	for host, name := range map[string]string{
		"discord.com": "Discord", "canary.DiscordApp.com.": "Discord", "acme.webhook.office.com": "Teams",
		"prod-12.westus.logic.azure.com:443": "Teams", "a1.environment.api.powerplatform.com": "Teams",
		"hooks.slack.com": "", "notdiscord.com": "",
	} {
		_, err := loadOnly(map[string]string{"DUEGATE_NOTIFY": `[{"kind": "slack", "url": "https://` + host + `/hidden/slack"}]`})
		if said := fmt.Sprint(err); (err == nil) != (name == "") || !strings.Contains(said, name) || strings.Contains(said, "hidden") {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestTheMetricsNeedAPort(t *testing.T) {
	for address, good := range map[string]bool{":9464": true, "[::1]:9464": true, "9464": false, "http://localhost:9464": false, "true": false} {
		if _, err := loadOnly(map[string]string{"DUEGATE_METRICS_LISTEN": address}); (err == nil) != good {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
