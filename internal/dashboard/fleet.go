// Package dashboard has the views of a snapshot: a table for a terminal, JSON, a job's story, the report and the page.
//
// Every name, reason and hint in a snapshot may have been chosen by a workflow's author, so each view shows them as text,
// never as markup or as commands to a terminal.
package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/fleet"
)

// Fleet is a snapshot with its views.
type Fleet fleet.Snapshot

// Outline has a line for each clock, worst first. The caller may reorder it.
func (f Fleet) Outline() []*fleet.Line { return fleet.Snapshot(f).Outline() }

// Total counts the clocks.
func (f Fleet) Total() int { return len(f.Clocks) + len(f.Lines) }

// only names the clocks that the selector keeps, or is empty if it keeps all.
func (f Fleet) only() string {
	var parts []string
	if f.Selector.Repository != "" {
		parts = append(parts, "of "+f.Selector.Repository)
	}
	if len(f.Selector.Healths) > 0 {
		parts = append(parts, "whose health is "+joinHealths(f.Selector.Healths, " or "))
	}
	return strings.Join(parts, " ")
}

// ParseHealth reads a health's name, in any case.
func ParseHealth(text string) (core.Health, error) {
	health := core.Health(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(fleet.Shown(), health) {
		return "", fmt.Errorf("%q is not one of %s", text, joinHealths(fleet.Shown(), ", "))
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
