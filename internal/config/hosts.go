package config

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// PublicIssuer signs the OIDC tokens of github.com.
const PublicIssuer = "https://token.actions.githubusercontent.com"

// IssuerOf is the OIDC issuer of the GitHub whose API is at apiURL, or empty if the URL does not tell, as a proxy's does not.
func IssuerOf(apiURL string) string {
	if site, enterpriseServer := strings.CutSuffix(apiURL, "/api/v3"); enterpriseServer && !strings.HasSuffix(hostOf(site), ".ghe.com") {
		return site + "/_services/token"
	}
	switch site := strings.TrimPrefix(hostOf(apiURL), "api."); {
	case site == "github.com":
		return PublicIssuer
	case strings.HasSuffix(site, ".ghe.com"):
		return "https://token.actions." + site
	}
	return ""
}

// notSlack names the chat service at a URL that takes something like Slack's message, but would lose duegate's. Discord
// refuses a long one, and Teams answers 202 and then drops it.
func notSlack(address string) string {
	host := "." + hostOf(address)
	for name, domains := range map[string][]string{
		"Discord":         {"discord.com", "discordapp.com"},
		"Microsoft Teams": {"office.com", "office365.com", "office365.us", "logic.azure.com", "logic.azure.us", "powerplatform.com"},
	} {
		if slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) }) {
			return name
		}
	}
	return ""
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
}

func parseAddress(text string) (string, error) {
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("it must be HOST:PORT, such as 127.0.0.1:9464")
	}
	return text, nil
}
