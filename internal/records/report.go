package records

import (
	"context"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/advice"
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
	// StartEntry names the workflow's document in the index of starts, if it should have one.
	StartEntry string
	// BooksBehind is true if its journal holds something overdue.
	BooksBehind bool

	// repository and journal are all that the books need of the workflow.
	repository string
	journal    money.Journal
}

// JournalRecord is the workflow's record with only what the books read of it, which is a small part.
func (r Report) JournalRecord(now time.Time) (store.Document, error) {
	body, err := (&core.Workflow{Repository: r.repository, Journal: r.journal}).Encode(now)
	return store.Document{Key: r.Key, Version: "journal", Format: workflowKind.Format, Body: body}, err
}

// ReportOn opens a repository's workflows together, since one may be another renamed.
func (db *DB) ReportOn(docs []store.Document, pauses core.Pauses) (reports []Report) {
	now := db.Now()
	var keys []store.Key
	var workflows []*core.Workflow
	for _, doc := range docs {
		if workflow, fault := OpenWorkflow(doc, now); fault == nil {
			keys, workflows = append(keys, doc.Key), append(workflows, workflow)
		} else {
			reports = append(reports, Report{Key: doc.Key, Fault: fault})
		}
	}
	name := newestName(workflows)
	for i, workflow := range workflows {
		if name != "" {
			workflow.Repository = name
		}
		report := Report{Key: keys[i], StartEntry: workflow.Starts.Indexed(), Clocks: workflow.Statuses(pauses, now, workflows...), BooksBehind: BooksAreBehind(workflow, now)}
		report.repository, report.journal = workflow.Repository, workflow.Journal
		for i, clock := range report.Clocks {
			report.Clocks[i].Hint = advice.Hint(clock)
		}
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

// ReportOnRepository reads and opens the workflows of one repository.
func (db *DB) ReportOnRepository(ctx context.Context, id int64, pauses core.Pauses) (reports []Report, err error) {
	for docs, err := range db.Partitions(ctx, RepositoryPartition(id)) {
		if err != nil {
			return nil, err
		}
		reports = append(reports, db.ReportOn(docs, pauses)...)
	}
	return reports, nil
}
