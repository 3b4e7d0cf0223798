package fleet

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/store"
)

// gathering is a snapshot in the making. It is given only repositories that its viewer sees.
type gathering struct {
	Snapshot
	viewer Actor
	picker picker
	// onClock is the service's.
	onClock func(core.Status)
	// names has the repositories that were picked, by id, and pools those that their clocks draw on.
	names map[int64]string
	pools map[string]bool
	// found has the workflows with a clock that the search finds.
	found map[store.Key]bool
	// anyNames also has the repositories that were not picked.
	anyNames map[int64]string
	// refusals has, by pool, when each clock that waits for it was refused.
	refusals map[string][]time.Time
}

func newGathering(at time.Time, viewer Actor, p picker) *gathering {
	return &gathering{
		Snapshot: Snapshot{At: at, Selector: p.Selector, Refused: map[string]int{}}, viewer: viewer, picker: p,
		names: map[int64]string{}, pools: map[string]bool{}, found: map[store.Key]bool{}, anyNames: map[int64]string{}, refusals: map[string][]time.Time{},
	}
}

func (g *gathering) add(report records.Report) {
	p, id := g.picker, records.RepositoryOf(report.Key)
	if report.Fault != nil {
		g.addFault(faultOf(report))
	}
	if report.Dormant != "" && p.picksRepository(id, report.Dormant) && p.picksWorkflow(report.Key.Name) {
		g.Dormant = append(g.Dormant, Workflow{id, report.Dormant, report.Key.Name})
	}
	for _, clock := range report.Clocks {
		g.anyNames[id] = clock.Repository
		if line := lineOf(clock, len(report.Clocks) > 1); g.admits(&line) {
			g.keep(line, clock)
		}
	}
}

// admits counts a clock, and tells whether it belongs in the snapshot.
func (g *gathering) admits(clock *Line) bool {
	p := g.picker
	if !p.picksRepository(clock.RepositoryID, clock.Repository) {
		return false
	}
	g.Known, g.names[clock.RepositoryID], g.pools[clock.Pool] = true, clock.Repository, true
	if clock.RefusedAt != 0 && clock.UnderlyingHealth != core.HealthRetired {
		g.refusals[clock.Pool] = append(g.refusals[clock.Pool], time.Unix(int64(clock.RefusedAt), 0).UTC())
	}
	if !p.picksClock(clock) {
		return false
	}
	if p.Search != "" {
		g.found[clock.key()] = true
	}
	if !p.NoClocks && !p.picksHealth(clock) && clock.UnderlyingHealth.Unhealthy() {
		g.LeftOut++
	}
	return !p.NoClocks && p.picksHealth(clock)
}

func (g *gathering) keep(line Line, clock core.Status) {
	if g.picker.Brief && len(clock.Answers) > 1 {
		clock.Answers = slices.Clone(clock.Answers[:1])
	}
	switch {
	case g.onClock != nil:
		g.onClock(clock)
	case !g.picker.asLines:
		g.Clocks = append(g.Clocks, clock)
	default:
		line.Status = new(clock)
		if g.Lines = append(g.Lines, new(line)); len(g.Lines) > fewClocks {
			g.dropStatuses()
		}
	}
}

// dropStatuses goes back as far as it did the last time.
func (g *gathering) dropStatuses() {
	for i := len(g.Lines) - 1; i >= 0 && g.Lines[i].Status != nil; i-- {
		g.Lines[i].Status = nil
	}
}

func (g *gathering) spendQuery() books.Query {
	p := g.picker
	query := books.Query{Month: p.Spend.Month, Baseline: p.Spend.Baseline, Repositories: p.repositories.Matches}
	if p.Search != "" {
		query.Workflows = g.findsWorkflow
	}
	return query
}

// findsWorkflow also finds one whose clocks are gone, by its own names.
func (g *gathering) findsWorkflow(key store.Key, repository string) bool {
	return g.found[key] || g.picker.finds(repository, key.Name)
}

func faultOf(report records.Report) Fault {
	return Fault{
		Record: report.Key.Partition + "/" + report.Key.Name, Error: report.Fault.Error(),
		Key: report.Key, Damaged: errors.Is(report.Fault, records.ErrDamaged),
	}
}

// addFault heeds no names of the selector, since a record's are inside it. A report tells only of workflows and books.
func (g *gathering) addFault(fault Fault) {
	bearsOnIt := !g.picker.NoClocks || records.RepositoryOf(fault.Key) != 0
	if bearsOnIt && g.viewer.seesFault(fault) {
		g.Faults = append(g.Faults, fault)
	}
}

// addIndexed takes from the index a name for each repository whose records give none.
func (g *gathering) addIndexed(partition []store.Document) {
	for _, doc := range partition {
		if name, fresh := records.OpenName(doc, g.At); fresh && g.anyNames[name.RepositoryID] == "" {
			g.anyNames[name.RepositoryID] = name.Repository
		}
	}
}

// nameFaults says whose each record is, as far as GitHub, its repository's other records or the index of names tell.
func (g *gathering) nameFaults() {
	for i, fault := range g.Faults {
		id := records.RepositoryOf(fault.Key)
		g.Faults[i].Repository = cmp.Or(g.viewer.Reach[id].Name, g.anyNames[id], fault.Repository)
	}
}

func (g *gathering) addSpend(report books.Report) {
	for _, unopened := range report.Faults {
		if !slices.ContainsFunc(g.Faults, func(f Fault) bool { return f.Key == unopened.Key }) {
			g.addFault(faultOf(unopened))
		}
	}
	g.Known = g.Known || g.picker.NoClocks && report.Known
	report.Pools, report.Known, report.Faults = nil, false, nil
	g.Spend = report
}

// addShared comes after the clocks.
func (g *gathering) addShared(pauses []core.Pause, pools []money.PoolUse) {
	for _, pause := range pauses {
		if g.picksPlace(pause) {
			g.Pauses = append(g.Pauses, pause)
		}
	}
	for _, pool := range pools {
		if g.viewer.Operator || g.pools[pool.Name] {
			g.Pools = append(g.Pools, pool.Anonymous()) // Its line has jobs that the viewer may not see.
		}
		for _, at := range g.refusals[pool.Name] {
			if (money.PoolUse{}).At(pool.Pool, at).Ends.Equal(pool.Ends) {
				g.Refused[pool.Name]++
			}
		}
	}
}

// picksPlace tells whether a pause or a control bears on the picked repositories, under whatever name it was made.
func (g *gathering) picksPlace(place core.Pause) bool {
	p := g.picker
	_, picked := g.names[place.RepositoryID]
	switch {
	case !g.viewer.seesPlace(place, g.pools):
		return false
	case picked || place.WholeFleet() || p.Repository == "" && p.RepositoryID == 0:
		return true
	case place.Pool != "":
		return g.pools[place.Pool]
	case place.RepositoryID != 0 && g.Known && p.OneRepository(): // It is of another that once had the name.
		return false
	}
	for _, name := range g.names {
		if place.RepositoryID == 0 && place.Covers(core.Pause{Repository: name, Workflow: place.Workflow}) {
			return true
		}
	}
	return p.picksRepository(place.RepositoryID, place.Repository)
}
