package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"duegate/core"
)

func (a *application) pause(ctx context.Context) error {
	pause := a.locate(ctx)
	pause.Reason, pause.Until = a.Reason, a.end(a.outcome.At)
	others, err := a.Pauses(ctx)
	if err == nil {
		err = a.Pause(ctx, pause)
	}
	if err != nil {
		return err
	}
	a.outcome.Pause, a.outcome.Changed = &pause, 1
	if replaced, found := others.At(pause); found {
		a.outcome.Replaced = &replaced
	}
	others.Remove(pause)
	if wider, paused := others.Over(pause, pause.Until); paused {
		a.outcome.Wider = &wider
	}
	a.listCovered(ctx, pause)
	return nil
}

func (a *application) resume(ctx context.Context) error {
	place := a.locate(ctx)
	// It may have been paused under this name, or under another that it had before.
	byName := place
	byName.RepositoryID = 0
	for _, spelling := range []core.Pause{byName, place} {
		lifted, err := a.Resume(ctx, spelling)
		if err != nil {
			return err
		}
		if lifted {
			a.outcome.Changed++
		}
	}
	a.outcome.Pause = &place
	a.listCovered(ctx, place)
	remaining, err := a.Pauses(ctx)
	if wider, paused := remaining.Over(place, a.Now()); paused {
		a.outcome.Wider = &wider
	}
	for _, key := range slices.Sorted(maps.Keys(remaining)) {
		if place.Covers(remaining[key]) {
			a.outcome.Within = append(a.outcome.Within, remaining[key])
		}
	}
	return err
}

// locate is the place that the selector means. A repository gets the id of the one that last asked under its name.
func (a *application) locate(ctx context.Context) core.Pause {
	place := core.Pause{Repository: cmp.Or(a.Selector.Repository, core.Everything), RepositoryID: a.Selector.RepositoryID, Workflow: a.Selector.Workflow}
	if !a.Selector.OneRepository() {
		return place
	}
	found, err := a.Snapshot(ctx, Selector{Repository: a.Selector.Repository, RepositoryID: a.Selector.RepositoryID})
	if err != nil {
		a.outcome.Unlocated = err.Error()
	}
	if len(found.Clocks) > 0 {
		newest := slices.MaxFunc(found.Clocks, func(a, b core.Status) int { return a.LastAskedAt.Compare(*b.LastAskedAt) })
		if place.RepositoryID = newest.RepositoryID; a.Selector.Repository == "" {
			place.Repository = newest.Repository
		}
	}
	return place
}

// listCovered comes after the change, so that the fleet's pause does not wait for a scan.
func (a *application) listCovered(ctx context.Context, place core.Pause) {
	if a.Selector.OneRepository() && place.RepositoryID == 0 {
		return
	}
	found, err := a.look(ctx, Selector{Repository: place.Repository, RepositoryID: place.RepositoryID, Workflow: place.Workflow})
	if a.outcome.Matched = len(found.Clocks); err != nil {
		a.outcome.Unlocated = err.Error()
	}
	if place.Repository != core.Everything {
		a.outcome.Clocks = found.Clocks
	}
}
