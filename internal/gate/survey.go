package gate

import (
	"context"
	"errors"
	"iter"

	"duegate/core"
	"duegate/internal/store"
)

// Report is the state of one stored workflow, or of any record that could not be opened.
type Report struct {
	Key    store.Key
	Clocks []core.Status
	// Dormant names the repository of a workflow whose clocks have all expired, and whose override waits for its return.
	Dormant string
	// Fault is why the record could not be opened. One bad record must not hide the others.
	Fault error
	// entry names the workflow's document in the index of starts, if it should have one.
	entry string

	booksBehind bool
}

// Survey reads every workflow of the fleet, a repository at a time. It changes nothing.
func (s *Service) Survey(ctx context.Context) iter.Seq2[Report, error] { return s.survey(ctx, "") }

// SurveyRepository is Survey for one repository.
func (s *Service) SurveyRepository(ctx context.Context, id int64) iter.Seq2[Report, error] {
	return s.survey(ctx, repositoryPartition(id))
}

func (s *Service) survey(ctx context.Context, partition string) iter.Seq2[Report, error] {
	return func(yield func(Report, error) bool) {
		pauses, err := s.Pauses(ctx)
		switch {
		case errors.Is(err, errUnreachable):
			yield(Report{}, err)
			return
		case err != nil && !yield(Report{Key: pausesKey, Fault: err}, nil):
			return
		}
		for docs, err := range s.partitions(ctx, partition) {
			if err != nil {
				yield(Report{}, err)
				return
			}
			for _, report := range s.reportOn(docs, pauses) {
				if !yield(report, nil) {
					return
				}
			}
		}
	}
}

// partitions yields a partition's documents together, as every store lists them.
func (s *Service) partitions(ctx context.Context, only string) iter.Seq2[[]store.Document, error] {
	return func(yield func([]store.Document, error) bool) {
		var docs []store.Document
		for doc, err := range s.Store.List(ctx, only) {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(docs) > 0 && docs[0].Key.Partition != doc.Key.Partition {
				if !yield(docs, nil) {
					return
				}
				docs = nil
			}
			docs = append(docs, doc)
		}
		yield(docs, nil)
	}
}

// reportOn opens a repository's workflows together, since one may be another renamed.
func (s *Service) reportOn(docs []store.Document, pauses core.Pauses) (reports []Report) {
	now := s.Now()
	var keys []store.Key
	var workflows []*core.Workflow
	for _, doc := range docs {
		var fault error
		switch {
		case holdsWorkflow(doc.Key):
			var workflow *core.Workflow
			if workflow, fault = openWorkflow(doc, now); fault == nil {
				keys, workflows = append(keys, doc.Key), append(workflows, workflow)
			}
		case doc.Key != pausesKey:
			fault = faultOf(doc, now)
		}
		if fault != nil {
			reports = append(reports, Report{Key: doc.Key, Fault: fault})
		}
	}
	name := newestName(workflows)
	for i, workflow := range workflows {
		if name != "" {
			workflow.Repository = name
		}
		report := Report{Key: keys[i], entry: workflow.Starts.Indexed(), Clocks: workflow.StatusesAmong(workflows, pauses, now), booksBehind: booksAreBehind(workflow, now)}
		if len(report.Clocks) == 0 && workflow.OverrideAt(now) != nil {
			report.Dormant = workflow.Repository
		}
		reports = append(reports, report)
	}
	return reports
}

// newestName is the name under which any of one repository's workflows last asked. The others may not know of a rename yet.
func newestName(workflows []*core.Workflow) (name string) {
	var newest int64
	for _, w := range workflows {
		if w.LastRun > newest {
			name, newest = w.Repository, w.LastRun
		}
	}
	return name
}
