// Package links has the addresses of the console's pages, for answers, notices and the pages themselves.
package links

import (
	"net/url"
	"strconv"
)

// Root is the path under which the console lies.
const Root = "/console/"

// Console is the service's public URL. It is empty while there is no console, and then so is every address.
type Console string

// To is a page's address. Each value follows its name, and an empty one is left out.
func (c Console) To(page string, query ...string) string {
	if c == "" {
		return ""
	}
	values := url.Values{}
	for ; len(query) > 1; query = query[2:] {
		if query[1] != "" {
			values.Set(query[0], query[1])
		}
	}
	if len(values) == 0 {
		return string(c) + Root + page
	}
	return string(c) + Root + page + "?" + values.Encode()
}

// Job is the page of the clock with a digest. With none it has the workflow's clocks, and with no workflow the repository's.
// It goes by the repository's id, so it survives a rename.
func (c Console) Job(repository int64, workflow, clock string) string {
	return c.To("job", "repository", strconv.FormatInt(repository, 10), "workflow", workflow, "clock", clock)
}

// Pool is a pool's page.
func (c Console) Pool(name string) string { return c.To("pool", "name", name) }

// Callback is where GitHub sends a browser after sign-in. It must be among the App's callback URLs.
func (c Console) Callback() string { return c.To("callback") }
