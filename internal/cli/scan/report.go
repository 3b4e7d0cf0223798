package scan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
)

// The states of a workflow that scan acts on. All but unknown are GitHub's.
const (
	stateActive   = "active"
	stateInactive = "disabled_inactivity"
	stateDeleted  = "deleted"
	stateUnknown  = "unknown"
)

// Report is what a scan found. Its minutes and dollars are estimates, for the whole period.
type Report struct {
	Since      time.Time `json:"since"`
	Until      time.Time `json:"until"`
	PricesDate string    `json:"prices_date"`
	// Repositories counts those that were scanned, and Archived those that were passed over.
	Repositories int `json:"repositories"`
	Archived     int `json:"archived"`
	// Workflows has the costliest first.
	Workflows []Workflow `json:"workflows"`
	Totals    Figures    `json:"totals"`
	// Disabled has the workflows that GitHub disabled for inactivity, whether or not they ran in the period.
	Disabled []Place  `json:"disabled"`
	Unread   []Unread `json:"unread"`
	Notes    []string `json:"notes"`
}

// Place is a workflow file of a repository.
type Place struct {
	Repository string `json:"repository"`
	Workflow   string `json:"workflow"`
}

func (p Place) name() string { return p.Repository + " " + p.Workflow }

func (p Place) compare(other Place) int {
	return cmp.Or(strings.Compare(p.Repository, other.Repository), strings.Compare(p.Workflow, other.Workflow))
}

// Workflow is one that had scheduled runs.
type Workflow struct {
	Place
	State  string `json:"state"`
	Public bool   `json:"public"`
	Figures
	UnpricedLabels []string `json:"unpriced_labels"`
}

// Figures can be added up.
type Figures struct {
	Runs          int `json:"runs"`
	FailedRuns    int `json:"failed_runs"`
	UnchangedRuns int `json:"unchanged_runs"`
	// SkippedRuns left the work out already.
	SkippedRuns     int          `json:"skipped_runs"`
	Minutes         int64        `json:"minutes"`
	UnpricedMinutes int64        `json:"unpriced_minutes"`
	Dollars         money.Amount `json:"dollars"`
	// Savings and SavedMinutes are by policy, after the gate's own minute on each tick, so they may be negative.
	Savings      map[string]money.Amount `json:"savings"`
	SavedMinutes map[string]int64        `json:"saved_minutes"`
}

func noFigures() Figures {
	f := Figures{Savings: map[string]money.Amount{}, SavedMinutes: map[string]int64{}}
	for _, p := range policies {
		f.Savings[p.name], f.SavedMinutes[p.name] = 0, 0
	}
	return f
}

func (f *Figures) add(other Figures) {
	f.Runs += other.Runs
	f.FailedRuns += other.FailedRuns
	f.UnchangedRuns += other.UnchangedRuns
	f.SkippedRuns += other.SkippedRuns
	f.Minutes += other.Minutes
	f.UnpricedMinutes += other.UnpricedMinutes
	f.Dollars += other.Dollars
	for _, p := range policies {
		f.Savings[p.name] += other.Savings[p.name]
		f.SavedMinutes[p.name] += other.SavedMinutes[p.name]
	}
}

// count takes the ticks oldest first.
func (w *Workflow) count(ticks []tick) {
	w.Figures, w.UnpricedLabels = noFigures(), []string{}
	var cost money.Cost
	var before evidence.Run
	for _, t := range ticks {
		if t.failed() {
			w.FailedRuns++
		}
		if t.SHA != "" && t.SHA == before.SHA && before.Conclusion == success {
			w.UnchangedRuns++
		}
		if t.leftTheWorkOut() && !t.failed() {
			w.SkippedRuns++
		}
		for _, label := range t.unpriced {
			if !slices.Contains(w.UnpricedLabels, label) {
				w.UnpricedLabels = append(w.UnpricedLabels, label)
			}
		}
		cost, before = cost.Plus(t.cost), t.Run
	}
	w.Runs, w.Minutes, w.UnpricedMinutes, w.Dollars = len(ticks), cost.Minutes, cost.UnpricedMinutes, cost.Dollars
}

// save takes what asking costs, on every tick, off the cost of the ticks that the policy refused.
func (w *Workflow) save(p policy, refused, asking money.Cost) {
	w.Savings[p.name] = refused.Dollars - money.Amount(w.Runs)*asking.Dollars
	w.SavedMinutes[p.name] = refused.Minutes - int64(w.Runs)*asking.Minutes
}

const usualRetention = 90 * core.Day

func newReport(since, now time.Time) Report {
	r := Report{
		Since: since.UTC().Truncate(time.Second), Until: now.UTC().Truncate(time.Second), PricesDate: money.ListDate,
		Workflows: []Workflow{}, Totals: noFigures(), Disabled: []Place{}, Unread: []Unread{}, Notes: []string{},
	}
	if now.Sub(since).Truncate(core.Day) > usualRetention {
		r.Notes = append(r.Notes, "GitHub keeps runs for 90 days unless the owner says otherwise, so the period's oldest may be missing.")
	}
	return r
}

// finish puts in order what came in any. Where dollars cannot tell workflows apart, unknown comes before free.
func (r *Report) finish() {
	slices.SortFunc(r.Workflows, func(a, b Workflow) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), cmp.Compare(b.UnpricedMinutes, a.UnpricedMinutes),
			cmp.Compare(b.Minutes, a.Minutes), a.compare(b.Place))
	})
	for _, w := range r.Workflows {
		r.Totals.add(w.Figures)
	}
	slices.SortFunc(r.Disabled, Place.compare)
	slices.SortStableFunc(r.Unread, func(a, b Unread) int { return strings.Compare(a.Repository, b.Repository) })
	r.Unread = slices.CompactFunc(r.Unread, func(a, b Unread) bool { return a.Repository == b.Repository })
}
