package notices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Findings are what a survey found that a destination may have to hear of.
type Findings struct {
	// faults are the clocks that are unhealthy or retired.
	faults    map[notice.Subject][]notice.Clock
	overrides []logbook.Entry
}

// Add keeps those of a report.
func (f *Findings) Add(report records.Report) {
	if f.faults == nil {
		f.faults = map[notice.Subject][]notice.Clock{}
	}
	if len(report.Clocks) > 0 && report.Clocks[0].Override != nil {
		clock := report.Clocks[0]
		entry := logbook.OfOverride(*clock.Override)
		entry.Repository, entry.RepositoryID, entry.Workflow = clock.Repository, clock.RepositoryID, clock.Workflow
		f.overrides = append(f.overrides, entry)
	}
	for _, status := range report.Clocks {
		if status.UnderlyingHealth == core.HealthOK {
			continue
		}
		if clock := notice.ClockOf(subjectOfWorkflow(report.Key), status); clock.Newsworthy() {
			f.faults[clock.Subject] = append(f.faults[clock.Subject], clock)
		}
	}
}

// plan is what one destination is owed. It holds for as long as the outbox is as it was read.
type plan struct {
	doc    store.Document
	outbox outbox
	// messages begins with the outbox's batch, if that is in doubt.
	messages []notice.Message
	unspoken []notice.Notice
	// marks are the documents as they were listed.
	marks map[notice.Subject]store.Document
	// unopened is the fault of a document of marks. Its workflow is left out, since nobody knows what was told.
	unopened error
}

func (s *Service) openOutbox(ctx context.Context, to notice.Destination) (doc store.Document, box outbox, err error) {
	if doc, err = s.Get(ctx, outboxKey(to)); err == nil {
		err = withRemedy(outboxKind.open(doc, &box))
	}
	return doc, box, err
}

func withRemedy(err error) error {
	if errors.Is(err, records.ErrDamaged) {
		return fmt.Errorf("%w: `duegate forget --damaged` removes it", err)
	}
	return err
}

// fill works out the messages. It changes nothing in the store.
func (p *plan) fill(ctx context.Context, s *Service, to notice.Destination, found Findings) error {
	heard, unknown := map[notice.Subject]notice.Heard{}, map[notice.Subject]bool{}
	p.marks = map[notice.Subject]store.Document{}
	for doc, err := range s.Store.List(ctx, outboxKey(to).Partition) {
		if err != nil {
			return err
		}
		if doc.Key.Name == outboxName {
			continue
		}
		subject, one := subjectOfHeard(doc.Key), notice.Heard{}
		if err := heardKind.open(doc, &one); err != nil {
			unknown[subject], p.unopened = true, withRemedy(err)
		}
		heard[subject], p.marks[subject] = one, doc
	}
	now := s.Now()
	if batch := p.outbox.Batch; batch != nil && p.outbox.InDoubt {
		p.messages = append(p.messages, *batch)
		_, groups := notice.BySubject(batch.Notices)
		for subject, notices := range groups {
			heard[subject] = heard[subject].After(notices, now)
		}
	}

	suspects := map[notice.Subject]bool{}
	for _, subject := range slices.Concat(slices.Collect(maps.Keys(found.faults)), slices.Collect(maps.Keys(heard))) {
		if !unknown[subject] && subject != notice.Controls && len(notice.NewsOf(subject, found.faults[subject], heard[subject], to.Filters, now).Notices) > 0 {
			suspects[subject] = true
		}
	}
	current, err := s.reread(ctx, suspects)
	if err != nil {
		return err
	}
	var news []notice.News
	for subject, clocks := range current {
		if one := notice.NewsOf(subject, clocks, heard[subject], to.Filters, now); len(one.Notices) > 0 {
			news = append(news, one)
		}
	}
	if to.Style != notice.PerWorkflow && !unknown[notice.Controls] {
		controls, err := s.controlNews(ctx, to, found, heard[notice.Controls])
		if err != nil {
			return err
		}
		news = append(news, controls)
	}
	// An issue belongs in a repository, and a pool has none.
	if to.Style != notice.PerWorkflow {
		pools, err := s.PoolUses(ctx)
		if err != nil {
			return err
		}
		for _, pool := range pools {
			if subject := (notice.Subject{Pool: pool.Name}); !unknown[subject] {
				news = append(news, notice.BudgetNews(pool, heard[subject], now))
			}
		}
	}
	for _, one := range news {
		notice.Link(s.Console, one.Notices)
		notice.Link(s.Console, one.Remaining)
	}
	messages, unspoken := notice.Pack(to.Style, news)
	if p.messages, p.unspoken = append(p.messages, messages...), unspoken; to.Style == notice.PerWorkflow {
		p.putSetbacksLast(to, now)
	}
	return nil
}

// putSetbacksLast puts the issues that have failed behind the rest, the longest untried first, so that none keeps another
// from its turn. It forgets the setbacks of those that are no longer owed.
func (p *plan) putSetbacksLast(to notice.Destination, now time.Time) {
	owed := map[string]notice.Setback{}
	for _, message := range p.messages {
		if setback, failed := p.outbox.Setbacks[setbackName(to, message)]; failed {
			owed[setbackName(to, message)] = setback
		}
	}
	p.outbox.Setbacks = owed
	p.messages = slices.DeleteFunc(p.messages, func(m notice.Message) bool { return owed[setbackName(to, m)].Rests(now) })
	slices.SortStableFunc(p.messages, func(a, b notice.Message) int {
		return owed[setbackName(to, a)].Last.Compare(owed[setbackName(to, b)].Last)
	})
}

func setbackName(to notice.Destination, message notice.Message) string {
	return heardKey(to, message.Notices[0].Subject).Name
}

// reread returns all the clocks that these workflows have now. The survey kept no healthy clock, and another sweep may have
// told newer news since. A workflow whose record cannot be opened is left out, so that it passes for neither well nor gone.
func (s *Service) reread(ctx context.Context, subjects map[notice.Subject]bool) (map[notice.Subject][]notice.Clock, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	pauses, err := s.Pauses(ctx)
	if errors.Is(err, records.ErrUnreachable) {
		return nil, err
	}
	current, repositories := map[notice.Subject][]notice.Clock{}, map[int64]bool{}
	for subject := range subjects {
		current[subject], repositories[subject.RepositoryID] = nil, true
	}
	for _, id := range slices.SortedFunc(maps.Keys(repositories), cmp.Compare) {
		reports, err := s.ReportOnRepository(ctx, id, pauses)
		if err != nil {
			return nil, err
		}
		for _, report := range reports {
			switch subject := subjectOfWorkflow(report.Key); {
			case report.Fault != nil:
				delete(current, subject)
			case subjects[subject]:
				for _, status := range report.Clocks {
					current[subject] = append(current[subject], notice.ClockOf(subject, status))
				}
			}
		}
	}
	return current, nil
}
