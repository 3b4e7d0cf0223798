package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

// Bot is the actor of the runs that the App dispatches.
const Bot = "duegate-" + OrgLogin + "[bot]"

// Dispatch is a request to start a workflow, whatever became of it.
type Dispatch struct {
	File, Ref string
	At        time.Time
	// Run is the one that it started, or nil.
	Run *Run
}

// TakeDispatches returns those that have come since it was last called. A [Fault] on the path "/dispatches" spoils them.
func (r *Repo) TakeDispatches() []Dispatch {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	dispatches := r.dispatches
	r.dispatches = nil
	return dispatches
}

func (g *GitHub) routeDispatch() {
	g.Mux.HandleFunc("POST /repos/{owner}/{name}/actions/workflows/{file}/dispatches", g.dispatch)
	g.Mux.HandleFunc("GET /app", g.AsApp(g.getApp))
}

// getApp describes an App that may start workflows, until [GitHub.ServeApp] gives it settings of its own.
func (g *GitHub) getApp(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	app := g.app
	g.mu.Unlock()
	if app == nil {
		reply(w, http.StatusOK, object{"id": AppID, "slug": "duegate-" + OrgLogin, "permissions": object{"actions": "write"}})
		return
	}
	app.locked(func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, app.json()) })(w, r)
}

// mayStart tells whether the installation has accepted Actions: write.
func (g *GitHub) mayStart() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.app == nil || slices.ContainsFunc(g.app.settings.Installations, func(i Installation) bool {
		return i.ID == InstallationID && i.Permissions["actions"] == "write"
	})
}

func (g *GitHub) dispatch(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Ref     string `json:"ref"`
		Details bool   `json:"return_run_details"`
	}
	repo := g.repoOf(r)
	if repo == nil || json.NewDecoder(r.Body).Decode(&body) != nil {
		replyError(w, http.StatusNotFound)
		return
	}
	g.mu.Lock()
	allowed, fault := g.mayRead(bearer(r), repo) && g.minted[bearer(r)].Permissions["actions"] == "write", repo.takeFault(r.URL.Path)
	g.mu.Unlock()
	sent := Dispatch{File: r.PathValue("file"), Ref: body.Ref, At: g.now()}
	if allowed && (fault == nil || fault.Starts) {
		sent.Run = repo.Start(Spec{File: sent.File, Event: "workflow_dispatch", Branch: sent.Ref, Actor: Bot})
	}
	g.mu.Lock()
	repo.dispatches = append(repo.dispatches, sent)
	g.mu.Unlock()
	switch {
	case !allowed:
		reply(w, http.StatusForbidden, object{"message": "Resource not accessible by integration"})
	case fault != nil:
		fault.answer(w)
	case body.Details:
		reply(w, http.StatusOK, object{"workflow_run_id": sent.Run.ID})
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}
