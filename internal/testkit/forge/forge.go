//go:build integration

// Package forge is a GitHub on loopback for Terraform's GitHub provider: one organisation's branches, files, pull
// requests and Actions variables. It refuses what GitHub refuses, such as a commit to a protected branch, an empty
// pull request and a variable made twice. Its exported methods are what the repositories' owners do between applies.
package forge

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Owner is the organisation's name.
const Owner = "acme"

// Forge holds the repositories.
type Forge struct {
	// URL is the provider's base_url.
	URL string

	t             testing.TB
	mu            sync.Mutex
	repos         map[string]*repo
	reads, writes int
}

// handler answers a request about one repository with a status, and a value for the JSON body.
type handler func(*repo, request) (int, any)

// request is an HTTP request, with every field that the provider sends in a body.
type request struct {
	*http.Request
	body struct {
		Name, Value, Ref, SHA, Branch, Message, Head, Base, State string
		Title, Body                                               *string
		Content                                                   []byte
	}
}

var routes = map[string]handler{
	"GET ":                               getRepo,
	"GET /branches/{branch...}":          getBranch,
	"GET /git/ref/heads/{branch...}":     getBranch,
	"POST /git/refs":                     createBranch,
	"DELETE /git/refs/heads/{branch...}": deleteBranch,
	"GET /contents/{path...}":            getFile,
	"PUT /contents/{path...}":            writeFile,
	"DELETE /contents/{path...}":         writeFile,
	"GET /commits":                       listCommits,
	"GET /commits/{sha}":                 getCommit,
	"POST /pulls":                        createPull,
	"GET /pulls/{number}":                editPull,
	"PATCH /pulls/{number}":              editPull,
	"GET /actions/variables":             listVariables,
	"POST /actions/variables":            createVariable,
	"GET /actions/variables/{name}":      useVariable,
	"PATCH /actions/variables/{name}":    useVariable,
	"DELETE /actions/variables/{name}":   useVariable,
}

// Start serves an organisation with no repositories until the test ends.
func Start(t testing.TB) *Forge {
	f := &Forge{t: t, repos: map[string]*repo{}}
	mux := http.NewServeMux()
	for route, handle := range routes {
		method, path, _ := strings.Cut(route, " ")
		mux.HandleFunc(method+" /api/v3/repos/"+Owner+"/{repo}"+path, func(w http.ResponseWriter, r *http.Request) {
			status, body := f.serve(handle, r)
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	mux.HandleFunc("GET /api/v3/orgs/"+Owner, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(object{"login": Owner, "id": 42})
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("forge has no route for %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusNotImplemented)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f.URL = server.URL + "/"
	return f
}

func (f *Forge) serve(handle handler, r *http.Request) (int, any) {
	req := request{Request: r}
	if r.ContentLength > 0 {
		if err := json.NewDecoder(r.Body).Decode(&req.body); err != nil {
			return refuse(http.StatusBadRequest, "Problems parsing JSON")
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.Method == http.MethodGet {
		f.reads++
	} else {
		f.writes++
	}
	repo := f.repos[r.PathValue("repo")]
	if repo == nil {
		return notFound()
	}
	return handle(repo, req)
}

// TakeCounts returns how many reads and writes have been asked for since it was last called.
func (f *Forge) TakeCounts() (reads, writes int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	reads, writes, f.reads, f.writes = f.reads, f.writes, 0, 0
	return reads, writes
}

type object = map[string]any

func refuse(status int, message string) (int, any) {
	return status, object{"message": message}
}

func notFound() (int, any) {
	return refuse(http.StatusNotFound, "Not Found")
}
