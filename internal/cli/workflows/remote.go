package workflows

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"duegate/internal/request"
)

// remotesOf lists the repositories on this GitHub that a folder's checkout fetches from. Without git there are none.
func remotesOf(ctx context.Context, folder, apiURL string) []string {
	listing, err := exec.CommandContext(ctx, "git", "-C", folder, "remote", "--verbose").Output()
	if err != nil {
		return nil
	}
	return repositoriesIn(string(listing), apiURL)
}

// fetchLine has a remote's name, host and path, from a URL or from an address such as git@github.com:acme/widgets.git.
var fetchLine = regexp.MustCompile(`(?m)^(\S+)\t(?:[a-z+]+://)?(?:[^@/\s]+@)?([^:/\s]+)(?::\d+/|[:/])/?([^/\s]+/[^/\s]+?)(?:\.git)?/? \(fetch\)`)

// repositoriesIn reads what git remote --verbose prints, and puts origin first.
func repositoriesIn(listing, apiURL string) (repositories []string) {
	api, err := url.Parse(strings.ToLower(cmp.Or(strings.TrimSpace(apiURL), "https://api.github.com")))
	if err != nil {
		return nil
	}
	for _, remote := range fetchLine.FindAllStringSubmatch(listing, -1) {
		name, host := remote[1], strings.TrimPrefix(strings.ToLower(remote[2]), "ssh.")
		repository, err := request.ParseRepository(remote[3])
		switch {
		case err != nil, host != api.Hostname() && "api."+host != api.Hostname():
		case name == "origin":
			repositories = slices.Insert(repositories, 0, repository)
		default:
			repositories = append(repositories, repository)
		}
	}
	return repositories
}
