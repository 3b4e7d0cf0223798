package core

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// Everything in place of a repository's name makes a pause cover the whole fleet.
const Everything = "*"

// Pause holds back every run but bypasses. With no more than the fields that say where it holds, it also names a place.
type Pause struct {
	// Repository is owner/name, a pattern with *, or Everything. It is empty for a pool's pause.
	Repository string    `json:"repository"`
	Reason     string    `json:"reason"`
	Until      time.Time `json:"until"`
	// RepositoryID, if it is known, stands for the name, so that the pause follows a rename.
	RepositoryID int64 `json:"repository_id,omitzero"`
	// Workflow narrows it to one file of the repository.
	Workflow string `json:"workflow,omitzero"`
	// Pool makes it hold the asks that name this pool, in any repository.
	Pool string `json:"pool,omitzero"`
	// By made it at Since, as an operator unless ByWriter. Format 1 has none of the three.
	By       string    `json:"by,omitzero"`
	ByWriter bool      `json:"by_writer,omitzero"`
	Since    time.Time `json:"since,omitzero"`
}

// WholeFleet tells whether nothing is spared.
func (p Pause) WholeFleet() bool { return p.Repository == Everything && p.Workflow == "" }

func (p Pause) sameRepository(other Pause) bool {
	if p.RepositoryID != 0 && other.RepositoryID != 0 {
		return p.RepositoryID == other.RepositoryID
	}
	return strings.EqualFold(p.Repository, other.Repository)
}

// SamePlace tells whether one pause would replace the other.
func (p Pause) SamePlace(other Pause) bool {
	return p.sameRepository(other) && p.Workflow == other.Workflow && p.Pool == other.Pool
}

// Covers tells whether a place lies within the pause. A pattern goes by names, so it also holds a repository that is yet to come.
func (p Pause) Covers(place Pause) bool {
	switch inWorkflow := p.Workflow == "" || p.Workflow == place.Workflow; {
	case p.Pool != "":
		return p.Pool == place.Pool
	case !inWorkflow:
		return false
	case strings.Contains(p.Repository, "*"):
		// In a pattern of repositories only * is special, and it crosses the slash.
		flat := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "/", ":")) }
		matches, _ := path.Match(flat(p.Repository), flat(place.Repository))
		return matches
	}
	return p.sameRepository(place)
}

// Pauses are the fleet's pauses. That of a whole repository is under the name that it was paused by, in lower case.
type Pauses map[string]Pause

// Set adds a pause, or replaces the one of the same repository and workflow.
func (p Pauses) Set(pause Pause) {
	// One that is known by its id may be of another repository that once had the name.
	maps.DeleteFunc(p, func(_ string, old Pause) bool {
		return old.SamePlace(pause) && (old.RepositoryID == 0 || pause.RepositoryID != 0)
	})
	key := strings.TrimSuffix(strings.ToLower(pause.Repository)+"/"+pause.Workflow, "/")
	if pause.Pool != "" {
		key = "pool:" + pause.Pool
	}
	if renamed, taken := p[key]; taken {
		p[fmt.Sprint(key, "#", renamed.RepositoryID)] = renamed
	}
	p[key] = pause
}

// Sorted lists the pauses in an order that does not change, with the whole fleet's first.
func (p Pauses) Sorted() (pauses []Pause) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		pauses = append(pauses, p[key])
	}
	return pauses
}

// At returns the pauses of exactly this place. There are two if one was made by its name alone.
func (p Pauses) At(place Pause) []Pause {
	return slices.DeleteFunc(p.Sorted(), func(pause Pause) bool { return !pause.SamePlace(place) })
}

// Remove takes away the pause of exactly this repository and workflow, and tells whether there was one.
func (p Pauses) Remove(place Pause) bool {
	before := len(p)
	maps.DeleteFunc(p, func(_ string, pause Pause) bool { return pause.SamePlace(place) })
	return len(p) < before
}

// Expire removes the pauses that have ended.
func (p Pauses) Expire(now time.Time) {
	maps.DeleteFunc(p, func(_ string, pause Pause) bool { return !pause.Until.After(now) })
}

// Over returns the pause that holds a place longest.
func (p Pauses) Over(place Pause, now time.Time) (longest Pause, paused bool) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if p[key].Covers(place) && p[key].Until.After(longest.Until) {
			longest = p[key]
		}
	}
	return longest, longest.Until.After(now)
}

func (w *Workflow) pauseOver(repository, pool string, pauses Pauses, now time.Time) *Pause {
	if pause, paused := pauses.Over(Pause{Repository: repository, RepositoryID: w.RepositoryID, Workflow: w.File, Pool: pool}, now); paused {
		return &pause
	}
	return nil
}

// Sentence says until when, and why.
func (p *Pause) Sentence() string {
	return fmt.Sprintf("Paused until %s: %s.", Moment(p.Until), p.Reason)
}

// gave tells whether an answer's reason is this pause's.
func (p *Pause) gave(reason string) bool { return p != nil && strings.HasPrefix(reason, p.Sentence()) }
