package fleet

import (
	"context"
	"maps"
	"slices"
	"strings"

	"duegate/internal/logbook"
	"duegate/internal/records"
)

// LogPage asks for the newest entries of the log.
type LogPage struct {
	Limit int `json:"limit"`
	// Before is the id of an entry. Only older ones are wanted.
	Before string `json:"before,omitzero"`
}

// readLog reads the logs of the repositories that were named, or else the whole log.
func (s *Service) readLog(ctx context.Context, g *gathering) error {
	page, partitions := g.picker.Log, []string{records.WholeLog}
	if g.picker.OneRepository() && len(g.names) > 0 {
		partitions = []string{records.LogOf(0)}
		for _, id := range slices.Sorted(maps.Keys(g.names)) {
			partitions = append(partitions, records.LogOf(id))
		}
	}
	for _, partition := range partitions {
		taken := 0
		for entry, err := range s.Log(ctx, partition) {
			if err != nil {
				return err
			}
			if entry.ID <= page.Before || !g.picksEntry(entry) {
				continue
			}
			if g.Log, taken = append(g.Log, entry), taken+1; taken > page.Limit {
				break
			}
		}
	}
	slices.SortFunc(g.Log, func(a, b logbook.Entry) int { return strings.Compare(a.ID, b.ID) })
	if g.MoreLog = len(g.Log) > page.Limit; g.MoreLog {
		g.Log = g.Log[:page.Limit]
	}
	return nil
}

func (g *gathering) picksEntry(entry logbook.Entry) bool {
	p := g.picker
	return g.picksPlace(entry.Place()) && (entry.Workflow == "" || p.picksWorkflow(entry.Workflow)) && (p.Pool == "" || p.Pool == entry.Pool) &&
		p.finds(entry.Repository, entry.Workflow, entry.Pool, entry.Actor, string(entry.Action), entry.Reason)
}
