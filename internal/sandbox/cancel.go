package sandbox

import "net/http"

// CancelAsked tells whether GitHub has accepted a request to cancel the run. A [Fault] on the path "/cancel" spoils those.
// The run goes on until it is finished, as a real one does for a while.
func (run *Run) CancelAsked() bool {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	return run.cancelAsked
}

func (g *GitHub) cancel(w http.ResponseWriter, r *http.Request) {
	repo := g.repoOf(r)
	g.mu.Lock()
	defer g.mu.Unlock()
	run := g.runOf(repo, r)
	if run == nil || !g.mayRead(bearer(r), repo) {
		replyError(w, http.StatusNotFound)
	} else if fault := repo.takeFault(r.URL.Path); fault != nil {
		fault.answer(w)
	} else {
		run.cancelAsked = true
		reply(w, http.StatusAccepted, object{})
	}
}
