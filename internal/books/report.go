package books

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Query says what to report on. Its zero value is this month, for the whole fleet.
type Query struct {
	Month money.Month
	// Repositories picks repositories by their newest name.
	Repositories func(name string) bool
	// Workflows, if it is set, picks among their workflows.
	Workflows func(key store.Key, repository string) bool
	// Baseline is the period of the cron that savings are measured against. Zero is a day, or the tick if that is longer.
	Baseline time.Duration
}

// Report is what was spent and saved in a month. Every figure is an estimate at list prices.
type Report struct {
	Month money.Month `json:"month"`
	// Workflows has the costliest first.
	Workflows []WorkflowSpend `json:"workflows"`
	Totals    money.Figures   `json:"totals"`
	// Months has the totals of Month and the eleven before it, where there are any, oldest first.
	Months []MonthSpend `json:"months"`
	// PricesDate is the day from which the built-in prices apply.
	PricesDate string `json:"prices_date"`
	// Pools are in their current windows or, once the Month is over, its budgets as they stood at its end.
	Pools []money.PoolUse `json:"-"`
	// Known is true if the query picked any repository, whatever it spent.
	Known bool `json:"-"`
	// Faults are the records that could not be opened, and so are in no figure.
	Faults []records.Report `json:"-"`
}

// WorkflowSpend is one workflow's month.
type WorkflowSpend struct {
	RepositoryID int64 `json:"-"`

	Repository string `json:"repository"`
	Workflow   string `json:"workflow"`
	money.Figures
	// Pool is the one that its ticks named in the month, or several between commas, or empty.
	Pool string `json:"pool"`
	// SpendUnknown is true if its dollars leave out unpriced minutes or unseen runs.
	SpendUnknown bool `json:"spend_unknown"`
	// BaselineDays is the period that its saving is measured against.
	BaselineDays float64 `json:"baseline_days"`
	// UnpricedLabels has the labels of up to eight kinds of runner that had no price. A job's several labels are joined by commas.
	UnpricedLabels []string `json:"unpriced_labels"`
}

// PoolSpend is the month of the workflows that named one pool, or with no name of those that named none.
type PoolSpend struct {
	Pool string `json:"pool"`
	money.Figures
}

// ByPool has the costliest first.
func (r Report) ByPool() []PoolSpend {
	sums, rows := map[string]money.Figures{}, []PoolSpend{}
	for _, w := range r.Workflows {
		sums[w.Pool] = sums[w.Pool].Plus(w.Figures)
	}
	for pool, figures := range sums {
		rows = append(rows, PoolSpend{pool, figures})
	}
	slices.SortFunc(rows, func(a, b PoolSpend) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), strings.Compare(a.Pool, b.Pool))
	})
	return rows
}

// MonthSpend is one month's totals.
type MonthSpend struct {
	Month money.Month `json:"month"`
	money.Figures
}

// reportedMonths is how many months' totals a report has.
const reportedMonths = 12

// Report reads the books, and adds what the workflows' journals still hold. It changes nothing.
func (s *Service) Report(ctx context.Context, query Query) (Report, error) {
	now := s.Now()
	r := &reckoning{
		service: s, query: query, now: now, accounts: map[store.Key]*account{}, names: map[string]askedAs{},
		report: Report{Month: cmp.Or(query.Month, money.MonthOf(now)), Workflows: []WorkflowSpend{}, Months: []MonthSpend{}, PricesDate: money.ListDate},
	}
	for doc, err := range s.Store.List(ctx, "") {
		if err == nil && records.HoldsBook(doc.Key) {
			r.readBook(doc)
		} else if err == nil && records.HoldsWorkflow(doc.Key) {
			err = r.readJournal(ctx, doc)
		}
		if err != nil {
			return Report{}, err
		}
	}
	var err error
	if r.report.Pools, err = s.PoolsIn(ctx, r.report.Month); err != nil {
		return Report{}, err
	}
	r.addUp()
	return r.report, nil
}

// reckoning is a report in the making. A store lists a workflow's record and its books in any order.
type reckoning struct {
	service  *Service
	query    Query
	now      time.Time
	accounts map[store.Key]*account
	// names has the name under which each repository last asked, by partition.
	names  map[string]askedAs
	report Report
}

type askedAs struct {
	name string
	run  int64
}

// account is what has been read of one workflow.
type account struct {
	// months has the reported ones by age, and others sums those before them.
	months [reportedMonths]*money.Summary
	others money.Sums
	// repository is its name in the book of the month named.
	repository string
	named      money.Month
	// tallies are the journal's, and ahead has the books as they will be with the journal's entries.
	tallies []money.Tally
	ahead   map[money.Month]money.Summary
}

func (r *reckoning) accountOf(key store.Key) *account {
	if r.accounts[key] == nil {
		r.accounts[key] = &account{}
	}
	return r.accounts[key]
}

// summaryOf is nil for a month that is not reported.
func (r *reckoning) summaryOf(a *account, month money.Month) *money.Summary {
	age := r.report.Month - month
	if age < 0 || age >= reportedMonths || !month.Kept(r.now) {
		return nil
	}
	if a.months[age] == nil {
		a.months[age] = &money.Summary{}
	}
	return a.months[age]
}

func (r *reckoning) readBook(doc store.Document) {
	key, month, badKey := records.PlaceOfBook(doc.Key)
	read, fault := records.OpenSummary(doc)
	if fault != nil {
		r.report.Faults = append(r.report.Faults, records.Report{Key: doc.Key, Fault: fault})
	}
	if fault != nil || badKey != nil || !month.Kept(r.now) {
		return
	}
	a := r.accountOf(key)
	if month > a.named {
		a.repository, a.named = read.Repository, month
	}
	if summary := r.summaryOf(a, month); summary != nil {
		*summary = read
	} else if month < r.report.Month {
		a.others = a.others.Plus(read.Sums)
	}
}

func (r *reckoning) readJournal(ctx context.Context, doc store.Document) (err error) {
	workflow, fault := records.OpenWorkflow(doc, r.now)
	if fault != nil {
		r.report.Faults = append(r.report.Faults, records.Report{Key: doc.Key, Fault: fault})
		return nil //nolint:nilerr // The report names the record, and goes on.
	}
	if workflow.LastRun >= r.names[doc.Key.Partition].run {
		r.names[doc.Key.Partition] = askedAs{workflow.Repository, workflow.LastRun}
	}
	a := r.accountOf(doc.Key)
	if a.tallies = workflow.Journal.Tallies; workflow.Journal.HasCosts() {
		a.ahead, err = r.foldAhead(ctx, doc.Key, workflow.Journal.Entries)
	}
	return err
}

// foldAhead merges a journal's entries with the books in memory, since a book may have some of the same jobs.
func (r *reckoning) foldAhead(ctx context.Context, key store.Key, entries []money.Entry) (ahead map[money.Month]money.Summary, err error) {
	shelf := money.Shelf{Fetch: func(month money.Month) *money.Book {
		doc, unreachable := r.service.Get(ctx, records.BookKey(key, month))
		err = cmp.Or(err, unreachable)
		book, fault := records.OpenBook(doc)
		if fault != nil {
			return &money.Book{} // It is named when it is listed.
		}
		return book
	}}
	journal := money.Journal{Entries: entries}
	journal.Release(func(money.Attempt) bool { return true })
	shelf.Fold(&journal, false, r.now)
	ahead = map[money.Month]money.Summary{}
	for month, book := range shelf.Changed() {
		ahead[month] = book.Summary
	}
	return ahead, err
}

func (r *reckoning) addJournal(a *account) {
	for month, ahead := range a.ahead {
		if summary := r.summaryOf(a, month); summary != nil {
			*summary = ahead
		}
	}
	for _, tally := range a.tallies {
		if summary := r.summaryOf(a, tally.Month()); summary != nil {
			summary.Count(tally)
		}
	}
}

func (r *reckoning) addUp() {
	totals := map[money.Month]money.Figures{}
	for key, a := range r.accounts {
		delete(r.accounts, key)
		repository := cmp.Or(r.names[key.Partition].name, a.repository)
		if r.query.Repositories != nil && !r.query.Repositories(repository) {
			continue
		}
		if r.report.Known = true; r.query.Workflows != nil && !r.query.Workflows(key, repository) {
			continue
		}
		r.addJournal(a)
		sofar := a.others
		for age, stored := range slices.Backward(a.months[:]) {
			if stored == nil || stored.Blank() {
				continue
			}
			summary := stored.Priced(r.service.Prices)
			sofar = sofar.Plus(summary.Sums)
			month, figures := r.report.Month-money.Month(age), summary.Figures(sofar, r.query.Baseline, r.now)
			if totals[month] = totals[month].Plus(figures); age == 0 {
				r.report.Workflows = append(r.report.Workflows, WorkflowSpend{
					Repository: repository, Workflow: key.Name, Figures: figures, Pool: strings.Join(summary.Tally.Pools, ", "), SpendUnknown: figures.Incomplete(),
					RepositoryID: records.RepositoryOf(key),
					BaselineDays: float64(summary.Baseline(r.query.Baseline)) / float64(core.Day), UnpricedLabels: append([]string{}, summary.Unpriced...),
				})
			}
		}
	}
	r.report.Close(totals)
}

// Close gives a report its months' totals, and puts its workflows in order.
func (r *Report) Close(totals map[money.Month]money.Figures) {
	for _, month := range slices.Sorted(maps.Keys(totals)) {
		r.Months = append(r.Months, MonthSpend{month, totals[month]})
	}
	r.Totals = totals[r.Month]
	slices.SortFunc(r.Workflows, func(a, b WorkflowSpend) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), cmp.Compare(b.UnpricedMinutes, a.UnpricedMinutes),
			strings.Compare(a.Repository, b.Repository), strings.Compare(a.Workflow, b.Workflow))
	})
}
