package sandbox

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
)

// StrangerLogin is a person other than UserLogin. Every other owner is an organisation.
const StrangerLogin = "stranger"

// Profile is what GitHub lists about a repository. The zero value is a private one whose workflows are all active.
type Profile struct {
	Public, Archived bool
	// States gives workflow files another state, such as disabled_inactivity. Such a file need have no runs.
	States map[string]string
	// Files has the text of workflow files, by name.
	Files map[string]string
	// IndexLag is how old a run must be before a filtered listing shows it.
	IndexLag time.Duration
}

// SetProfile replaces the repository's profile.
func (r *Repo) SetProfile(profile Profile) *Repo {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	r.github.profiles[r] = profile
	return r
}

// Ungated takes the gate's job out of a run, as for a workflow that has not been adopted.
func (run *Run) Ungated() *Run {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	run.jobs = slices.DeleteFunc(run.jobs, func(job evidence.Job) bool { return job.Name == GateJob })
	return run
}

func (g *GitHub) routeOwners() {
	for path, answer := range map[string]func(*http.Request, http.Header) any{
		"/user": func(*http.Request, http.Header) any { return object{"login": UserLogin} },
		"/user/repos": func(r *http.Request, header http.Header) any {
			return g.listRepos(r, header, UserLogin, true)
		},
		"/users/{login}/repos": func(r *http.Request, header http.Header) any {
			return g.listRepos(r, header, r.PathValue("login"), false)
		},
		"/orgs/{login}/repos": func(r *http.Request, header http.Header) any {
			if login := strings.ToLower(r.PathValue("login")); login != UserLogin && login != StrangerLogin {
				return g.listRepos(r, header, login, true)
			}
			return nil
		},
	} {
		g.Mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			g.mu.Lock()
			body, latency := answer(r, w.Header()), g.latency
			g.mu.Unlock()
			time.Sleep(latency)
			switch {
			case bearer(r) != PlainToken:
				replyError(w, http.StatusUnauthorized)
			case body == nil:
				replyError(w, http.StatusNotFound)
			default:
				reply(w, http.StatusOK, body)
			}
		})
	}
}

// listRepos knows an owner only by its repositories.
func (g *GitHub) listRepos(r *http.Request, header http.Header, owner string, withPrivate bool) any {
	var repos []*Repo
	for name, repo := range g.repos {
		if strings.HasPrefix(name, strings.ToLower(owner)+"/") {
			repos = append(repos, repo)
		}
	}
	if repos == nil {
		return nil
	}
	repos = slices.DeleteFunc(repos, func(repo *Repo) bool { return !withPrivate && !g.profiles[repo].Public })
	slices.SortFunc(repos, func(a, b *Repo) int { return cmp.Compare(a.ID, b.ID) })
	return pageOf(g, r, header, repos, (*Repo).json)
}

func (g *GitHub) listWorkflows(repo *Repo, r *http.Request, header http.Header) any {
	states := map[string]string{}
	for _, run := range repo.runs {
		states[run.spec.File] = "active"
	}
	maps.Copy(states, g.profiles[repo].States)
	// GitHub leaves a workflow out once its file is gone.
	maps.DeleteFunc(states, func(_, state string) bool { return state == "deleted" })
	return object{"total_count": len(states), "workflows": pageOf(g, r, header, slices.Sorted(maps.Keys(states)), func(file string) object {
		return object{"path": pathOf(file), "state": states[file]}
	})}
}

// getWorkflowFile breaks its base64 into lines, as GitHub does.
func (g *GitHub) getWorkflowFile(repo *Repo, r *http.Request, _ http.Header) any {
	text, found := g.profiles[repo].Files[r.PathValue("file")]
	if !found {
		return nil
	}
	var content strings.Builder
	for line := range slices.Chunk([]byte(text), 45) {
		content.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return object{"encoding": "base64", "content": content.String()}
}

// listRepoRuns filters by event, and by created as FROM..TO. As on GitHub, a filtered listing ends after 1,000 runs.
func (g *GitHub) listRepoRuns(repo *Repo, r *http.Request, header http.Header) any {
	const mostFiltered = 1000
	runs := newestFirst(slices.Clone(repo.runs))
	if event := r.FormValue("event"); event != "" {
		from, to, _ := strings.Cut(r.FormValue("created"), "..")
		indexed := g.now().Add(-g.profiles[repo].IndexLag)
		runs = slices.DeleteFunc(runs, func(run *Run) bool {
			created := run.state.CreatedAt.UTC().Format(time.RFC3339)
			return run.state.Event != event || created < from || to != "" && created > to || run.state.CreatedAt.After(indexed)
		})
		runs = runs[:min(len(runs), mostFiltered)]
	}
	return object{"total_count": len(runs), "workflow_runs": pageOf(g, r, header, runs, (*Run).json)}
}
