package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/records"
)

// Actor is who looks at the fleet, or makes a control. The zero Actor sees nothing, and may do nothing.
type Actor struct {
	// Name is a GitHub login, with its ID, or says who ran a command on the store.
	Name string
	ID   int64
	// An Operator sees everything, and may make every control. Anybody else has only their Reach, by repository id.
	Operator bool
	Reach    map[int64]Reach
}

// Reach is a repository that somebody can read, under the name that GitHub has for it now.
type Reach struct {
	Name   string
	Writes bool
}

// Refusal is a control that was not made, in words for whoever tried it.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// The codes of a refusal. NotFound reads the same whether or not the repository exists.
const (
	NotFound  = "not_found"
	Forbidden = "forbidden"
	CutsShort = "cuts_short"
	Repeated  = "repeated"
)

// Sees tells whether the actor can read a repository.
func (a Actor) Sees(repository int64) bool {
	_, reads := a.Reach[repository]
	return a.Operator || reads
}

// Steers tells whether the actor may pause, resume and make due in a repository.
func (a Actor) Steers(repository int64) bool { return a.Operator || a.Reach[repository].Writes }

// MayEnd tells whether the actor may lift or replace a pause.
func (a Actor) MayEnd(pause core.Pause) bool {
	return a.Operator || pause.ByWriter && a.Steers(pause.RepositoryID)
}

// named returns the ids of the actor's repositories that have a name.
func (a Actor) named(repository string) map[int64]bool {
	ids := map[int64]bool{}
	for id, reach := range a.Reach {
		if strings.EqualFold(reach.Name, repository) {
			ids[id] = true
		}
	}
	return ids
}

// among narrows some repositories to those that the actor sees. For both, nil is the whole fleet.
func (a Actor) among(repositories map[int64]bool) map[int64]bool {
	if a.Operator {
		return repositories
	}
	seen := map[int64]bool{}
	for id := range a.Reach {
		if repositories == nil || repositories[id] {
			seen[id] = true
		}
	}
	return seen
}

// Authorise returns a [Refusal] if the actor may not make such a control. It ties that of anybody but an operator
// to the id of one repository that they can write to.
func (c *Control) Authorise() error {
	if c.Actor.Operator {
		return nil
	}
	const operators = "only an operator (one of DUEGATE_OPERATORS) may "
	selector := &c.Selector
	switch {
	case c.Action != logbook.Pause && c.Action != logbook.Resume && c.Action != logbook.Due:
		return &Refusal{Forbidden, operators + "override or forget"}
	case !selector.OneRepository() || selector.Pool != "":
		return &Refusal{Forbidden, operators + string(c.Action) + " the fleet, a pattern or a pool: name one repository that you can write to"}
	}
	if selector.RepositoryID == 0 {
		selector.RepositoryID = slices.Max(append(slices.Collect(maps.Keys(c.Actor.named(selector.Repository))), 0))
	}
	reach, reads := c.Actor.Reach[selector.RepositoryID]
	switch whoMay := fmt.Sprintf("only an operator, or somebody who can write to a repository, may use %s there", c.Action); {
	case !reads:
		return &Refusal{NotFound, "you can see no such repository: " + whoMay}
	case !reach.Writes:
		return &Refusal{Forbidden, fmt.Sprintf("you can only read %s: %s", reach.Name, whoMay)}
	}
	selector.Repository = reach.Name
	return nil
}

// seesPlace tells whether a pause or a control bears on any of the actor's repositories, which use these pools.
func (a Actor) seesPlace(place core.Pause, pools map[string]bool) bool {
	switch {
	case a.Operator || place.WholeFleet():
		return a.Operator || len(a.Reach) > 0
	case place.Pool != "":
		return pools[place.Pool]
	case place.RepositoryID != 0:
		return a.Sees(place.RepositoryID)
	}
	for _, reach := range a.Reach {
		if place.Covers(core.Pause{Repository: reach.Name, Workflow: place.Workflow}) {
			return true
		}
	}
	return false
}

func (a Actor) seesFault(fault Fault) bool {
	return a.Sees(records.RepositoryOf(fault.Key)) || fault.Key == records.PausesKey
}
