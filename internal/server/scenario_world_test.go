package server_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/store"
)

// faultyStore fails on demand. When it is full it still reads, and when it is busy every write meets a conflict.
type faultyStore struct {
	store.Store
	down, full, busy atomic.Bool
	// rival happens before the next write, and is not held up by a busy store.
	rival atomic.Pointer[func()]
}

func (s *faultyStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if s.down.Load() {
		return store.Document{}, errors.New("the store is down")
	}
	return s.Store.Get(ctx, key)
}

func (s *faultyStore) Commit(ctx context.Context, writes ...store.Write) error {
	if rival := s.rival.Swap(nil); rival != nil {
		busy := s.busy.Swap(false)
		(*rival)()
		s.busy.Store(busy)
	}
	switch {
	case s.down.Load() || s.full.Load():
		return errors.New("the store takes no writes")
	case s.busy.Load():
		return store.ErrConflict
	}
	return s.Store.Commit(ctx, writes...)
}

func (p *player) enter(name string) {
	name = "acme/" + cmp.Or(name, "shop")
	if p.repos[name] == nil {
		p.repos[name] = p.GitHub.AddRepo(name)
	}
	p.repo = p.repos[name]
}

func (p *player) changeWorld(e event) {
	if p.enter(e.Repo); e.At != "" {
		p.Clock.Set(p.time(e.At))
	}
	if e.Mended {
		p.repo.Mend()
		p.repo.CatchUp()
		p.store.down.Store(false)
		p.store.full.Store(false)
		p.store.busy.Store(false)
	}
	if e.GitHub != nil {
		p.repo.Fail(*e.GitHub)
	}
	if e.Expired {
		p.repo.ExpireHistory()
	}
	if e.Delete != "" {
		p.named(e.Delete).Delete()
	}
	p.operate(e)
	switch name, damages := strings.CutPrefix(e.Store, "damages "); {
	case damages:
		p.damage(name)
	case e.Store == "down":
		p.store.down.Store(true)
	case e.Store == "full":
		p.store.full.Store(true)
	case e.Store == "busy":
		p.store.busy.Store(true)
	case e.Store != "":
		p.t.Fatalf("%s: unknown fault of the store %q", p.where, e.Store)
	}
}

func (p *player) documents() (docs []store.Document) {
	for doc, err := range p.store.List(p.t.Context(), "") {
		p.must(err)
		docs = append(docs, doc)
	}
	return docs
}

// operate does what an operator can.
func (p *player) operate(e event) {
	service, ctx := p.Handler.Service, p.t.Context()
	steer := func(scope *string, control func(context.Context, store.Key, func(core.ClockID) bool) (int, error)) {
		if scope != nil {
			_, err := control(ctx, p.document(sandbox.DefaultFile).Key, func(id core.ClockID) bool { return id.Scope == *scope })
			p.must(err)
		}
	}
	if e.Bounds != nil {
		service.Bounds = *e.Bounds
	}
	if e.Pause != "" {
		p.must(service.Fleet().Pause(ctx, core.Pause{Repository: "ACME/shop", Reason: "a drill", Until: p.time(e.Pause)}))
	}
	steer(e.Forget, service.Fleet().Forget)
	steer(e.Due, service.Fleet().Request)
	if e.Override != nil {
		override := &core.Override{Interval: p.duration(e.Override.Interval), Reason: "a freeze"}
		if e.Override.Until != "" {
			override.Until = p.time(e.Override.Until)
		}
		_, err := service.Fleet().Override(ctx, p.document(sandbox.DefaultFile).Key, override)
		p.must(err)
	}
}

func (p *player) document(name string) store.Document {
	docs := p.documents()
	i := slices.IndexFunc(docs, func(doc store.Document) bool { return doc.Key.Name == name })
	if i < 0 {
		p.t.Fatalf("%s: no document is named %q", p.where, name)
	}
	return docs[i]
}

func (p *player) damage(name string) {
	doc := p.document(name)
	doc.Body = doc.Body[:len(doc.Body)/2]
	p.must(p.store.Commit(p.t.Context(), store.Write{Document: doc}))
}

func (p *player) playRun(e event) {
	asks := e.Ask != nil || e.Select != nil || e.Check != nil || e.Verify != nil
	if e.Expect != nil && !asks {
		p.t.Fatalf("%s: nothing is asked, so nothing can be expected", p.where)
	}
	if !asks && e.Run == "" && e.Show == nil && e.Finish == nil {
		return
	}
	run := p.runs[e.Run]
	if p.enter(e.Repo); run == nil || e.Run == "" {
		run = p.repo.Start(sandbox.Spec{
			File: e.File, Event: e.Event, Branch: e.Branch, SHA: commit(e.Commit), Fork: e.Fork, Tag: e.Tag, Unlisted: e.Unlisted,
		})
		p.runs[e.Run] = run
	}
	if e.Rerun != "" {
		run.Rerun(e.Rerun == "failed jobs")
	}
	run.Show(p.jobs(e.Show)...)
	if run.Repo.TakeCalls(); asks {
		p.check("", p.ask(run, e), e.Expect)
	}
	ends := e.Finish != nil || e.Run == "" && e.Show == nil
	if ends {
		p.finish(run, e)
	}
	for _, field := range e.Spoil {
		run.Spoil(func(state *evidence.Run, jobs []evidence.Job) { p.spoil(field, state, jobs) })
	}
	if ends || e.Webhook != "" {
		p.deliver(run, e.Webhook)
	}
}

func (p *player) spoil(field string, run *evidence.Run, jobs []evidence.Job) {
	times := map[string]*time.Time{"created_at": &run.CreatedAt, "run_started_at": &run.StartedAt, "updated_at": &run.UpdatedAt}
	ofJobs := map[string]func(*evidence.Job){
		"jobs.started_at":   func(job *evidence.Job) { job.StartedAt = time.Time{} },
		"jobs.completed_at": func(job *evidence.Job) { job.CompletedAt = time.Time{} },
		"jobs.run_attempt":  func(job *evidence.Job) { job.Attempt = 0 },
		"jobs.status":       func(job *evidence.Job) { job.Status = "" },
	}
	switch {
	case times[field] != nil:
		*times[field] = time.Time{}
	case ofJobs[field] != nil:
		for i := range jobs {
			ofJobs[field](&jobs[i])
		}
	case field == "jobs.order":
		slices.Reverse(jobs)
	case field == "status":
		run.Status = ""
	case field == "run_attempt":
		run.Attempt = 0
	default:
		p.t.Errorf("%s: %q cannot be spoilt", p.where, field)
	}
}

func (p *player) finish(run *sandbox.Run, e event) {
	jobs := p.jobs(e.Finish)
	if run.Finish(jobs...); e.Lasted == "" {
		return
	}
	run.Lasted(p.duration(e.Lasted))
	run.Show(slices.DeleteFunc(jobs, func(job evidence.Job) bool { return job.CompletedAt.IsZero() })...)
	if ended := run.State().UpdatedAt; ended.After(p.Clock.Now()) {
		p.Clock.Set(ended)
	}
}

func (p *player) deliver(run *sandbox.Run, how string) {
	payload, want, mustNotRead := run.Payload(), http.StatusOK, false
	switch how {
	case "lost":
		return
	case "held":
		p.held[run] = payload
		return
	case "released":
		payload = p.held[run]
	case "fails":
		want = http.StatusInternalServerError
	case "free":
		mustNotRead = true
		p.checks++
	case "", "arrives":
	default:
		p.t.Fatalf("%s: unknown webhook %q", p.where, how)
	}
	run.Repo.TakeCalls()
	delivery, err := sandbox.Delivery(p.URL, payload)
	p.must(err)
	reply, err := p.Do(delivery)
	if p.must(err); reply.Status/100 != want/100 {
		p.t.Fatalf("%s: the delivery got HTTP %d, want %dxx: %s", p.where, reply.Status, want/100, reply.Body)
	}
	if mustNotRead && len(run.Repo.TakeCalls()) > 0 {
		p.t.Errorf("%s: the delivery called GitHub", p.where)
	}
}

func (p *player) jobs(described map[string]string) (jobs []evidence.Job) {
	for _, name := range slices.Sorted(maps.Keys(described)) {
		jobs = append(jobs, p.job(name, described[name]))
	}
	return jobs
}

// job reads a description such as "failure in Build, before Test, from 2d, for 5m".
func (p *player) job(name, description string) evidence.Job {
	state, details, _ := strings.Cut(description, " ")
	conclusion := strings.TrimPrefix(state, "running")
	job := sandbox.Job(name, conclusion, sandbox.Step("Checkout", "success"))
	switch state {
	case "queued", "waiting":
		job = evidence.Job{Name: name, Status: state}
	case "skipped":
		job.Steps = nil
	}
	for detail := range strings.SplitSeq(details, ", ") {
		switch kind, text, _ := strings.Cut(detail, " "); kind {
		case "":
		case "in":
			step := sandbox.Step(text, conclusion)
			step.StartedAt, step.CompletedAt = p.Clock.Now(), p.Clock.Now().Add(time.Second)
			job.Steps = append(job.Steps, step)
		case "after":
			job.Steps = append(job.Steps, sandbox.Step(text, "success"))
		case "before":
			job.Steps = append(job.Steps, sandbox.Step(text, "skipped"))
		case "queued":
			job.Steps, job.HadRunner = nil, false
		case "stepless":
			job.Steps = nil
		case "from":
			job.StartedAt = p.time(text)
		case "for":
			job.StartedAt = cmp.Or(job.StartedAt, p.Clock.Now())
			job.CompletedAt = job.StartedAt.Add(p.duration(text))
		default:
			p.t.Fatalf("%s: the job %q has the unknown detail %q", p.where, name, detail)
		}
	}
	return job
}
