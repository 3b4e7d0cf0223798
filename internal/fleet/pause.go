package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/request"
)

// checkPlace refuses a selector that a pause could not honour, rather than pause more than was asked.
func checkPlace(s Selector) error {
	var badRepository, badWorkflow error
	if s.Repository != "" {
		_, badRepository = request.ParseRepositories(s.Repository)
	}
	if s.Workflow != "" {
		_, badWorkflow = request.ParseWorkflowFile(s.Workflow)
	}
	switch anyRepository := s.Repository != "" || s.RepositoryID != 0; {
	case s.Pool != "" && (anyRepository || s.Workflow != ""):
		return badField("pool", errors.New("a pool is paused whole: name no repository or workflow"))
	case s.Workflow != "" && !anyRepository:
		return badField("workflow", errors.New("name its repository too"))
	case s.Names != Names{} || s.WorkflowPattern != "" || s.Clock != "" || s.Search != "" || len(s.Healths) > 0:
		return badField("selector", errors.New("a pause covers a pool, repositories or a workflow, and nothing finer"))
	}
	return cmp.Or(badField("repository", badRepository), badField("workflow", badWorkflow))
}

func (a *application) pause(ctx context.Context) error {
	pause, clocks := a.locate(ctx)
	// The fleet's pauses share one record, which a writer could otherwise fill with made-up names.
	if !a.Actor.Operator && !slices.ContainsFunc(clocks, func(clock core.Status) bool { return pause.Covers(clock.Place()) }) {
		return &Refusal{Forbidden, "only an operator may pause what has no clock yet: check the spelling of " + logbook.PlaceName(pause)}
	}
	pause.Reason, pause.Until = a.Reason, a.end(a.outcome.At)
	pause.By, pause.ByWriter, pause.Since = a.Actor.Name, !a.Actor.Operator, a.since()
	others, err := a.Pauses(ctx)
	if err == nil {
		err = a.Pause(ctx, pause)
	}
	if err != nil {
		return err
	}
	a.outcome.Pause, a.outcome.Changed = &pause, 1
	for _, replaced := range others.At(pause) {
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
	place, _ := a.locate(ctx)
	// It may have been paused under this name, or under another that it had before.
	spellings := []core.Pause{place}
	if a.Selector.RepositoryID == 0 && place.RepositoryID != 0 {
		spellings = append(spellings, core.Pause{Repository: place.Repository, Workflow: place.Workflow})
	}
	for _, spelling := range spellings {
		lifted, err := a.Resume(ctx, spelling)
		if err != nil {
			return err
		}
		if lifted {
			a.Once, a.outcome.Changed = "", a.outcome.Changed+1
		}
	}
	a.outcome.Pause = &place
	a.listCovered(ctx, place)
	remaining, err := a.Pauses(ctx)
	if wider, paused := remaining.Over(place, a.Now()); paused {
		a.outcome.Wider = &wider
	}
	for _, pause := range remaining.Sorted() {
		if place.Covers(pause) && a.Actor.seesPlace(pause, nil) {
			a.outcome.Within = append(a.outcome.Within, pause)
		}
	}
	return err
}

// locate is the place that the selector means. A repository gets the id of the one that last asked under its name.
func (a *application) locate(ctx context.Context) (core.Pause, []core.Status) {
	if a.Selector.Pool != "" {
		return core.Pause{Pool: a.Selector.Pool}, nil
	}
	place := core.Pause{Repository: a.Selector.Repository, RepositoryID: a.Selector.RepositoryID, Workflow: a.Selector.Workflow}
	if !a.Selector.OneRepository() {
		place.Repository = cmp.Or(place.Repository, core.Everything)
		return place, nil
	}
	found, err := a.Snapshot(ctx, Selector{Repository: a.Selector.Repository, RepositoryID: a.Selector.RepositoryID, Brief: true})
	if err != nil {
		a.outcome.Unlocated = err.Error()
	}
	if len(found.Clocks) > 0 {
		newest := slices.MaxFunc(found.Clocks, func(a, b core.Status) int { return a.LastAskedAt.Compare(*b.LastAskedAt) })
		if place.RepositoryID = newest.RepositoryID; a.Selector.Repository == "" {
			place.Repository = newest.Repository
		}
	}
	return place, found.Clocks
}

// listCovered comes after the change, so that the fleet's pause does not wait for a scan.
func (a *application) listCovered(ctx context.Context, place core.Pause) {
	if a.Selector.OneRepository() && place.RepositoryID == 0 {
		return
	}
	// The whole fleet's clocks are only counted.
	found, err := a.look(ctx, Selector{
		Repository: place.Repository, RepositoryID: place.RepositoryID, Workflow: place.Workflow, Pool: place.Pool, Brief: true, asLines: place.WholeFleet(),
	})
	if a.outcome.Matched, a.outcome.Clocks = len(found.Clocks)+len(found.Lines), found.Clocks; err != nil {
		a.outcome.Unlocated = err.Error()
	}
}
