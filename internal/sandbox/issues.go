package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Issue is one issue of a repository.
type Issue struct {
	Number                          int
	Title, Body, State, StateReason string
	Comments                        []string
	// Outsider is true if somebody with no part in the repository opened it.
	Outsider, Deleted bool
	// Transferred makes a request for it redirect to another repository, where it can be read.
	Transferred bool
}

// Issues is the issues of every repository. A repository's faults apply to them, by the path "/issues".
type Issues struct {
	github *GitHub
	issues map[*Repo][]*Issue
}

const transferredIssue = "/repositories/1/issues/1"

// issueRequest is the body of any write.
type issueRequest struct {
	Title, Body, State string
	StateReason        string `json:"state_reason"`
}

// ServeIssues adds the routes of issues, once. They take the plain token, or a minted one that may write issues.
func (g *GitHub) ServeIssues() *Issues {
	s := &Issues{g, map[*Repo][]*Issue{}}
	const path = " /repos/{owner}/{name}/issues"
	s.route("GET"+path, func(w http.ResponseWriter, r *http.Request, repo *Repo, _ *Issue, _ issueRequest) {
		open := slices.DeleteFunc(slices.Clone(s.issues[repo]), func(i *Issue) bool { return i.Deleted || i.Transferred || i.State != "open" })
		slices.Reverse(open)
		reply(w, http.StatusOK, pageOf(g, r, w.Header(), open, (*Issue).json))
	})
	s.route("POST"+path, func(w http.ResponseWriter, _ *http.Request, repo *Repo, _ *Issue, in issueRequest) {
		reply(w, http.StatusCreated, s.add(repo, Issue{Title: in.Title, Body: in.Body}).json())
	})
	s.route("PATCH"+path+"/{number}", func(w http.ResponseWriter, _ *http.Request, _ *Repo, issue *Issue, in issueRequest) {
		issue.Title, issue.Body = cmp.Or(in.Title, issue.Title), cmp.Or(in.Body, issue.Body)
		issue.State, issue.StateReason = cmp.Or(in.State, issue.State), in.StateReason
		reply(w, http.StatusOK, issue.json())
	})
	s.route("POST"+path+"/{number}/comments", func(w http.ResponseWriter, _ *http.Request, _ *Repo, issue *Issue, in issueRequest) {
		issue.Comments = append(issue.Comments, in.Body)
		reply(w, http.StatusCreated, object{"id": g.nextID(), "body": in.Body})
	})
	g.Mux.HandleFunc("GET "+transferredIssue, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, (&Issue{Number: 1}).json()) })
	return s
}

func (s *Issues) route(pattern string, serve func(http.ResponseWriter, *http.Request, *Repo, *Issue, issueRequest)) {
	const longestBody = 65536
	g := s.github
	g.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var in issueRequest
		unreadable := r.Method != http.MethodGet && json.NewDecoder(r.Body).Decode(&in) != nil
		repo := g.repoOf(r)
		g.mu.Lock()
		defer g.mu.Unlock()
		number, err := strconv.Atoi(r.PathValue("number"))
		if repo == nil || err == nil && (number < 1 || number > len(s.issues[repo])) {
			replyError(w, http.StatusNotFound)
			return
		}
		issue := &Issue{}
		if err == nil {
			issue = s.issues[repo][number-1]
		}
		switch token, fault := bearer(r), repo.takeFault(r.URL.Path); {
		case !g.mayRead(token, repo):
			replyError(w, http.StatusUnauthorized)
		case token != PlainToken && g.minted[token].Permissions["issues"] != "write":
			reply(w, http.StatusForbidden, object{"message": "Resource not accessible by integration"})
		case fault != nil:
			fault.answer(w)
		case issue.Transferred:
			http.Redirect(w, r, transferredIssue, http.StatusMovedPermanently)
		case issue.Deleted:
			reply(w, http.StatusGone, object{"message": "This issue was deleted"})
		case unreadable || utf8.RuneCountInString(in.Body) > longestBody:
			replyError(w, http.StatusUnprocessableEntity)
		default:
			serve(w, r, repo, issue, in)
		}
	})
}

func (s *Issues) add(repo *Repo, issue Issue) *Issue {
	issue.Number, issue.State = len(s.issues[repo])+1, "open"
	s.issues[repo] = append(s.issues[repo], &issue)
	return &issue
}

func (i *Issue) json() object {
	user := object{"login": "duegate[bot]", "type": "Bot"}
	if i.Outsider {
		user = object{"login": "passer-by", "type": "User"}
	}
	return object{"number": i.Number, "title": i.Title, "body": i.Body, "state": i.State, "user": user, "author_association": "NONE"}
}

// Add opens an issue, as a person can.
func (s *Issues) Add(repo *Repo, issue Issue) {
	s.github.mu.Lock()
	defer s.github.mu.Unlock()
	s.add(repo, issue)
}

// Edit changes an issue, as a person can.
func (s *Issues) Edit(repo *Repo, number int, edit func(*Issue)) {
	s.github.mu.Lock()
	defer s.github.mu.Unlock()
	edit(s.issues[repo][number-1])
}

// Of returns a repository's issues, oldest first.
func (s *Issues) Of(repo *Repo) (issues []Issue) {
	s.github.mu.Lock()
	defer s.github.mu.Unlock()
	for _, issue := range s.issues[repo] {
		issues = append(issues, *issue)
	}
	return issues
}
