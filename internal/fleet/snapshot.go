package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/logbook"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Snapshot is the state of the clocks, pools and pauses at one time. Every view is made from one, and from nothing else,
// so it loses nothing in JSON.
type Snapshot struct {
	At       time.Time `json:"at"`
	Selector Selector  `json:"selector"`
	// Cached is true if its clocks were read for an earlier request.
	Cached bool `json:"cached,omitzero"`
	// Known tells whether the selector's repositories have any clock or figure, whatever else it asks for.
	Known bool `json:"known"`
	// Clocks has the worst first.
	Clocks []core.Status `json:"clocks,omitzero"`
	// Lines take their place in an overview, which never leaves the process.
	Lines []*Line `json:"-"`
	// LeftOut counts the clocks that need attention, but have none of the selector's healths.
	LeftOut int             `json:"left_out,omitzero"`
	Pools   []money.PoolUse `json:"pools,omitzero"`
	// Refused counts, by pool, the clocks that wait because it refused them in its present window, whatever their health.
	Refused map[string]int `json:"refused,omitzero"`
	Pauses  []core.Pause   `json:"pauses,omitzero"`
	Faults  []Fault        `json:"faults,omitzero"`
	Spend   books.Report   `json:"spend,omitzero"`
	// Log has the newest first. MoreLog is true if there are older entries.
	Log     []logbook.Entry `json:"log,omitzero"`
	MoreLog bool            `json:"more_log,omitzero"`
	// Dormant are the workflows whose clocks have all expired, and whose override waits for their return.
	Dormant []Workflow `json:"dormant,omitzero"`
}

// Workflow names a workflow's record.
type Workflow struct {
	RepositoryID int64  `json:"repository_id"`
	Repository   string `json:"repository"`
	File         string `json:"workflow"`
}

// WorkflowOf is the one that has the clock.
func WorkflowOf(clock core.Status) Workflow {
	return Workflow{clock.RepositoryID, clock.Repository, clock.Workflow}
}

func (w Workflow) key() store.Key {
	return store.Key{Partition: records.RepositoryPartition(w.RepositoryID), Name: w.File}
}

// Fault is a record that could not be opened.
type Fault struct {
	Record string `json:"record"`
	Error  string `json:"error"`
	// Repository is the name of the one that it belongs to, if that is known.
	Repository string    `json:"repository,omitzero"`
	Key        store.Key `json:"key,omitzero"`
	// Damaged is false of a record that a newer release could open.
	Damaged bool `json:"damaged,omitzero"`
}

// Name is the record as a person knows it.
func (f Fault) Name() string {
	if f.Repository == "" {
		return f.Record
	}
	return fmt.Sprintf("%s of %s (%s)", f.Key.Name, f.Repository, f.Record)
}

// Snapshot reads what a selector picks, and changes nothing. One that names a repository reads only that repository,
// unless the index of names does not lead to it: the name is mistyped, or an earlier release stored it since the last sweep.
func (s *Service) Snapshot(ctx context.Context, selector Selector) (Snapshot, error) {
	return s.SnapshotFor(ctx, Actor{Operator: true}, selector)
}

// SnapshotFor is Snapshot of a fleet that has only the repositories which the viewer sees.
func (s *Service) SnapshotFor(ctx context.Context, viewer Actor, selector Selector) (Snapshot, error) {
	p, err := selector.compile()
	switch {
	case err != nil:
		return Snapshot{}, err
	case p.RepositoryID != 0:
		return s.snapshotOf(ctx, viewer, map[int64]bool{p.RepositoryID: true}, p)
	case p.OneRepository():
		ids, err := s.RepositoriesNamed(ctx, p.Repository)
		if err != nil {
			return Snapshot{}, err
		}
		if maps.Copy(ids, viewer.named(p.Repository)); len(ids) > 0 {
			if snapshot, err := s.snapshotOf(ctx, viewer, ids, p); err != nil || snapshot.Known || len(snapshot.Dormant) > 0 {
				return snapshot, err
			}
		}
	}
	return s.snapshotOf(ctx, viewer, nil, p)
}

func (s *Service) snapshotOf(ctx context.Context, viewer Actor, repositories map[int64]bool, p picker) (Snapshot, error) {
	repositories = viewer.among(repositories)
	g := newGathering(s.Now(), viewer, p)
	g.onClock, s = s.OnClock, s.within(repositories, p.Spend)
	// Only their clocks tell which pools some repositories use.
	if !p.NoClocks || p.Spend != nil || repositories != nil {
		if err := s.gather(ctx, g); err != nil {
			return Snapshot{}, err
		}
	}
	pauses, _, err := s.openPauses(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	pools, err := s.PoolsIn(ctx, cmp.Or(g.Spend.Month, money.MonthOf(g.At)))
	if g.addShared(pauses.Sorted(), pools); err == nil && p.Log != nil {
		err = s.readLog(ctx, g)
	}
	return g.Snapshot, err
}
