package gate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/money"
	"duegate/internal/store"
)

// SpendQuery says what to report on. Its zero value is this month, for the whole fleet.
type SpendQuery struct {
	Month money.Month
	// Repositories picks repositories by their newest name.
	Repositories func(name string) bool
	// Baseline is the period of the cron that savings are measured against. Zero is a day, or the tick if that is longer.
	Baseline time.Duration
	// Step is called for each workflow that is read.
	Step func()
}

// SpendReport is what was spent and saved in a month. Every figure is an estimate at list prices.
type SpendReport struct {
	Month money.Month `json:"month"`
	// Workflows has the costliest first.
	Workflows []WorkflowSpend `json:"workflows"`
	Totals    money.Figures   `json:"totals"`
	// Months has the totals of every month that has any, oldest first.
	Months []MonthSpend `json:"months"`
	// PricesDate is the day from which the built-in prices apply.
	PricesDate string `json:"prices_date"`
	// Pools are in their current windows, whatever the Month.
	Pools []core.PoolUse `json:"-"`
	// Faults are the records that could not be opened, and so are in no figure.
	Faults []Report `json:"-"`
}

// WorkflowSpend is one workflow's month.
type WorkflowSpend struct {
	Repository string `json:"repository"`
	Workflow   string `json:"workflow"`
	money.Figures
	// BaselineDays is the period that its saving is measured against.
	BaselineDays float64 `json:"baseline_days"`
	// UnpricedLabels has the labels of up to eight kinds of runner that had no price. A job's several labels are joined by commas.
	UnpricedLabels []string `json:"unpriced_labels"`
}

// MonthSpend is one month's totals.
type MonthSpend struct {
	Month money.Month `json:"month"`
	money.Figures
}

// SpendReport reads the books, and adds what the workflows' journals still hold. It changes nothing.
func (s *Service) SpendReport(ctx context.Context, query SpendQuery) (SpendReport, error) {
	now := s.Now()
	r := &reckoning{
		service: s, query: query, now: now, journals: map[store.Key]*journalOf{}, names: map[string]askedAs{},
		totals: map[money.Month]money.Figures{},
		report: SpendReport{Month: cmp.Or(query.Month, money.MonthOf(now)), Workflows: []WorkflowSpend{}, Months: []MonthSpend{}, PricesDate: money.ListDate},
	}
	// Two passes keep in memory one journal a workflow, where one pass would keep all of its months.
	err := r.readJournals(ctx)
	if err == nil {
		err = r.readBooks(ctx)
	}
	if err == nil {
		r.report.Pools, err = s.PoolUses(ctx)
	}
	if err != nil {
		return SpendReport{}, err
	}
	for _, month := range slices.Sorted(maps.Keys(r.totals)) {
		r.report.Months = append(r.report.Months, MonthSpend{month, r.totals[month]})
	}
	r.report.Totals = r.totals[r.report.Month]
	slices.SortFunc(r.report.Workflows, func(a, b WorkflowSpend) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), cmp.Compare(b.UnpricedMinutes, a.UnpricedMinutes),
			strings.Compare(a.Repository, b.Repository), strings.Compare(a.Workflow, b.Workflow))
	})
	return r.report, nil
}

// reckoning is a report in the making.
type reckoning struct {
	service  *Service
	query    SpendQuery
	now      time.Time
	journals map[store.Key]*journalOf
	// names has the name under which each repository last asked, by partition.
	names  map[string]askedAs
	totals map[money.Month]money.Figures
	report SpendReport
}

type askedAs struct {
	name string
	run  int64
}

// journalOf is what a workflow's record adds to its books.
type journalOf struct {
	tallies []money.Tally
	// ahead has the months that the journal's entries change, as they will be once those are folded.
	ahead map[money.Month]money.Summary
}

func (r *reckoning) readJournals(ctx context.Context) error {
	for doc, err := range r.service.Store.List(ctx, "") {
		if err != nil {
			return err
		}
		if !holdsWorkflow(doc.Key) {
			continue
		}
		if r.query.Step != nil {
			r.query.Step()
		}
		workflow, fault := openWorkflow(doc, r.now)
		if fault != nil {
			r.report.Faults = append(r.report.Faults, Report{Key: doc.Key, Fault: fault})
			continue
		}
		if workflow.LastRun >= r.names[doc.Key.Partition].run {
			r.names[doc.Key.Partition] = askedAs{workflow.Repository, workflow.LastRun}
		}
		j := &journalOf{tallies: workflow.Journal.Tallies}
		if r.journals[doc.Key] = j; workflow.Journal.HasCosts() {
			if err := r.foldAhead(ctx, doc.Key, workflow.Journal.Entries, j); err != nil {
				return err
			}
		}
	}
	return nil
}

// foldAhead merges a journal's entries with the books in memory, since a book may have some of the same jobs.
func (r *reckoning) foldAhead(ctx context.Context, key store.Key, entries []money.Entry, j *journalOf) (err error) {
	shelf := money.Shelf{Fetch: func(month money.Month) *money.Book {
		doc, unreachable := r.service.get(ctx, bookKey(key, month))
		err = cmp.Or(err, unreachable)
		book, fault := openBook(doc)
		if fault != nil {
			return &money.Book{} // The second pass names it.
		}
		return book
	}}
	journal := money.Journal{Entries: entries}
	journal.Release(func(money.Attempt) bool { return true })
	shelf.Fold(&journal, func(*money.Entry, money.Draw) (int64, bool) { return 0, true }, false, r.now)
	j.ahead = map[money.Month]money.Summary{}
	for month, book := range shelf.Changed() {
		j.ahead[month] = book.Summary
	}
	return err
}

func (r *reckoning) readBooks(ctx context.Context) error {
	for docs, err := range r.service.partitions(ctx, "") {
		if err != nil {
			return err
		}
		if len(docs) == 0 || !holdsBook(docs[0].Key) {
			continue
		}
		workflows := map[store.Key]map[money.Month]money.Summary{}
		for _, doc := range docs {
			key, month, badKey := placeOf(doc.Key)
			summary, fault := openSummary(doc)
			switch {
			case fault != nil:
				r.report.Faults = append(r.report.Faults, Report{Key: doc.Key, Fault: fault})
			case badKey != nil:
			case workflows[key] == nil:
				workflows[key] = map[money.Month]money.Summary{month: summary}
			default:
				workflows[key][month] = summary
			}
		}
		for key, months := range workflows {
			r.add(key, months)
		}
	}
	for key := range r.journals {
		r.add(key, map[money.Month]money.Summary{})
	}
	return nil
}

// add reckons one workflow, and is done with its journal.
func (r *reckoning) add(key store.Key, months map[money.Month]money.Summary) {
	j := cmp.Or(r.journals[key], &journalOf{})
	delete(r.journals, key)
	maps.Copy(months, j.ahead)
	for _, tally := range j.tallies {
		summary := months[tally.Month()]
		summary.Count(tally)
		months[tally.Month()] = summary
	}
	maps.DeleteFunc(months, func(month money.Month, summary money.Summary) bool { return !month.Kept(r.now) || summary.Blank() })
	var ever money.Sums
	repository := r.names[key.Partition].name
	for _, month := range slices.Backward(slices.Sorted(maps.Keys(months))) {
		ever, repository = ever.Plus(months[month].Sums), cmp.Or(repository, months[month].Repository)
	}
	if r.query.Repositories != nil && !r.query.Repositories(repository) {
		return
	}
	for month, summary := range months {
		figures := summary.Figures(ever, r.query.Baseline, r.now)
		if r.totals[month] = r.totals[month].Plus(figures); month == r.report.Month {
			r.report.Workflows = append(r.report.Workflows, WorkflowSpend{
				Repository: repository, Workflow: key.Name, Figures: figures,
				BaselineDays: float64(summary.Baseline(r.query.Baseline)) / float64(core.Day), UnpricedLabels: append([]string{}, summary.Unpriced...),
			})
		}
	}
}
