// Package fleet holds what an operator can see and do across all repositories, and the sweep that looks them over.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"duegate/core"
	"duegate/internal/books"
	"duegate/internal/notices"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/timer"
)

// Service is the operator's view of the store.
type Service struct {
	*records.DB
	Books   *books.Service
	Notices *notices.Service
	// OnWorkflow, if it is set, is called for each workflow that a snapshot reads.
	OnWorkflow func()
	// OnClock, if it is set, is given a snapshot's clocks as they are read, and the snapshot keeps none.
	OnClock func(core.Status)

	// control is the one that is being made, in the copy of the service that makes it.
	control *Control
}

// Survey reads every workflow of the fleet, a repository at a time. It changes nothing.
func (s *Service) Survey(ctx context.Context) iter.Seq2[records.Report, error] {
	return s.survey(ctx, "", nil)
}

// SurveyRepository is Survey for one repository.
func (s *Service) SurveyRepository(ctx context.Context, id int64) iter.Seq2[records.Report, error] {
	return s.survey(ctx, records.RepositoryPartition(id), nil)
}

// survey notes in indexed, unless that is nil, each name that has a fresh entry in the index.
func (s *Service) survey(ctx context.Context, partition string, indexed map[records.Name]bool) iter.Seq2[records.Report, error] {
	return func(yield func(records.Report, error) bool) {
		pauses, unopened, err := s.openPauses(ctx)
		if err != nil {
			yield(records.Report{}, err)
			return
		}
		if unopened != nil && !yield(*unopened, nil) {
			return
		}
		for docs, err := range s.Partitions(ctx, partition) {
			if err != nil {
				yield(records.Report{}, err)
				return
			}
			for _, doc := range docs {
				if name, fresh := records.OpenName(doc, s.Now()); fresh && indexed != nil {
					indexed[name] = true
				}
			}
			for _, report := range s.reportOnPartition(docs, pauses) {
				if !yield(report, nil) {
					return
				}
			}
		}
	}
}

// openPauses fails only if the store does. It reports on a record that cannot be opened.
func (s *Service) openPauses(ctx context.Context) (pauses core.Pauses, unopened *records.Report, err error) {
	if pauses, err = s.Pauses(ctx); err == nil || errors.Is(err, records.ErrUnreachable) {
		return pauses, nil, err
	}
	return pauses, &records.Report{Key: records.PausesKey, Fault: err}, nil
}

func (s *Service) reportOnPartition(docs []store.Document, pauses core.Pauses) (reports []records.Report) {
	if len(docs) > 0 && records.HoldsWorkflow(docs[0].Key) {
		return s.ReportOn(docs, pauses)
	}
	for _, doc := range docs {
		if fault := s.faultOf(doc); fault != nil && doc.Key != records.PausesKey {
			reports = append(reports, records.Report{Key: doc.Key, Fault: fault})
		}
	}
	return reports
}

// faultOf says why a document of any kind cannot be opened, or nil if it can.
func (s *Service) faultOf(doc store.Document) error {
	return cmp.Or(records.FaultOf(doc, s.Now()), notices.FaultOf(doc), timer.FaultOf(doc))
}
