package github_test

import (
	"testing"

	"duegate/internal/github"
)

func TestAppsURLFindsTheSiteOfEachKindOfGitHub(t *testing.T) {
	for api, site := range map[string]string{
		"https://api.github.com":         "https://github.com",
		"https://api.acme.ghe.com":       "https://acme.ghe.com",
		"https://git.example/api/v3":     "https://git.example",
		"https://api.git.example/api/v3": "https://api.git.example",
	} {
		if own, org := github.AppsURL(api, ""), github.AppsURL(api, "acme"); own != site+"/settings/apps" || org != site+"/organizations/acme/settings/apps" {
			t.Errorf("%s gives %s and %s", api, own, org)
		}
	}
}
