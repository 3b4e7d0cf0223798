package core

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Everything in place of a repository's name makes a pause cover the whole fleet.
const Everything = "*"

// Pause holds back every run but bypasses.
type Pause struct {
	// Repository is owner/name, or Everything.
	Repository string    `json:"repository"`
	Reason     string    `json:"reason"`
	Until      time.Time `json:"until"`
	// RepositoryID, if it is known, stands for the name, so that the pause follows a rename.
	RepositoryID int64 `json:"repository_id,omitzero"`
	// Workflow narrows it to one file of the repository.
	Workflow string `json:"workflow,omitzero"`
}

func (p Pause) sameRepository(other Pause) bool {
	if p.RepositoryID != 0 && other.RepositoryID != 0 {
		return p.RepositoryID == other.RepositoryID
	}
	return strings.EqualFold(p.Repository, other.Repository)
}

func (p Pause) samePlace(other Pause) bool {
	return p.sameRepository(other) && p.Workflow == other.Workflow
}

// Covers tells whether a place lies within the pause. The place is a repository and a workflow, given as a pause of them.
func (p Pause) Covers(place Pause) bool {
	return p.Repository == Everything || p.sameRepository(place) && (p.Workflow == "" || p.Workflow == place.Workflow)
}

// Pauses are the fleet's pauses. That of a whole repository is under the name that it was paused by, in lower case.
type Pauses map[string]Pause

// Set adds a pause, or replaces the one of the same repository and workflow.
func (p Pauses) Set(pause Pause) {
	// One that is known by its id may be of another repository that once had the name.
	maps.DeleteFunc(p, func(_ string, old Pause) bool {
		return old.samePlace(pause) && (old.RepositoryID == 0 || pause.RepositoryID != 0)
	})
	key := strings.TrimSuffix(strings.ToLower(pause.Repository)+"/"+pause.Workflow, "/")
	if renamed, taken := p[key]; taken {
		p[fmt.Sprint(key, "#", renamed.RepositoryID)] = renamed
	}
	p[key] = pause
}

// At returns the pause of exactly this repository and workflow.
func (p Pauses) At(place Pause) (pause Pause, found bool) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if p[key].samePlace(place) {
			return p[key], true
		}
	}
	return Pause{}, false
}

// Remove takes away the pause of exactly this repository and workflow, and tells whether there was one.
func (p Pauses) Remove(place Pause) bool {
	before := len(p)
	maps.DeleteFunc(p, func(_ string, pause Pause) bool { return pause.samePlace(place) })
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

func (w *Workflow) pauseOver(repository string, pauses Pauses, now time.Time) *Pause {
	if pause, paused := pauses.Over(Pause{Repository: repository, RepositoryID: w.RepositoryID, Workflow: w.File}, now); paused {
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
