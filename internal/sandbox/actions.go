package sandbox

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core/evidence"
)

// Fault spoils the answers to some of a repository's Actions API calls.
type Fault struct {
	// Path is a part of the paths that it applies to: "/jobs", or "" for all.
	Path string
	// Times is how many calls it spoils. Zero is all.
	Times int
	// Status, Header and Body are the answer, unless Reset drops the connection.
	Status int
	Header map[string]string
	Body   string
	Reset  bool
	// Starts makes a dispatch start its run all the same.
	Starts bool
}

// Fail adds a fault.
func (r *Repo) Fail(fault Fault) {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	r.faults = append(r.faults, &fault)
}

// Mend removes every fault.
func (r *Repo) Mend() {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	r.faults = nil
}

// TakeCalls returns the Actions API calls made since it was last called.
func (r *Repo) TakeCalls() []string {
	r.github.mu.Lock()
	defer r.github.mu.Unlock()
	calls := r.calls
	r.calls = nil
	return calls
}

func (r *Repo) takeFault(path string) *Fault {
	for i, fault := range r.faults {
		if strings.Contains(path, fault.Path) {
			if fault.Times--; fault.Times == 0 {
				r.faults = slices.Delete(r.faults, i, i+1)
			}
			return fault
		}
	}
	return nil
}

func (f *Fault) answer(w http.ResponseWriter) {
	if f.Reset {
		panic(http.ErrAbortHandler)
	}
	for name, value := range f.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(f.Status)
	fmt.Fprint(w, f.Body)
}

func (g *GitHub) repoOf(r *http.Request) *Repo {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.repos[strings.ToLower(r.PathValue("owner")+"/"+r.PathValue("name"))]
}

// view builds an answer under the lock. Nil is a 404.
type view func(repo *Repo, r *http.Request, header http.Header) any

func (g *GitHub) routeActions() {
	for path, view := range map[string]view{
		"":                                   func(repo *Repo, _ *http.Request, _ http.Header) any { return repo.json() },
		"/actions/workflows":                 g.listWorkflows,
		"/actions/workflows/{file}/runs":     g.listRuns,
		"/actions/runs":                      g.listRepoRuns,
		"/actions/runs/{run}":                g.getRun,
		"/actions/runs/{run}/jobs":           g.listJobs,
		"/contents/.github/workflows/{file}": g.getWorkflowFile,
		"/actions/runs/{run}/attempts/{attempt}/jobs": g.listJobs,
	} {
		g.Mux.HandleFunc("GET /repos/{owner}/{name}"+path, func(w http.ResponseWriter, r *http.Request) { g.serveView(view, w, r) })
	}
	g.Mux.HandleFunc("POST /repos/{owner}/{name}/actions/runs/{run}/cancel", g.cancel)
}

func (g *GitHub) serveView(view view, w http.ResponseWriter, r *http.Request) {
	repo := g.repoOf(r)
	if repo == nil {
		replyError(w, http.StatusNotFound)
		return
	}
	g.mu.Lock()
	repo.calls = append(repo.calls, r.URL.RequestURI())
	allowed, fault, body, latency := g.mayRead(bearer(r), repo), repo.takeFault(r.URL.Path), view(repo, r, w.Header()), g.latency
	g.mu.Unlock()
	time.Sleep(latency)
	switch {
	case !allowed:
		replyError(w, http.StatusUnauthorized)
	case fault != nil:
		fault.answer(w)
	case body == nil:
		replyError(w, http.StatusNotFound)
	default:
		reply(w, http.StatusOK, body)
	}
}

func (g *GitHub) listRuns(repo *Repo, r *http.Request, header http.Header) any {
	status := r.FormValue("status")
	runs := newestFirst(slices.DeleteFunc(slices.Clone(repo.runs), func(run *Run) bool {
		return run.spec.File != r.PathValue("file") || status != "" && run.state.Status != status
	}))
	return object{"total_count": len(runs), "workflow_runs": pageOf(g, r, header, runs, (*Run).json)}
}

func newestFirst(runs []*Run) []*Run {
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b *Run) int { return b.state.CreatedAt.Compare(a.state.CreatedAt) })
	return runs
}

func (g *GitHub) runOf(repo *Repo, r *http.Request) *Run {
	id, _ := strconv.ParseInt(r.PathValue("run"), 10, 64)
	if run := g.runs[id]; run != nil && run.Repo == repo {
		return run
	}
	return nil
}

func (g *GitHub) getRun(repo *Repo, r *http.Request, _ http.Header) any {
	if run := g.runOf(repo, r); run != nil {
		return run.json()
	}
	return nil
}

func (g *GitHub) listJobs(repo *Repo, r *http.Request, header http.Header) any {
	run := g.runOf(repo, r)
	if run == nil {
		return nil
	}
	attempt := number(r.PathValue("attempt"), run.state.Attempt)
	jobs := slices.DeleteFunc(slices.Clone(run.jobs), func(job evidence.Job) bool { return job.Attempt != attempt && r.FormValue("filter") != "all" })
	return object{"total_count": len(jobs), "jobs": pageOf(g, r, header, jobs, jobJSON)}
}

func number(text string, fallback int) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n
	}
	return fallback
}

func pageOf[T any](g *GitHub, r *http.Request, header http.Header, items []T, render func(T) object) []object {
	size, page := min(number(r.FormValue("per_page"), 30), 100), number(r.FormValue("page"), 1)
	if page*size < len(items) {
		query := r.URL.Query()
		query.Set("page", strconv.Itoa(page+1))
		header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, g.URL, r.URL.Path, query.Encode()))
	}
	rendered := []object{}
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		rendered = append(rendered, render(item))
	}
	return rendered
}

func timestamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (r *Repo) json() object {
	owner, name, _ := strings.Cut(r.Name, "/")
	profile := r.github.profiles[r]
	return object{
		"id": r.ID, "name": name, "full_name": r.Name, "default_branch": "main", "owner": object{"id": OwnerID, "login": owner},
		"private": !profile.Public, "archived": profile.Archived,
	}
}

func (run *Run) path() string { return pathOf(run.spec.File) }

// pathOf leaves alone the workflows that GitHub runs with no file, such as dynamic/dependabot/dependabot-updates.
func pathOf(file string) string {
	if strings.HasPrefix(file, "dynamic/") {
		return file
	}
	return ".github/workflows/" + file
}

func (run *Run) json() object {
	s, head := run.state, run.Repo.json()
	if s.Fork {
		head = object{"id": 1, "full_name": "someone/fork"}
	}
	rendered := object{
		"id": s.ID, "run_attempt": s.Attempt, "path": run.path(), "event": s.Event, "status": s.Status, "conclusion": orNull(s.Conclusion),
		"head_branch": s.Branch, "head_sha": s.SHA, "repository": run.Repo.json(), "head_repository": head, "actor": object{"login": s.Actor},
		"created_at": timestamp(s.CreatedAt), "run_started_at": timestamp(s.StartedAt), "updated_at": timestamp(s.UpdatedAt),
	}
	// Most of a real run is links, of about 100 bytes each.
	const unpadded, linkSize = 650, 100
	for i := range (run.Repo.github.padding - unpadded) / linkSize {
		rendered[fmt.Sprintf("link_%03d_url", i)] = strings.Repeat("x", linkSize-len(`"link_000_url":"",`))
	}
	return rendered
}

func jobJSON(job evidence.Job) object {
	steps := []object{}
	for _, s := range job.Steps {
		steps = append(steps, object{
			"name": s.Name, "status": s.Status, "conclusion": orNull(s.Conclusion),
			"started_at": timestamp(s.StartedAt), "completed_at": timestamp(s.CompletedAt),
		})
	}
	var runner any
	if job.HadRunner {
		runner = "a runner"
	}
	return object{
		"name": job.Name, "run_attempt": job.Attempt, "status": job.Status, "conclusion": orNull(job.Conclusion),
		"started_at": timestamp(job.StartedAt), "completed_at": timestamp(job.CompletedAt), "steps": steps,
		"labels": append([]string{}, job.Labels...), "runner_name": runner,
	}
}

// Payload is the body of the workflow_run webhook that says that the run has completed.
func (run *Run) Payload() []byte {
	run.Repo.github.mu.Lock()
	defer run.Repo.github.mu.Unlock()
	body, _ := json.Marshal(object{
		"action": "completed", "workflow_run": run.json(), "repository": run.Repo.json(), "installation": object{"id": InstallationID},
	})
	return body
}

// Delivery is a signed workflow_run delivery to the service at url.
func Delivery(url string, payload []byte) (*http.Request, error) {
	request, err := http.NewRequest(http.MethodPost, url+"/v1/webhook", bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, []byte(WebhookSecret))
	mac.Write(payload)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", "workflow_run")
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	return request, nil
}
