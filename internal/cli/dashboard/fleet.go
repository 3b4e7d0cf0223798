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
	"duegate/internal/cli"
	"duegate/internal/gate"
)

// Filter narrows a snapshot. The zero Filter keeps everything.
type Filter struct {
	Repository string
	Healths    []core.Health
}

func (f Filter) covers(repository string) bool {
	return f.Repository == "" || strings.EqualFold(f.Repository, repository)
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
	Pools  []core.PoolUse
	Pauses []core.Pause
	Faults []Fault
}

// Fault is a record that could not be opened.
type Fault struct {
	Record string `json:"record"`
	Error  string `json:"error"`
}

// FaultOf names the record of a report that has a fault.
func FaultOf(report gate.Report) Fault {
	return Fault{Record: report.Key.Partition + "/" + report.Key.Name, Error: report.Fault.Error()}
}

// Gather takes a snapshot, and calls onWorkflow after each workflow that it reads.
func Gather(ctx context.Context, service *gate.Service, filter Filter, onWorkflow func()) (Fleet, error) {
	fleet := Fleet{At: service.Now(), Filter: filter}
	for report, err := range service.Survey(ctx) {
		if err != nil {
			return Fleet{}, err
		}
		fleet.add(report)
		onWorkflow()
	}
	sortClocks(fleet.Clocks)
	pauses, err := service.Pauses(ctx)
	if err != nil && !errors.Is(err, gate.ErrDamaged) { // The survey has reported that.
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

func (f *Fleet) add(report gate.Report) {
	if report.Fault != nil {
		// Its repository's name is inside it, so no filter can rule it out.
		f.Faults = append(f.Faults, FaultOf(report))
	}
	for _, clock := range report.Clocks {
		if !f.Filter.covers(clock.Repository) {
			continue
		}
		f.Known = true
		if len(f.Filter.Healths) == 0 || slices.Contains(f.Filter.Healths, clock.Health) || slices.Contains(f.Filter.Healths, clock.UnderlyingHealth) {
			f.Clocks = append(f.Clocks, clock)
		}
	}
}

func sortClocks(clocks []core.Status) {
	worstFirst := core.Healths()
	slices.SortFunc(clocks, func(a, b core.Status) int {
		if a.Health != b.Health {
			return slices.Index(worstFirst, a.Health) - slices.Index(worstFirst, b.Health)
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

// tally is how many clocks have a health.
type tally struct {
	Health core.Health
	Clocks int
}

// tallies has every health, worst first.
func (f Fleet) tallies() []tally {
	counts := map[core.Health]int{}
	for _, clock := range f.Clocks {
		counts[clock.Health]++
	}
	var tallies []tally
	for _, health := range core.Healths() {
		tallies = append(tallies, tally{health, counts[health]})
	}
	return tallies
}

// size counts the clocks and their repositories, in words.
func (f Fleet) size() string {
	repositories := map[string]bool{}
	for _, clock := range f.Clocks {
		repositories[strings.ToLower(clock.Repository)] = true
	}
	return cli.Count(len(f.Clocks), "clock", "clocks") + " in " + cli.Count(len(repositories), "repository", "repositories")
}

// Summary is one sentence that counts the clocks by health.
func (f Fleet) Summary() string {
	switch {
	case len(f.Clocks) > 0:
	case f.Filter.describe() != "":
		return "There is no clock " + f.Filter.describe() + "."
	case len(f.Faults) > 0:
		return "No clock could be read."
	default:
		return "There are no clocks yet. One appears when a workflow first asks."
	}
	var parts []string
	for _, t := range f.tallies() {
		if t.Clocks > 0 {
			parts = append(parts, cli.Count(t.Clocks, string(t.Health), string(t.Health)))
		}
	}
	return f.size() + ": " + strings.Join(parts, ", ") + "."
}
