package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

var (
	weekly  = rig.Fields{"job": "finder", "step": "Run finder", "interval": "7d", "tick": "17 3 * * *"}
	audited = sandbox.Job("finder", "success", sandbox.Step("Run finder", "success"))
	skipped = sandbox.Job("finder", "skipped")
)

// auditLength makes an audit one of the long runs, which a look reads first.
const auditLength = 20 * time.Minute

// finish ends a run with an audit, or with its skip.
func finish(run *sandbox.Run, due bool) *sandbox.Run {
	if due {
		return run.Finish(audited).Lasted(auditLength)
	}
	return run.Finish(skipped)
}

func randomCommit() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(rand.Text())))[:40] }

// steady is a repository that has ticked daily for so long that its record is full size. Today is day 4 of 7.
type steady struct {
	*rig.Rig
	repo *sandbox.Repo
	// weekCalls counts the Actions API calls of the last whole week, webhooks included.
	weekCalls int
}

func newSteady(db store.Store) (*steady, error) { return steadyAsking(rig.Options{Store: db}, weekly) }

func steadyAsking(options rig.Options, fields rig.Fields) (*steady, error) {
	const days = 25*7 + 4
	options.Start = time.Now().Add(-days * core.Day)
	r, err := rig.Start(options)
	if err != nil {
		return nil, err
	}
	s := &steady{Rig: r, repo: r.GitHub.AddRepo("acme/steady")}
	for day := range days {
		if day%7 == 0 {
			s.weekCalls = len(s.repo.TakeCalls())
		}
		run := s.repo.Start(sandbox.Spec{SHA: randomCommit()})
		decision, err := r.Decide(run, fields)
		if err := errors.Join(err, r.Deliver(finish(run, decision.ShouldRun))); err != nil {
			r.Close()
			return nil, err
		}
		r.Clock.Advance(core.Day)
	}
	return s, nil
}

// keepRealTime moves the sandbox's clock with the real one, on which serve runs, until ctx ends.
func (s *steady) keepRealTime(ctx context.Context) {
	s.Clock.Set(time.Now())
	go func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			s.Clock.Set(time.Now())
		}
	}()
}

func (s *steady) document() (store.Document, error) { return workflowRecord(s.Rig, s.repo) }

// workflowRecord is the stored document of a repository's one workflow.
func workflowRecord(r *rig.Rig, repo *sandbox.Repo) (store.Document, error) {
	for doc, err := range r.Handler.Service.Store.List(context.Background(), fmt.Sprint("repository/", repo.ID)) {
		if err != nil || doc.Key.Name == sandbox.DefaultFile {
			return doc, err
		}
	}
	return store.Document{}, errors.New("nothing was stored")
}

// replicate fills a database with a fleet of repositories that all have the steady one's record.
func (s *steady) replicate(database string, size int) ([]*sandbox.Repo, error) {
	template, err := s.document()
	if err != nil {
		return nil, err
	}
	workflow, err := core.DecodeWorkflow(template.Body, time.Now())
	if err != nil {
		return nil, err
	}
	db, err := sqlite.Open(database)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	repos := make([]*sandbox.Repo, size)
	for i := range repos {
		repos[i] = s.GitHub.AddRepo(fmt.Sprintf("acme/repo-%d-of-%d", i, size))
		doc := template
		doc.Key.Partition = strings.Replace(doc.Key.Partition, fmt.Sprint(s.repo.ID), fmt.Sprint(repos[i].ID), 1)
		doc.Version, workflow.Repository = "", repos[i].Name
		if doc.Body, err = workflow.Encode(time.Now()); err != nil {
			return nil, err
		}
		if err := db.Commit(context.Background(), store.Write{Document: doc}); err != nil {
			return nil, err
		}
	}
	return repos, nil
}
