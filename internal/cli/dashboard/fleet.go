// Package dashboard shows the fleet to an operator: as a table for a terminal, as JSON, and as one self-contained page.
//
// A Fleet is a snapshot of the store. Every name, reason and hint in it may have been chosen by a workflow's author, so
// each form shows them as text, never as markup or as commands to a terminal.
package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/usecases"
)

// Filter narrows a snapshot. The zero Filter keeps everything.
type Filter struct {
	Repository string
	Healths    []core.Health
}

func (f Filter) covers(repository string) bool {
	return f.Repository == "" || strings.EqualFold(f.Repository, repository)
}

func (f Filter) keeps(clock core.Status) bool {
	return len(f.Healths) == 0 || slices.Contains(f.Healths, clock.Health) || slices.Contains(f.Healths, clock.UnderlyingHealth)
}

// describe names the clocks that are kept, or is empty if all are.
func (f Filter) describe() string {
	var parts []string
	if f.Repository != "" {
		parts = append(parts, "of "+f.Repository)
	}
	if len(f.Healths) > 0 {
		parts = append(parts, "whose health is "+joinHealths(f.Healths, " or "))
	}
	return strings.Join(parts, " ")
}

// ParseHealth reads a health's name, in any case.
func ParseHealth(text string) (core.Health, error) {
	health := core.Health(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(core.Healths(), health) {
		return "", fmt.Errorf("%q is not one of %s", text, joinHealths(core.Healths(), ", "))
	}
	return health, nil
}

func joinHealths(healths []core.Health, separator string) string {
	names := make([]string, len(healths))
	for i, health := range healths {
		names[i] = string(health)
	}
	return strings.Join(names, separator)
}

// Fleet is the state of the clocks, pools and pauses at one time.
type Fleet struct {
	At     time.Time
	Filter Filter
	// Known tells whether the filter's repository has any clock, of any health.
	Known bool
	// Clocks has the worst first.
	Clocks []core.Status
	// LeftOut counts the clocks that need attention, but have none of the filter's healths.
	LeftOut int
	Pools   []money.PoolUse
	Pauses  []core.Pause
	Faults  []Fault
	// Spend is empty until [Fleet.GatherSpend].
	Spend books.Report
}

// Fault is a record that could not be opened.
type Fault struct {
	Record string `json:"record"`
	Error  string `json:"error"`
}

// FaultOf names the record of a report that has a fault.
func FaultOf(report records.Report) Fault {
	return Fault{Record: report.Key.Partition + "/" + report.Key.Name, Error: report.Fault.Error()}
}

// Gather takes a snapshot, and calls onWorkflow after each workflow that it reads.
func Gather(ctx context.Context, service *usecases.Set, filter Filter, onWorkflow func()) (Fleet, error) {
	fleet := Fleet{At: service.Now(), Filter: filter}
	for report, err := range service.Fleet().Survey(ctx) {
		if err != nil {
			return Fleet{}, err
		}
		fleet.add(report)
		onWorkflow()
	}
	sortClocks(fleet.Clocks)
	pauses, err := service.Pauses(ctx)
	if err != nil && !errors.Is(err, records.ErrDamaged) { // The survey has reported that.
		return Fleet{}, err
	}
	for _, key := range slices.Sorted(maps.Keys(pauses)) {
		if key == core.Everything || filter.covers(key) {
			fleet.Pauses = append(fleet.Pauses, pauses[key])
		}
	}
	if fleet.Pools, err = service.PoolUses(ctx); err != nil {
		fleet.Faults = append(fleet.Faults, Fault{Record: "the pools", Error: err.Error()})
	}
	return fleet, nil
}

func (f *Fleet) add(report records.Report) {
	if report.Fault != nil {
		// Its repository's name is inside it, so no filter can rule it out.
		f.Faults = append(f.Faults, FaultOf(report))
	}
	for _, clock := range report.Clocks {
		if !f.Filter.covers(clock.Repository) {
			continue
		}
		f.Known = true
		if f.Filter.keeps(clock) {
			f.Clocks = append(f.Clocks, clock)
		} else if needsAttention(clock) {
			f.LeftOut++
		}
	}
}

// needsAttention looks through a pause, which mends nothing.
func needsAttention(clock core.Status) bool { return clock.UnderlyingHealth.Unhealthy() }

// healthsOf lists what a clock is shown and counted as, worst first: a pause does not hide a fault.
func healthsOf(clock core.Status) []core.Health {
	if clock.Health != clock.UnderlyingHealth && needsAttention(clock) {
		return []core.Health{clock.UnderlyingHealth, clock.Health}
	}
	return []core.Health{clock.Health}
}

// rank is 0 for the worst health.
func rank(clock core.Status) int { return slices.Index(core.Healths(), healthsOf(clock)[0]) }

func sortClocks(clocks []core.Status) {
	slices.SortFunc(clocks, func(a, b core.Status) int {
		if worse := rank(a) - rank(b); worse != 0 {
			return worse
		}
		if a.Repository != b.Repository {
			return cmp.Or(cmp.Compare(strings.ToLower(a.Repository), strings.ToLower(b.Repository)), cmp.Compare(a.Repository, b.Repository))
		}
		return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.Job, b.Job), cmp.Compare(a.Scope, b.Scope),
			cmp.Compare(a.Branch, b.Branch), cmp.Compare(orEmpty(a.Step), orEmpty(b.Step)))
	})
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
