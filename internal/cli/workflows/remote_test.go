package workflows

import (
	"strings"
	"testing"
)

func TestOnlyRemotesOnThisGitHubAreRead(t *testing.T) {
	const listing = "fork\tgit@github.com:42/widgets.git (fetch)\n" +
		"fork\tgit@github.com:42/pushed.git (push)\n" +
		"lab\thttps://gitlab.com/acme/widgets.git (fetch)\n" +
		"local\t../acme/widgets (fetch)\n" +
		"origin\thttps://me:secret@GitHub.com/acme/widgets.js/ (fetch) [blob:none]\n" +
		"tunnel\tssh://git@ssh.github.com:443/acme/tunnel.git (fetch)\n" +
		"work\tssh://git@code.example.com:2222/acme/inside (fetch)\n"
	for api, want := range map[string]string{
		"":                                "acme/widgets.js 42/widgets acme/tunnel",
		"https://code.example.com/api/v3": "acme/inside",
		"https://api.other.ghe.com":       "",
	} {
		if got := strings.Join(repositoriesIn(listing, api), " "); got != want {
			t.Errorf("with the API at %q, got %q, want %q", api, got, want)
		}
	}
}
